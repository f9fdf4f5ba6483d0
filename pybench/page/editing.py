"""What a learner types or chooses on the page, recorded as edits."""

from pybench.classroom.project.decision_fields import DECISION, check_typed
from pybench.edits import Typing
from pybench.errors import check_length
from pybench.page.routing import request
from pybench.page.session import Session
from pybench.studio.records import CODE_FIELD, MAX_CODE


@request
def save_edit(session: Session, typing: Typing) -> None:
    if typing.field == CODE_FIELD:
        check_length("The code", typing.value, MAX_CODE)
    elif typing.field[:1] == (DECISION,):
        check_typed(typing.field[-1], typing.value)
    session.workspace.store.add(typing.as_edit())

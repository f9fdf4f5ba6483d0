"""What a learner types on the page, recorded as edits."""

from pybench.edits import Edit, EditedFields, FieldState, Typing
from pybench.page.routing import request
from pybench.page.session import Session


@request
def save_edit(session: Session, typing: Typing) -> FieldState:
    store = session.workspace.store
    store.add(typing.as_edit())
    return EditedFields(store.of(Edit))[typing.field]

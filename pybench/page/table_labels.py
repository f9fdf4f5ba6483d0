"""The labels of the table on the bench, as fields that can be corrected."""

from pybench.decision.corrections import max_length
from pybench.edits import FieldState
from pybench.page.routing import request
from pybench.page.session import Session
from pybench.record import Record

_TITLES = {
    "title": "Title",
    "x_name": "Input name",
    "x_unit": "Input unit",
    "y_name": "Answer name",
    "y_unit": "Answer unit",
    "credit": "Credit",
}


class LabelField(Record, frozen=True):
    title: str
    imported: str
    max_length: int
    state: FieldState


@request
def show_labels(session: Session) -> list[LabelField]:
    """Empty unless the task is on a user's table."""
    data = session.controls.scenario.data
    if data is None or data.table is None:
        return []
    return [
        LabelField(_TITLES[label], getattr(data.table.as_imported, label), max_length(label), state)
        for label, state in session.workspace.store.corrections.fields(data.table).items()
    ]

"""The decision, which is kept as edits: a field for the choice, each figure and each section."""

from pybench.classroom.project.project_entries import MAX_TYPED, SELF_STUDY, Enrolment, Unit
from pybench.decision.findings import Finding
from pybench.decision.store import Store
from pybench.edits import Edit, EditedFields, FieldState
from pybench.errors import check_length
from pybench.maths.strategies import STRATEGIES, strategy_named

DECISION = "decision"
SHIPS = "ships"
MAX_SECTION = 20_000
FIGURES: dict[str, tuple[str, Unit]] = {
    "regression": ("Rise in old error", "error"),
    "improvement": ("Fall in new error", "error"),
    "new_mse": ("New MSE", "error"),
    "retained_examples": ("Old examples used", "count"),
    "stored_examples": ("Old examples stored", "count"),
}


class Decision:
    """Which model ships, and why. A figure's field has its name, and a section's has its key."""

    def __init__(self, store: Store, project: str) -> None:
        self._fields, self._project = EditedFields(store.of(Edit)), project
        strategy, _, digest = self[SHIPS].value.partition(" ")
        self.ships = strategy if strategy in STRATEGIES else None
        """The chosen strategy. If it is the control, the baseline is kept."""
        self.digest = digest
        """The chosen model's digest, where a strategy can have more than one checkpoint."""

    def __getitem__(self, name: str) -> FieldState:
        return self._fields[DECISION, self._project, name]

    @property
    def keeps_baseline(self) -> bool:
        return self.ships is not None and not strategy_named(self.ships).trains


def check_typed(name: str, text: str) -> None:
    if name in FIGURES:
        check_length("A figure", text, MAX_TYPED)
    else:
        check_length("A section of the brief", text, MAX_SECTION)


def decision_edits(store: Store) -> list[Edit]:
    """Those of every project, also the replaced ones."""
    return [edit for edit in store.of(Edit) if is_decision(edit)]


def is_decision(edit: Edit) -> bool:
    return len(edit.field) == 3 and edit.field[0] == DECISION


def stray_decisions(store: Store) -> list[Finding]:
    """Decisions that refer to an assignment which the record does not hold."""
    known = {SELF_STUDY, *(enrolment.project for enrolment in store.of(Enrolment))}
    problem = "refers to an assignment that is missing or was altered"
    strays = {edit.field[1] for edit in decision_edits(store)} - known
    return [Finding(f"decision {project[:80]}", "project", problem) for project in sorted(strays)]

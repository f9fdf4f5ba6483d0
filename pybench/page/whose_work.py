"""Which of this computer's workspaces a learner, or the work in a file, belongs in."""

from collections.abc import Sequence

from pybench.classroom.project.owners import Owner
from pybench.decision.workspace import Workspace
from pybench.formats.stored_entries import decode_rows
from pybench.record import Record


class Stored(Record, frozen=True):
    """Another workspace on this computer. `key` is the browser's name for it."""

    key: str
    identity: str
    owner: str
    rows: list[str]
    """Those that hold its enrolments."""

    def whose(self) -> Owner:
        workspace = Workspace(self.owner)
        workspace.id = self.identity
        workspace.add_entries(decode_rows(self.rows, workspace.store)[0])
        return Owner.of(workspace)


class Elsewhere(Record, frozen=True, tag_field="outcome", tag="elsewhere"):
    """It belongs in the stored workspace `key`, or with None in a new one."""

    key: str | None


class Unclear(Record, frozen=True, tag_field="outcome", tag="unclear"):
    """The person must say whether it belongs in one of these workspaces, or in a new one."""

    name: str
    here: bool
    """Whether the open workspace is one of them."""
    stored: list[str]


def find_home(
    arriving: Owner, here: Workspace, stored: Sequence[Stored]
) -> Elsewhere | Unclear | None:
    """None means the open workspace.

    For a file, the stored workspaces that share its origin are offered. A learner who opens an
    assignment brings no origin, and is offered every workspace that is not enrolled.
    """
    in_use = bool(len(here.store) or here.owner.strip())
    relation = arriving.relation(Owner.of(here))
    if in_use and relation == "own":
        return None
    offered = []
    for each in stored:
        owner = each.whose()
        if arriving.relation(owner) == "own":
            return Elsewhere(each.key)
        may_be_related = arriving.shares_origin(owner) or not arriving.identity
        if arriving.relation(owner) == "unclear" and may_be_related:
            offered.append(each.key)
    offer_here = in_use and relation == "unclear"
    if offered or offer_here:
        return Unclear(arriving.name or arriving.learner, offer_here, offered)
    return Elsewhere(None) if in_use else None

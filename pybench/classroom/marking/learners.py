"""Sorting hand-ins by learner, and finding what only the class as a whole shows."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from pybench.classroom.marking.copying import overlaps
from pybench.classroom.marking.directory import Directory
from pybench.classroom.marking.hand_ins import HandIn, in_order, referred_to
from pybench.classroom.project.learner_ids import learner_key
from pybench.importers.platforms import Uploader
from pybench.wording import listing

_MOST_NAMED = 5


class Learner(NamedTuple):
    name: str
    """Empty for an unreadable file that names nobody."""
    hand_ins: list[HandIn]
    """Oldest first."""
    findings: list[str]
    """For the instructor alone: these name classmates."""
    account_in_doubt: bool = False
    """Whether it is open which of the platform's accounts is this learner's."""
    has_id: bool = True
    """False for unreadable files that are matched to nobody. `name` is then their account."""

    @property
    def key(self) -> str:
        return learner_key(self.name) or f"file {self.hand_ins[0].id}"

    def is_own(self, hand_in: HandIn) -> bool:
        """Whether it is a readable submission under this learner's ID."""
        return hand_in.marking is not None and learner_key(hand_in.marking.learner) == self.key

    def counted(self, assignment: str, picked: str = "") -> HandIn | None:
        """The hand-in `picked`, or else the latest, preferring their own one for `assignment`."""

        def rank(each: HandIn) -> tuple[bool, ...]:
            fits = each.marking is not None and each.marking.made_for.id == assignment
            return self.is_own(each), fits, each.marking is not None

        latest = max(reversed(self.hand_ins), key=rank, default=None)
        return referred_to(picked, self.hand_ins) or latest


def sort_by_learner(
    hand_ins: list[HandIn], listed: Iterable[str], directory: Directory, owners: Mapping[str, str]
) -> list[Learner]:
    """Everyone who is listed or handed in, by ID, and then each file that names nobody.

    A file belongs to its uploader where that is known, and otherwise to the learner that it names.
    `owners` has, by the ID of a hand-in, the learner that the marker chose for it.
    """
    named: defaultdict[Uploader, set[str]] = defaultdict(set)
    for each in hand_ins:
        if each.upload and each.marking:
            named[each.upload.uploader].add(directory.spelt(each.marking.learner))
    if len(named) == 1 and sum(map(len, named.values())) > 2:  # no account: "Lab_3_2027_ana.json"
        hand_ins = [each._replace(upload=None) for each in hand_ins]
        named.clear()
    files: dict[str, list[HandIn]] = {learner: [] for learner in listed}
    for each in hand_ins:
        whose = directory.find(owners.get(each.id, "")) or _whose(each, directory, named)
        files.setdefault(whose, []).append(each)
    nameless = [Learner("", [each], [], has_id=False) for each in files.pop("", [])]
    shared = overlaps(
        {
            name: [each.marking.fingerprint for each in own if each.marking]
            for name, own in files.items()
        }
    )
    recognised = sum(directory.owner(uploader) in names for uploader, names in named.items())
    learners = []
    for name in sorted(files, key=learner_key):
        own = in_order(files[name])
        doubts = _doubts(name, own, directory, named)
        others = _other_names(name, own, directory, strict=recognised > len(named) / 2)
        findings, has_id = [*doubts, *others, *shared[name]], directory.find(name) is not None
        learners.append(Learner(name, own, findings, bool(doubts), has_id))
    return learners + sorted(nameless, key=lambda learner: learner.hand_ins[0].file.name)


def _whose(hand_in: HandIn, directory: Directory, named: dict[Uploader, set[str]]) -> str:
    upload = hand_in.upload
    if upload and (owner := directory.owner(upload.uploader)):
        return owner
    if hand_in.marking:
        return directory.spelt(hand_in.marking.learner)
    if upload is None:
        return directory.in_file_name(hand_in.file.name) or ""
    if len(names := named.get(upload.uploader, set())) == 1:
        return next(iter(names))
    return directory.in_file_name(upload.original) or str(upload.uploader)


def _doubts(
    name: str, own: list[HandIn], directory: Directory, named: dict[Uploader, set[str]]
) -> list[str]:
    """Findings where an ID has several accounts, or an account has several IDs."""
    accounts = list(dict.fromkeys(each.upload.uploader for each in own if each.upload))
    doubts = []
    if len(accounts) > 1:
        shown = listing([str(account) for account in accounts[:_MOST_NAMED]])
        doubts.append(f"Files under this ID were uploaded from {len(accounts)} accounts: {shown}.")
    for account in accounts:
        others = sorted(named.get(account, set()) - {name})[:_MOST_NAMED]
        if others and not directory.owner(account):
            shown = listing([f"“{other}”" for other in others])
            doubts.append(f"The account {account} also uploaded a file of {shown}.")
    return doubts


def _other_names(name: str, own: list[HandIn], directory: Directory, *, strict: bool) -> list[str]:
    """Findings where a file's ID is not its uploader's. With `strict`, unknown accounts too."""
    findings = []
    for each in own:
        if each.upload and each.marking:
            uploader, stated = each.upload.uploader, directory.spelt(each.marking.learner)
            elsewhere = directory.line_of(name) and directory.line_of_account(uploader)
            if stated != name or (not directory.owner(uploader) and (strict or elsewhere)):
                findings.append(
                    f"The file {each.upload.original} is under the ID “{stated}”, "
                    f"but was uploaded by {uploader}."
                )
    return findings

"""Workspace files: every entry of a workspace, one to a line."""

from contextlib import suppress
from functools import partial
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec.structs import replace

from pybench.classroom.project.project_entries import Enrolment
from pybench.codec import encode
from pybench.decision.findings import Finding
from pybench.decision.workspace import Workspace
from pybench.errors import BenchError
from pybench.evidence.merge import Merged, check_forks, merge
from pybench.formats import documents, versions
from pybench.formats.released_drafts import guide_edits, with_edits
from pybench.formats.stored_entries import EntryReader, encode_entries
from pybench.maths.recipes import MAX_UPDATES
from pybench.record import Entry, Id, Record
from pybench.wording import quote

MAX_ENTRIES = 500_000
MAX_INVALID_ENTRIES = 10_000
MAX_OWNER = 120
MAX_PREFERENCES = 100_000


class Place(Record, frozen=True):
    """Where the owner left off. It is no evidence, and changes no result."""

    experiment: Id | None = None
    updates: Annotated[int, msgspec.Meta(ge=1, le=MAX_UPDATES)] | None = None
    preferences: dict[str, Any] = msgspec.field(default_factory=dict)
    """The page's own: the mode, the pace and the guide's step."""

    def __post_init__(self) -> None:
        if len(msgspec.json.encode(self.preferences)) > MAX_PREFERENCES:
            raise BenchError(f"The preferences pass the limit of {MAX_PREFERENCES:,} bytes.")


class _Origin(Record, frozen=True):
    """A file's field `workspace`: whose work it is, and where they left off."""

    id: Id
    owner: str = ""
    place: Place = msgspec.field(default_factory=Place)


class WorkspaceFile(NamedTuple):
    entries: list[Entry]
    invalid: list[Finding]
    id: str = ""
    """Empty if the file does not state it."""
    owner: str = ""
    place: Place = Place()


def write_workspace(workspace: Workspace, place: Place | None = None) -> bytes:
    """Every entry. A workspace that could not be opened again is refused, and not written."""
    return write_entries("pybench-workspace", {}, workspace, place)


def write_entries(
    format: str, header: dict[str, Any], workspace: Workspace, place: Place | None
) -> bytes:
    """A file of `workspace`'s entries, under the fields of `header`."""
    _check_count(len(workspace.store))
    check_forks(workspace.store)
    written = encode_entries(list(workspace.store), workspace.store)
    fields = versions.header(format) | header
    if workspace.id:
        fields["workspace"] = _Origin(workspace.id, workspace.owner, place or Place())
    start = encode(fields).removesuffix(b"}") + b',"entries":[\n'
    data = b"".join([start, b",\n".join(written), b"\n]}\n"])
    documents.check_size(data, format)
    documents.check_structure(data)
    return data


def read_workspace_file(data: bytes) -> WorkspaceFile:
    """A workspace or a submission. What is not valid in it is left out, with a finding."""
    fields = load_fields(data, "pybench-workspace", "pybench-submission")
    entries, invalid = entries_of(fields)
    file = WorkspaceFile(entries, invalid)
    if "workspace" in fields:
        try:
            origin = msgspec.convert(fields["workspace"], _Origin)
            file = WorkspaceFile(entries, invalid, origin.id, origin.owner, origin.place)
        except msgspec.ValidationError as error:
            invalid.append(Finding("the file", *documents.describe(error, "workspace")))
    entries += guide_edits(file.place.preferences)
    enrolled = (entry.seat.learner for entry in reversed(entries) if isinstance(entry, Enrolment))
    names = (file.owner, fields.get("learner"), next(enrolled, ""))
    owner = next((name for name in names if isinstance(name, str) and name.strip()), "")
    if file.place.experiment is None and isinstance(fields.get("experiment"), str):
        file = file._replace(place=replace(file.place, experiment=fields["experiment"]))
    return file._replace(owner=owner[:MAX_OWNER])


def load_fields(data: bytes, format: str, *also: str) -> dict[str, Any]:
    """`load_document`, with each valid entry decoded as soon as it is parsed.

    A whole file as dictionaries would take many times the memory of its records.
    """
    return documents.load_document(data, format, *also, on_object=partial(_as_entry, EntryReader()))


def entries_of(fields: dict[str, Any]) -> tuple[list[Entry], list[Finding]]:
    """The valid entries of a parsed file, and a finding for each invalid one."""
    stored = fields.get("entries")
    if not isinstance(stored, list):
        raise BenchError("Field entries is missing, or is not a list.")
    _check_count(len(stored))
    entries: list[Entry] = []
    findings: list[Finding] = []
    reader = EntryReader()
    for number, value in enumerate(stored, 1):
        try:
            entry = value if isinstance(value, Entry) else reader.convert(value)
            field, problem = documents.unstated(entry, value), "is missing."
        except msgspec.ValidationError as error:
            field, problem = documents.describe(error)
            field = field or "content"
        if field is None:
            entries.append(reader.note(entry))
            continue
        findings.append(Finding(_name(number, value), field, problem))
        if len(findings) > MAX_INVALID_ENTRIES:
            raise BenchError(
                f"More than {MAX_INVALID_ENTRIES:,} entries are invalid. The first: {findings[0]}"
            )
    return with_edits(entries), findings


def open_workspace(data: bytes, into: Workspace) -> Merged:
    """Add a file's entries to `into`, recomputing them first. Nothing held is overwritten.

    An empty workspace with no owner takes on the file's identity and owner.
    """
    file = read_workspace_file(data)
    if not (len(into.store) or into.id):
        into.id, into.owner = file.id, file.owner
    merged = merge(into, file.entries)
    return Merged(merged.added, file.invalid + merged.refused, merged.gaps)


def _as_entry(reader: EntryReader, fields: dict[str, Any]) -> object:
    if "kind" in fields:
        with suppress(msgspec.ValidationError):  # `entries_of` says what is wrong with it
            entry = reader.convert(fields)
            return fields if documents.unstated(entry, fields) else reader.note(entry)
    return fields


def _check_count(entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise BenchError(f"The workspace has {entries:,} entries; the limit is {MAX_ENTRIES:,}.")


def _name(number: int, value: object) -> str:
    stated = [value.get("kind"), value.get("id")] if isinstance(value, dict) else []
    words = " ".join(word for word in stated if isinstance(word, str))
    return f"entry {number} ({quote(words)})" if words else f"entry {number}"

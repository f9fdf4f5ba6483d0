"""Workspace files: every entry of a workspace, one to a line."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache, partial
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec.structs import replace

from pybench.classroom.project.entries import Enrolment, ProjectEntry
from pybench.decision.entries import AnyEvent, KnownSuite, KnownTable, Look, Progress, Run, Setup
from pybench.decision.findings import Finding
from pybench.decision.receipts import Receipt
from pybench.decision.workspace import Workspace
from pybench.errors import BenchError
from pybench.evidence.merge import Merged, check_forks, merge
from pybench.evidence.sweep import DeclaredSweep
from pybench.files import documents
from pybench.files.references import (
    SuitesRead,
    refers_to_a_suite,
    repeats_many_cases,
    with_references,
)
from pybench.maths.recipes import MAX_UPDATES
from pybench.maths.tasks.references import add_to_scope, tables_in_scope
from pybench.record import Entry, Id, Record
from pybench.studio.records import StudioDraft, StudioResult

AnyEntry = (
    Setup
    | Run
    | Progress
    | KnownSuite
    | KnownTable
    | Look
    | AnyEvent
    | Receipt
    | DeclaredSweep
    | StudioDraft
    | StudioResult
    | ProjectEntry
)

MAX_ENTRIES = 500_000
MAX_INVALID_ENTRIES = 10_000
MAX_OWNER = 120
MAX_PREFERENCES = 100_000

_KEYS = msgspec.json.Decoder(dict[str, msgspec.Raw])


class Place(Record, frozen=True):
    """Where the owner left off. It is no evidence, and changes no result."""

    experiment: Id | None = None
    updates: Annotated[int, msgspec.Meta(ge=1, le=MAX_UPDATES)] | None = None
    preferences: dict[str, Any] = msgspec.field(default_factory=dict)
    """The page's own: the mode, the guide's step, predictions."""

    def __post_init__(self) -> None:
        if len(msgspec.json.encode(self.preferences)) > MAX_PREFERENCES:
            raise BenchError(f"The preferences pass the limit of {MAX_PREFERENCES:,} bytes.")


class _Origin(Record, frozen=True):
    """A file's field `workspace`. Release 1.0 skips it, and so reads such a file rightly."""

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
    entries = list(workspace.store)
    version = 2 if repeats_many_cases(workspace.store) else documents.version_for(*entries)
    written = with_references(entries, workspace.store) if version > 1 else entries
    fields = {"format": format, "version": version, **header}
    if workspace.id:
        fields["workspace"] = _Origin(workspace.id, workspace.owner, place or Place())
    start = msgspec.json.encode(fields).removesuffix(b"}") + b',"entries":[\n'
    data = b"".join([start, b",\n".join(map(msgspec.json.encode, written)), b"\n]}\n"])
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
    enrolled = (entry.seat.learner for entry in reversed(entries) if isinstance(entry, Enrolment))
    names = (file.owner, fields.get("learner"), next(enrolled, ""))
    owner = next((name for name in names if isinstance(name, str) and name.strip()), "")
    if file.place.experiment is None and isinstance(fields.get("experiment"), str):
        file = file._replace(place=replace(file.place, experiment=fields["experiment"]))
    return file._replace(owner=owner[:MAX_OWNER])


@tables_in_scope()
def load_fields(data: bytes, format: str, *also: str) -> dict[str, Any]:
    """`load_document`, with each valid entry decoded as soon as it is parsed.

    A whole file as dictionaries would take many times the memory of its records.
    """
    return documents.load_document(data, format, *also, on_object=partial(_as_entry, SuitesRead()))


@tables_in_scope()
def entries_of(fields: dict[str, Any]) -> tuple[list[Entry], list[Finding]]:
    """The valid entries of a parsed file, and a finding for each invalid one."""
    stored = fields.get("entries")
    if not isinstance(stored, list):
        raise BenchError("Field entries is missing, or is not a list.")
    _check_count(len(stored))
    entries: list[Entry] = []
    findings: list[Finding] = []
    suites = SuitesRead()
    for number, value in enumerate(stored, 1):
        try:
            entry = value if isinstance(value, Entry) else _convert(value, suites)
            field, problem = documents.unstated(entry, value), "is missing."
        except msgspec.ValidationError as error:
            field, problem = documents.describe(error)
            field = field or "content"
        if field is None:
            entries.append(_with_table(suites.note(entry)))
            continue
        findings.append(Finding(_name(number, value), field, problem))
        if len(findings) > MAX_INVALID_ENTRIES:
            raise BenchError(
                f"More than {MAX_INVALID_ENTRIES:,} entries are invalid. The first: {findings[0]}"
            )
    return entries, findings


@tables_in_scope()
def decode_rows(rows: Iterable[str], held: Iterable[KnownSuite] = ()) -> list[Entry]:
    """The entries that a browser stored after `held`. A row that cannot be read is skipped."""
    entries, suites = [], SuitesRead(held)
    for row in rows:
        with suppress(BenchError):
            entries.append(_with_table(suites.note(decode_entry(row, suites))))
    return entries


def decode_entry(text: str | bytes, suites: SuitesRead | None = None) -> Entry:
    """One entry as the bench itself stored it, without the checks for a file from elsewhere."""
    try:
        keys = _KEYS.decode(text)
        if suites and refers_to_a_suite(keys):
            entry = _convert(msgspec.json.decode(text), suites)
        else:
            entry = _decoder().decode(text)
        missing = documents.unstated(entry, keys)
    except (ValueError, RecursionError) as error:
        raise BenchError(f"A stored entry cannot be read: {str(error)[:300]}") from None
    if missing:
        raise BenchError(f"A stored entry cannot be read: its {missing} is missing.")
    return entry


def open_workspace(data: bytes, into: Workspace) -> Merged:
    """Add a file's entries to `into`, recomputing them first. Nothing held is overwritten.

    An empty workspace with no owner takes on the file's identity and owner.
    """
    file = read_workspace_file(data)
    if not (len(into.store) or into.id):
        into.id, into.owner = file.id, file.owner
    merged = merge(into, file.entries)
    return Merged(merged.added, file.invalid + merged.refused, merged.gaps)


def _convert(fields: object, suites: SuitesRead) -> Entry:
    entry: Entry = msgspec.convert(suites.resolve(fields), AnyEntry)
    return entry


def _as_entry(suites: SuitesRead, fields: dict[str, Any]) -> object:
    if "kind" in fields:
        with suppress(msgspec.ValidationError):  # `entries_of` says what is wrong with it
            entry = _convert(fields, suites)
            return fields if documents.unstated(entry, fields) else _with_table(suites.note(entry))
    return fields


def _with_table(entry: Entry) -> Entry:
    """`entry`, having made its table, if it holds one, known to the entries that follow."""
    if isinstance(entry, KnownTable):
        add_to_scope(entry.table)
    return entry


@cache
def _decoder() -> msgspec.json.Decoder[Entry]:
    """Built on first use: it takes time that a first visit, with no stored entry, can spare."""
    return msgspec.json.Decoder(AnyEntry)


def _check_count(entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise BenchError(f"The workspace has {entries:,} entries; the limit is {MAX_ENTRIES:,}.")


def _name(number: int, value: object) -> str:
    stated = [value.get("kind"), value.get("id")] if isinstance(value, dict) else []
    words = " ".join(word for word in stated if isinstance(word, str))
    return f"entry {number} ({documents.quote(words)})" if words else f"entry {number}"

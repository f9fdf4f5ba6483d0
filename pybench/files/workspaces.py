"""Workspace files: every entry of a workspace, one to a line."""

from functools import cache
from typing import Any

import msgspec

from pybench.classroom.project.entries import ProjectEntry
from pybench.decision.entries import AnyEvent, KnownSuite, Look, Progress, Run, Setup
from pybench.decision.findings import Finding
from pybench.decision.receipts import Receipt
from pybench.decision.workspace import Workspace
from pybench.errors import BenchError
from pybench.evidence.merge import Merged, merge
from pybench.evidence.sweep import DeclaredSweep
from pybench.files import documents
from pybench.record import Entry
from pybench.studio.records import StudioDraft, StudioResult

AnyEntry = (
    Setup
    | Run
    | Progress
    | KnownSuite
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

_KEYS = msgspec.json.Decoder(dict[str, msgspec.Raw])


def write_workspace(workspace: Workspace) -> bytes:
    """Every entry. A workspace that could not be opened again is refused, and not written."""
    lines = b",\n".join(map(msgspec.json.encode, workspace.store))
    data = b'{"format":"pybench-workspace","version":1,"entries":[\n' + lines + b"\n]}\n"
    _check_count(len(workspace.store))
    documents.check_size(data, "pybench-workspace")
    documents.check_structure(data)
    return data


def read_entries(data: bytes) -> tuple[list[Entry], list[Finding]]:
    """The valid entries of a workspace or a submission, and a finding for each invalid one."""
    return entries_of(documents.load_document(data, "pybench-workspace", "pybench-submission"))


def entries_of(fields: dict[str, Any]) -> tuple[list[Entry], list[Finding]]:
    """`read_entries` for a file that `load_document` has already parsed."""
    stored = fields.get("entries")
    if not isinstance(stored, list):
        raise BenchError("Field entries is missing, or is not a list.")
    _check_count(len(stored))
    entries: list[Entry] = []
    findings: list[Finding] = []
    for number, value in enumerate(stored, 1):
        try:
            entry = msgspec.convert(value, AnyEntry)
            field, problem = documents.unstated(entry, value), "is missing."
        except msgspec.ValidationError as error:
            field, problem = documents.describe(error)
            field = field or "content"
        if field is None:
            entries.append(entry)
            continue
        findings.append(Finding(_name(number, value), field, problem))
        if len(findings) > MAX_INVALID_ENTRIES:
            raise BenchError(
                f"More than {MAX_INVALID_ENTRIES:,} entries are invalid. The first: {findings[0]}"
            )
    return entries, findings


def decode_entry(text: str | bytes) -> Entry:
    """One entry as the bench itself stored it, without the checks for a file from elsewhere."""
    try:
        entry: Entry = _decoder().decode(text)
        missing = documents.unstated(entry, _KEYS.decode(text))
    except (ValueError, RecursionError) as error:
        raise BenchError(f"A stored entry cannot be read: {str(error)[:300]}") from None
    if missing:
        raise BenchError(f"A stored entry cannot be read: its {missing} is missing.")
    return entry


def open_workspace(data: bytes, into: Workspace) -> Merged:
    """Add a file's entries to `into`, recomputing them first. Nothing held is overwritten."""
    entries, findings = read_entries(data)
    merged = merge(into, entries)
    return Merged(merged.added, findings + merged.refused, merged.gaps)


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

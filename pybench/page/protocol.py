"""The one protocol across the worker boundary. Every reply says what to save and what to show."""

import traceback
from collections.abc import Generator
from typing import Any

import msgspec

from pybench.codec import Decoder, encode_with_labels
from pybench.decision.store import Store
from pybench.errors import BenchError
from pybench.page.jobs import JobStep
from pybench.page.routing import Handler, handler_named, message_type, request, request_name
from pybench.page.session import Session
from pybench.page.view import View, view
from pybench.record import Record

MAX_ROW_CHARACTERS = 4_000_000
ON_FIRST_USE = ("python_calamine",)
"""Modules that the page starts without. A failed import of one goes up to the page, which loads it
and sends the request again. So a request imports it before it changes anything, and not in a job.
"""


class _Envelope(Record, frozen=True):
    type: str


class SavedRow(Record, frozen=True):
    """One entry as the browser stores it: text that only Python reads."""

    id: str
    text: str


class Reply(Record, frozen=True):
    answer: Any
    error: str | None
    save: list[SavedRow]
    """To be stored before the answer or the view is shown."""
    more: bool
    """Whether further rows wait, which the next reply brings."""
    view: View


def answer(session: Session, message: str) -> str:
    result, error = None, None
    try:
        result = _call(session, *_decode(session, message))
    except (BenchError, msgspec.DecodeError) as refusal:
        error = str(refusal)
    except Exception as fault:  # what was recorded before a fault must still reach storage
        if _needs_loading(fault):
            raise
        traceback.print_exc()
        error = f"The bench met a fault of its own ({type(fault).__name__}). Your work is kept."
    shown = view(session)
    reply = Reply(result, error, *_unsaved_rows(session.workspace.store), shown)
    return encode_with_labels(reply).decode()


@request
def step_job(session: Session, job: str, amount: int = 1) -> JobStep:
    return session.jobs.step(job, amount)


@request
def cancel_job(session: Session, job: str) -> None:
    session.jobs.cancel(job)


@request
def stage_part(session: Session, text: str, first: bool) -> None:
    """Keep one part of a long message, such as one with a large file.

    Sent whole, it would be copied several times on its way into Python, and exhaust the memory.
    """
    if first:
        session.staged.clear()
    session.staged += text.encode()


@request
def run_staged(session: Session) -> Any:
    """Answer the message that the staged parts make up."""
    try:
        function, arguments = _decode(session, session.staged)
    finally:
        session.staged.clear()
    try:
        return _call(session, function, arguments)
    except ModuleNotFoundError:  # this request will come again
        session.staged += encode_with_labels({"type": request_name(function), **arguments})
        raise


@request
def take_rows(session: Session) -> None:
    """Does nothing. Its reply brings the rows that the last reply had no room for."""


def _needs_loading(fault: Exception) -> bool:
    return isinstance(fault, ModuleNotFoundError) and fault.name in ON_FIRST_USE


def _decode(session: Session, message: str | bytearray) -> tuple[Handler, dict[str, Any]]:
    function = handler_named(msgspec.json.decode(message, type=_Envelope).type)
    fields = Decoder(session.tables).decode(message, message_type(function))
    return function, msgspec.structs.asdict(fields)


def _call(session: Session, function: Handler, arguments: dict[str, Any]) -> object:
    result = function(session, **arguments)
    if isinstance(result, Generator):
        return session.jobs.start(request_name(function), result)
    return result


def _unsaved_rows(store: Store) -> tuple[list[SavedRow], bool]:
    """A few megabytes of rows, since a reply is copied several times, and whether more wait."""
    if not (entries := store.take_unsaved()):
        return [], False
    from pybench.formats.stored_entries import encode_entries  # slow, and not needed to start

    rows: list[SavedRow] = []
    size = 0
    for entry, written in zip(entries, encode_entries(entries, store), strict=True):
        if size >= MAX_ROW_CHARACTERS:
            break
        rows.append(SavedRow(entry.id, written.decode()))
        size += len(rows[-1].text)
    store.put_back(entries[len(rows) :])
    return rows, len(rows) < len(entries)

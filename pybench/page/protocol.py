"""The one protocol across the worker boundary. Every reply says what to save and what to show."""

import traceback
from typing import Any, Union

import msgspec

from pybench.errors import BenchError
from pybench.page import (
    bench,
    comparisons,
    controls,
    evidence,
    history,
    lesson,
    marking,
    project,
    receipts,
    studio,
    sweeps,
    workspaces,
)
from pybench.page.session import Request, Session
from pybench.page.view import View, view
from pybench.record import Record

_AREAS = (
    bench,
    comparisons,
    controls,
    evidence,
    history,
    lesson,
    marking,
    project,
    receipts,
    studio,
    sweeps,
    workspaces,
)
REQUESTS: list[type[Request]] = [
    value
    for area in _AREAS
    for value in vars(area).values()
    if isinstance(value, type) and issubclass(value, Request) and value.__module__ == area.__name__
]
_decoder: msgspec.json.Decoder[Request] = msgspec.json.Decoder(Union[*REQUESTS])


class Row(Record, frozen=True):
    """One entry as the browser stores it: text that only Python reads."""

    id: str
    text: str


class Reply(Record, frozen=True):
    answer: Any
    error: str | None
    save: list[Row]
    """To be stored before the answer or the view is shown."""
    view: View


def answer(session: Session, request: str) -> str:
    result, error = None, None
    try:
        result = _decoder.decode(request).run(session)
    except (BenchError, msgspec.DecodeError) as refusal:
        error = str(refusal)
    except Exception as fault:  # what was recorded before a fault must still reach storage
        traceback.print_exc()
        error = f"The bench met a fault of its own ({type(fault).__name__}). Your work is kept."
    shown = view(session)
    rows = [Row(entry.id, _text(entry)) for entry in session.workspace.store.take_unsaved()]
    return _text(Reply(result, error, rows, shown))


def _text(record: Record) -> str:
    return msgspec.json.encode(record).decode()

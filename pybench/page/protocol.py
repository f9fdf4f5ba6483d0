"""The one protocol across the worker boundary. Every reply says what to save and what to show."""

import traceback
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, cast

import msgspec

from pybench.codec import Decoder, encode
from pybench.decision.store import Store
from pybench.errors import BenchError
from pybench.formats.stored_entries import encode_entries
from pybench.page.session import Request, Session
from pybench.page.view import View, view
from pybench.record import Record

if TYPE_CHECKING:
    from importlib.abc import InspectLoader

# Modules of requests, each imported when one of its requests is first sent.
_AREAS = (
    "workspaces",
    "lesson",
    "guide",
    "history",
    "bench",
    "controls",
    "projector",
    "tasks",
    "receipts",
    "chain",
    "comparisons",
    "sweeps",
    "evidence",
    "project",
    "opening",
    "importing",
    "studio",
    "studio_plans",
    "assigning",
    "marking",
    "desk",
)
MAX_ROW_CHARACTERS = 4_000_000


class _Envelope(Record, frozen=True):
    type: str


class Row(Record, frozen=True):
    """One entry as the browser stores it: text that only Python reads."""

    id: str
    text: str


class Reply(Record, frozen=True):
    answer: Any
    error: str | None
    save: list[Row]
    """To be stored before the answer or the view is shown."""
    more: bool
    """Whether further rows wait, which the next reply brings."""
    view: View


def answer(session: Session, request: str) -> str:
    result, error = None, None
    try:
        kind = _request_named(msgspec.json.decode(request, type=_Envelope).type)
        result = Decoder(session.tables).decode(request, kind).run(session)
    except (BenchError, msgspec.DecodeError) as refusal:
        error = str(refusal)
    except Exception as fault:  # what was recorded before a fault must still reach storage
        traceback.print_exc()
        error = f"The bench met a fault of its own ({type(fault).__name__}). Your work is kept."
    shown = view(session)
    return encode(Reply(result, error, *_unsaved_rows(session.workspace.store), shown)).decode()


def _unsaved_rows(store: Store) -> tuple[list[Row], bool]:
    """A few megabytes of rows, since a reply is copied several times, and whether more wait."""
    entries, size = store.take_unsaved(), 0
    rows: list[Row] = []
    for entry, written in zip(entries, encode_entries(entries, store), strict=True):
        if size >= MAX_ROW_CHARACTERS:
            break
        rows.append(Row(entry.id, written.decode()))
        size += len(rows[-1].text)
    store.put_back(entries[len(rows) :])
    return rows, len(rows) < len(entries)


def requests(areas: Iterable[str] = _AREAS) -> Iterator[type[Request]]:
    for area in areas:
        module = import_module(f"pybench.page.{area}")
        for value in vars(module).values():
            if isinstance(value, type) and value.__bases__ == (Request,):
                yield value


@cache
def _request_named(name: str) -> type[Request]:
    for request in requests(area for area in _AREAS if name in _names_in(area)):
        if request.__name__ == name:
            return request
    raise BenchError(f"The bench knows no request {name[:80]!r}.")


@cache
def _names_in(area: str) -> tuple[str, ...]:
    """The names at the top level of an area's code, which is read but not run."""
    spec = find_spec(f"pybench.page.{area}")
    loader = cast("InspectLoader", spec and spec.loader)
    code = loader.get_code(f"pybench.page.{area}")
    return code.co_names if code else ()

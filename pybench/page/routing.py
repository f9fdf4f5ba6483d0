"""How the name in a message finds the function that answers it."""

import inspect
import json
from collections.abc import Callable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from pybench.errors import BenchError
from pybench.record import Record

Handler = Callable[..., Any]
F = TypeVar("F", bound=Handler)

ROUTES_FILE = Path(__file__).with_name("routes.json")
"""The module of each request. The build adds this file to the page's copy of the package."""

_handlers: dict[str, Handler] = {}


def request(function: F) -> F:
    """Let the page call `function`: `train_baseline` answers the message `TrainBaseline`.

    Its first parameter is the session, and the others are the message's fields.
    """
    name = request_name(function)
    if name in _handlers:
        raise TypeError(f"Two requests are called {name}.")
    _handlers[name] = function
    return function


def request_name(function: Handler) -> str:
    return function.__name__.title().replace("_", "")


def handler_named(name: str) -> Handler:
    """With the table of routes, this imports one module. Without it, it imports all of them."""
    if name not in _handlers:
        if not ROUTES_FILE.exists():
            all_handlers()
        elif module := json.loads(ROUTES_FILE.read_bytes()).get(name):
            import_module(module)
    if name not in _handlers:
        raise BenchError(f"The bench knows no request {name[:80]!r}.")
    return _handlers[name]


def all_handlers() -> dict[str, Handler]:
    import pkgutil  # the page never needs it, and would start later

    for module in pkgutil.iter_modules([str(Path(__file__).parent)], "pybench.page."):
        import_module(module.name)
    return dict(sorted(_handlers.items()))


def write_routes() -> bytes:
    """The content of `ROUTES_FILE`."""
    return json.dumps({name: each.__module__ for name, each in all_handlers().items()}).encode()


@cache
def message_type(function: Handler) -> type[msgspec.Struct]:
    """The record that holds the arguments of a request."""
    _, *parameters = inspect.signature(function).parameters.values()
    fields = [
        (
            each.name,
            each.annotation,
            msgspec.NODEFAULT if each.default is each.empty else each.default,
        )
        for each in parameters
    ]
    name = request_name(function)
    return msgspec.defstruct(
        name, fields, bases=(Record,), kw_only=True, tag_field="type", tag=name
    )

"""How the name in a message finds the function that answers it."""

import inspect
from collections.abc import Callable
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from typing import Any, TypeVar

import msgspec

from pybench.errors import BenchError
from pybench.record import Record

Handler = Callable[..., Any]
F = TypeVar("F", bound=Handler)

ROUTE_TABLE = "pybench.page.route_table"
"""A module that gives the module of each request. The build adds it to the page's own copy."""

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
        if find_spec(ROUTE_TABLE) is None:
            all_handlers()
        elif module := import_module(ROUTE_TABLE).ROUTES.get(name):
            import_module(module)
    if name not in _handlers:
        raise BenchError(f"The bench knows no request {name[:80]!r}.")
    return _handlers[name]


def all_handlers() -> dict[str, Handler]:
    import pkgutil  # slow to import, and the built page does not need it

    for module in pkgutil.iter_modules(import_module("pybench.page").__path__, "pybench.page."):
        import_module(module.name)
    return dict(sorted(_handlers.items()))


def route_table_source() -> str:
    routes = {name: function.__module__ for name, function in all_handlers().items()}
    return f"ROUTES = {routes!r}\n"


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

"""The protocol as a JSON schema, from which the build writes the page's TypeScript types."""

from collections.abc import Generator
from typing import Any, get_args, get_origin, get_type_hints

import msgspec

from pybench.codec import schema_of
from pybench.page.protocol import Reply
from pybench.page.routing import Handler, all_handlers, message_type


def protocol_schema() -> dict[str, Any]:
    """`Protocol` maps the name of each request and job to the types of its message and answers."""
    exchanges = {name: _types_of(function) for name, function in all_handlers().items()}
    types = [kind for exchange in exchanges.values() for kind in exchange.values()]
    (reply, *found), definitions = msgspec.json.schema_components(
        [Reply, *types], schema_hook=schema_of
    )
    for name, definition in definitions.items():
        if "properties" in definition:
            definition["additionalProperties"] = False
            if name not in exchanges:  # Python writes every field, also those with a default
                definition["required"] = list(definition["properties"])
    schemas = iter(found)
    groups: dict[str, dict[str, Any]] = {"requests": {}, "jobs": {}}
    for name, exchange in exchanges.items():
        group = groups["jobs" if "progress" in exchange else "requests"]
        group[name] = _object({role: next(schemas) for role in exchange})
    root = _object({**{name: _object(group) for name, group in groups.items()}, "reply": reply})
    return {"title": "Protocol", **root, "$defs": definitions}


def _types_of(function: Handler) -> dict[str, Any]:
    message, returned = (
        message_type(function),
        get_type_hints(function, include_extras=True)["return"],
    )
    if get_origin(returned) is Generator:
        progress, _, result = get_args(returned)
        return {"message": message, "progress": progress, "answer": result}
    return {"message": message, "answer": returned}


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }

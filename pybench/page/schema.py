"""The protocol as a JSON schema, from which the build writes the page's TypeScript types."""

from typing import Any, get_type_hints

import msgspec

from pybench.codec import schema_of
from pybench.page.protocol import Reply, requests


def protocol_schema() -> dict[str, Any]:
    """`Protocol` maps each request's name to the types of its message and of its answer."""
    known = list(requests())
    answers = [get_type_hints(request.run)["return"] for request in known]
    (reply, *schemas), definitions = msgspec.json.schema_components(
        [Reply, *known, *answers], schema_hook=schema_of
    )
    names = [request.__name__ for request in known]
    for name, definition in definitions.items():
        if "properties" in definition:
            definition["additionalProperties"] = False
            if name not in names:  # Python writes every field, also those with a default
                definition["required"] = list(definition["properties"])
    exchanges = {
        name: _object({"request": request, "answer": answer})
        for name, request, answer in zip(
            names, schemas[: len(names)], schemas[len(names) :], strict=True
        )
    }
    root = _object({"exchanges": _object(exchanges), "reply": reply})
    return {"title": "Protocol", **root, "$defs": definitions}


def _object(properties: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }

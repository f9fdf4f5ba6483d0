"""What the released builds (commits 5ab45f5 and 7237dba) wrote, to hold today's output against.

The files in `tests/fixtures/released` and `tests/fixtures/formats` came from
those builds. Never write them again with a later one: a test here that fails has found a break.
"""

import csv
import io
import json
import re
from pathlib import Path

import pytest

FORMATS = Path(__file__).parents[1] / "fixtures" / "formats"
RELEASED = FORMATS.with_name("released")
_TYPED = ("decision-draft", "studio-draft", "edit")
"""Drafts become edits, which tests/formats/test_released_drafts.py checks."""


def pinned(name):
    return json.loads((RELEASED / name).read_bytes())


def assert_holds_the_same(written, released):
    """Every value of a released JSON file is in `written`.

    IDs, times and versions do not count, nor do the last bits of `tanh` and `sin`.
    """
    ours, theirs = (dict(_values(_parsed(d))) for d in (written, released))
    assert len(theirs) > 3
    assert {path: ours.get(path, "missing") for path in theirs} == pytest.approx(theirs, abs=1e-9)
    assert len(_parsed(written).get("entries", ())) == len(_parsed(released).get("entries", ()))


def table(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def _parsed(data):
    """With numbered IDs, and with each suite that a receipt names written out."""
    whole = json.loads(data)
    if "entries" in whole:
        whole["entries"] = [each for each in whole["entries"] if each["kind"] not in _TYPED]
    text = re.sub(
        r'("withholds": ?\w+),\s*"id": ?"\w+"', r"\1", json.dumps(whole)
    )  # an assignment's
    for number, id in enumerate(dict.fromkeys(re.findall(r'"id": ?"([^"]+)"', text))):
        text = text.replace(id, f"ID{number}")
    parsed = json.loads(text)
    suites = {
        each["id"]: each["suite"] for each in parsed.get("entries", ()) if each["kind"] == "suite"
    }
    for entry in parsed.get("entries", ()):
        if entry["kind"] == "receipt" and isinstance(entry["suite"], str):
            entry["suite"] = suites[entry["suite"]]
    return parsed


def _values(parsed, path=""):
    if isinstance(parsed, dict | list):
        for key, value in parsed.items() if isinstance(parsed, dict) else enumerate(parsed):
            stamp = key == "version" and isinstance(value, int)
            if not stamp and key not in ("digest", "time") and not (key == "format" and path):
                yield from _values(value, f"{path}/{key}")
    else:
        yield path, parsed

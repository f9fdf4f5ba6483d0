"""Parsing a JSON file, with a receipt as the example."""

import json

import pytest

from pybench import (
    BenchError,
    read_receipt,
    verify,
    write_receipt,
)
from pybench.formats.documents import format_of
from tests.importers.saved import FORMATS, as_json, checkpoint

RECEIPT = (FORMATS / "receipt-v1.json").read_bytes()
WORKSPACE = (FORMATS / "workspace-v1.json").read_bytes()


def test_the_first_version_of_a_receipt_opens_and_recomputes():
    receipt = read_receipt(RECEIPT)
    assert receipt.eligible
    assert verify(receipt) == []
    assert read_receipt(write_receipt(receipt)) == receipt
    assert read_receipt(RECEIPT.decode().encode("utf-16")) == receipt  # as PowerShell redirects


CAUSES = [
    (b"", "empty"),
    (b"name,value", "not a JSON file"),
    (b"{}", "names no pybench format"),
    (RECEIPT[:-40], "truncated"),
    (RECEIPT.replace(b'"eligible": true', b'"eligible": tru'), r"JSON at line \d+"),
    (RECEIPT.replace(b'"eligible": true', b'"eligible": 1'), "Field eligible is not valid"),
    (RECEIPT.replace(b'"eligible": true,', b""), "Field eligible is missing"),
    (RECEIPT.replace(b'"eligible"', b'"eligible": false, "eligible"'), "duplicate key 'eligible'"),
    (RECEIPT.replace(b'"version": 1,', b'"version": 99,'), "pybench-receipt version 99"),
    (RECEIPT.replace(b'"version": 1,', b""), "not state its version"),
    (RECEIPT.replace(b"Replay", b"\xff"), "UTF-8"),
    (b"[" * 40 + b"]" * 40, "limit of 32 levels"),
    (b"[" + b" " * 8_000_000, "limit for a receipt is 8 MB"),
    (checkpoint(), "a checkpoint, .*Import it"),
    (WORKSPACE, "a workspace, .*Open it"),
]


@pytest.mark.parametrize(("data", "cause"), CAUSES, ids=[cause for _, cause in CAUSES])
def test_the_cause_is_named(data, cause):
    with pytest.raises(BenchError, match=cause):
        read_receipt(data)


def test_brackets_and_quotes_in_a_label_are_only_text():
    label = '\\"' + "[{" * 50 + "\\"
    fields = json.loads(RECEIPT)
    fields["candidate"]["label"] = label
    assert read_receipt(as_json(fields)).candidate.label == label


def test_format_of():
    assert [format_of(data) for data in (RECEIPT, WORKSPACE, b"[1]", b"\xff")] == [
        "pybench-receipt",
        "pybench-workspace",
        None,
        None,
    ]

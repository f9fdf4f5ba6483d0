import pytest

from pybench import BenchError
from pybench.formats.contract_files import read_contract, write_contract

TEXT = """name = "sonde \\"µ\\""
version = 1
metric = "error-rate"

[cases]
group = "scanner"
target = "digit"
inputs = [
    "p0",
    "p1",
]

[[keep]]
group = "old"
max_rise = 0.02
max_flips = 0.02

[[improve]]
group = "new"
min_fall = "10%"
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_contract_is_written_as_it_was_read(encoding):
    saved = f"# ours\n{TEXT}".replace("\n", "\r\n").encode(encoding)
    assert write_contract(read_contract(saved)).decode() == TEXT


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("max_flips", "max_flip", "max_flip"),
        ("version = 1", "version = 1\nchanges = []", "changes"),
        ("version = 1", "", "version"),
        ('"10%"', "10%", "line 20"),
        ("max_rise = 0.02", "max_rise = -1", "negative"),
        ("max_rise = 0.02", "max_rise = true", "max_rise"),
        ('"error-rate"', '"accuracy"', "metric"),
        ("[[keep]]", "[keep]", "keep"),
        ("\n[cases]", "#" * 1_000_000, "limit"),
    ],
    ids=lambda text: text[:12],
)
def test_a_fault_is_named(old, new, cause):
    with pytest.raises(BenchError, match=cause):
        read_contract(TEXT.replace(old, new).encode())

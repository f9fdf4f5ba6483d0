"""The commands for ONNX models, as a user types them."""

import json
import shutil
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from msgspec.structs import replace

from pybench import read_model_receipt, write_model_receipt
from pybench.decision.model_records import with_verdict
from pybench.formats.contract_files import read_contract
from pybench.models import measuring
from tests.models.saved_models import CASES, CONTRACT, copy_reference

GIVEN = ("--contract", "contract.toml", "--cases", "cases.csv")
RECORD = ("--workspace", "release/record.json")


@pytest.fixture
def gate(run):
    copy_reference(Path())
    return lambda name, *more: run("gate", "baseline.onnx", f"{name}.onnx", *GIVEN, *more)


def test_the_gate_prints_arithmetic_intervals_and_the_cases_that_got_worse(gate):
    status, out, err = gate("replay-100")
    assert (status, err) == (1, "")
    for shown in (
        "0.0657 − 0.0514 = 0.0143 ≤ 0.02",
        "12 / 350 = 0.0343 > 0.02",
        "−0.0114 to 0.0398",
    ):
        assert shown in out
    assert ["7", "3", "3", "5"] in [line.split() for line in out.splitlines()]
    assert gate("replay-all")[0] == 0


def test_the_receipt_has_the_public_fields(gate):
    receipt = json.loads(gate("replay-all", "--json")[1])
    old = receipt["groups"]["old"]
    assert (receipt["format"], receipt["eligible"]) == ("pybench-model-receipt", True)
    assert (old["cases"], old["baseline"], old["candidate"], old["flips"]) == (
        350,
        18 / 350,
        16 / 350,
        4,
    )
    assert receipt["baseline"]["sha256"].startswith("bb86c6161c03")
    assert receipt["runtime"].startswith("onnxruntime 1.")


def test_markdown_keeps_a_users_text_as_text(gate):
    name = "<img src=x> | *a* [b](http://c) `d` @team #1"
    Path("cases.csv").write_text(CASES.read_text().replace("\nold,", f"\n{name},"))
    Path("contract.toml").write_text(CONTRACT.read_text().replace('"old"', f'"{name}"'))
    status, out, _ = gate("replay-100", "--markdown")
    html = MarkdownIt().enable("table").render(out)
    assert (status, html.count("<table>"), html.startswith("<h2>Not eligible")) == (1, 4, True)
    assert [tag for tag in ("<img", "<em", "<a ", "<code", "@team", "#1") if tag in html] == []
    assert f"<td>{name.replace('<', '&lt;').replace('>', '&gt;')}</td>" in html.replace(
        "\u2060", ""
    )


def test_a_long_run_shows_progress_also_in_a_log(gate, monkeypatch):
    monkeypatch.setattr(measuring, "_LONG_RUN", 600)
    _, out, err = gate("replay-all", "--json")
    assert ("Reading" in err, "Predicting" in err, json.loads(out)["eligible"]) == (
        True,
        True,
        True,
    )


def test_verify_recomputes_from_the_files_and_says_when_it_lacks_them(run, gate):
    Path("receipt.json").write_text(gate("replay-100", "--json", *RECORD)[1])
    status, out, _ = run("verify", "receipt.json")
    assert (status, out.startswith("Confirmed"), "Only the arithmetic" in out) == (0, True, False)
    Path("away").mkdir()
    for name in ("replay-100.onnx", "cases.csv"):
        moved = shutil.move(name, f"away/moved-{name}")
        for record in ("receipt.json", RECORD[1]):
            status, out, _ = run("verify", record)
            assert (status, name in out, "Only the arithmetic" in out) == (1, True, True)
            assert run("verify", record, moved)[0] == 0
        shutil.move(moved, name)


@pytest.mark.parametrize(
    ("field", "value", "status"),
    [
        ("candidate", 16 / 350 * (1 + 5e-6), 0),
        ("candidate", 15 / 350, 1),
        ("flips", 3, 1),
        ("cases", 351, 1),
        ("interval", [-0.5, -0.4], 1),
    ],
)
def test_verify_names_a_number_that_differs_by_more_than_runtimes_do(
    run, gate, field, value, status
):
    stated = read_model_receipt(gate("replay-all", "--json")[1].encode())
    groups = stated.groups | {"old": replace(stated.groups["old"], **{field: value})}
    Path("receipt.json").write_bytes(
        write_model_receipt(with_verdict(replace(stated, groups=groups)))
    )
    found, out, _ = run("verify", "receipt.json")
    assert (found, f"groups.old.{field}" in out) == (status, bool(status))


def test_verify_checks_the_arithmetic_without_the_files(run, gate):
    receipt = json.loads(gate("new-only", "--json")[1]) | {"eligible": True}
    Path("receipt.json").write_text(json.dumps(receipt))
    Path("cases.csv").unlink()
    assert "eligible is stated as true" in run("verify", "receipt.json")[1]


def test_release_rollback_and_status(run, gate, tmp_path, monkeypatch):
    def active():
        return json.loads(run("status", *RECORD, "--json")[1])["active"]["path"]

    assert [gate(name, *RECORD)[0] for name in ("replay-all", "new-only")] == [0, 1]
    assert (run("release", *RECORD)[0], active()) == (1, "baseline.onnx")
    assert run("release", *RECORD, "--candidate", "replay-100.onnx")[0] == 2
    assert run("release", *RECORD, "--candidate", "replay-all.onnx")[0] == 0
    assert "replay-all.onnx" in run("status", RECORD[1])[1].splitlines()[0]
    assert gate("replay-100", *RECORD)[0] == 2
    assert str(tmp_path) not in Path(RECORD[1]).read_text()

    monkeypatch.chdir(shutil.copytree(".", tmp_path.with_name(f"{tmp_path.name}-clone")))
    Path("replay-all.onnx").rename("production.onnx")
    assert (active(), run("verify", RECORD[1])[0]) == ("production.onnx", 0)
    assert (run("rollback", *RECORD)[0], active(), run("rollback", *RECORD)[0]) == (
        0,
        "baseline.onnx",
        2,
    )
    Path("baseline.onnx").unlink()
    assert (active(), "No file" in run("status", *RECORD)[1]) == (None, True)


def test_a_release_tells_of_a_loosened_contract_and_an_earlier_failure(run, gate):
    gate("replay-100", *RECORD)
    loose = CONTRACT.read_text().replace("max_flips = 0.02", "max_flips = 0.05")
    Path("contract.toml").write_text(loose.replace("version = 1", "version = 2"))
    assert gate("replay-100", *RECORD)[0] == 2
    gated = gate("replay-100", *RECORD, "--reason", "Support agreed.")
    for status, out, _ in (gated, run("release", *RECORD), run("status", *RECORD)):
        assert (status, "after 1 result" in out, "Support agreed." in out) == (0, True, True)
    assert "failed receipt" in out


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("gate baseline.onnx new-only.onnx", "--contract"),
        ("gate baseline.onnx cases.csv {}", "cases.csv: This is not an ONNX model"),
        ("gate baseline.onnx absent.onnx {}", "Cannot read absent.onnx"),
        ("gate baseline.onnx new-only.onnx {} --reason why", "--workspace"),
        ("gate baseline.onnx new-only.onnx {} --suite cases.csv", "--suite"),
        ("gate baseline.onnx new-only.onnx {} --json --markdown", "not both"),
        ("gate baseline.onnx new-only.onnx {} --encoding utf-32", "Give --encoding"),
        ("gate baseline.onnx new-only.onnx --contract cases.csv --cases cases.csv", "TOML"),
        ("gate a.json b.json --contract contract.toml", "only for ONNX"),
        ("status absent.json", "Cannot read"),
        ("release", "--workspace"),
        ("contract cases.csv --out contract.toml", "exists"),
        ("contract cases.csv --target Digit", "It has 'digit'"),
        ("contract cases.csv --improve newer", "'newer'"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(run, gate, words, cause):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, out, err = run(*words.format(" ".join(GIVEN)).split())
    assert (status, out, err.count("\n"), cause in err) == (2, "", 1, True), err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_the_draft_for_the_digits_is_the_reference_contract(run, gate):
    assert run("contract", "cases.csv", "--name", "scanner", "--out", "draft.toml")[0] == 0
    assert read_contract(Path("draft.toml").read_bytes()) == read_contract(CONTRACT.read_bytes())


def test_a_draft_for_a_regression(run):
    rows = (f"{n},{n % 7},{('north', 'south', 'east')[n % 3]},{n / 3},{n * 1.5}" for n in range(30))
    Path("houses.csv").write_text("\n".join([",rooms,region,area,price", *rows]))
    draft = read_contract(run("contract", "houses.csv", "--improve", "south")[1].encode())
    columns = draft.cases
    assert (columns.group, columns.target, columns.inputs) == ("region", "price", ("rooms", "area"))
    assert (draft.metric, draft.groups) == ("rmse", ["north", "east", "south"])
    Path("plain.csv").write_text("a,b\n1,2\n3,4\n")
    assert "groups" in run("contract", "plain.csv")[2]

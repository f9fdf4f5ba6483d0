import csv
import json

from pybench.cli import main


def run(capsys, *words):
    status = main([str(word) for word in words])
    printed = capsys.readouterr()
    return status, printed.out + printed.err


def rows(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


def test_a_chain_is_written_and_its_links_are_checked(tmp_path, capsys):
    status, said = run(capsys, "chain", "--strategy", "new-only", "--out", tmp_path)
    assert (status, said.count("Eligible.")) == (0, 4)
    errors = rows(tmp_path / "errors.csv")
    assert [row["model"] for row in errors] == ["Baseline", *(f"Release {n}" for n in (1, 2, 3, 4))]
    assert float(errors[4]["device 1"]) - float(errors[0]["device 1"]) > 0.2
    assert run(capsys, "verify", tmp_path, "--reproduce")[0] == 0
    assert run(capsys, "verify", tmp_path / "4.receipt.json", "--reproduce")[0] == 0
    status, said = run(capsys, "verify", tmp_path / "1.receipt.json", tmp_path / "3.receipt.json")
    assert (status, "follows link 1" in said) == (1, True)

    _, said = run(capsys, "chain", "--rule", "adaptation-release-v2", "--out", tmp_path)
    assert "also holds 3.receipt.json and 4.receipt.json" in said
    refused = json.loads((tmp_path / "2.receipt.json").read_text())
    assert (refused["eligible"], refused["version"], len(refused["promises"])) == (False, 2, 2)
    assert run(capsys, "verify", tmp_path)[0] == 1


def test_a_sweep_says_how_far_each_chain_got(tmp_path, capsys):
    rule = "--rule=adaptation-release-v2"
    assert run(capsys, "chain", rule, "--seeds", 5, "--out", tmp_path)[0] == 0
    found = rows(tmp_path / "seeds.csv")
    assert [(row["seed"], row["releases"]) for row in found] == [(str(n), "1") for n in range(1, 6)]


def test_bad_input_is_one_line(tmp_path, capsys):
    for flags, cause in (
        (["--rule", "v3"], "Unknown rule 'v3'"),
        (["--strategy", "adam"], "Unknown strategy 'adam'"),
        (["--strength", "3"], "--strength is for anchor, ewc and distill"),
        (["--task-frequency", "3"], "no task frequency"),
    ):
        status, said = run(capsys, "chain", *flags, "--out", tmp_path / "none")
        assert (status, cause in said, said.count("\n")) == (2, True, 1)
    assert list(tmp_path.iterdir()) == []


def test_receipts_that_are_no_chain_are_not_called_a_broken_one(tmp_path, capsys):
    run(capsys, "run", "--updates", 1, "--out", tmp_path)
    status, said = run(capsys, "verify", *tmp_path.glob("*.receipt.json"))
    assert (status, "Verify each by itself" in said) == (2, True)
    assert "holds no chain" in run(capsys, "verify", tmp_path)[1]

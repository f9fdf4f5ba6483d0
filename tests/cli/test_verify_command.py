import json
from pathlib import Path

import pytest

from tests.classroom.learners import altered, submission
from tests.importers.saved import FORMATS
from tests.reference import REFERENCE


def test_reproduce_tells_differs_from_no_recipe(run):
    fields = json.loads((FORMATS / "checkpoint-v1.json").read_bytes())
    fields["parameters"][0] += 0.5
    Path("edited.json").write_text(json.dumps(fields))
    status, out, _ = run("verify", "edited.json", "--reproduce")
    assert (status, "w1 by 0.5" in out) == (1, True)
    status, out, _ = run("verify", REFERENCE / "replay.json", "--reproduce")
    assert (status, out.startswith("No recipe")) == (1, True)


def test_an_altered_receipt_is_reported_field_by_field(run):
    fields = json.loads((FORMATS / "receipt-v1.json").read_bytes())
    fields["candidate"]["old_mse"], fields["rule"]["max_regression"] = 0.0, 0.5
    Path("edited.json").write_text(json.dumps(fields))
    status, out, _ = run("verify", "edited.json")
    assert status == 1
    assert "candidate.old_mse is stated as 0.0" in out
    assert "rule.max_regression is stated as 0.5" in out


@pytest.mark.parametrize("kind", ["workspace", "submission"])
def test_a_history_is_confirmed_but_never_called_complete(run, kind):
    status, out, _ = run("verify", FORMATS / f"{kind}-v1.json", "--reproduce")
    assert status == 0
    assert "No check can show" in out
    assert "authenticated" not in out
    fields = json.loads((FORMATS / f"{kind}-v1.json").read_bytes())
    fields["entries"] = [entry for entry in fields["entries"] if entry["kind"] != "frozen"]
    Path("cut.json").write_text(json.dumps(fields))
    assert run("verify", "cut.json")[0] == 1


def test_the_claims_of_a_submission_are_recomputed(run):
    Path("ana.json").write_bytes(submission())
    assert run("verify", "ana.json")[0] == 0
    forged = altered(
        submission(), lambda f: f["claims"]["checkpoints"]["new-only"].update(eligible=True)
    )
    Path("ana.json").write_bytes(forged)
    status, out, _ = run("verify", "ana.json")
    assert (status, "claims.checkpoints.new-only.eligible" in out) == (1, True)


def test_receipts_that_are_no_chain_are_not_called_a_broken_one(run):
    run("run", "--updates", 1, "--out", ".")
    status, _, error = run("verify", *Path().glob("*.receipt.json"))
    assert (status, "Verify each by itself" in error) == (2, True)
    assert "holds no chain" in run("verify", ".")[2]

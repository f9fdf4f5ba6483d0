import json

import pytest

from pybench.cli import main
from tests.reference import REFERENCE

FILES = [str(REFERENCE / name) for name in ("baseline.json", "grid-tuned.json")]


def test_json_has_all_three_parts(capsys, tmp_path):
    assert main(["suite", "--seed", "1", "--out", str(tmp_path / "fresh.json")]) == 0
    capsys.readouterr()
    assert main(["inspect", *FILES, "--json", "--suite", str(tmp_path / "fresh.json")]) == 0
    advice = json.loads(capsys.readouterr().out)
    assert [region["cases"] for region in advice["regions"]] == [32] * 8
    assert advice["sampling"]["regression"]["straddles_limit"]
    assert advice["largest_change"] == pytest.approx(
        {"low": 4.713, "high": 4.713, "x": -0.5}, abs=1e-3
    )


def test_the_text_names_the_verdict_and_what_it_hides(capsys):
    assert main(["inspect", *FILES]) == 0
    out = capsys.readouterr().out
    for words in (
        "Eligible, with an average regression of 0.0150",
        "fixed grid",
        "at least 4.7124",
    ):
        assert words in out


def test_bad_input_is_one_line(capsys):
    assert main(["inspect", FILES[0], "missing.json"]) == 2
    assert capsys.readouterr().err.count("\n") == 1

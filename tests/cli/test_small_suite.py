from pybench.cli import main
from tests.reference import REFERENCE


def test_a_pass_on_two_cases_carries_a_caution(tmp_path, capsys):
    suite = tmp_path / "two.csv"
    suite.write_text("device,x,y\nold,-1,-0.8415\nnew,1.8,-0.4425\n")
    models = [str(REFERENCE / name) for name in ("baseline.json", "replay.json")]
    assert main(["gate", *models, "--suite", str(suite)]) == 0
    assert "at only 1 input" in capsys.readouterr().out

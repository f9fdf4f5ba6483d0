from pybench.cli import main
from tests.classroom.learners import altered, submission


def test_verify_recomputes_the_claims_of_a_submission(tmp_path, capsys):
    file = tmp_path / "ana.json"
    file.write_bytes(submission())
    assert main(["verify", str(file)]) == 0
    file.write_bytes(
        altered(
            submission(), lambda f: f["claims"]["checkpoints"]["new-only"].update(eligible=True)
        )
    )
    assert main(["verify", str(file)]) == 1
    assert "claims.checkpoints.new-only.eligible" in capsys.readouterr().out

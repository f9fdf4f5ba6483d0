from tests.cli.test_chain import run


def test_a_candidate_from_another_baseline_is_named_as_such(tmp_path, capsys):
    for seed in (1, 16):
        run(capsys, "run", "--seed", seed, "--updates", 1, "--out", tmp_path / str(seed))
    for command in ("gate", "inspect"):
        own, other = (
            run(capsys, command, tmp_path / seed / "baseline.json", tmp_path / "1/replay.json")[1]
            for seed in ("1", "16")
        )
        assert "another baseline" not in own
        assert "another baseline (seed 1's)" in other

"""Wrong draws that look right on a replay update with a buffer of eight."""

import pytest

from tests.studio.solutions import run

CODE = """
import random
def replay_batch(examples, seed, update, replay_frequency):
    r = random.Random(f"{seed}/{update}")
    old = [e for e in examples if e["use"] == "training" and e["device"] == "old"]
    new = [e for e in examples if e["use"] == "training" and e["device"] == "new"]
    if old and update % replay_frequency == 0:
        return r.choices(old, k=8) + r.choices(new, k=8)
    return r.choices(new, k=16)
"""


@pytest.mark.parametrize(
    ("right", "wrong", "failed"),
    [
        ("", "", []),
        ("r.choices(new, k=16)", "new[:16]", ["replay_batch.varied"]),
        ("r.choices(new, k=16)", "random.Random(seed).choices(new, k=16)", ["replay_batch.varied"]),
        ("r.choices(old, k=8)", "r.choices(old[:8], k=8)", ["replay_batch.reach"]),
        ("r.choices(new, k=8)", "r.sample(new, 8)", ["replay_batch.reach"]),
    ],
)
def test_a_wrong_draw_is_caught(right, wrong, failed):
    checks = run(CODE.replace(right, wrong)).checks
    batch = [check for check in checks if check.function == "replay_batch"]
    assert [check.name for check in batch if check.status == "failed"] == failed

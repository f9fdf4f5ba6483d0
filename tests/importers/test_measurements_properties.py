"""Whatever is done to a table, the import shows a task or a cause, and never a fault."""

import random
from contextlib import suppress

import pytest

from pybench import BenchError, read_suite
from pybench.importers.kinds import kind_of
from tests.formats.test_task_files import TASK
from tests.importers.test_measurements import TEXTS
from tests.page.test_importing import file, preview, using

ROUNDS = 200
PIECES = [*",;\t |\"'#.-\n\r()²٣", "", "1e400", "\n,,\n", "x", "device", "1,000", "Total"]


def damaged(chance):
    text = chance.choice(list(TEXTS.values()))
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(min(len(text), chance.choice([40, 999])) + 1)
        if chance.random() < 0.2:
            text = text.replace(text[at : at + 1] or "x", chance.choice(PIECES))
        else:
            text = text[:at] + chance.choice(PIECES) + text[at + chance.choice([0, 1, 9, 400]) :]
    return text


def test_a_damaged_table_gives_a_task_or_a_cause():
    chance, made = random.Random(1), 0
    for _ in range(ROUNDS):
        text = damaged(chance)
        shown = preview([file(text)])
        assert bool(shown["devices"]) != bool(shown["problem"] or shown["sources"][0]["problem"]), (
            text
        )
        made += bool(shown["devices"])
        for read in (lambda data: kind_of("a.csv", data), lambda data: read_suite(data, TASK)):
            with suppress(BenchError):
                read(text.encode())
    assert made > ROUNDS / 10


@pytest.mark.parametrize(
    ("offset", "step"), [(0, 1e-30), (0, 1e90), (1.7e12, 1), (1, 1e-14), (-5e8, 1e7)]
)
def test_any_size_of_unit_gives_the_same_verdict(offset, step):
    def verdict(offset, step):
        rows = (f"{i // 30},{offset + step * i},{offset + step * (i % 40)}\n" for i in range(60))
        client = using([file("device,x,y\n" + "".join(rows))])
        client.send("TrainBaseline")
        client.adapt()
        client.send("DescribeData")
        client.send("InspectCandidate", update=None)
        assert None not in client.bench["pictures"]["candidate"]
        return client.bench["candidate_scores"]

    assert verdict(offset, step) == pytest.approx(verdict(0, 1), rel=0.02)

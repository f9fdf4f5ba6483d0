"""Checks of `replay_batch`. They ask what a batch is made of, never which generator drew it."""

from collections.abc import Iterator

from pybench.maths.recipes import BATCH_SIZE, REPLAY_SLOTS
from pybench.maths.tasks import Scenario
from pybench.studio.checks.trial import Check, Trial, listed
from pybench.studio.plan import examples_on_file
from pybench.studio.solution import Example, Failure


class _Run:
    """A generated seed and buffer, from which to ask for batches."""

    def __init__(self, trial: Trial, capacity: int = 8, frequency: int = 1) -> None:
        self.trial, self.capacity, self.frequency = trial, capacity, frequency
        self.seed = trial.random.randint(1, 999)
        self.examples = examples_on_file(Scenario.named(), self.seed, capacity)

    def batch(self, update: int, seed: int | None = None) -> list[Example]:
        seed = self.seed if seed is None else seed
        self.trial.case = (
            f"seed = {seed}, update = {update}, replay_frequency = {self.frequency}; `examples` "
            f"holds 32 new and {self.capacity} old training examples, and 128 monitoring examples"
        )
        return self.trial.solution.replay_batch(self.examples, seed, update, self.frequency)

    def batches(self, updates: int) -> Iterator[list[Example]]:
        return map(self.batch, range(1, updates + 1))


def _size(trial: Trial) -> None:
    for batch in _Run(trial).batches(4):
        _expect_size(batch)


def _expect_size(batch: list[Example]) -> None:
    if len(batch) != BATCH_SIZE:
        cause = (
            "Replay adds work. Old examples take the place of new ones; otherwise replay "
            "gets more training than new-only, and the two cannot be compared."
            if len(batch) > BATCH_SIZE
            else "Some slots stay empty. Drawn with replacement, even one example fills 8."
        )
        raise Failure(_made_of(batch), f"{BATCH_SIZE} examples in all", cause)


def _no_monitoring(trial: Trial) -> None:
    for capacity, frequency in ((8, 1), (8, 2), (0, 1)):
        run = _Run(trial, capacity, frequency)
        on_file = {(example["device"], example["x"]): example for example in run.examples}
        for batch in run.batches(10):
            for example in batch:
                original = on_file.get((example["device"], example["x"]))
                if original and original["use"] == "monitoring":
                    cause = (
                        'A monitoring point is in the batch. Select by "use" as well as by '
                        '"device": a model that trains on the gate\'s cases only seems to pass it.'
                    )
                    raise Failure(f"a batch with {original}", "training examples only", cause)
                if example != original:
                    cause = "An example was made up or changed. Return them as they are."
                    raise Failure(f"a batch with {example}", "items of `examples`", cause)


def _expect_old(batch: list[Example], old: int, cause: str) -> None:
    _expect_size(batch)
    if _old(batch) != old:
        raise Failure(_made_of(batch), f"{BATCH_SIZE - old} new and {old} old examples", cause)


def _half(trial: Trial) -> None:
    for capacity in (8, 32):
        for batch in _Run(trial, capacity).batches(6):
            _expect_old(batch, REPLAY_SLOTS, "Draw from the buffer and the new device apart.")


def _small_buffer(trial: Trial) -> None:
    for capacity in (3, 1, 0):
        for batch in _Run(trial, capacity).batches(3):
            try_again = "Draw with replacement." if capacity else "No buffer means new-only."
            _expect_old(batch, REPLAY_SLOTS if capacity else 0, try_again)


def _frequency(trial: Trial) -> None:
    for frequency in (2, 3, 5):
        for update, batch in enumerate(_Run(trial, 8, frequency).batches(2 * frequency + 1), 1):
            cause = "Replay is due when update % replay_frequency == 0. Updates count from 1."
            _expect_old(batch, 0 if update % frequency else REPLAY_SLOTS, cause)


def _seeded(trial: Trial) -> None:
    for capacity, frequency in ((8, 1), (8, 2), (0, 1)):
        run = _Run(trial, capacity, frequency)
        for update, first in reversed(list(enumerate(run.batches(4), 1))):
            if (again := run.batch(update)) != first:
                cause = (
                    "The draw is unseeded, or continues from an earlier call, so the run cannot "
                    "be repeated. Make the generator inside the function, from seed and update, "
                    "and take every draw from it."
                )
                expected = f"as on the first call, x = {_inputs(first)}"
                raise Failure(f"on a second call, x = {_inputs(again)}", expected, cause)


def _varied(trial: Trial) -> None:
    _varies(_Run(trial), ("new", "old"))
    _varies(_Run(trial, frequency=7), ("new",))  # no replay is due


def _varies(run: _Run, devices: tuple[str, ...]) -> None:
    for name, batches in (
        ("update", [run.batch(update) for update in range(1, 6)]),
        ("seed", [run.batch(5, run.seed + step) for step in range(4, -1, -1)]),
    ):
        for device in devices:
            drawn = {_inputs([e for e in batch if e["device"] == device]) for batch in batches}
            if len(drawn) == 1:
                got = f"the same {device} examples for five {name}s in a row: x = {drawn.pop()}"
                cause = f"The draw does not depend on `{name}`. Seed the generator with both."
                raise Failure(got, f"another batch for another {name}", cause)


def _reaches_all(trial: Trial) -> None:
    # A fair draw misses one of 32 examples in 800 slots with a chance of 3e-10.
    run = _Run(trial, capacity=32)
    batches = list(run.batches(100))
    trial.case = trial.case.replace("update = 100", "updates 1 to 100")
    drawn = {(example["device"], example["x"]) for batch in batches for example in batch}
    for example in run.examples:
        if example["use"] == "training" and (example["device"], example["x"]) not in drawn:
            cause = "The range of the draw is too short, perhaps by one."
            raise Failure(f"never {example}", "every training example sooner or later", cause)
    for device in ("new", "old"):
        parts = ([e["x"] for e in batch if e["device"] == device] for batch in batches)
        if all(len(set(part)) == len(part) for part in parts):
            got = f"no {device} example twice in any of 100 batches"
            raise Failure(got, "a repeat now and then", "Draw with replacement.")


def _old(batch: list[Example]) -> int:
    return sum(example["device"] == "old" for example in batch)


def _made_of(batch: list[Example]) -> str:
    return f"{len(batch)} examples: {len(batch) - _old(batch)} new and {_old(batch)} old"


def _inputs(batch: list[Example]) -> str:
    return listed([round(example["x"], 3) for example in batch[:BATCH_SIZE]])


CHECKS = (
    Check("replay_batch.size", "Holds 16 examples: replay adds no work", _size, basic=True),
    Check("replay_batch.no-monitoring", "Holds no monitoring point", _no_monitoring, basic=True),
    Check("replay_batch.half", "Gives 8 slots to the buffer", _half, basic=True),
    Check("replay_batch.small-buffer", "Copes with a small or empty buffer", _small_buffer, True),
    Check("replay_batch.frequency", "Replays on every k-th update", _frequency),
    Check("replay_batch.seeded", "Repeats for the same seed and update", _seeded),
    Check("replay_batch.varied", "Changes with the seed and the update", _varied, basic=True),
    Check("replay_batch.reach", "Can draw every training example", _reaches_all),
)

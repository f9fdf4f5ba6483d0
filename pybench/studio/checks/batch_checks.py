"""Checks of `replay_batch`. They test what a batch holds, not which generator drew it."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import chain, product

from pybench.maths.batches import BATCH_SIZE, REPLAY_SLOTS
from pybench.maths.recipes import MAX_UPDATES
from pybench.maths.tasks import DEFAULT_SCENARIO, DEVICES, Scenario
from pybench.studio.checks.trial import RESTART_CAUSE, Check, Trial, listed
from pybench.studio.manifest import MAX_RUNS
from pybench.studio.plan import examples_on_file
from pybench.studio.solution import ExampleDict, Failure
from pybench.wording import plural

_MANY_UPDATES = 100  # a fair draw misses one of 32 examples in 800 slots with a chance of 3e-10
_SIGMAS = 6
_LARGE_POOL = 8  # from a smaller pool, fair draws often repeat a whole batch


class _Run:
    """A generated seed and buffer, from which to ask for batches."""

    def __init__(
        self, trial: Trial, capacity: int = 8, frequency: int = 1, task: str = DEFAULT_SCENARIO
    ) -> None:
        self.trial, self.capacity, self.frequency = trial, capacity, frequency
        self.solution = trial.solution
        self.seed = trial.random.randint(1, 999)
        self.examples = examples_on_file(Scenario.named(task), self.seed, capacity)

    def batch(self, update: int, seed: int | None = None) -> list[ExampleDict]:
        seed = self.seed if seed is None else seed
        self.trial.case = (
            f"seed = {seed}, update = {update}, replay_frequency = {self.frequency}; `examples` "
            f"holds 32 new and {self.capacity} old training examples, "
            f"and {len(self.examples) - 32 - self.capacity} monitoring examples"
        )
        return self.solution.replay_batch(self.examples, seed, update, self.frequency)

    def batches(self, updates: int) -> Iterator[list[ExampleDict]]:
        return map(self.batch, range(1, updates + 1))


def _size(trial: Trial) -> None:
    for batch in _Run(trial).batches(4):
        _expect_size(batch)


def _expect_size(batch: list[ExampleDict]) -> None:
    if len(batch) != BATCH_SIZE:
        cause = (
            "Replay adds work. Old examples take the place of new ones; otherwise replay "
            "gets more training than new-only, and the two cannot be compared."
            if len(batch) > BATCH_SIZE
            else "Some slots stay empty. Drawn with replacement, even one example fills 8."
        )
        raise Failure(_made_of(batch), f"{BATCH_SIZE} examples in all", cause)


def _no_monitoring(trial: Trial) -> None:
    for case in ((8, 1), (8, 2), (0, 1), (8, 1, "similar-device-v1")):
        run = _Run(trial, *case)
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
                    cause = (
                        "An example was made up, changed or kept from an earlier call. "
                        "Return this call's, as they are."
                    )
                    raise Failure(f"a batch with {example}", "items of `examples`", cause)


def _expect_old(batch: list[ExampleDict], old: int, cause: str) -> None:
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
            cause = "Replay is due when update % replay_frequency == 0. `update` counts from 1."
            _expect_old(batch, 0 if update % frequency else REPLAY_SLOTS, cause)


def _seeded(trial: Trial) -> None:
    unseeded = (
        "The draw is unseeded, or continues from an earlier call, so the run cannot be repeated. "
        "Make the generator inside the function, from seed and update, and take every draw from it."
    )
    unstable = (
        f'{RESTART_CAUSE} Seed with the values themselves: random.Random(f"{{seed}}/{{update}}").'
    )
    restarted = trial.solution.restarted()
    for capacity, frequency in ((8, 1), (8, 2), (0, 1)):
        run = _Run(trial, capacity, frequency)
        firsts = list(enumerate(run.batches(4), 1))
        for run.solution, when, cause in (
            (trial.solution, "on a second call", unseeded),
            (restarted, "after a restart", unstable),
        ):
            for update, first in reversed(firsts):
                if (again := run.batch(update)) != first:
                    expected = f"as on the first call, x = {_inputs(first)}"
                    raise Failure(f"{when}, x = {_inputs(again)}", expected, cause)


def _varied(trial: Trial) -> None:
    _varies(_Run(trial, capacity=32), ("new", "old"))
    _varies(_Run(trial, frequency=7), ("new",))  # no replay is due
    _varies(_Run(trial, capacity=0), ("new",))
    for capacity in (16, 0):
        _shares_no_draws(_Run(trial, capacity))


def _varies(run: _Run, devices: tuple[str, ...]) -> None:
    for name, batches in (
        ("update", [run.batch(update) for update in range(1, 6)]),
        ("seed", [run.batch(5, run.seed + step) for step in range(4, -1, -1)]),
    ):
        for device in devices:
            drawn = {_inputs(_from(device, batch)) for batch in batches}
            if len(drawn) == 1:
                got = f"the same {device} examples for five {name}s in a row: x = {drawn.pop()}"
                cause = f"The draw does not depend on `{name}`. Seed the generator with both."
                raise Failure(got, f"another batch for another {name}", cause)


def _shares_no_draws(run: _Run) -> None:
    """No two pairs of a seed and an update may get one batch, as with `seed + update`."""
    run.examples = [example for example in run.examples if example["use"] == "training"]
    seen: dict[tuple[float, ...], tuple[int, int]] = {}
    for seed, update in _pairs_that_may_collide():
        batch = run.batch(update, seed)
        for device in DEVICES:
            drawn = _from(device, batch)
            inputs = tuple(example["x"] for example in drawn)
            if len(set(inputs)) <= REPLAY_SLOTS // 2:
                continue  # so few examples may repeat by chance, and a later check explains them
            if (earlier := seen.setdefault(inputs, (seed, update))) != (seed, update):
                got = (
                    f"the same {device} examples as for seed = {earlier[0]}, update = {earlier[1]}"
                )
                cause = (
                    "Two different pairs of `seed` and `update` share their draws, so the runs are "
                    "not independent. A sum or a product does that: 1 + 2 is also 2 + 1. "
                    'Keep the two values apart: random.Random(f"{seed}/{update}").'
                )
                raise Failure(f"{got}: x = {_inputs(drawn)}", "another batch", cause)


def _pairs_that_may_collide() -> list[tuple[int, int]]:
    """Pairs of a seed and an update, any two of which one plan can hold.

    The small ones find a sum, a product, an exclusive or, and digits that are joined. The others
    find `k * seed + update` and `seed + k * update`, for every k that is too small.
    """
    small = [*product(range(1, 5), range(1, 5)), (1, 11), (11, 1)]
    low, spread = _every_distance(MAX_UPDATES)
    far_updates = [*product([2], low), *product([1], spread)]
    far_seeds = product(chain(*_every_distance(MAX_RUNS)), (1, 2))
    return list(dict.fromkeys([*small, *far_updates, *far_seeds]))


def _every_distance(most: int) -> tuple[range, range]:
    """Two short ranges. Each distance below `most` lies between a number of each."""
    stride = math.isqrt(most)
    return range(1, stride + 1), range(most, 0, -stride)


def _fair(trial: Trial) -> None:
    """Each branch of the learner's function may draw differently, so each is tested."""
    for capacity, frequency in ((32, 1), (8, 1), (3, 1), (8, 1000), (0, 1)):
        run = _Run(trial, capacity, frequency)
        training = [example for example in run.examples if example["use"] == "training"]
        # A slice that drops the first or the last item must drop one that counts.
        first, last = DEVICES if capacity == 8 else reversed(DEVICES)
        monitoring = [example for example in run.examples if example["use"] != "training"]
        run.examples = [*_from(first, training), *monitoring, *_from(last, training)]
        old = REPLAY_SLOTS if capacity and frequency == 1 else 0
        batches = []
        for batch in run.batches(_MANY_UPDATES):
            _expect_old(batch, old, "Later training steps follow the same rule as the first ones.")
            batches.append(batch)
        trial.case = trial.case.replace(
            f"update = {_MANY_UPDATES}", f"update = 1 to {_MANY_UPDATES}"
        )
        for device in DEVICES if old else ("new",):
            _expect_fair([_from(device, batch) for batch in batches], _from(device, training))


def _from(device: str, examples: list[ExampleDict]) -> list[ExampleDict]:
    return [example for example in examples if example["device"] == device]


def _old(batch: list[ExampleDict]) -> int:
    return len(_from("old", batch))


def _made_of(batch: list[ExampleDict]) -> str:
    return f"{plural(len(batch), 'example')}: {len(batch) - _old(batch)} new and {_old(batch)} old"


def _inputs(batch: list[ExampleDict]) -> str:
    return listed([round(example["x"], 3) for example in batch[:BATCH_SIZE]])


def _expect_fair(parts: list[list[ExampleDict]], pool: list[ExampleDict]) -> None:
    """Check that the draws from `pool`, one device's training examples, look fair.

    `parts` holds what each update drew. Each test allows about six standard deviations, which a
    fair generator that draws with replacement almost never exceeds.
    """
    device, draws = pool[0]["device"], [[example["x"] for example in part] for part in parts]
    _expect_replacement(draws, len(pool), device)
    _expect_variety(draws, len(pool), device)
    _expect_even(Counter(x for draw in draws for x in draw), pool)


def _expect_replacement(draws: list[list[float]], n: int, device: str) -> None:
    """k fair draws from n miss any one example with chance (1 − 1/n)ᵏ, any two with (1 − 2/n)ᵏ."""
    k = len(draws[0])
    missed = n * (1 - 1 / n) ** k
    variance = n * (n - 1) * (1 - 2 / n) ** k + missed - missed**2
    different = sum(len(set(draw)) for draw in draws) / len(draws)
    if abs(different - (n - missed)) > _SIGMAS * math.sqrt(variance / len(draws)):
        cause = (
            "Too few repeats: the draw is without replacement, as with sample or replace=False. "
            "Draw with replacement, so that no slot depends on the others."
            if different > n - missed
            else "Too many repeats, as when one example is drawn and then copied. A batch of "
            "copies carries the information of one. Draw anew for each slot, from all of them."
        )
        got = f"on average {different:.1f} different {device} examples in {k} slots"
        raise Failure(got, f"about {n - missed:.1f}", cause)


def _expect_variety(draws: list[list[float]], n: int, device: str) -> None:
    different = len(set(map(tuple, draws)))
    if different < (0.75 * len(draws) if n >= _LARGE_POOL else 5):
        distinct = plural(different, "distinct draw")
        got = f"only {distinct} of {device} examples in {len(draws)} training steps"
        cause = "Training steps share their draws. Seed the generator with `update` as it is."
        raise Failure(got, "a new draw for each training step", cause)


def _expect_even(counts: Counter[float], pool: list[ExampleDict]) -> None:
    rarest = min(pool, key=lambda example: counts[example["x"]])
    if not counts[rarest["x"]]:
        cause = "The range of the draw is too short, perhaps by one."
        raise Failure(f"never {rarest}", "every training example sooner or later", cause)
    # Pearson's chi-squared, whose cube root is close to normal (Wilson and Hilferty).
    share, freedom = counts.total() / len(pool), len(pool) - 1
    chi_squared = sum((count - share) ** 2 / share for count in counts.values())
    variance = 2 / (9 * freedom)
    if (chi_squared / freedom) ** (1 / 3) > 1 - variance + _SIGMAS * math.sqrt(variance):
        least, most = min(counts.values()), max(counts.values())
        got = f"one example {plural(least, 'time')}, and another {most} times"
        cause = "Some examples are favoured. Give each the same chance."
        raise Failure(got, f"each about {share:.0f} times", cause)


CHECKS = (
    Check("replay_batch.size", "Holds 16 examples: replay adds no work", _size, basic=True),
    Check(
        "replay_batch.no-monitoring",
        "Holds no example of the validation set",
        _no_monitoring,
        basic=True,
    ),
    Check("replay_batch.half", "Gives 8 slots to the buffer", _half, basic=True),
    Check("replay_batch.small-buffer", "Works with a small or empty buffer", _small_buffer, True),
    Check("replay_batch.frequency", "Replays on every k-th training step", _frequency, basic=True),
    Check("replay_batch.seeded", "Repeats for the same seed and training step", _seeded),
    Check(
        "replay_batch.varied", "Changes with the seed and the training step", _varied, basic=True
    ),
    Check("replay_batch.reach", "Draws all examples equally often, with replacement", _fair),
)

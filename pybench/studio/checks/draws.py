"""Whether many draws from one pool of examples look like fair ones, made with replacement.

Each test allows six standard deviations or so, which a fair generator almost never exceeds.
"""

import math
from collections import Counter

from pybench.studio.solution import Example, Failure
from pybench.wording import plural

_SIGMAS = 6
_MANY = 8  # from a smaller pool, fair draws often repeat a whole batch


def expect_fair(parts: list[list[Example]], pool: list[Example]) -> None:
    """`parts` holds what each update drew from `pool`: one device's training examples."""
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
    if different < (0.75 * len(draws) if n >= _MANY else 5):
        distinct = plural(different, "distinct draw")
        got = f"only {distinct} of {device} examples in {len(draws)} updates"
        cause = "Updates share their draws. Seed the generator with `update` as it is."
        raise Failure(got, "a new draw for each update", cause)


def _expect_even(counts: Counter[float], pool: list[Example]) -> None:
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

"""The trade between keeping the old task and improving on the new one."""

from collections.abc import Sequence


def on_frontier(results: Sequence[tuple[float, float]]) -> list[bool]:
    """Whether each (regression, improvement) is unbeaten: no other is as good on both, and better
    on one."""
    return [
        not any(other != own and other[0] <= own[0] and other[1] >= own[1] for other in results)
        for own in results
    ]

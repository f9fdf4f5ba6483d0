"""What the page and the command line both say of one setting in a sweep."""

from pybench.analysis.sweep import ArmSummary, SweptRun
from pybench.decision.explanation import explain
from pybench.wording import write_number

_MOST_RANGES = 40


def write_medians(summary: ArmSummary, runs: list[SweptRun]) -> tuple[str, str]:
    """The median regression and improvement. A lone run's are written as its verdict has them."""
    if len(runs) == 1 and (before := runs[0].baseline) and (after := runs[0].candidate):
        verdict = explain(before, after)  # the two values are the same under any rule
        return verdict.retention.value, verdict.improvement.value
    if summary.median_regression is None or summary.median_improvement is None:
        return "", ""
    return write_number(summary.median_regression), write_number(summary.median_improvement)


def seeds_not_passed(runs: list[SweptRun]) -> str:
    """Such as "failed: 3, 17–19; diverged: 5", or "" if every run is eligible."""
    groups = {
        "failed": [run.seed for run in runs if run.status == "finished" and not run.eligible],
        "diverged": [run.seed for run in runs if run.status == "diverged"],
    }
    return "; ".join(f"{name}: {_ranges(seeds)}" for name, seeds in groups.items() if seeds)


def _ranges(seeds: list[int]) -> str:
    ranges: list[list[int]] = []
    for listed, seed in enumerate(seeds):
        if ranges and ranges[-1][1] == seed - 1:
            ranges[-1][1] = seed
        elif len(ranges) < _MOST_RANGES:
            ranges.append([seed, seed])
        else:
            return f"{_ranges(seeds[:listed])} and {len(seeds) - listed:,} more in the CSV file"
    return ", ".join(f"{first}–{last}" if last > first else str(first) for first, last in ranges)

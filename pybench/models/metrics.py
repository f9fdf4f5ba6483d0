"""From two models' outputs to each group's metric, its paired interval and its worst cases."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pybench.analysis.sampling import mean_interval
from pybench.decision.contracts import Contract, Metric
from pybench.decision.model_records import ROLES, GroupResult, Role, WorseCase
from pybench.errors import BenchError
from pybench.maths.network import Array
from pybench.models.cases import Cases, Values, as_label, map_distinct, truth_or_number
from pybench.wording import listing, plural, quote

LISTED_CASES = 100


class Answers(NamedTuple):
    """One model on every case. A loss is not finite where the prediction is not."""

    predictions: Values
    losses: Array
    unknown: frozenset[str] = frozenset()
    """The targets that have no place among the model's scores."""


def answers_from(outputs: NDArray[Any], cases: Cases, contract: Contract) -> Answers:
    """`outputs` has a row for each case."""
    if outputs.dtype.kind not in "biuf" and not all(isinstance(v, str) for v in outputs.flat):
        try:
            outputs = outputs.astype(np.float64)
        except (TypeError, ValueError):
            raise BenchError("Its output is neither numbers nor labels.") from None
    if contract.metric == "error-rate":
        return _classified(outputs, cases, contract.cases.classes if contract.cases else ())
    if outputs.dtype.kind not in "biuf" or outputs.shape[1] != 1:
        gives = plural(outputs.shape[1], "number" if outputs.dtype.kind in "biuf" else "label")
        raise BenchError(
            f"It gives {gives} for each case, but {contract.metric} needs one number. "
            'For a classifier, set metric = "error-rate".'
        )
    predictions = outputs[:, 0].astype(np.float64)
    with np.errstate(over="ignore"):
        errors = np.abs(predictions - cases.targets)
        return Answers(predictions, errors if contract.metric == "mae" else errors**2)


def _classified(outputs: NDArray[Any], cases: Cases, classes: tuple[str | int, ...]) -> Answers:
    width, numeric = outputs.shape[1], outputs.dtype.kind in "biuf"
    finite = np.isfinite(outputs).all(axis=1) if numeric else np.ones(len(outputs), np.bool_)
    if width > 1 and not numeric:
        raise BenchError(f"It gives {width} labels for each case, but error-rate needs one.")
    if width > 1:
        if classes and len(classes) != width:
            raise BenchError(f"It gives {width} scores, but classes lists {len(classes)}.")
        names = [as_label(str(name)) for name in classes or range(width)]
        numeric = not any(isinstance(name, str) for name in classes)
        labels = np.array(names, object)[outputs.argmax(axis=1)]
    else:
        distinct, which = np.unique(outputs[:, 0], return_inverse=True)
        names = [_number_label(each) if numeric else as_label(str(each)) for each in distinct]
        labels = np.array(names, object)[which]
    targets = map_distinct(cases.targets, _numeric_target, object) if numeric else cases.targets
    known, given = set(targets), set(labels[finite])
    fractions = [name for name in given - known if numeric and not float(name).is_integer()]
    if fractions:
        raise BenchError(
            f"It gives {min(fractions)}, which is not a label. error-rate needs a label or a "
            "score for each class: name another output under [cases], or choose another metric."
        )
    if given and known.isdisjoint(names if width > 1 else given):
        advice = " Say what its scores stand for, as classes under [cases]." * (width > 1)
        raise BenchError(
            f"Its labels never match the targets: it gives {_some(given)}, "
            f"and the targets are {_some(known)}.{advice}"
        )
    unknown = frozenset(known.difference(names) if width > 1 else ())
    return Answers(labels, np.where(finite, labels != targets, math.nan), unknown)


def group_results(
    answers: Mapping[Role, Answers], cases: Cases, contract: Contract
) -> dict[str, GroupResult]:
    before, after = (answers[role] for role in ROLES)
    if unknown := before.unknown & after.unknown:  # as when the targets count from 1
        raise BenchError(
            f"No score of either model stands for the target {_some(set(unknown))}. "
            "Say what the scores stand for, as classes under [cases]."
        )
    return {
        group: _result(np.flatnonzero(cases.groups == group), before, after, cases, contract.metric)
        for group in contract.groups
    }


def _result(
    rows: NDArray[np.intp], before: Answers, after: Answers, cases: Cases, metric: Metric
) -> GroupResult:
    was, now = before.losses[rows], after.losses[rows]
    worse = rows[(now > was) & np.isfinite(now)]
    rises = after.losses[worse] - before.losses[worse]
    listed = worse[np.lexsort((cases.numbers[worse], -rises))[:LISTED_CASES]]
    columns = (cases.numbers, cases.targets, before.predictions, after.predictions)
    return GroupResult(
        cases=len(rows),
        baseline=_metric(was, metric),
        candidate=_metric(now, metric),
        worse=len(worse),
        flips=len(worse) if metric == "error-rate" else None,
        interval=paired_interval(was, now, metric),
        worst=tuple(map(WorseCase, *(column[listed].tolist() for column in columns))),
    )


def _metric(losses: Array, metric: Metric) -> float | None:
    with np.errstate(over="ignore"):
        mean = float(losses.mean())
    if not math.isfinite(mean):
        return None
    return math.sqrt(mean) if metric == "rmse" else mean


def paired_interval(was: Array, now: Array, metric: Metric) -> tuple[float, float] | None:
    """A 95% interval for the change in `metric`, from each case's two losses."""
    before, after = _metric(was, metric), _metric(now, metric)
    if before is None or after is None or len(was) < 2:
        return None
    if metric == "error-rate":
        # One more flip in each direction keeps it from being too narrow where flips are few.
        low, high = mean_interval(np.append(now - was, [-1.0, 1.0]))
        return max(-1.0, min(low, after - before)), min(1.0, max(high, after - before))
    changes = now - was
    if metric == "rmse":  # the square root is replaced by its tangent at each model's mean
        changes = (now / (after or 1) - was / (before or 1) + after - before) / 2
    with np.errstate(over="ignore", invalid="ignore"):
        low, high = mean_interval(changes)
    return (low, high) if math.isfinite(high - low) else None


def _number_label(number: Any) -> str:
    return str(int(number)) if float(number).is_integer() else str(number)


def _numeric_target(label: str) -> str:
    """A target as a model that answers with numbers would give it: true is 1, and 07 is 7."""
    number = truth_or_number(label)
    return label if math.isnan(number) or abs(number) >= 2**53 else _number_label(number)


def _some(labels: set[str]) -> str:
    return listing([quote(label) for label in sorted(labels)[:4]] + ["others"] * (len(labels) > 4))

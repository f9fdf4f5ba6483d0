"""A declared contract: named, versioned conditions on groups of cases, and how it has changed.

Nothing here depends on the kind of model. `gate.limits_in` turns a contract into limits.
"""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from typing import Literal

from msgspec import json
from msgspec.structs import force_setattr, replace

from pybench.errors import BenchError, check_count, check_length
from pybench.record import Record
from pybench.typed_numbers import read_decimal
from pybench.wording import listing, plural, quote

Metric = Literal["rmse", "mse", "mae", "error-rate"]
Amount = float | str
"""A number in the metric's units, or a share of the baseline's error, such as "10%"."""

BUILT_IN_NAMES = ("adaptation-release-v1", "adaptation-release-v2")
METRIC_TITLES: dict[Metric, str] = {
    "rmse": "typical error (RMSE)",
    "mse": "mean squared error (MSE)",
    "mae": "mean absolute error (MAE)",
    "error-rate": "error rate",
}
MAX_REASON = 2_000
MAX_NAME = 160
MAX_GROUPS = 100
MAX_VERSION = 1_000_000


class _Part(Record, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """A part of a contract. A misspelt key would be a condition that is never checked."""


class Keep(_Part, frozen=True):
    group: str
    max_rise: Amount
    ceiling: float | None = None
    """The most that the error may be, whatever the baseline's."""
    max_flips: Amount | None = None
    """The share of the group's cases that may go from right to wrong. It is stored as a number."""

    def __post_init__(self) -> None:
        _check_name("A group's name", self.group)
        for key in ("max_rise", "ceiling", "max_flips"):
            if key == "max_rise" or getattr(self, key) is not None:
                force_setattr(self, key, read_amount(_key_of(key, self), getattr(self, key)))
        if isinstance(self.ceiling, str):
            raise BenchError(f"{_key_of('ceiling', self)} must be a number, and not a share.")
        if self.max_flips is not None:
            force_setattr(self, "max_flips", number_in(self.max_flips))
            _check_at_most_all("max_flips", self, self.max_flips)


class Improve(_Part, frozen=True):
    group: str
    min_fall: Amount

    def __post_init__(self) -> None:
        _check_name("A group's name", self.group)
        force_setattr(self, "min_fall", read_amount(_key_of("min_fall", self), self.min_fall))
        if isinstance(self.min_fall, str):
            _check_at_most_all("min_fall", self, self.min_fall)


class CaseColumns(_Part, frozen=True):
    """Which columns of a table hold the cases of a real model, and which output answers them."""

    group: str
    target: str
    inputs: tuple[str, ...] = ()
    """The order of a model's one matrix input. Named inputs match by name."""
    output: str | None = None
    classes: tuple[str | int, ...] = ()
    """What each entry of a vector of scores stands for. By default, its index."""

    def __post_init__(self) -> None:
        _check_once("inputs", self.inputs)
        _check_once("classes", self.classes)
        if self.target == self.group or self.target in self.inputs:
            raise BenchError(f"The target {quote(self.target)} is also the group or an input.")


class ContractChange(_Part, frozen=True):
    """Why `version` replaced the contract before it, and what is different."""

    version: int
    reason: str
    differences: tuple[str, ...]
    results_seen: int | None
    """How many results had been shown by then. None where no ledger counted them."""

    def __post_init__(self) -> None:
        check_length("The reason", self.reason, MAX_REASON)
        if not self.reason.strip():
            raise BenchError("A new version of a contract needs a reason.")
        check_count("The number of results seen", self.results_seen or 0, 0, 10**15)

    def __str__(self) -> str:
        seen = self.results_seen
        after = "an unrecorded number of results" if seen is None else plural(seen, "result")
        changed = "; ".join(self.differences) or "no condition"
        return f"Version {self.version}, after {after}, changed {changed}. Reason: {self.reason}"


class Contract(_Part, frozen=True):
    """All of its conditions must hold. An error is in the user's units, and lower is better."""

    name: str
    version: int
    metric: Metric
    keep: tuple[Keep, ...]
    improve: tuple[Improve, ...]
    cases: CaseColumns | None = None
    changes: tuple[ContractChange, ...] = ()
    """Oldest first. `versioning.admit` adds them, and they are no part of the identity."""

    def __post_init__(self) -> None:
        _check_name("The contract's name", self.name)
        if self.name.strip().casefold() in BUILT_IN_NAMES:
            raise BenchError(f"{self.name} is a built-in rule. Give the contract another name.")
        check_count("The contract's version", self.version, 1, MAX_VERSION)
        if self.metric not in METRIC_TITLES:
            known = ", ".join(METRIC_TITLES)
            raise BenchError(f"Unknown metric {quote(self.metric)}. Known: {known}.")
        for key in ("keep", "improve"):
            force_setattr(self, key, conditions := tuple(getattr(self, key)))
            check_count(f"The number of [[{key}]] tables", len(conditions), 1, MAX_GROUPS)
            _check_once(f"[[{key}]]", [each.group for each in conditions])
        if self.metric == "error-rate":
            self._check_rates()
        elif any(each.max_flips is not None for each in self.keep):
            raise BenchError(f"max_flips needs the metric error-rate, and not {self.metric}.")
        if self.changes and self.changes[-1].version != self.version:
            raise BenchError(f"The contract's last change does not lead to version {self.version}.")

    @property
    def title(self) -> str:
        return f"{self.name}, version {self.version}"

    @property
    def groups(self) -> list[str]:
        """Every group that a condition names, the kept ones first."""
        return list(dict.fromkeys([each.group for each in self.keep + self.improve]))

    @property
    def identity(self) -> str:
        """A hash of the content. Layout, the order of the conditions and `changes` do not count."""
        keep = tuple(sorted(self.keep, key=lambda each: each.group))
        improve = tuple(sorted(self.improve, key=lambda each: each.group))
        content = replace(self, keep=keep, improve=improve, changes=())
        return hashlib.sha256(json.encode(content, order="sorted")).hexdigest()

    def renamed(self, names: Mapping[str, str]) -> "Contract":
        """The same limits, with a new name for each group in `names`."""
        keep = (replace(each, group=names.get(each.group, each.group)) for each in self.keep)
        improve = (replace(each, group=names.get(each.group, each.group)) for each in self.improve)
        return replace(self, keep=tuple(keep), improve=tuple(improve))

    def check_groups(self, found: Collection[str]) -> None:
        """Refuse a group that is not among those that have cases."""
        for group in self.groups:
            if group not in found:
                known = listing([quote(name) for name in list(found)[:12]]) or "none"
                raise BenchError(
                    f"The contract names the group {quote(group)}, which has no cases. "
                    f"The groups are {known}."
                )

    def history(self) -> list[str]:
        """A sentence for each change, and a first one if the record begins after version 1."""
        lines = [str(change) for change in self.changes]
        if self.version > len(self.changes) + 1:
            lines.insert(0, f"Not every version before {self.version} is on this record.")
        return lines

    def _check_rates(self) -> None:
        for each in self.keep + self.improve:
            for key in ("max_rise", "ceiling", "min_fall"):
                if isinstance(rate := getattr(each, key, None), float):
                    _check_at_most_all(key, each, rate)


def read_amount(name: str, amount: object) -> Amount:
    """A limit as it was typed or stored, in the one form that a contract keeps."""
    share = isinstance(amount, str) and amount.rstrip().endswith("%")
    if isinstance(amount, str):
        amount = read_decimal(name, amount.rstrip().removesuffix("%"))
    if isinstance(amount, bool) or not isinstance(amount, int | float) or amount != amount:
        raise BenchError(f'{name} must be a number, or a share such as "10%".')
    if amount < 0:
        raise BenchError(f"{name} is negative, but must be 0 or more.")
    if amount > (most := 1e6 if share else 1e300):
        raise BenchError(f"{name} is too large: the most is {most:g}{'%' * share}.")
    return f"{amount + 0.0:.15g}%" if share else float(amount) + 0.0


def number_in(amount: Amount) -> float:
    """The number itself, or 0.1 for "10%"."""
    return float(f"{float(amount[:-1]) / 100:.15g}") if isinstance(amount, str) else amount


def write_amount(amount: Amount, unit: str = "") -> str:
    """A limit as it was declared."""
    return amount if isinstance(amount, str) else f"{amount:.15g} {unit}".rstrip()


def _key_of(key: str, condition: Keep | Improve) -> str:
    return f"{key} of {quote(condition.group)}"


def _check_at_most_all(key: str, condition: Keep | Improve, amount: Amount) -> None:
    if number_in(amount) > 1:
        most = "100%" if isinstance(amount, str) else "1, which is every case"
        raise BenchError(
            f"{_key_of(key, condition)} is {write_amount(amount)}; the most is {most}."
        )


def _check_name(what: str, name: str) -> None:
    if not isinstance(name, str) or not name.strip():
        raise BenchError(f"{what} is empty.")
    check_length(what, name, MAX_NAME)


def _check_once(where: str, names: Sequence[object]) -> None:
    seen = set()
    for name in names:
        if name in seen:
            raise BenchError(f"{where} names {quote(name)} twice.")
        seen.add(name)

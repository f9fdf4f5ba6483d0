"""What a transfer case is made of, and the draws that vary it."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple, TypeVar

from pybench.classroom.project.project_entries import Unit, read_number
from pybench.errors import BenchError
from pybench.maths.draws import uniform
from pybench.record import Record

T = TypeVar("T")

_DRAWS = 48  # more than any case uses


class AnswerOption(Record, frozen=True):
    key: str
    text: str


class Question(Record, frozen=True, kw_only=True):
    """What the learner sees. With no `options`, the answer is a number in `unit`."""

    story: str
    steps: tuple[str, ...] = ()
    table: tuple[tuple[str, ...], ...] = ()
    """The first row holds the headings."""
    prompt: str
    options: tuple[AnswerOption, ...] = ()
    unit: Unit = "error"


class TransferCase(Record, frozen=True):
    question: Question
    answer: str
    """An option's key, or a number."""
    explanation: str

    def is_right(self, typed: str) -> bool:
        """Mark an answer, or refuse what is not one."""
        options, unit = self.question.options, self.question.unit
        if not options:
            return read_number(typed, unit) == read_number(self.answer, unit)
        if all(option.key != typed for option in options):
            raise BenchError("Choose one of the answers.")
        return typed == self.answer

    def in_words(self, typed: str) -> str:
        """An answer as the learner saw it."""
        return next((o.text for o in self.question.options if o.key == typed), typed.strip())


class Setting(NamedTuple):
    """A product, the task that it already serves, and the one that it must learn."""

    product: str
    old: str
    new: str

    def __str__(self) -> str:
        return f"{self.product} was built for {self.old} and is being adapted to {self.new}."


SETTINGS = (
    Setting("A bakery’s demand forecast", "the town shop", "a station kiosk"),
    Setting("A battery’s charge estimator", "last year’s cells", "a new cell chemistry"),
    Setting("A river gauge’s flood model", "the upper valley", "the estuary"),
    Setting("A greenhouse’s humidity model", "tomatoes", "orchids"),
    Setting("A bus arrival predictor", "daytime routes", "night routes"),
    Setting("A wind farm’s power forecast", "inland turbines", "offshore turbines"),
    Setting("A kiln’s temperature model", "stoneware", "porcelain"),
    Setting("A telescope’s focus model", "summer nights", "winter nights"),
)


class CaseDraws:
    """The draws of one case. All that follows from them is whole-number or decimal arithmetic,
    so a case reads the same on every platform."""

    def __init__(self, seed: int, purpose: int, variant: int) -> None:
        self._draws = iter(uniform(seed, purpose, variant, range(_DRAWS)).tolist())
        # The settings take turns, so that a retry never reads like the case before it.
        first = int(uniform(seed, purpose, 0, _DRAWS)[0] * len(SETTINGS))
        self.setting = SETTINGS[(first + variant) % len(SETTINGS)]

    def whole(self, low: int, high: int) -> int:
        """From `low` to `high`, both included."""
        return low + int(next(self._draws) * (high - low + 1))

    def thousandths(self, low: int, high: int) -> Decimal:
        return Decimal(f"{self.whole(low, high)}e-3")

    def pick(self, choices: Sequence[T]) -> T:
        return choices[self.whole(0, len(choices) - 1)]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return sorted(items, key=lambda _: next(self._draws))


def options(texts: dict[str, str]) -> tuple[AnswerOption, ...]:
    return tuple(AnswerOption(key, text) for key, text in texts.items())

"""The learner's code, loaded, with each function's answer checked for its shape.

Whatever goes wrong inside it becomes a `Failure` that speaks of the learner's own lines.
"""

import contextlib
import inspect
import io
import linecache
import numbers
import sys
import traceback
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from types import ModuleType
from typing import Literal, TypedDict

import numpy as np

from pybench.maths.network import NAMES, Array, gradient
from pybench.maths.tasks import Device, Examples
from pybench.studio.records import OPTIONAL
from pybench.wording import plural

FILE_NAME = "solution.py"
SIGNATURES = {
    "predict": "predict(parameters, x)",
    "mse": "mse(predictions, targets)",
    "replay_batch": "replay_batch(examples, seed, update, replay_frequency)",
    "gate": "gate(baseline, candidate, suite)",
    "update_step": "update_step(parameters, batch, baseline, gradient)",
}
_SHOWN = 400

_HINTS: tuple[tuple[type[BaseException], str], ...] = (
    (RecursionError, "A function calls itself without end."),
    (MemoryError, "Something grows without end, or is far too large."),
    (ImportError, "Import only NumPy and the standard library."),
    (NameError, "A name is misspelt, or used before it is set or imported."),
    (KeyError, "That key is not there. The docstring shows the keys of each argument."),
    (IndexError, "An index is past the end, or a list is empty. Indices start at 0."),
    (EOFError, "Nobody can answer input() here. Use the function's arguments."),
    (SystemExit, "exit() ends the whole program. Use return."),
)


class ExampleDict(TypedDict):
    x: float
    y: float
    device: Device
    use: Literal["training", "monitoring"]


class CheckpointDict(TypedDict):
    parameters: Array
    metrics: dict[str, float]


class Halt(BaseException):
    """The whole run must end. It is not an `Exception`, so `except Exception` misses it."""


class Failure(Exception):
    """What came back, what should have, and the likely cause."""

    def __init__(self, got: str, expected: str, cause: str, line: int | None = None) -> None:
        super().__init__(got)
        self.got, self.expected, self.cause, self.line = got, expected, cause, line


class NotWritten(Failure):
    def __init__(self, function: str) -> None:
        super().__init__(f"{function} is not written yet", "", "")
        self.function = function


class Stream(io.StringIO):
    """Stands in for the console, which many programs reconfigure in their first lines."""

    def reconfigure(self, **settings: object) -> None:
        """Text stays text here, so no setting matters."""


class Solution:
    """Calls the learner's functions. Each gets copies, so editing an argument harms nothing."""

    def __init__(
        self, code: str, on_call: Callable[[], None] = lambda: None, **given: object
    ) -> None:
        """Load `code`, with the `given` names already set. `on_call` runs before each call."""
        self._code, self._on_call = code, on_call
        self._module = sys.modules["solution"] = ModuleType("solution")
        vars(self._module).update(given, __file__=FILE_NAME)
        linecache.cache[FILE_NAME] = (len(code), None, code.split("\n"), FILE_NAME)
        try:
            exec(compile(code, FILE_NAME, "exec"), vars(self._module))
        except (Exception, SystemExit) as error:
            raise _explain(error) from None

    def restarted(self) -> "Solution":
        """The code as another start of Python would load it: afresh, and hashing text otherwise."""
        return self.reloaded(hash=_hash_after_restart)

    def reloaded(self, **given: object) -> "Solution":
        """The code loaded afresh, so that it remembers no call."""
        quiet = Stream()
        with contextlib.redirect_stdout(quiet), contextlib.redirect_stderr(quiet):
            return Solution(self._code, self._on_call, **given)

    def predict(self, parameters: Array, x: Array) -> Array:
        answer = self._call("predict", parameters.copy(), x.copy())
        cause = "Sum over the four hidden units, not over the inputs, and return a flat list."
        return _numbers(answer, len(x), f"{plural(len(x), 'number')}, one for each input", cause)

    def mse(self, predictions: Array, targets: Array) -> float:
        answer = self._call("mse", predictions.copy(), targets.copy())
        if isinstance(answer, np.ndarray) and answer.size == 1:
            answer = answer.item()
        if isinstance(answer, bool) or not isinstance(answer, numbers.Real | Decimal):
            raise Failure(show(answer), "one number", "Take the mean over all the examples.")
        return float(answer)

    def replay_batch(
        self, examples: list[ExampleDict], seed: int, update: int, replay_frequency: int
    ) -> list[ExampleDict]:
        copies = [example.copy() for example in examples]
        answer = self._call("replay_batch", copies, seed, update, replay_frequency)
        try:
            if not isinstance(answer, Iterable):
                raise TypeError
            batch = [
                ExampleDict(
                    x=float(item["x"]), y=float(item["y"]), device=item["device"], use=item["use"]
                )
                for item in answer
            ]
        except (TypeError, ValueError, LookupError):
            cause = "Return the examples themselves in one flat list, not their indices or parts."
            raise Failure(show(answer), "a list of items of `examples`", cause) from None
        return batch

    def gate(
        self, baseline: CheckpointDict, candidate: CheckpointDict, suite: Mapping[Device, Examples]
    ) -> bool:
        files = [
            CheckpointDict(parameters=file["parameters"].copy(), metrics=file["metrics"].copy())
            for file in (baseline, candidate)
        ]
        cases = {device: {"x": x.copy(), "y": y.copy()} for device, (x, y) in suite.items()}
        answer = self._call("gate", *files, cases)
        if not isinstance(answer, bool | np.bool_):
            raise Failure(show(answer), "True or False", "Return the verdict alone.")
        return bool(answer)

    def update_step(self, parameters: Array, batch: list[ExampleDict], baseline: Array) -> Array:
        copies = [example.copy() for example in batch]
        answer = self._call("update_step", parameters.copy(), copies, baseline.copy(), _gradient)
        cause = "Return all the parameters after the training step, in one flat list."
        return _numbers(answer, len(NAMES), f"{len(NAMES)} numbers", cause)

    def _call(self, name: str, *arguments: object) -> object:
        self._on_call()
        function = vars(self._module).get(name)
        if function is None and name == OPTIONAL:
            raise NotWritten(name)
        if not callable(function):
            cause = "It was renamed, deleted or indented into another function."
            raise Failure(f"there is no function {name}", f"def {SIGNATURES[name]}", cause)
        try:
            answer = function(*arguments)
            if inspect.isgenerator(answer):
                answer = list(answer)
        except NotImplementedError as error:
            frames = _own_frames(error)
            inner = [frame.name for frame in frames if frame.name in SIGNATURES]
            raise NotWritten(inner[-1] if inner else name) from None
        except (Exception, SystemExit) as error:
            if isinstance(error, TypeError) and not _own_frames(error):
                cause = "Keep the starter's arguments, in their order."
                raise Failure(str(error), f"def {SIGNATURES[name]}", cause) from None
            raise _explain(error) from None
        if answer is None:
            raise Failure("None", "a value", f"{name} ends without reaching a return statement.")
        return answer


def inputs_and_targets(examples: Iterable[ExampleDict]) -> Examples:
    return Examples(*np.array([(e["x"], e["y"]) for e in examples], np.float64).T.copy())


def own_line(error: BaseException) -> int | None:
    """The last line of the learner's code that was running when `error` arose."""
    if isinstance(error, SyntaxError) and error.filename == FILE_NAME:
        return error.lineno
    frames = _own_frames(error)
    return frames[-1].lineno if frames else None


def show(value: object) -> str:
    """A value as the learner would type it, cut to a readable length."""
    text = repr(value.tolist() if isinstance(value, np.ndarray | np.generic) else value)
    return text if len(text) <= _SHOWN else f"{text[:_SHOWN]}…"


def _numbers(answer: object, count: int, expected: str, wrong_shape: str) -> Array:
    try:
        values = np.asarray(answer)
        if values.dtype.kind not in "iuf":
            raise TypeError
    except (TypeError, ValueError):
        raise Failure(show(answer), expected, "Return a list or an array of numbers.") from None
    if values.shape != (count,):
        raise Failure(f"shape {values.shape}: {show(values.tolist())}", expected, wrong_shape)
    return values.astype(np.float64)


def _gradient(parameters: Array, examples: Iterable[ExampleDict]) -> Array:
    """The `gradient` that `update_step` is given. With no examples it is zero."""
    if not (given := list(examples)):
        return np.zeros(len(NAMES))
    return gradient(np.asarray(parameters, np.float64), *inputs_and_targets(given))


def _hash_after_restart(value: object) -> int:
    return hash((value, 1)) if _holds_text(value) else hash(value)


def _holds_text(value: object) -> bool:
    if isinstance(value, tuple | frozenset):
        return any(map(_holds_text, value))
    return isinstance(value, str | bytes)


def _own_frames(error: BaseException) -> list[traceback.FrameSummary]:
    frames = traceback.extract_tb(error.__traceback__)
    return [frame for frame in frames if frame.filename == FILE_NAME]


def _explain(error: BaseException) -> Failure:
    line = own_line(error)
    message = error.msg if isinstance(error, SyntaxError) else str(error)
    got = f"{type(error).__name__}: {message[:_SHOWN]}".removesuffix(": ")
    source = linecache.getline(FILE_NAME, line or 0).strip()[:_SHOWN]
    where = f"Line {line} is `{source}`." if source else ""
    hint = next((hint for kind, hint in _HINTS if isinstance(error, kind)), "")
    return Failure(got, "no error", f"{where} {hint}".strip(), line)

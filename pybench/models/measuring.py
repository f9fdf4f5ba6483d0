"""Measuring models on this computer, from the paths or the objects that a user gives."""

import os
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from pybench.decision.contracts import Contract
from pybench.decision.model_records import CaseSample, ModelReceipt, Role, SavedModel
from pybench.errors import BenchError
from pybench.formats.disk import naming, read_file
from pybench.importers.grid_choices import PROPOSED, GridChoices
from pybench.models.case_tables import LIMITS, CaseFile, CaseFrame, CaseTable
from pybench.models.onnx_file import MAX_MODEL_BYTES
from pybench.models.runners import ObjectRunner, OnnxRunner, Runner
from pybench.models.scoring import ModelUnderTest, Scoring, columns_of

T = TypeVar("T")

_LONG_RUN = 200_000  # from this many cases on, progress is also written to a log or a notebook


class LoadedModel(NamedTuple):
    subject: ModelUnderTest
    runner: Runner


def is_path(given: object) -> bool:
    return isinstance(given, str | os.PathLike)


def relative_path(path: Path, folder: Path) -> str:
    """How a record in `folder` names `path`: the same on any system, and never absolute."""
    try:
        return Path(os.path.relpath(path.parent.resolve() / path.name, folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return path.name


def load_model(given: Any, folder: Path) -> LoadedModel:
    """An ONNX file by its path, or a Python object. The bytes that are hashed are run."""
    if not is_path(given):
        runner = ObjectRunner(given)
        return LoadedModel(ModelUnderTest(SavedModel(runner.label), runner.signature), runner)
    path = Path(given)
    data = read_file(path, MAX_MODEL_BYTES)
    with naming(path):
        subject = ModelUnderTest.of_file(data, path.name, relative_path(path, folder))
        return LoadedModel(subject, OnnxRunner(data))


def open_table(
    given: Any, expected: list[str], folder: Path, choices: GridChoices = PROPOSED
) -> CaseTable:
    """A table by its path, or a data frame. `expected` are headings that it should have."""
    if not is_path(given):
        if not (hasattr(given, "columns") or isinstance(given, dict)):
            raise BenchError(f"The cases are a {type(given).__name__}, not a path or a data frame.")
        return CaseFrame(given)
    path = Path(given)
    data = read_file(path, LIMITS.bytes)
    with naming(path):
        table = CaseFile(data, path.name, expected, choices)
    table.path = relative_path(path, folder)
    return table


def open_cases(given: Any, contract: Contract, folder: Path, choices: GridChoices) -> CaseTable:
    columns = columns_of(contract)
    return open_table(given, [columns.group, columns.target, *columns.inputs], folder, choices)


def measure_models(
    baseline: LoadedModel, candidate: LoadedModel, contract: Contract, table: CaseTable
) -> tuple[ModelReceipt, CaseSample]:
    """Run both models on every case, in batches."""
    scoring = Scoring(contract, baseline.subject, candidate.subject, table.headings)
    with naming(table.label):
        cases, source = read_through(table, table.read(contract, scoring.kinds))
    runners: dict[Role, Runner] = {"baseline": baseline.runner, "candidate": candidate.runner}
    runtime = " and ".join(dict.fromkeys(runner.runtime for runner in runners.values()))
    batches = scoring.batches(cases, source, runtime)
    with _progress("Predicting", 2 * len(cases), len(cases)) as show:
        try:
            batch = next(batches)
            while True:
                show(batch.done)
                with scoring.blaming(batch.role):
                    outputs = [runners[batch.role].run(feed, batch.output) for feed in batch.feeds]
                batch = batches.send(outputs)
        except StopIteration as end:
            result: tuple[ModelReceipt, CaseSample] = end.value
            return result


def read_through(table: CaseTable, reading: Generator[int, None, T]) -> T:
    """The result of `reading`, which yields how many of `table`'s rows it has read."""
    with _progress("Reading", table.length, table.length) as show:
        try:
            while True:
                show(next(reading))
        except StopIteration as end:
            result: T = end.value
            return result


@contextmanager
def _progress(title: str, total: int, cases: int) -> Iterator[Callable[[int], object]]:
    from tqdm import tqdm  # the page's Python has none, and imports this module with the API

    long = cases >= _LONG_RUN

    with tqdm(
        desc=title,
        total=total,
        unit="case",
        unit_scale=True,
        delay=0 if long else 1,
        mininterval=1,
        leave=False,
        disable=False if long else None,
    ) as bar:
        yield lambda done: bar.update(done - bar.n)

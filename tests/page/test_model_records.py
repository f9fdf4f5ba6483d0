"""The page's Python measures saved models without their runtime, and keeps their record whole."""

import base64
from pathlib import Path

import numpy as np
import pytest

from pybench.decision.workspace import Workspace
from pybench.formats.contract_files import read_contract
from pybench.formats.workspace_files import open_workspace, write_workspace
from pybench.models.case_tables import CaseFile
from pybench.models.model_experiment import ModelExperiment
from pybench.models.scoring import ModelUnderTest, Scoring
from tests.page.computers import Tab

IDENTITY = "1435b3bdcee55e209e54c8a17a13d3231404c16d5629b9ab74943841f03acb3b"
FILES = Path(__file__).parents[1] / "fixtures/models"


def finished(generator, answer=lambda _: None):
    try:
        asked = next(generator)
        while True:
            asked = generator.send(answer(asked))
    except StopIteration as end:
        return end.value


@pytest.fixture
def measured():
    """In place of a runtime, the baseline answers 0 to every image, and the candidate 1."""
    contract = read_contract((FILES / "contract.toml").read_bytes())
    names = ("baseline.onnx", "new-only.onnx")
    models = [ModelUnderTest.of_file((FILES / name).read_bytes(), name) for name in names]
    table = CaseFile((FILES / "cases.csv").read_bytes(), "cases.csv")
    scoring = Scoring(contract, *models, table.headings)
    cases, source = finished(table.read(contract, scoring.kinds))

    def answer(batch):
        return [
            np.full(len(feed["X"]), batch.role == "candidate", np.int64) for feed in batch.feeds
        ]

    return finished(scoring.batches(cases, source, "none"), answer)


def test_cases_have_the_same_identity_and_fingerprints_on_every_platform(measured):
    receipt, sample = measured
    assert receipt.cases.identity == IDENTITY
    assert (sample.distinct, sample.fingerprints[:8].hex()) == (697, "581e3500618f5900")
    assert receipt.groups["old"].flips == (FILES / "cases.csv").read_text().count("\nold,0,")


def test_a_record_from_the_command_line_passes_through_the_page_whole(measured):
    written, (receipt, sample) = Workspace(), measured
    experiment = ModelExperiment.declare(written.store, receipt.baseline, receipt.contract)
    experiment.record(receipt, sample)
    experiment.freeze()
    experiment.keep_baseline("It forgets.")
    tab, back = Tab(), Workspace()
    data = base64.b64encode(write_workspace(written)).decode()
    tab.open({"name": "record.json", "data": data}, is_mine=True)
    exported = Tab(tab.computer, tab.stored).export()
    assert open_workspace(base64.b64decode(exported["data"]), back).findings == []
    (again,) = ModelExperiment.all_in(back.store)
    assert (again.history.events, again.receipts) == (
        experiment.history.events,
        experiment.receipts,
    )
    assert again.narrate(again.history.events[-1]).detail == "It forgets."

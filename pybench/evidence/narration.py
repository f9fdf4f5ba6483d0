"""What each event of a history means, in words. The page and the reports all show this account."""

from typing import NamedTuple, assert_never

from pybench.decision import entries as e
from pybench.decision.experiment import Experiment
from pybench.decision.receipts import Receipt
from pybench.evidence.evaluation import evidence_title


class Narration(NamedTuple):
    act: str
    """What was done, in a word or two."""
    detail: str


def narrate(experiment: Experiment, event: e.AnyEvent) -> Narration:
    """The type checker refuses a kind of event that has no case here."""
    history, store = experiment.history, experiment.store
    if reason := history.void.get(event.id):
        return Narration("Not honoured", reason)
    match event:
        case e.Configured(settings=settings):
            return Narration("Back to baseline", settings.title)
        case e.Started() | e.Filed():
            run, outcome = history.runs[event.run], store.get(e.Run, event.run).outcome
            if run.stopped_early:
                act = "Stopped early"
            elif outcome.model.imported:
                act = "Imported"
            else:
                act = "Run stored" if isinstance(event, e.Filed) else "Run started"
            return Narration(act, f"{run.name}, {outcome.summary}")
        case e.Recalled():
            return Narration("Run recalled", history.runs[event.run].name)
        case e.Adapted():
            act = "Interrupted" if event.interrupted else "Trained"
            return Narration(act, f"{history.runs[event.run].name}, {event.outcome.summary}")
        case e.Frozen():
            return Narration("Frozen", _snapshot(experiment, event.receipt))
        case e.Released():
            return Narration("Released", _snapshot(experiment, event.receipt))
        case e.RolledBack():
            lineage = history.setup.lineage
            earlier = lineage and any(served.receipt for served in lineage.served)
            restored = "previous release" if event.restores or earlier else "original baseline"
            return Narration("Rolled back", f"The {restored} is active again.")
        case e.Kept():
            return Narration("Baseline kept", event.reason)
        case e.Declared():
            return Narration("Test set declared", f"{event.name}: {history.state_of(event)}")
        case e.Evaluated():
            receipt = store.get(Receipt, event.receipt)
            verdict = receipt.explain().headline
            return Narration("Evaluated", f"{verdict} ({evidence_title(store, receipt)})")
        case e.SupportEnded(end=end):
            device = experiment.scenario.task.names[end.device]
            return Narration("Support ended", f"{device}: {end.reason}")
        case _:
            assert_never(event)


def _snapshot(experiment: Experiment, receipt_id: str) -> str:
    receipt, history = experiment.store.get(Receipt, receipt_id), experiment.history
    frozen = history.frozen.get(receipt_id)
    run = history.runs.get(frozen.run) if frozen else None
    name = run.name if run else receipt.candidate.label
    return f"{name}, {receipt.candidate.training}: {receipt.explain().headline.lower()}"

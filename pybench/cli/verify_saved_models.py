"""What `verify` does with a record of ONNX models: it runs their files again, if it finds them."""

from pathlib import Path

from pybench.cli.console import say
from pybench.cli.model_commands import show_model_receipt
from pybench.decision.findings import Finding
from pybench.decision.model_records import ModelReceipt, with_verdict
from pybench.decision.store import Store
from pybench.errors import BenchError
from pybench.models.model_experiment import ModelExperiment
from pybench.models.recomputing import verify_models
from pybench.wording import plural

_ONLY_ARITHMETIC = (
    "Only the arithmetic was checked: that the verdict follows from the stated metrics. "
    "If the files are elsewhere, name them after the record."
)


def verify_model_receipt(receipt: ModelReceipt, path: Path, files: list[Path]) -> int:
    checked = verify_models(receipt, files, path.parent)
    say("Confirmed: the receipt recomputes." if checked.confirmed else "Not confirmed.")
    for line in (*checked.findings, *(f"Not found: {each}." for each in checked.missing)):
        say(f"  {line}")
    say()
    if checked.recomputed is None:
        verdict = with_verdict(receipt).explain()
        say(_ONLY_ARITHMETIC)
        say(f"By the stated metrics: {verdict.headline.lower()}. {verdict.reason}")
        return 1
    say("Recomputed here from its files:")
    show_model_receipt(checked.recomputed)
    say()
    say("Checked: both digests, the cases' identity, metrics, flips, intervals and the verdict.")
    say("Not checked: how the models were trained, or what had been seen of the cases before.")
    say("The cases that got worse are listed from this run, and not from the receipt.")
    return 0 if checked.confirmed else 1


class ModelChecks:
    """Every receipt for ONNX models in a workspace, recomputed as far as its files are found."""

    def __init__(self, store: Store, path: Path, files: list[Path]) -> None:
        self._experiments = ModelExperiment.all_in(store)
        if files and not self._experiments:
            raise BenchError(f"{path} holds no ONNX models, so it needs no other file.")
        self._results = {
            receipt.id: verify_models(receipt, files, path.resolve().parent)
            for receipt in store.of(ModelReceipt)
        }
        self.confirmed = sum(each.confirmed for each in self._results.values())

    def findings(self) -> list[Finding]:
        """Old candidates are often deleted, so only the receipt that counts now needs its files."""
        found = [finding for each in self._results.values() for finding in each.findings]
        for experiment in self._experiments:
            for receipt in [*experiment.receipts, *experiment.history.standing.values()][-1:]:
                found += [
                    Finding(f"model-receipt {receipt.id}", "not found:", f"{each}.")
                    for each in self._results[receipt.id].missing
                ]
        return found

    def show(self) -> None:
        for experiment in self._experiments:
            receipts = experiment.history.receipts
            say(
                f"Experiment {experiment.id} ({experiment.contract.title}): "
                f"{plural(len(receipts), 'receipt')}, active model {experiment.active}."
            )
            if lacking := [key for key in receipts if self._results[key].missing]:
                say(f"  Files were not found for {', '.join(lacking)}. {_ONLY_ARITHMETIC}")

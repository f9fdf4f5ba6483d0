"""A chain's two tables."""

from pybench.decision.chain import Chain
from pybench.evidence.chain_sweep import ChainSweep
from pybench.evidence.drift import versions
from pybench.files.tables import write_csv


def errors_csv(chain: Chain) -> bytes:
    """A row for each model, and a column for each device's MSE on its public cases."""
    header = ("model", "link", "status", *chain.first.scenario.task.names, "format", "version")
    rows = (
        (each.name, each.link, each.status, *each.errors, "pybench-chain-errors", 1)
        for each in versions(chain)
    )
    return write_csv(header, rows)


def chain_sweep_csv(sweep: ChainSweep) -> bytes:
    """A row for each seed whose chain ran."""
    shared = {
        "links": sweep.scenario.links,
        "task": str(sweep.scenario),
        "settings": sweep.settings.name,
        "updates": sweep.updates,
        "rule": sweep.rule.name,
        "format": "pybench-chain-sweep",
        "version": 1,
    }
    rows = (
        (end.seed, end.releases, end.diverged, end.first_device_drift, *shared.values())
        for end in sweep.ends
    )
    return write_csv(("seed", "releases", "diverged", "first_device_drift", *shared), rows)

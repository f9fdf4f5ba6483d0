"""The public names. `pybench` offers each of them, and imports this module on first use."""

from pybench.decision.experiment import Experiment
from pybench.decision.explanation import explain
from pybench.decision.gate import RULE, Scores, decide
from pybench.decision.models import Model, train, train_baseline
from pybench.decision.receipts import Receipt, gate
from pybench.decision.suites import (
    Case,
    Suite,
    fresh_suite,
    imported_suite,
    monitoring_suite,
    score,
)
from pybench.decision.workspace import Workspace
from pybench.errors import BenchError
from pybench.evidence.comparison import compare, run_strategies
from pybench.evidence.evaluation import declare, evaluate
from pybench.evidence.exposure import exposure
from pybench.evidence.merge import merge
from pybench.evidence.reproduction import reproduce
from pybench.evidence.sweep import Plan, Sweep
from pybench.evidence.verify import verify
from pybench.files.checkpoints import read_checkpoint, write_checkpoint
from pybench.files.receipts import read_receipt, write_receipt
from pybench.files.suites import read_suite, write_suite
from pybench.files.tables import sweep_csv
from pybench.files.workspaces import open_workspace, write_workspace
from pybench.maths.network import mse, predict
from pybench.maths.recipes import Recipe, Settings
from pybench.maths.tasks import Scenario
from pybench.version import __version__

__all__ = [
    "RULE",
    "BenchError",
    "Case",
    "Experiment",
    "Model",
    "Plan",
    "Receipt",
    "Recipe",
    "Scenario",
    "Scores",
    "Settings",
    "Suite",
    "Sweep",
    "Workspace",
    "__version__",
    "compare",
    "decide",
    "declare",
    "evaluate",
    "explain",
    "exposure",
    "fresh_suite",
    "gate",
    "imported_suite",
    "merge",
    "monitoring_suite",
    "mse",
    "open_workspace",
    "predict",
    "read_checkpoint",
    "read_receipt",
    "read_suite",
    "reproduce",
    "run_strategies",
    "score",
    "sweep_csv",
    "train",
    "train_baseline",
    "verify",
    "write_checkpoint",
    "write_receipt",
    "write_suite",
    "write_workspace",
]

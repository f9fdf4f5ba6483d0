"""The public names. `pybench` offers each of them, and imports this module on first use."""

from pybench.classroom.marking.grades import FilledGradebook, Grades, Report, grade
from pybench.classroom.marking.table import MarkRow
from pybench.decision.assessment import Assessment
from pybench.decision.chain import Chain, run_chain
from pybench.decision.experiment import Experiment
from pybench.decision.explanation import explain
from pybench.decision.gate import RULE, RULES, Condition, Rule, Scores, Verdict, decide
from pybench.decision.models import Model, train, train_baseline
from pybench.decision.receipts import Receipt, gate
from pybench.decision.suites import (
    Case,
    Suite,
    fresh_suite,
    imported_suite,
    monitoring_suite,
    score,
    sealed_suite,
)
from pybench.decision.workspace import Workspace
from pybench.errors import BenchError
from pybench.evidence.advice import Advice, PairedInterval, Region, Sampling, inspect
from pybench.evidence.chain_sweep import ChainEnd, ChainSweep
from pybench.evidence.comparison import compare, run_strategies
from pybench.evidence.diagnosis import diagnose
from pybench.evidence.drift import Drift, Version, drifts, versions
from pybench.evidence.evaluation import declare, evaluate
from pybench.evidence.exposure import exposure
from pybench.evidence.largest_change import LargestChange
from pybench.evidence.merge import merge
from pybench.evidence.reproduction import reproduce
from pybench.evidence.sweep import Plan, Sweep
from pybench.evidence.verify import verify, verify_chain
from pybench.files.checkpoints import read_checkpoint, write_checkpoint
from pybench.files.receipts import read_receipt, write_receipt
from pybench.files.suites import read_suite, write_suite
from pybench.files.tables import sweep_csv
from pybench.files.tasks import make_task, read_task, write_task
from pybench.files.usable import write_model
from pybench.files.workspaces import open_workspace, write_workspace
from pybench.maths.network import mse, predict
from pybench.maths.recipes import Recipe, Settings
from pybench.maths.tasks import Scenario
from pybench.version import __version__

__all__ = [
    "RULE",
    "RULES",
    "Advice",
    "Assessment",
    "BenchError",
    "Case",
    "Chain",
    "ChainEnd",
    "ChainSweep",
    "Condition",
    "Drift",
    "Experiment",
    "FilledGradebook",
    "Grades",
    "LargestChange",
    "MarkRow",
    "Model",
    "PairedInterval",
    "Plan",
    "Receipt",
    "Recipe",
    "Region",
    "Report",
    "Rule",
    "Sampling",
    "Scenario",
    "Scores",
    "Settings",
    "Suite",
    "Sweep",
    "Verdict",
    "Version",
    "Workspace",
    "__version__",
    "compare",
    "decide",
    "declare",
    "diagnose",
    "drifts",
    "evaluate",
    "explain",
    "exposure",
    "fresh_suite",
    "gate",
    "grade",
    "imported_suite",
    "inspect",
    "make_task",
    "merge",
    "monitoring_suite",
    "mse",
    "open_workspace",
    "predict",
    "read_checkpoint",
    "read_receipt",
    "read_suite",
    "read_task",
    "reproduce",
    "run_chain",
    "run_strategies",
    "score",
    "sealed_suite",
    "sweep_csv",
    "train",
    "train_baseline",
    "verify",
    "verify_chain",
    "versions",
    "write_checkpoint",
    "write_model",
    "write_receipt",
    "write_suite",
    "write_task",
    "write_workspace",
]

"""The public names. `pybench` offers each of them, and imports this module on first use."""

from pybench.analysis.advice import Advice, PairedInterval, Region, Sampling, inspect
from pybench.analysis.chain_sweep import ChainEnd, ChainSweep
from pybench.analysis.comparison import Comparison, compare, run_strategies
from pybench.analysis.diagnosis import diagnose
from pybench.analysis.drift import Drift, Version, drifts, versions
from pybench.analysis.largest_change import LargestChange
from pybench.analysis.plans import Plan
from pybench.analysis.sweep import ArmSummary, Sweep, SweptRun
from pybench.classroom.marking.grades import FilledGradebook, Grades, Report, grade
from pybench.classroom.marking.marks_table import MarkRow
from pybench.classroom.project.assignment import Assignment, Seat, Terms
from pybench.classroom.project.assignment_choices import assign
from pybench.classroom.project.budget import Budget
from pybench.classroom.project.rubric import Criterion, Rubric
from pybench.decision.assessment import Assessment, DeviceErrors
from pybench.decision.chain import Chain, run_chain
from pybench.decision.contracts import CaseColumns, Contract, ContractChange, Improve, Keep
from pybench.decision.entries import Declared
from pybench.decision.experiment import Experiment
from pybench.decision.explanation import Explanation, explain
from pybench.decision.findings import Finding
from pybench.decision.gate import Condition, Judgement, Limit, Measured, Scores, Verdict
from pybench.decision.history import StoredRun
from pybench.decision.lineage import Promise, Served
from pybench.decision.model_records import GroupResult, ModelReceipt, SavedModel
from pybench.decision.models import Model, Outcome, train, train_baseline
from pybench.decision.receipts import Receipt, gate
from pybench.decision.rules import RULE, RULES, Rule, decide
from pybench.decision.suites import (
    Case,
    Suite,
    fresh_suite,
    imported_suite,
    monitoring_suite,
    score,
    sealed_suite,
)
from pybench.decision.task_rules import rule_of
from pybench.decision.workspace import Workspace
from pybench.errors import BenchError
from pybench.evidence.evaluation import declare, evaluate
from pybench.evidence.exposure import Exposure, exposure
from pybench.evidence.merge import Merged, merge
from pybench.evidence.verify import Reproduction, reproduce, verify, verify_chain
from pybench.formats.bench_files import (
    make_task,
    read_receipt,
    read_task,
    write_receipt,
    write_task,
)
from pybench.formats.checkpoint_files import write_checkpoint
from pybench.formats.contract_files import read_contract, write_contract
from pybench.formats.course_files import read_assignment, write_assignment
from pybench.formats.model_export import write_model
from pybench.formats.model_receipt_files import read_model_receipt, write_model_receipt
from pybench.formats.result_tables import sweep_csv
from pybench.formats.suite_files import write_suite
from pybench.formats.workspace_files import open_workspace, write_workspace
from pybench.importers.checkpoints import read_checkpoint
from pybench.importers.grid_choices import GridChoices
from pybench.importers.suite_reader import read_suite
from pybench.maths.network import mse, predict
from pybench.maths.recipes import Recipe, Settings
from pybench.maths.strategies import STRATEGIES
from pybench.maths.strategies.options import Option
from pybench.maths.strategies.strategy import Picture, Strategy, Work
from pybench.maths.tasks import Examples, Scenario, Table, Task
from pybench.models.model_experiment import ModelExperiment
from pybench.models.model_workspace import ModelWorkspace, gate_models
from pybench.models.recomputing import Recomputation, verify_models
from pybench.version import __version__

__all__ = [
    "RULE",
    "RULES",
    "STRATEGIES",
    "Advice",
    "ArmSummary",
    "Assessment",
    "Assignment",
    "BenchError",
    "Budget",
    "Case",
    "CaseColumns",
    "Chain",
    "ChainEnd",
    "ChainSweep",
    "Comparison",
    "Condition",
    "Contract",
    "ContractChange",
    "Criterion",
    "Declared",
    "DeviceErrors",
    "Drift",
    "Examples",
    "Experiment",
    "Explanation",
    "Exposure",
    "FilledGradebook",
    "Finding",
    "Grades",
    "GridChoices",
    "GroupResult",
    "Improve",
    "Judgement",
    "Keep",
    "LargestChange",
    "Limit",
    "MarkRow",
    "Measured",
    "Merged",
    "Model",
    "ModelExperiment",
    "ModelReceipt",
    "ModelWorkspace",
    "Option",
    "Outcome",
    "PairedInterval",
    "Picture",
    "Plan",
    "Promise",
    "Receipt",
    "Recipe",
    "Recomputation",
    "Region",
    "Report",
    "Reproduction",
    "Rubric",
    "Rule",
    "Sampling",
    "SavedModel",
    "Scenario",
    "Scores",
    "Seat",
    "Served",
    "Settings",
    "StoredRun",
    "Strategy",
    "Suite",
    "Sweep",
    "SweptRun",
    "Table",
    "Task",
    "Terms",
    "Verdict",
    "Version",
    "Work",
    "Workspace",
    "__version__",
    "assign",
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
    "gate_models",
    "grade",
    "imported_suite",
    "inspect",
    "make_task",
    "merge",
    "monitoring_suite",
    "mse",
    "open_workspace",
    "predict",
    "read_assignment",
    "read_checkpoint",
    "read_contract",
    "read_model_receipt",
    "read_receipt",
    "read_suite",
    "read_task",
    "reproduce",
    "rule_of",
    "run_chain",
    "run_strategies",
    "score",
    "sealed_suite",
    "sweep_csv",
    "train",
    "train_baseline",
    "verify",
    "verify_chain",
    "verify_models",
    "versions",
    "write_assignment",
    "write_checkpoint",
    "write_contract",
    "write_model",
    "write_model_receipt",
    "write_receipt",
    "write_suite",
    "write_task",
    "write_workspace",
]

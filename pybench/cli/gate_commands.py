"""The commands that compare two checkpoint files: `gate` and `inspect`."""

import argparse
import json
import sys
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
from msgspec.structs import replace

from pybench.analysis.advice import Advice, describe_advice, inspect, region_row
from pybench.analysis.diagnosis import disagreement
from pybench.cli import flags, model_commands
from pybench.cli.console import load, say, say_table
from pybench.cli.table_flags import add_table_flags, load_table, table_choices
from pybench.decision.assessment import Assessment
from pybench.decision.explanation import EVIDENCE_TITLES, IMPORT_CAVEAT, Explanation, caveats_of
from pybench.decision.gauge import Gauge
from pybench.decision.models import Model, baseline_of
from pybench.decision.receipts import Receipt, ScoredModel, gate
from pybench.decision.suites import Suite, monitoring_suite
from pybench.errors import BenchError
from pybench.evidence.evaluation import size_caution
from pybench.formats.bench_files import write_receipt
from pybench.formats.versions import MAX_BYTES
from pybench.importers.checkpoints import read_checkpoint
from pybench.importers.suite_reader import read_suite
from pybench.importers.value_orders import TOOLS, in_stated_order, order_question
from pybench.maths.network import Parameters, agrees, same_parameters
from pybench.maths.tasks import DEFAULT_SCENARIO, DEVICES, Scenario
from pybench.wording import PLACES_SHOWN, write_number

_NOTABLE_TARGET_GAP = 1e-3  # more than rounding explains


def add_gate(commands: flags.Commands) -> None:
    summary = "run two checkpoints or two ONNX models, and say whether the candidate is eligible"
    parser = flags.add_command(commands, "gate", _gate, summary)
    _add_inputs(parser)
    parser.add_argument("--json", action="store_true", help="print the receipt")
    model_commands.add_gate_flags(parser)


def _add_inputs(parser: argparse.ArgumentParser) -> None:
    """Two checkpoints, and the flags that say what to measure them on."""
    parser.add_argument("baseline", type=Path, help="JSON, .npy, .npz, .safetensors, CSV or text")
    parser.add_argument("candidate", type=Path, help="in any of the same forms")
    parser.add_argument(
        "--suite", type=Path, metavar="FILE", help="measure on these cases, not the public ones"
    )
    orders = ", ".join(f"{order} ({tools})" for order, tools in TOOLS.items())
    parser.add_argument("--order", choices=TOOLS, help=f"of a candidate's unnamed values: {orders}")
    parser.add_argument("--baseline-order", choices=TOOLS, help="the same for the baseline")
    flags.add_scenario(parser, f"what the files claim, else {DEFAULT_SCENARIO}")


def _read_inputs(arguments: argparse.Namespace) -> tuple[Model, Model, Suite, list[str]]:
    """The baseline, the candidate, the suite, and what the user should know about them."""
    tables = flags.tables_given(arguments)
    models = {
        role: in_stated_order(
            load(path, partial(read_checkpoint, name=path.name, tables=tables)), order
        )
        for role, path, order in (
            ("baseline", arguments.baseline, arguments.baseline_order),
            ("candidate", arguments.candidate, arguments.order),
        )
    }
    scenario, notes = _choose_scenario(arguments, models)
    suite = monitoring_suite(scenario)
    if arguments.suite:
        reader = partial(read_suite, scenario=scenario, choices=table_choices(arguments))
        suite = load_table(arguments.suite, reader, MAX_BYTES)
        notes += _suite_notes(suite)
    for role, model in models.items():
        if model.imported:
            notes += [f"{role.capitalize()}: {note}" for note in model.imported.notes]
    baseline, candidate = models.values()
    _check_order(baseline, candidate, suite)
    if (recipe := candidate.recipe) and recipe.scenario.key == scenario.key:
        start = baseline_of(recipe)
        if not same_parameters(start, baseline.parameters):
            origin = "" if recipe.start else f" (seed {recipe.seed}'s)"
            notes.append(f"The candidate says that it was adapted from another baseline{origin}.")
    return baseline, candidate, suite, notes


def _check_order(baseline: Model, candidate: Model, suite: Suite) -> None:
    def assess(values: Parameters) -> Assessment:
        return gate(baseline, Model.of(values, "Candidate"), suite).assessment

    if question := order_question(candidate, assess):
        answers = (
            f"--order {each.order} ({each.tools}): old MSE {write_number(each.old_mse)}, "
            f"new MSE {write_number(each.new_mse)}"
            for each in question.orders
        )
        raise BenchError(f"{question.text} With {'; with '.join(answers)}.")


def _gate(arguments: argparse.Namespace) -> int:
    if model_commands.is_for_models(arguments):
        return model_commands.gate_saved_models(arguments)
    baseline, candidate, suite, notes = _read_inputs(arguments)
    receipt = gate(baseline, candidate, suite)
    if arguments.json:
        print(json.dumps(json.loads(write_receipt(receipt)), indent=2))  # ASCII suits every console
    else:
        show_receipt(receipt)
    for note in notes:
        say(f"Note: {note}", sys.stderr if arguments.json else sys.stdout)
    if not arguments.json:
        say(IMPORT_CAVEAT)
        for caveat in caveats_of(receipt.rule):
            say(caveat)
    return 0 if receipt.eligible else 1


def show_receipt(receipt: Receipt) -> None:
    """The verdict, its arithmetic, and each model's scores beside any that its file claims."""
    verdict = receipt.explain()
    say(f"{verdict.headline}. {verdict.reason}")
    _show_conditions(verdict)
    if warning := disagreement(receipt.scenario):
        say(warning)
    say()
    rows = [["in the network's units" * bool(receipt.groups), "old MSE", "new MSE", ""]]
    for role, model in (("baseline", receipt.baseline), ("candidate", receipt.candidate)):
        rows += _score_rows(role, model)
    say_table(rows)
    say()
    say(
        f"Task {receipt.scenario}; {'contract' if receipt.groups else 'rule'} {receipt.rule.title}."
    )
    for note in receipt.notes():
        say(note)
    suite = receipt.suite
    claim = " (the file's claim)" * (receipt.evidence != "development")
    say(f"Suite {suite.version} {suite.identity[:8]}: {EVIDENCE_TITLES[receipt.evidence]}{claim}.")
    if caution := size_caution(suite, receipt.rule):
        say(caution)


def _show_conditions(verdict: Explanation) -> None:
    if verdict.conditions:
        for line in verdict.conditions:
            say(f"  {line.sentence}: {'met' if line.passed else 'fails'} ({line})")
        say(f"  Each error is the {verdict.metric}.")
        return
    say(f"  Rise in old error: {verdict.retention}")
    for promise in verdict.promises:
        say(f"    {promise.device}: {promise}")
    say(f"  New improvement:   {verdict.improvement}")
    for line in (*(verdict.promises or [verdict.retention]), verdict.improvement):
        if line.in_units:
            say(f"  {line.sentence}")


def _score_rows(role: str, model: ScoredModel) -> list[list[str]]:
    """A model's scores, and those that its file claims. If they differ, more places are shown."""
    said, scores = model.imported, (model.old_mse, model.new_mse)
    claims = (said.claimed_old_mse, said.claimed_new_mse) if said else (None, None)
    same = all(c is None or agrees(c, true) for c, true in zip(claims, scores, strict=True))
    places = PLACES_SHOWN if same else 6
    rows = [[role, *(write_number(score, places) for score in scores), model.label]]
    if claims != (None, None):
        shown = ["none" if claim is None else write_number(claim, places) for claim in claims]
        rows.append(["  claimed", *shown, "as recomputed" if same else "differs, and is not used"])
    return rows


def _choose_scenario(
    arguments: argparse.Namespace, models: dict[str, Model]
) -> tuple[Scenario, list[str]]:
    """The scenario to measure on, and a note for each file that claims another.

    The flags come first, then what the files claim, then the default.
    """
    claims = {
        role: model.imported.scenario
        for role, model in models.items()
        if model.imported and model.imported.scenario
    }
    scenario = flags.scenario_of(arguments) if arguments.task else _named(arguments, claims)
    for claim in claims.values():  # in a chain, the candidate's link if it states one
        if claim.first_link.key == scenario.first_link.key:
            scenario = replace(scenario, link=claim.link, ended=claim.ended)
    return scenario, [
        f"The {role} claims {claim}, but it was measured on {scenario}."
        for role, claim in claims.items()
        if claim.key != scenario.key
    ]


def _named(arguments: argparse.Namespace, claims: dict[str, Scenario]) -> Scenario:
    name, frequency, unsettled = arguments.scenario, arguments.task_frequency, False
    if name is None:
        for role, claim in claims.items():
            if claim.data:
                raise BenchError(f"The {role} is for {claim}, a task from data. Give it as --task.")
        name = next((claim.name for claim in claims.values()), DEFAULT_SCENARIO)
        unsettled = len({claim.name for claim in claims.values()}) > 1
    if frequency is None:
        claimed = {claim.task_frequency for claim in claims.values() if claim.name == name}
        unsettled = unsettled or len(claimed) > 1
        frequency = next(iter(claimed), None)
    if unsettled:
        raise BenchError(
            f"The files disagree: the baseline claims {claims['baseline']}, and the candidate "
            f"{claims['candidate']}. Choose with --scenario and --task-frequency."
        )
    return Scenario.named(name, frequency)


def _suite_notes(suite: Suite) -> list[str]:
    notes = ["This command keeps no ledger of looks, so any suite gives development evidence."]
    for device in () if suite.scenario.task.measured else DEVICES:
        x, y = suite.examples(device)
        gap = float(np.abs(y - suite.scenario.examples(device, x).y).max())
        if gap > _NOTABLE_TARGET_GAP:
            notes.append(
                f"The suite's targets for the {device} device differ from this task's by up to "
                f"{gap:.3g}. The suite's own were used."
            )
    return notes


def add_inspect(commands: flags.Commands) -> None:
    summary = "show the rise in error by region, sampling error and the proved largest change"
    parser = flags.add_command(commands, "inspect", _inspect, summary)
    _add_inputs(parser)
    parser.add_argument("--json", action="store_true", help="print the numbers")
    add_table_flags(parser)


def _inspect(arguments: argparse.Namespace) -> int:
    baseline, candidate, suite, notes = _read_inputs(arguments)
    advice = inspect(baseline, candidate, suite)
    if arguments.json:
        print(json.dumps(msgspec.to_builtins(advice), indent=2))
    else:
        found = gate(baseline, candidate, suite).assessment
        verdict, gauge = found.explain(), found.gauge
        rise = f"{verdict.retention.value} {gauge.unit}".rstrip()
        say(f"{verdict.headline}, with an average rise in old error of {rise}.")
        _show_advice(advice, suite.scenario, gauge)
    for note in notes:
        say(f"Note: {note}", sys.stderr if arguments.json else sys.stdout)
    return 0


def _show_advice(advice: Advice, scenario: Scenario, gauge: Gauge) -> None:
    axis, words = scenario.task.x_axis, describe_advice(advice, scenario)
    say()
    say_table(
        [
            [axis.name, gauge.label("rise in error"), "cases worse"],
            *(region_row(axis, each, gauge) for each in advice.regions),
        ]
    )
    sampling = words.sampling or [
        "A fixed grid or a fresh suite is no independent sample, so there is no interval."
    ]
    say()
    for line in (words.regions, *sampling, words.largest_change):
        say(line)

"""Honest project work, and the ways in which a submission gets altered."""

import json
from functools import cache

from msgspec import Struct
from msgspec.structs import asdict

from pybench import Workspace, train_baseline
from pybench.classroom.project.assignment import Terms
from pybench.classroom.project.brief import check_figures
from pybench.classroom.project.project import Project, enrol
from pybench.classroom.project.requirement_actions import complete
from pybench.classroom.project.rubric import question_key
from pybench.classroom.project.seeds import assign_seeds
from pybench.classroom.project.transfer import KINDS, answer, generate
from pybench.formats.course_files import write_submission


class Brief(Struct, frozen=True):
    evidence: str = ""
    retention: str = ""
    cost: str = ""
    limits: str = ""


BRIEF = Brief("Three matched runs.", "New only forgets.", "Eight stored.", "One public grid.")


@cache
def assignment():
    return assign_seeds(Terms("Lab 3"), ["ana", "Ben Okafor", "李雷", "Zoë"])


def enrolled(learner="ana", given=None):
    workspace = Workspace()
    enrol(workspace, given or assignment(), learner)
    return workspace


def with_checkpoints(workspace):
    for strategy in Project(workspace).kind_rules.required_strategies:
        complete(Project(workspace), strategy)
    return workspace


def decide(workspace, ships, figures=None, brief=BRIEF, answers=()):
    """Save a decision, with the true figures except for those given."""
    asked = {question_key(number): text for number, text in enumerate(answers, 1)}
    type_into(workspace, ships=ships or "", **asdict(brief), **asked)
    true = {figure.name: figure.recomputed for figure in check_figures(Project(workspace))}
    type_into(workspace, **true | (figures or {}))


def type_into(workspace, **fields):
    decision = Project(workspace).decision
    for name, text in fields.items():
        if decision[name].value != text:
            workspace.store.add(decision[name].edit(text))


def wrong_answer(case):
    return next((o.key for o in case.question.options if o.key != case.answer), "7777")


def finished(learner="ana", ships="replay", given=None, brief=BRIEF):
    """Everything done, with the first transfer case wrong and then right at its retry."""
    workspace = with_checkpoints(enrolled(learner, given))
    decide(workspace, ships, brief=brief)
    complete(Project(workspace), "recorded")
    seed, first = Project(workspace).transfer_seed, next(iter(KINDS))
    answer(workspace.store, seed, first, 0, wrong_answer(generate(seed, first)))
    for kind in KINDS:
        variant = int(kind == first)
        answer(workspace.store, seed, kind, variant, generate(seed, kind, variant).answer)
    return workspace


@cache
def submission(learner="ana", ships="replay"):
    return write_submission(Project(finished(learner, ships)))


def altered(data, change):
    fields = json.loads(data)
    change(fields)
    return json.dumps(fields).encode()


def of_kind(fields, kind):
    return [entry for entry in fields["entries"] if entry["kind"] == kind]


def _new_only(model):
    return model["recipe"]["strategy"] == "new-only"


def edit_score(fields):
    """Make new-only look eligible, in its receipt and on the cover."""
    receipt = next(r for r in of_kind(fields, "receipt") if _new_only(r["candidate"]))
    receipt["candidate"]["old_mse"] = 0.001
    receipt["eligible"] = True
    fields["claims"]["checkpoints"]["new-only"] |= {"old_mse": 0.001, "eligible": True}


def swap_baseline(fields):
    """Put another seed's baseline in the experiment, with a true digest."""
    other = train_baseline(assignment().terms.scenario, 1)
    for setup in of_kind(fields, "experiment"):
        setup["baseline"] |= {"parameters": other.parameters, "digest": other.digest}


def cut_run(fields):
    """Remove the new-only run with every event and receipt that names it."""
    run = next(r for r in of_kind(fields, "run") if _new_only(r["outcome"]["model"]))["id"]
    gone = {run, *(e["receipt"] for e in of_kind(fields, "frozen") if e["run"] == run)}
    fields["entries"] = [
        e for e in fields["entries"] if e["id"] not in gone and e.get("run") != run
    ]

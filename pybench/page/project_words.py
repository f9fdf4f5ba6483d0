"""What the Project page says differently under each kind of assignment."""

from pybench.classroom.project.project import Project
from pybench.evidence.exposure import public_cases
from pybench.maths.strategies import strategy_named
from pybench.maths.strategies.options import STRENGTH
from pybench.record import Record
from pybench.wording import listing

_COUNTS = dict(enumerate(("two", "three", "four", "five", "six", "seven", "eight", "nine"), 2))
_STANDARD = "Passing the gate earns no marks: keeping the baseline is as good an answer."
_MIXED = "Your situation is your own: releasing is right for some of the class, and not for others."


class Words(Record, frozen=True):
    aim: str
    runs_title: str
    runs: str
    evidence: str


def words_for(project: Project) -> Words:
    terms, budget = project.terms, project.budget_text
    scenario = project.experiment.scenario if project.experiment else terms.scenario
    evidence = f"Development evidence, recomputed on {public_cases(scenario.task)}."
    if terms.withholds:
        evidence += " Marking will also measure your choice on withheld cases, for no points."
    methods = [strategy_named(name) for name in terms.strategies]
    strengths = any(STRENGTH in method.options for method in methods)
    others = listing([strategy_named(name).title for name in sorted(project.other_strategies)])
    uncounted = others and f" Your runs of {others} stay in the record, but do not count here."
    if terms.constrained:
        allowed = listing([method.title for method in methods if method.trains])
        return Words(
            "Find an eligible model within the limits, decide which model ships, and say why. "
            "At least one such model exists for your seed.",
            "A model within the limits",
            f"Adapt your baseline with {budget}. You may use {allowed}"
            f"{', at any strength' * strengths}. Freeze a run that is eligible. "
            f"One run of each strategy is shown here, an eligible one if there is any.{uncounted}",
            evidence,
        )
    count = _COUNTS.get(len(methods), str(len(methods)))
    return Words(
        f"Compare {count} strategies from one baseline, decide which model ships, and say why. "
        + (_MIXED if terms.kind == "mixed" else _STANDARD),
        f"{count.capitalize()} matched checkpoints",
        f"Run each strategy from your baseline with {budget}"
        f"{' and its default strength' * strengths}, and freeze it. "
        f"What you do on the bench counts here by itself.{uncounted}",
        evidence,
    )

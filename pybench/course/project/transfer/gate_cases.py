"""Cases on the gate. Each answer comes from `decide`, the function that judges real candidates."""

from decimal import Decimal
from typing import NamedTuple

from pybench.course.project.numerals import write_number
from pybench.course.project.transfer.questions import Dice, Question, TransferCase, options
from pybench.decision.gate import MAX_REGRESSION, MIN_IMPROVEMENT, Scores, Verdict, decide

_RULE = (
    f"The release rule allows an old regression of at most {MAX_REGRESSION} "
    f"and asks for a new improvement of at least {MIN_IMPROVEMENT}."
)
_VERDICTS = {
    (True, True): ("eligible", "Eligible"),
    (False, True): ("retention", "Not eligible: it fails on retention only"),
    (True, False): ("improvement", "Not eligible: it fails on improvement only"),
    (False, False): ("both", "Not eligible: it fails on both"),
}


class Errors(NamedTuple):
    old: Decimal
    new: Decimal

    def after(self, regression: Decimal, improvement: Decimal) -> "Errors":
        return Errors(self.old + regression, self.new - improvement)

    @property
    def scores(self) -> Scores:
        return Scores(float(self.old), float(self.new))


def gate_arithmetic(dice: Dice) -> TransferCase:
    baseline = _baseline(dice)
    sign = dice.pick((1, 1, -1))
    candidate = baseline.after(sign * dice.thousandths(3, 38), dice.thousandths(45, 290))
    verdict = _judge(baseline, candidate)
    name, condition = dice.pick(
        [("old regression", verdict.retention)] * 2 + [("new improvement", verdict.improvement)]
    )
    return TransferCase(
        Question(
            story=str(dice.setting),
            table=_table(dice, {"Baseline": baseline, "Candidate": candidate}),
            prompt=f"What is the {name}? Give it exactly, with its sign.",
        ),
        write_number(condition.value, 3),
        "Regression is candidate minus baseline on the old task, and improvement is baseline minus "
        f"candidate on the new one. {_working(baseline, candidate)}",
    )


def exact_boundary(dice: Dice) -> TransferCase:
    baseline = _baseline(dice)
    over, short = dice.pick(((0, 0), (0, 0), (0, 1), (1, 0), (-1, 0), (0, -1), (0, 1), (1, 0)))
    step = Decimal("0.001")
    candidate = baseline.after(MAX_REGRESSION + over * step, MIN_IMPROVEMENT - short * step)
    verdict = _judge(baseline, candidate)
    return TransferCase(
        Question(
            story=f"{dice.setting} {_RULE}",
            table=_table(dice, {"Baseline": baseline, "Candidate": candidate}),
            prompt="What is the verdict?",
            options=options(dict(_VERDICTS.values())),
        ),
        _VERDICTS[verdict.retention.passed, verdict.improvement.passed][0],
        f"{_working(baseline, candidate)} Both limits are inclusive: a value exactly on a limit "
        "passes, and one a thousandth beyond it fails.",
    )


def large_gain(dice: Dice) -> TransferCase:
    baseline = _baseline(dice)
    tempting = baseline.after(dice.thousandths(22, 34), dice.thousandths(330, 390))
    modest = baseline.after(dice.thousandths(4, 26), dice.thousandths(20, 70))
    timid = baseline.after(dice.thousandths(-6, 2), dice.thousandths(2, 9))
    named = dict(zip("ABC", dice.shuffled((tempting, modest, timid)), strict=True))
    eligible = [name for name, errors in named.items() if _judge(baseline, errors).eligible]
    titles = {name: f"Candidate {name}" for name in named}
    workings = "\n".join(f"{name}: {_working(baseline, errors)}" for name, errors in named.items())
    return TransferCase(
        Question(
            story=f"{dice.setting} {_RULE}",
            table=_table(dice, {"Baseline": baseline} | {titles[n]: e for n, e in named.items()}),
            prompt="Which candidate may be released?",
            options=options(titles | {"none": "None of them: the baseline stays"}),
        ),
        eligible[0] if eligible else "none",
        f"Both conditions must hold, and no gain buys back a regression.\n{workings}",
    )


def weak_baseline(dice: Dice) -> TransferCase:
    deployed = _baseline(dice)
    candidate = deployed.after(dice.thousandths(2, 15), dice.thousandths(-40, -3))
    if dice.pick((False, True)):
        candidate = candidate._replace(new=deployed.new - dice.thousandths(2, 9))
    weak = deployed.after(dice.thousandths(150, 400), -dice.thousandths(200, 450))
    claimed = write_number(_judge(weak, candidate).improvement.value, 3)
    rows = {"Model in service": deployed, "Supplier’s baseline": weak, "Candidate": candidate}
    return TransferCase(
        Question(
            story=f"{dice.setting} A supplier’s receipt shows an improvement of {claimed}, against "
            "a baseline that the supplier provided. All the errors below were recomputed.",
            table=_table(dice, rows),
            prompt="What new improvement would a release really bring? Give it with its sign.",
        ),
        write_number(_judge(deployed, candidate).improvement.value, 3),
        "A weak baseline makes any candidate look good. A release replaces the model in service, "
        f"so measure against that. {_working(deployed, candidate)}",
    )


def _baseline(dice: Dice) -> Errors:
    return Errors(dice.thousandths(60, 240), dice.thousandths(450, 900))


def _judge(baseline: Errors, candidate: Errors) -> Verdict:
    return decide(baseline.scores, candidate.scores)


def _table(dice: Dice, rows: dict[str, Errors]) -> tuple[tuple[str, ...], ...]:
    return (
        ("Model", f"MSE on {dice.setting.old}", f"MSE on {dice.setting.new}"),
        *((name, str(errors.old), str(errors.new)) for name, errors in rows.items()),
    )


def _working(baseline: Errors, candidate: Errors) -> str:
    verdict = _judge(baseline, candidate)
    regression, improvement = (
        f"{write_number(condition.value, 3)}, which {'passes' if condition.passed else 'fails'}"
        for condition in (verdict.retention, verdict.improvement)
    )
    return (
        f"The regression is {candidate.old} − {baseline.old} = {regression}; "
        f"the improvement is {baseline.new} − {candidate.new} = {improvement}."
    )

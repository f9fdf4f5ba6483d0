"""Cases on the gate. Each answer comes from `decide`, the function that judges real candidates."""

from decimal import Decimal
from typing import NamedTuple

from pybench.classroom.project.transfer.questions import CaseDraws, Question, TransferCase, options
from pybench.decision.gate import MAX_REGRESSION, MIN_IMPROVEMENT, Scores, Verdict, decide
from pybench.wording import write_number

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


def gate_arithmetic(draws: CaseDraws) -> TransferCase:
    baseline = _baseline(draws)
    sign = draws.pick((1, 1, -1))
    candidate = baseline.after(sign * draws.thousandths(3, 38), draws.thousandths(45, 290))
    verdict = _judge(baseline, candidate)
    name, condition = draws.pick(
        [("old regression", verdict.retention)] * 2 + [("new improvement", verdict.improvement)]
    )
    return TransferCase(
        Question(
            story=str(draws.setting),
            table=_table(draws, {"Baseline": baseline, "Candidate": candidate}),
            prompt=f"What is the {name}? Give it exactly, with its sign.",
        ),
        write_number(condition.value, 3),
        "Regression is candidate minus baseline on the old task, and improvement is baseline minus "
        f"candidate on the new one. {_working(baseline, candidate)}",
    )


def exact_boundary(draws: CaseDraws) -> TransferCase:
    baseline = _baseline(draws)
    over, short = draws.pick(((0, 0), (0, 0), (0, 1), (1, 0), (-1, 0), (0, -1), (0, 1), (1, 0)))
    step = Decimal("0.001")
    candidate = baseline.after(MAX_REGRESSION + over * step, MIN_IMPROVEMENT - short * step)
    verdict = _judge(baseline, candidate)
    return TransferCase(
        Question(
            story=f"{draws.setting} {_RULE}",
            table=_table(draws, {"Baseline": baseline, "Candidate": candidate}),
            prompt="What is the verdict?",
            options=options(dict(_VERDICTS.values())),
        ),
        _VERDICTS[verdict.retention.passed, verdict.improvement.passed][0],
        f"{_working(baseline, candidate)} Both limits are inclusive: a value exactly on a limit "
        "passes, and one a thousandth beyond it fails.",
    )


def large_gain(draws: CaseDraws) -> TransferCase:
    baseline = _baseline(draws)
    tempting = baseline.after(draws.thousandths(22, 34), draws.thousandths(330, 390))
    modest = baseline.after(draws.thousandths(4, 26), draws.thousandths(20, 70))
    timid = baseline.after(draws.thousandths(-6, 2), draws.thousandths(2, 9))
    named = dict(zip("ABC", draws.shuffled((tempting, modest, timid)), strict=True))
    eligible = [name for name, errors in named.items() if _judge(baseline, errors).eligible]
    titles = {name: f"Candidate {name}" for name in named}
    workings = "\n".join(f"{name}: {_working(baseline, errors)}" for name, errors in named.items())
    return TransferCase(
        Question(
            story=f"{draws.setting} {_RULE}",
            table=_table(draws, {"Baseline": baseline} | {titles[n]: e for n, e in named.items()}),
            prompt="Which candidate may be released?",
            options=options(titles | {"none": "None of them: the baseline stays"}),
        ),
        eligible[0] if eligible else "none",
        f"Both conditions must hold, and no gain buys back a regression.\n{workings}",
    )


def weak_baseline(draws: CaseDraws) -> TransferCase:
    deployed = _baseline(draws)
    candidate = deployed.after(draws.thousandths(2, 15), draws.thousandths(-40, -3))
    if draws.pick((False, True)):
        candidate = candidate._replace(new=deployed.new - draws.thousandths(2, 9))
    weak = deployed.after(draws.thousandths(150, 400), -draws.thousandths(200, 450))
    claimed = write_number(_judge(weak, candidate).improvement.value, 3)
    rows = {"Model in service": deployed, "Supplier’s baseline": weak, "Candidate": candidate}
    return TransferCase(
        Question(
            story=f"{draws.setting} A supplier’s receipt shows an improvement of {claimed}, "
            "against a baseline that the supplier provided. All the errors below were recomputed.",
            table=_table(draws, rows),
            prompt="What new improvement would a release really bring? Give it with its sign.",
        ),
        write_number(_judge(deployed, candidate).improvement.value, 3),
        "A weak baseline makes any candidate look good. A release replaces the model in service, "
        f"so measure against that. {_working(deployed, candidate)}",
    )


def _baseline(draws: CaseDraws) -> Errors:
    return Errors(draws.thousandths(60, 240), draws.thousandths(450, 900))


def _judge(baseline: Errors, candidate: Errors) -> Verdict:
    return decide(baseline.scores, candidate.scores)


def _table(draws: CaseDraws, rows: dict[str, Errors]) -> tuple[tuple[str, ...], ...]:
    return (
        ("Model", f"MSE on {draws.setting.old}", f"MSE on {draws.setting.new}"),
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

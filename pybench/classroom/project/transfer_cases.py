"""The transfer cases: the bench's ideas in unfamiliar settings.

The answers about the gate come from the function that judges real candidates.
"""

from decimal import Decimal
from typing import NamedTuple

from pybench.classroom.project.transfer_questions import CaseDraws, Question, TransferCase, options
from pybench.decision.gate import Scores, Verdict
from pybench.decision.rules import MAX_REGRESSION, MIN_IMPROVEMENT, decide
from pybench.evidence.exposure import FIRST_LOOK_OVERLAP, Exposure
from pybench.maths.batches import BATCH_SIZE, REPLAY_SLOTS
from pybench.maths.recipes import Settings
from pybench.maths.strategies.replay import Replay
from pybench.wording import write_number

_RULE = (
    f"The release rule allows the old error to rise by at most {MAX_REGRESSION} "
    f"and asks the new error to fall by at least {MIN_IMPROVEMENT}."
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
        [("rise in old error", verdict.retention)] * 2
        + [("fall in new error", verdict.improvement)]
    )
    return TransferCase(
        Question(
            story=str(draws.setting),
            table=_table(draws, {"Baseline": baseline, "Candidate": candidate}),
            prompt=f"What is the {name}? Give it exactly, with its sign.",
        ),
        write_number(condition.value, 3),
        "The rise is candidate minus baseline on the old task, and the fall is baseline minus "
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
        f"Both conditions must hold. A large gain does not make up for forgetting.\n{workings}",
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
            prompt="By how much would a release really lower the new error? Give it with its sign.",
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
        f"The old error rises by {candidate.old} − {baseline.old} = {regression}; "
        f"the new error falls by {baseline.new} − {candidate.new} = {improvement}."
    )


_COMPARED = {
    "baseline": "Baseline",
    "updates": "Training steps",
    "capacity": "Buffer capacity",
    "replay_frequency": "Replay frequency",
}


def unmatched_comparison(draws: CaseDraws) -> TransferCase:
    values = {
        "baseline": draws.shuffled(("March", "April", "June")),
        "updates": draws.shuffled(("120", "300", "450")),
        "capacity": draws.shuffled(("4", "12", "24")),
        "replay_frequency": draws.shuffled(("1", "2", "5")),
    }
    odd, odd_run = draws.pick([*_COMPARED, "none"]), draws.pick(("New only", "Replay"))
    if odd in ("capacity", "replay_frequency"):  # these change nothing in a new-only run
        odd_run = "Replay"

    def cell(run: str, setting: str) -> str:
        if (run, setting) == ("No adaptation", "updates"):
            return "0"
        return values[setting][(run, setting) == (odd_run, odd)]

    runs = ("No adaptation", "New only", "Replay")
    found = (
        f"One setting differs, “{_COMPARED[odd]}”: {odd_run} has {values[odd][1]}, "
        f"not {values[odd][0]}. "
        "The runs are matched only when the strategy is all that changes."
        if odd in _COMPARED
        else "Only the strategy changes, so the runs are matched."
    )
    return TransferCase(
        Question(
            story=f"{draws.setting} A team compares three strategies on the same task. "
            "Runs are matched when every listed setting agrees. The control may have no steps.",
            table=(
                ("Run", *_COMPARED.values()),
                *((run, *(cell(run, setting) for setting in _COMPARED)) for run in runs),
            ),
            prompt="Which setting, if any, makes the comparison unmatched?",
            options=options(_COMPARED | {"none": "None: the comparison is matched"}),
        ),
        odd,
        f"{found} The control is not trained, so its 0 steps are no difference.",
    )


def work_composition(draws: CaseDraws) -> TransferCase:
    settings = Settings(Replay.name, draws.pick((3, 5, 12, 20)), draws.whole(2, 6))
    every = settings.replay_frequency
    updates = every * draws.whole(11, 60)
    work = settings.work(updates)
    asked, answer = draws.pick((("old", work.retained_examples), ("new", work.new_examples)))
    return TransferCase(
        Question(
            story=f"{draws.setting} The run makes {updates} training steps, "
            f"with {BATCH_SIZE} examples each. "
            f"A buffer stores {settings.capacity} old examples, and on one step in {every} it "
            f"fills {REPLAY_SLOTS} of the {BATCH_SIZE} slots.",
            prompt=f"How many {asked} examples does the run train on, counting repeats?",
            unit="count",
        ),
        str(answer),
        f"{updates} ÷ {every} = {updates // every} steps use replay, with "
        f"{updates // every} × {REPLAY_SLOTS} = {work.retained_examples} old examples. "
        "These take the place of new examples, so "
        f"{updates} × {BATCH_SIZE} − {work.retained_examples} = {work.new_examples} are new. "
        "Capacity sets how many are stored, not how many are used in training.",
    )


def every_run(draws: CaseDraws) -> TransferCase:
    planned = draws.pick((20, 25, 40, 50))
    eligible, diverged = draws.whole(3, planned // 2), draws.whole(2, 5)
    share = f"{(Decimal(100 * eligible) / planned).normalize():f}"
    return TransferCase(
        Question(
            story=f"{draws.setting} A team ran {planned} seeds. {diverged} runs diverged and were "
            f"set aside, {planned - eligible - diverged} failed the gate, and the rest passed. The "
            "team’s slide shows the best three, under “100% eligible”.",
            prompt="What percentage should an honest report give as eligible?",
            unit="percent",
        ),
        share,
        f"Every run counts, and one that diverged is not eligible: {eligible} of {planned} is "
        f"{share}%. Showing only the best runs measures the choosing, not the method.",
    )


_STEPS = {
    "pass": "Candidate {} is frozen, and is eligible.",
    "fail": "Candidate {} is frozen, and is not eligible.",
    "release": "Candidate {} is released.",
    "train": "Candidate {} is trained further, which gives candidate C.",
    "roll back": "The team rolls back.",
}
_ENDINGS = (
    (("pass", 1), ("release", 1), ("roll back", 1)),
    (("pass", 1), ("release", 1), ("train", 1), ("roll back", 1)),
    (("roll back", 0), ("pass", 1), ("train", 1)),
    (("roll back", 0), ("pass", 1), ("train", 1), ("release", 1)),
    (("roll back", 0), ("release", 0), ("fail", 1)),
    (("pass", 1), ("release", 1), ("roll back", 1), ("release", 0), ("train", 1)),
)
"""What follows the first candidate's release, as (action, first or second candidate)."""


def active_model(draws: CaseDraws) -> TransferCase:
    names = draws.shuffled("AB")
    steps = [(act, names[who]) for act, who in (("pass", 0), ("release", 0), *draws.pick(_ENDINGS))]
    active, last = "baseline", 0
    for number, (action, name) in enumerate(steps, 1):
        if action in ("release", "roll back"):
            active, last = name if action == "release" else "baseline", number
    models = {"baseline": "The original baseline"} | {name: f"Candidate {name}" for name in "ABC"}
    return TransferCase(
        Question(
            story=f"{draws.setting} Its history reads:",
            steps=tuple(_STEPS[action].format(name) for action, name in steps),
            prompt="Which model is active now?",
            options=options(models),
        ),
        active,
        f"Only a release or a rollback moves the active model, and the last is step {last}. A "
        "release gives users the frozen model, whatever was trained since. A rollback restores "
        "the original baseline, not the release before.",
    )


def renamed_suite(draws: CaseDraws) -> TransferCase:
    cases = draws.pick((200, 400, 600))
    seen, made = draws.pick(
        (
            (cases, "are Monday’s, shuffled and saved as “holdout-final.csv”"),
            (cases, "are Monday’s, rounded to four decimals and saved as “unseen.csv”"),
            (cases * 3 // 10, "are saved as “fresh.csv”, and {} of them are Monday’s"),
            (cases // 100, "are newly drawn, and {} of them happen to match Monday’s"),
            (0, "are newly drawn and share none with Monday’s, but the file is “tuning.csv” again"),
        )
    )
    first_look = Exposure(cases, seen, []).first_look
    classes = {
        "development": "Development evidence: these cases were seen before",
        "first-look": "A first look: this record has no earlier look at them",
        "independent": "An independent evaluation: nobody has seen these cases",
    }
    return TransferCase(
        Question(
            story=f"{draws.setting} On Monday the team looked at results on “tuning.csv”. On "
            f"Friday it freezes another candidate and declares a test set. Its {cases} cases "
            f"{made.format(seen)}. "
            f"An overlap under {FIRST_LOOK_OVERLAP:.0%} counts as chance.",
            prompt="What is Friday’s result?",
            options=tuple(draws.shuffled(options(classes))),
        ),
        "first-look" if first_look else "development",
        "Seen cases stay seen, whatever the file’s name, their order or the candidate. Here "
        f"{seen} of {cases} were seen ({100 * seen // cases}%), and a first look needs under "
        f"{FIRST_LOOK_OVERLAP:.0%}. Even then, a local record cannot know what was seen elsewhere.",
    )


def import_proof(draws: CaseDraws) -> TransferCase:
    days = draws.whole(2, 9)
    passes, retrained = draws.pick(
        ((True, None), (True, None), (True, True), (True, False), (False, None))
    )
    gate = f"Recomputed here, the candidate is {'' if passes else 'not '}eligible."
    recipe, why = {
        None: ("The file has no recipe.", "With no recipe, nothing about training was checked."),
        True: (
            "Its recipe, run here, gives the same parameters.",
            "Reproducing shows that the recipe gives them, not who ran it or what else was tried.",
        ),
        False: (
            "Its recipe, run here, gives other parameters.",
            "The recipe did not reproduce, which leaves the recomputed verdict as it is.",
        ),
    }[retrained]
    claims = {
        "fails": "The parameters fail the gate on these cases",
        "recomputed": "The parameters pass the gate on these cases, and no more",
        "reproduced": "The parameters pass the gate on these cases, and the recipe gives them",
        "history": f"The parameters pass the gate, and came from a single {days}-day run",
    }
    return TransferCase(
        Question(
            story=f"{draws.setting} A contractor sends a checkpoint. The file claims excellent "
            f"scores and says that it came from a single {days}-day run. {gate} {recipe}",
            prompt="What is the most that the record now shows?",
            options=tuple(draws.shuffled(options(claims))),
        ),
        "reproduced" if retrained else "recomputed" if passes else "fails",
        f"A file’s scores and story are claims. Only what is recomputed from its weights counts. "
        f"{why} Nothing can prove how a file was trained.",
    )

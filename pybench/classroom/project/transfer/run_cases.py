"""Cases on runs: fair comparisons, what a run costs, and reporting all of them."""

from decimal import Decimal

from pybench.classroom.project.transfer.questions import CaseDraws, Question, TransferCase, options
from pybench.maths.batches import BATCH_SIZE, REPLAY_SLOTS
from pybench.maths.recipes import Settings
from pybench.maths.strategies.replay import Replay

_COMPARED = {
    "baseline": "Baseline",
    "updates": "Update count",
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
        f"{_COMPARED[odd]} differs: {odd_run} has {values[odd][1]}, not {values[odd][0]}. "
        "The runs are matched only when the strategy is all that changes."
        if odd in _COMPARED
        else "Only the strategy changes, so the runs are matched."
    )
    return TransferCase(
        Question(
            story=f"{draws.setting} A team compares three strategies on the same task. "
            "Runs are matched when every listed setting agrees, the control’s update count aside.",
            table=(
                ("Run", *_COMPARED.values()),
                *((run, *(cell(run, setting) for setting in _COMPARED)) for run in runs),
            ),
            prompt="Which setting, if any, makes the comparison unmatched?",
            options=options(_COMPARED | {"none": "None: the comparison is matched"}),
        ),
        odd,
        f"{found} The control makes no updates, and is exempt from the update count.",
    )


def work_composition(draws: CaseDraws) -> TransferCase:
    settings = Settings(Replay.name, draws.pick((3, 5, 12, 20)), draws.whole(2, 6))
    every = settings.replay_frequency
    updates = every * draws.whole(11, 60)
    work = settings.work(updates)
    asked, answer = draws.pick((("retained", work.retained_examples), ("new", work.new_examples)))
    return TransferCase(
        Question(
            story=f"{draws.setting} The run makes {updates} updates of {BATCH_SIZE} examples each. "
            f"A buffer stores {settings.capacity} old examples, and on one update in {every} it "
            f"fills {REPLAY_SLOTS} of the {BATCH_SIZE} slots.",
            prompt=f"How many {asked} examples does the run fit, counting repeats?",
            unit="count",
        ),
        str(answer),
        f"{updates} ÷ {every} = {updates // every} updates replay, which fits "
        f"{updates // every} × {REPLAY_SLOTS} = {work.retained_examples} retained examples. Replay "
        f"replaces slots and adds no work, so {updates} × {BATCH_SIZE} − {work.retained_examples} "
        f"= {work.new_examples} are new. Capacity sets what is stored, not what is fitted.",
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

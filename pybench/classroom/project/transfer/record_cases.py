"""Cases on the record: which model is active, what was seen before, and what a file proves."""

from pybench.classroom.project.transfer.questions import CaseDraws, Question, TransferCase, options
from pybench.evidence.exposure import FIRST_LOOK_OVERLAP, Exposure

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
        "release activates the frozen snapshot, whatever was trained since. A rollback restores "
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
        "first-look": "A first look: no exposure is recorded here",
        "independent": "An independent evaluation: nobody has seen these cases",
    }
    return TransferCase(
        Question(
            story=f"{draws.setting} On Monday the team looked at results on “tuning.csv”. On "
            f"Friday it freezes another candidate and declares a suite. Its {cases} cases "
            f"{made.format(seen)}. "
            f"An overlap under {FIRST_LOOK_OVERLAP:.0%} is put down to chance.",
            prompt="What is Friday’s result?",
            options=tuple(draws.shuffled(options(classes))),
        ),
        "first-look" if first_look else "development",
        "Exposure follows the cases, never the file’s name, their order or the candidate. Here "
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
        "fails": "The parameters fail the gate on this suite",
        "recomputed": "The parameters pass the gate on this suite, and no more",
        "reproduced": "The parameters pass the gate on this suite, and the recipe gives them",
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
        f"A file’s scores and story are claims. Only what is recomputed from its array counts. "
        f"{why} Training history is never authenticated.",
    )

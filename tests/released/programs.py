"""What a user of the released build ran to make the pinned files."""

import json

import pybench

SETTINGS = "--updates 30 --capacity 4 --replay-frequency 2"
COMMANDS = [
    f"run --out . --seed 7 --task-frequency 2.5 {SETTINGS}",
    "sweep --out sweep.csv --seeds 2 --first-seed 5 --updates 30 --capacities 0,8",
    "suite --out suite.json --seed 3 --cells 4 --scenario similar-device-v1",
    "suite --out suite.csv --seed 3 --cells 4",
    "assign --out assignment.json --learners ana,Zoë --title Lab --updates 150 --capacity 12",
]


def every_action():
    """A workspace with each kind of event in its history."""
    workspace = pybench.Workspace()
    experiment = workspace.train_baseline()
    experiment.adapt(20)
    experiment.freeze()
    experiment.keep_baseline("It forgets.")
    experiment.configure("replay")
    experiment.adapt(200)
    experiment.freeze()
    experiment.release()
    experiment.roll_back()
    experiment.restart()
    halves = json.dumps({"w": [0.5] * 4, "b": [0.5] * 4, "v": [0.5] * 4, "c": 1}).encode()
    experiment.import_candidate(pybench.read_checkpoint(halves, "halves.json"))
    return workspace

"""A learner who presses anything, in two tabs and on a second computer with a wrong clock."""

import math
import random

from pybench import Scenario, write_task
from pybench.maths.strategies import STRATEGIES
from tests.page.computers import Computer, Tab
from tests.page.test_importing import AS_PROPOSED, file

NAMES = ("=A1+1", "<b>new</b>", "old", "Größe {0} %s")
RULES = ("adaptation-release-v1", "adaptation-release-v2")


def sensors():
    """A table whose devices drift apart slowly enough for a chain to get along."""
    rows = (
        f"{name},{100 + 5 * i + k},{math.sin(i / 25) + 0.09 * k:.5f}"
        for k, name in enumerate(NAMES)
        for i in range(32)
    )
    return [file("\n".join(["sensor,raw (mV),dose (µg)", *rows]))]


def sensors_task():
    """The task file of `sensors`, under the built-in rules."""
    tab = Tab()
    tab.send("UseTable", files=sensors(), choices=AS_PROPOSED)
    return file(write_task(Scenario.of(tab.session.controls.scenario.table)).decode())


def try_to(tab, request, **fields):
    """The answer, or None after a refusal. A fault of the bench's own is no refusal."""
    reply = tab.reply(request, **fields)
    assert "fault of its own" not in (reply["error"] or ""), request
    return reply["answer"]


class Walk:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.tab = Tab()
        self.tab.stored.owner = "Ana"
        self.tabs = [self.tab, Tab(self.tab.computer, self.tab.stored), Tab(Computer(hours_off=-1))]
        self.checkpoints = []
        self.do("SetControl", name="scenario", text="drifting-devices-v1")
        if seed % 4 == 3:
            self.do("OpenTask", file=sensors_task())
        elif seed % 2:
            self.do("UseTable", files=sensors(), choices=AS_PROPOSED)
            self.set("baseline-updates", 100)
            self.tab.declare(max_rise="0.2")
        self.set("rule", RULES[seed // 2 % 2])
        self.set("updates", 20)
        self.do("TrainBaseline")

    def do(self, request, **fields):
        return try_to(self.tab, request, **fields)

    def set(self, name, value):
        self.do("SetControl", name=name, text=str(value))

    def any_of(self, choices):
        return self.random.choice(list(choices) or [None])

    def step(self):
        moves = [self.go_on] * 3 + [
            self.train,
            self.decide,
            self.decide,
            self.choose,
            self.revisit,
            self.evaluate,
            self.exchange,
            self.travel,
        ]
        self.random.choice(moves)()
        if not self.tab.bench:
            self.do("TrainBaseline")
        for request in ("ShowChain", "ShowEvidence", "DescribeData"):
            self.do(request)
        self.do("ListHistory", page=0)

    def go_on(self):
        self.do("Train", resume=False)
        self.do("StepJob", job="Train", amount=100)
        self.release()
        if self.random.random() < 0.2:
            self.do("KeepBaseline", reason="Good enough")
        if self.random.random() < 0.7:
            self.do("NextDevice")

    def release(self):
        self.do("Freeze")
        if selection := self.tab.bench and self.tab.bench["selection"]:
            self.do("Release", receipt=selection["receipt"])

    def train(self):
        self.set("strategy", self.any_of(STRATEGIES))
        self.do("Train", resume=self.random.random() < 0.3)
        self.do("StepJob", job="Train", amount=self.any_of([3, 100]))
        update = self.random.randrange(12)
        self.do("Scrub", update=update, leaves_end=True)
        self.do("InspectCandidate", update=update)
        if self.random.random() < 0.4:
            self.do("TakeUpdate", update=update)

    def decide(self):
        request, fields = self.any_of(
            [
                ("RollBack", {}),
                ("NextDevice", {}),
                ("KeepBaseline", {"reason": "=1+1"}),
                ("EndSupport", {"device": self.random.randrange(3), "reason": "<i>Retired"}),
                ("EndSupport", {"device": 0, "reason": "Sold"}),
            ]
        )
        self.do(request, **fields)

    def choose(self):
        self.set(*self.any_of([("rule", self.any_of(RULES)), ("seed", self.any_of([1, 16]))]))
        if self.random.random() < 0.3:
            self.do("FollowLink", query=self.do("MakeLink"))

    def revisit(self):
        self.do("CompareStrategies", strategies=[self.any_of(STRATEGIES)])
        runs = self.do("ListRuns", page=0)["runs"]
        keys = [{"experiment": run["experiment"], "run": run["run"]} for run in runs]
        self.do("ShowComparison", runs=self.random.sample(keys, min(4, len(keys))))
        if key := self.any_of(keys):
            self.do("Recall", experiment=key["experiment"], run_id=key["run"])

    def evaluate(self):
        self.do("Freeze")
        declared = self.do("DeclareSealed") or self.do(
            "DeclareFresh", seed=self.any_of("12"), cells="32"
        )
        if declared:
            look = self.do("BeginLook", declaration=declared)
            self.do("RevealLook", declaration=declared, look=look)

    def exchange(self):
        role = self.any_of(["candidate", "baseline", "active"])
        if saved := self.do("ExportModel", role=role, form=self.any_of(["json", "npy"])):
            self.checkpoints.append(saved)
        if checkpoint := self.any_of(self.checkpoints):
            self.do(self.any_of(["ImportCandidate"] * 2 + ["ImportBaseline"]), file=checkpoint)
            self.do("ReproduceModel", role="candidate")
            self.do("UseOwnBaseline")
        lines = self.do("ListHistory", page=0)["lines"]
        if receipt := self.any_of(line["receipt"] for line in lines if line["receipt"]):
            saved = self.tab.send("DownloadReceipt", receipt=receipt)
            assert self.any_of(self.tabs).send("OpenReceipt", source=saved)["findings"] == []

    def travel(self):
        """To another tab, or with the exported file to the other computer."""
        tab = self.any_of(self.tabs)
        if tab.computer is not self.tab.computer:
            opened = tab.open(self.tab.export())
            assert [f for f in opened["findings"] if "which came first" not in f] == []
        self.tab = tab
        self.do("ListSweeps")

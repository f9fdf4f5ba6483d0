"""After every action of a random walk, the page and the record agree on what users get."""

import re
from collections import Counter

import pytest

from pybench import read_checkpoint
from pybench.decision.entries import Event, Released, RolledBack, Setup, SupportEnded
from pybench.decision.receipts import Receipt
from pybench.page.bench import export_model
from pybench.page.data_tasks import export_usable_model
from tests.page.walk import Walk


def first_setup(store, step):
    """The set-up that began the chain which holds `step`, a set-up or an event."""
    setup = store.get(Setup, step.experiment) if isinstance(step, Event) else step
    if setup.follows is None:
        return setup
    return first_setup(store, store.find(Setup, setup.follows) or store.get(Event, setup.follows))


def recorded(store, setup):
    """From the entries alone: (link, name, digest) of each standing model, and ends of support."""
    first = first_setup(store, setup)
    models, ended, releases = [(0, "the first baseline", first.baseline.digest)], {}, 0
    for event in store:
        decides = isinstance(event, Released | RolledBack | SupportEnded)
        if not decides or first_setup(store, event) != first:
            continue
        link = store.get(Setup, event.experiment).scenario.link
        if isinstance(event, Released):
            releases += 1
            digest = store.get(Receipt, event.receipt).candidate.digest
            models = [each for each in models if each[0] <= link]
            models.append((link, f"Release {releases}", digest))
        elif isinstance(event, RolledBack):
            models.pop()
        else:
            ended[event.end.device] = link
    return models, ended


class CheckedWalk(Walk):
    def __init__(self, seed):
        self.met = Counter()
        super().__init__(seed)

    def do(self, request, **fields):
        promised = self.check() if request == "RollBack" else None
        answer = super().do(request, **fields)
        if self.tab.bench:
            self.check()
        if promised:
            assert self.tab.bench["active"]["digest"] == promised
        return answer

    def check(self):
        """Returns the digest of the model that Roll back promises."""
        session, bench = self.tab.session, self.tab.bench
        shown, store = session.experiment, session.workspace.store
        (*earlier, (link, name, digest)), ended = recorded(store, shown.history.setup)
        assert bench["active"]["digest"] == digest
        assert read_checkpoint(export_model(session, "active", "json").data).digest == digest
        assert digest in export_usable_model(session, "py").data.decode()
        assert (self.tab.view["blocked"]["roll_back"] is None) == bool(earlier)
        self.met["elsewhere"] += shown.active.digest != digest
        if not shown.why_set_aside():
            due = {device for device, at in ended.items() if at < shown.scenario.link}
            assert due <= set(shown.scenario.ended)
        if not earlier:
            return None
        self.met["twice in a link"] += earlier[-1][0] == link
        named = re.findall(r"Release \d+|the first baseline", bench["roll_back_note"])
        assert named == [name, earlier[-1][1]]
        assert bench["active"]["name"] == name
        return earlier[-1][2]

    def step(self):
        moves = [self.go_on, self.go_on, self.release_again, self.decide, self.decide]
        self.random.choice([*moves, self.visit, self.visit, self.travel])()

    def release_again(self):
        self.do("Step")
        self.release()

    def visit(self):
        self.do("SelectExperiment", experiment=self.any_of(self.tab.view["experiments"])["id"])

    def travel(self):
        super().travel()
        self.visit()


@pytest.mark.parametrize("seed", range(4))  # each task under each rule
def test_the_label_the_exports_and_roll_back_agree_with_the_record(seed):
    walk = CheckedWalk(seed)
    for _ in range(60):
        walk.step()
    assert walk.met["elsewhere"]
    assert walk.met["twice in a link"]

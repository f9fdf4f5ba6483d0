"""Whatever is done to a workspace file, the page can show it, and activates nothing ineligible."""

import base64
import copy
import json

from hypothesis import given, settings
from hypothesis import strategies as st

from pybench import gate
from tests.page.client import Client, upload
from tests.reference import REFERENCE


def honest_workspace():
    client = Client()
    client.send("TrainBaseline")
    client.adapt()
    client.send("Freeze")
    client.send("ImportCandidate", file=upload(REFERENCE / "forged-scores.json"))
    client.set("strategy", "replay")
    client.adapt()
    client.release()
    declaration = client.send("DeclareFresh", seed="1", cells="32")
    look = client.send("BeginLook", declaration=declaration)
    client.send("RevealLook", declaration=declaration, look=look)
    client.train(3)
    return json.loads(base64.b64decode(client.send("ExportWorkspace")["data"]))


def places(value):
    """Every (container, key) in a JSON value."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value))[:2]:
            yield value, key
            yield from places(value[key])


HONEST = honest_workspace()


@settings(max_examples=80, derandomize=True, deadline=None, database=None)
@given(st.randoms(use_true_random=True))
def test_an_edited_workspace_can_always_be_shown(random):
    workspace = copy.deepcopy(HONEST)
    entries = workspace["entries"]
    for _ in range(random.randint(1, 3)):
        entry = random.choice(entries)
        holder, key = random.choice(list(places(entry)))
        elsewhere = [other[name] for each in entries for other, name in places(each) if name == key]
        ids = [each.get("id") for each in entries]
        holder[key] = copy.deepcopy(
            random.choice(random.choice([elsewhere, ids, [0, 1, 9999, None]]))
        )
        if random.random() < 0.3:
            entries.remove(random.choice(entries))

    client = Client()
    data = base64.b64encode(json.dumps(workspace).encode()).decode()
    client.send("OpenWorkspace", file={"name": "edited.json", "data": data})
    client = client.reloaded()
    for experiment in client.session.workspace.experiments:
        client.send("SelectExperiment", experiment=experiment.id)
        client.send("ShowEvidence")
        client.send("ListRuns", page=0)
        for page in range(3):
            for line in client.send("ListHistory", page=page)["lines"]:
                if line["receipt"]:
                    client.send("OpenReceipt", source=line["receipt"])
        if client.bench["active_is"] == "candidate":
            assert gate(experiment.baseline, experiment.active, experiment.history.suite).eligible
        for request in ("Step", "Freeze", "Restart"):
            assert "fault" not in (client.reply(request)["error"] or "")

"""The page's side of the protocol, without a browser."""

import base64
import json

from msgspec.json import decode

from pybench.page.protocol import answer
from pybench.page.session import Session
from pybench.record import new_id


class Client:
    def __init__(self):
        self.session = Session()
        self.rows = {}

    def reply(self, request, **fields):
        reply = decode(answer(self.session, json.dumps({"type": request, **fields})))
        self.rows |= {row["id"]: row["text"] for row in reply["save"]}
        self.view, self.bench = reply["view"], reply["view"]["bench"]
        return reply

    def send(self, request, **fields):
        reply = self.reply(request, **fields)
        assert reply["error"] is None
        return reply["answer"]

    def refusal(self, request, **fields):
        """The error, having checked that the request changed nothing."""
        before = self.reply("ListSweeps")["view"]
        reply = self.reply(request, **fields)
        assert (reply["save"], reply["view"]) == ([], before)
        return reply["error"]

    def set(self, name, text):
        self.send("SetControl", name=name, text=str(text))

    def adapt(self):
        self.finish("Train", amount=1000, resume=False)

    def train(self, updates, *, resume=False):
        """Begin training, and leave it under way after `updates`."""
        self.send("Train", resume=resume)
        return self.step("Train", updates)

    def step(self, job, amount=1):
        """Whether the job is still running."""
        return self.send("StepJob", job=job, amount=amount)["state"] == "running"

    def cancel(self, job):
        self.send("CancelJob", job=job)

    def finish(self, job, amount=1, **fields):
        """Run a job to its end. Its progress is left in `self.progress`."""
        step, self.progress = self.send(job, **fields), []
        while step["state"] == "running":
            self.progress.append(step["value"])
            step = self.send("StepJob", job=job, amount=amount)
        assert step["state"] == "finished"
        return step["value"]

    def draft(self, reason="", **limits):
        """The standing contract as a draft, with these limits on each device that has them."""
        draft = self.send("DraftContract") | {"reason": reason}
        for device in draft["devices"]:
            device |= {key: text for key, text in limits.items() if device[key] is not None}
        return draft

    def declare(self, reason="", **limits):
        self.send("DeclareContract", draft=self.draft(reason, **limits))

    def release(self):
        self.send("Freeze")
        self.send("Release", receipt=self.bench["selection"]["receipt"])

    def fields(self):
        """What the page shows of everything that a learner types, by the last part of its key."""
        project = self.send("ShowProject")
        states = [project["ships"], self.send("ShowStudioCode")["state"]]
        states += [each["state"] for each in project["sections"] + project["figures"]]
        return {state["field"][-1]: state for state in states + self.send("ShowGuideAnswers")}

    def values(self, name):
        return sorted(version["value"] for version in self.fields()[name]["versions"])

    def type(self, **texts):
        """Edit each field, having seen all of its versions."""
        fields = self.fields()
        for name, text in texts.items():
            self.send("SaveEdit", typing=typing_in(fields[name], text))

    def reloaded(self):
        other = Client()
        other.rows = dict(self.rows)
        other.send(
            "Restore", rows=list(self.rows.values()), controls=json.dumps(self.view["controls"])
        )
        return other


def typing_in(state, value):
    saw = {id: revision for each in state["versions"] for id, revision in each["edits"].items()}
    return {"id": new_id(), "revision": 1, "field": state["field"], "value": value, "saw": saw}


def untouched(*field):
    return {"field": list(field), "versions": [], "known": {}}


def upload(path):
    return {"name": path.name, "data": base64.b64encode(path.read_bytes()).decode()}

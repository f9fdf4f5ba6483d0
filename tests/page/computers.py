"""Browsers without a browser: what the page's storage and its Open do, around the real protocol."""

import base64
import contextlib
import json
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from unittest import mock

from pybench import record
from tests.page.client import Client


@dataclass(eq=False)
class Stored:
    """One workspace in a computer's storage."""

    identity: str = field(default_factory=record.new_id)
    owner: str = ""
    preferences: dict = field(default_factory=dict)
    controls: str = ""
    rows: list = field(default_factory=list)


class Computer:
    def __init__(self, hours_off=0):
        self.workspaces = []
        self.offset = timedelta(hours=hours_off)

    def new_workspace(self):
        self.workspaces.append(Stored())
        return self.workspaces[-1]

    @contextlib.contextmanager
    def clock(self):
        offset = self.offset

        class Clock(datetime):
            @classmethod
            def now(cls, tz=None):
                return datetime.now(tz) + offset

        with mock.patch.object(record, "datetime", Clock):
            yield


class Tab(Client):
    def __init__(self, computer=None, stored=None):
        super().__init__()
        self.computer = computer or Computer()
        self.enter(stored)

    def enter(self, stored=None):
        self.stored = stored or self.computer.new_workspace()
        self.read = len(self.stored.rows)
        self.send("Restore", rows=self.stored.rows, controls=self.stored.controls)

    def reply(self, request, **fields):
        if request != "StepJob" and (news := self.stored.rows[self.read :]):
            self.read = len(self.stored.rows)
            self.reply("CatchUp", rows=news)
        with self.computer.clock():
            reply = super().reply(request, **fields)
        if self.read == len(self.stored.rows):
            self.read += len(reply["save"])
        self.stored.rows += [row["text"] for row in reply["save"]]
        self.stored.controls = json.dumps(self.view["controls"])
        return reply

    def describe(self):
        own = self.stored
        self.send("SetProfile", identity=own.identity, owner=own.owner, preferences=own.preferences)

    def others(self):
        return [
            {
                "key": str(key),
                "identity": each.identity,
                "owner": each.owner,
                "rows": [row for row in each.rows if row.startswith('{"kind":"enrolment"')],
            }
            for key, each in enumerate(self.computer.workspaces)
            if each is not self.stored and (each.rows or each.owner)
        ]

    def go(self, key):
        self.cancel("Train")
        self.enter(None if key is None else self.computer.workspaces[int(key)])

    def export(self):
        self.describe()
        return self.send("ExportWorkspace")

    def submit(self, name=""):
        self.describe()
        return self.send("DownloadSubmission", name=name)

    def open(self, file, is_mine=None):
        """Follow the file to where it belongs. Without `is_mine`, a question is returned."""
        self.describe()
        answer = self.send("OpenWorkspace", file=file, stored=self.others())
        if answer["outcome"] == "opened":
            return self.settle(answer)
        if answer["outcome"] == "unclear" and not is_mine:
            return answer
        self.follow(answer, is_mine)
        return self.merge(own=True)

    def merge(self, other=None, *, own):
        """Merge a stored workspace, or else the file that waits."""
        if other:
            self.send("PreviewMerge", rows=other.rows)
        self.describe()
        return self.settle(self.send("MergeWorkspace", own=own))

    def settle(self, opened):
        for name in ("identity", "owner", "preferences"):
            setattr(self.stored, name, opened[name])
        return opened

    def follow(self, home, is_mine):
        """Go where Python says. If it asks, `is_mine` answers for each workspace that it offers."""
        if home["outcome"] == "elsewhere":
            self.go(home["key"])
        elif not (home["here"] and is_mine(self.stored)):
            mine = (key for key in home["stored"] if is_mine(self.computer.workspaces[int(key)]))
            self.go(next(mine, None))

    def find_workspace(self, file, learner):
        self.describe()
        return self.send("FindWorkspace", file=file, learner=learner, stored=self.others())

    def enrol(self, file, learner, is_mine=None):
        if home := self.find_workspace(file, learner):
            self.follow(home, is_mine)
        listed = self.send("OpenAssignment", file=file, learner=learner)
        self.stored.owner = self.stored.owner or listed

    @property
    def ids(self):
        return {entry.id for entry in self.session.workspace.store}


def as_file(data, name="work.json"):
    return {"name": name, "data": base64.b64encode(data).decode()}


def content(file):
    return base64.b64decode(file["data"])

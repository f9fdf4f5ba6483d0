"""A marker's tab, which sends what `web/src/marking` sends, and the storage that tabs share."""

import base64
from collections import defaultdict

from pybench.record import new_id
from tests.classroom.classes import unzipped
from tests.page.client import Client


def upload(name, data):
    return {"name": name, "data": base64.b64encode(data).decode()}


def content(download):
    return base64.b64decode(download["data"])


class MarkingStorage:
    def __init__(self, marks=()):
        self.marks = list(marks)
        self.classes = defaultdict(list)


class Marker(Client):
    def __init__(self, storage=None, opened=None):
        super().__init__()
        self.storage, self.opened = storage or MarkingStorage(), None
        self.send("BeginMarking")
        self.catch_up()
        if opened:
            self.open(opened)

    def reloaded(self):
        return Marker(self.storage, self.opened)

    def catch_up(self):
        self.send("HoldMarks", rows=[*self.storage.marks, "unreadable"])

    def open(self, assignment):
        self.opened = assignment
        self.send("OpenClass", assignment=assignment)
        self._hold(self.storage.classes[assignment])

    def sort(self, files, role=None):
        """The reply to a drop of these files."""
        for at, (name, data) in enumerate(files.items()):
            self.send("OfferClassFile", file=upload(name, data), first=not at)
        ids = filter(None, [self.opened, *self.storage.classes])
        held = [{"id": id, "title": ""} for id in ids]
        return self.reply("SortClassFiles", role=role, alone=len(files) == 1, held=held)

    def drop(self, files, role=None):
        """What each file was taken as."""
        sent, roles = [upload(*each) for each in files.items()], {}
        for group in self.sort(files, role)["answer"]:
            if group["assignment"]["id"] != self.opened:
                self.open(group["assignment"]["id"])
            rows = [{"file": sent[each["at"]], "role": each["role"]} for each in group["files"]]
            self.storage.classes[self.opened] += rows
            self._hold(rows)
            roles |= {row["file"]["name"]: row["role"] for row in rows}
        return roles

    def add(self, name, data, role=None):
        return self.drop({name: data}, role)[name]

    def row(self, key):
        return next(row for row in self.send("ShowClass")["rows"] if row["key"] == key)

    def fields(self, key):
        return self.send("ShowLearner", key=key)["marks"]["fields"]

    def values(self, key, name):
        return sorted(version["value"] for version in self.fields(key)[name]["versions"])

    def edit(self, state, value):
        """Replace every version of `state`, which is what the screen showed."""
        saw = {id: n for version in state["versions"] for id, n in version["edits"].items()}
        typing = {
            "id": new_id(),
            "revision": 1,
            "field": state["field"],
            "value": value,
            "saw": saw,
        }
        return self.send_typing(typing)

    def send_typing(self, typing):
        return self._stored(self.send("TypeMark", typing=typing))["marks"]

    def type(self, key, points, comment=None):
        fields = self.fields(key)
        typed = points | ({} if comment is None else {"comment": comment})
        return [self.edit(fields[name], value) for name, value in typed.items()][-1]

    def save(self, what):
        return content(self.send("DownloadMarks", what=what))

    def open_marks(self, data):
        return " ".join(self._stored(self.send("OpenMarks", file=upload("marks", data)))["notes"])

    def zip(self, what):
        self.finish("WriteZip", what=what)
        return unzipped(b"".join(map(base64.b64decode, self.progress)))

    def _stored(self, answer):
        self.storage.marks += [row["text"] for row in answer["rows"]]
        return answer

    def _hold(self, rows):
        for row in rows:
            self.send("AddClassFile", **row)
        self.finish("MarkWaiting")

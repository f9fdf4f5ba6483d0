"""What a course platform says in the name of a file that it hands over."""

import re
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple


class Uploader(NamedTuple):
    platform: str
    id: str
    """The platform's own ID for the account."""
    name: str

    def __str__(self) -> str:
        numbered = self.platform != "Blackboard" and self.name != self.id
        return f"{self.name} ({self.platform} {self.id})" if numbered else self.name

    @property
    def aliases(self) -> list[str]:
        """What a class list could call this account, the most telling first."""
        if self.platform == "Blackboard":
            parts = self.id.split("_")
            return ["_".join(parts[at:]) for at in range(1, len(parts))]
        return [self.name, self.id] if self.platform == "Canvas" else [self.name]


class Upload(NamedTuple):
    uploader: Uploader
    original: str
    """The name that the learner gave the file. It is empty for a platform's own receipt."""
    feedback: str
    """The name under which the platform takes feedback on it back."""
    time: datetime | None = None
    """In the platform's time zone, which it does not state."""
    number: int = 0
    """Higher for a later upload, where the platform counts them."""
    late: bool = False


FEEDBACK = "feedback.html"

_CANVAS = re.compile(
    r"(?P<stem>(?:(?P<name>[^\W_]\w*?)_)??(?P<late>LATE_)?(?P<id>anon_[A-Za-z0-9]{5}|[1-9]\d*))_"
    r"(?:(?P<file>[1-9]\d{2,})_(?P<original>.+)|(?P<text>(?:text|link)\.html))"
)
_MOODLE = re.compile(r"(?P<stem>(?P<name>[^_]*)_(?P<id>\d+)_assignsubmission_[a-z]+_?)(?P<rest>.*)")
_BRIGHTSPACE = re.compile(r"(?!20\d\d-(?:20)?\d\d? )(?P<id>\d+)-\d+ - (?P<rest>.+)")  # no year
_BRIGHTSPACE_TIME = re.compile(
    r" ?- (?P<time>(?:\w+\.? \d{1,2}|\d{1,2} \w+\.?),? \d{4} \d{1,2}[ _:]?\d\d(?:\s?[AaPp][Mm])?)"
)
_BLACKBOARD = re.compile(
    r"(?P<title>.+)_(?P<user>[^_]+)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})"
    r"(?:\.txt|_(?P<original>.+))"
)
_LONGEST_NAME = 400


def upload_of(path: str) -> Upload | None:
    """The upload that `path` belongs to, by the first of its parts that a platform named."""
    parts = path.split("/")
    for at, part in enumerate(parts):
        for read in (_moodle, _blackboard, _brightspace, _canvas):
            if upload := read(part[:_LONGEST_NAME], "/".join(parts[at + 1 :])):
                return upload
    return None


def _canvas(part: str, below: str) -> Upload | None:
    found = _CANVAS.fullmatch(part)
    anonymous = found and found["id"].startswith("anon_")
    if not found or not (found["name"] or anonymous) or (below and not part.endswith(".zip")):
        return None
    return Upload(
        Uploader("Canvas", found["id"], found["name"] or found["id"]),
        _path(found["original"] or found["text"], below),
        "_".join(filter(None, (found["stem"], found["file"], FEEDBACK))),
        number=int(found["file"] or 0),
        late=bool(found["late"]),
    )


def _moodle(part: str, below: str) -> Upload | None:
    if not (found := _MOODLE.fullmatch(part)):
        return None
    uploader = Uploader("Moodle", found["id"], found["name"] or "Participant")
    return Upload(uploader, _path(found["rest"], below), f"{found['stem']}/{FEEDBACK}")


def _brightspace(part: str, below: str) -> Upload | None:
    """A folder for each upload, or with the same words before each file's name."""
    if not (found := _BRIGHTSPACE.fullmatch(part)):
        return None
    when = _BRIGHTSPACE_TIME.search(part)
    name = found["rest"].split(" - ")[0]
    end = when.end() if when else found.start("rest") + len(name)
    if when:
        name = part[found.start("rest") : when.start()]
    own = part[end:].removeprefix(" - ")
    in_folder = below and not own.endswith(".zip")
    return Upload(
        Uploader("Brightspace", found["id"], name),
        below if in_folder else _path(own, below) or part,
        f"{part}/{FEEDBACK}" if in_folder else f"{part[:end]} - {FEEDBACK}",
        _brightspace_time(when["time"]) if when else None,
    )


def _brightspace_time(text: str) -> datetime | None:
    """From "Oct 10, 2025 1022 AM" or "10 October 2025 2215". Other languages give no time."""
    text = re.sub(r" (\d{1,2})[ _:]?(\d\d)\s?(\D*)$", r" \1:\2\3", re.sub("[,.]", "", text))
    text = re.sub("([A-Za-z]{3})[a-z]+ ", r"\1 ", text)
    for day in ("%b %d %Y", "%d %b %Y"):
        for hour in ("%I:%M%p", "%H:%M"):
            with suppress(ValueError):
                return datetime.strptime(text, f"{day} {hour}")
    return None


def _blackboard(part: str, below: str) -> Upload | None:
    """An underscore may be in the title or in the user name, so the ID holds both."""
    if not (found := _BLACKBOARD.fullmatch(part)) or (below and not part.endswith(".zip")):
        return None
    time = None
    with suppress(ValueError):
        time = datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")
    account = f"{found['title']}_{found['user']}"
    uploader = Uploader("Blackboard", account, found["user"])
    return Upload(uploader, _path(found["original"], below), f"{account}_{FEEDBACK}", time)


def _path(*parts: str | None) -> str:
    return "/".join(filter(None, parts))

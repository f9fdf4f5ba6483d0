"""What a course platform says in the name of a file that it hands over."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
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
        # A class numbered from 1 shares short numbers with the accounts by chance.
        telling = self.platform == "Canvas" and len(self.id) > 3
        return [self.name, self.id] if telling else [self.name]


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
    r"(?:(?=(?:LATE_)?anon_[A-Za-z0-9]{5}_)|(?P<name>.*?)_)"
    r"(?P<late>LATE_)?(?P<id>anon_[A-Za-z0-9]{5}|[1-9][0-9]*)_"
    r"(?:(?P<file>[1-9][0-9]*)_(?P<original>.+)|(?P<text>(?:text|link)\.html))"
)
_JOINERS = "\u200c\u200d"  # parts of words in Persian and in Indic scripts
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
    return _first(path, _moodle, _blackboard, _brightspace, _certain_canvas)


def uploads_among(paths: Iterable[str], is_listed: Callable[[Uploader], bool]) -> dict[str, Upload]:
    """The uploads of a class by their paths, including those that one name alone leaves in doubt.

    "lab_3_2_final.json" has the form of Canvas's names. It counts as one if its account is listed,
    or if the class's names and accounts pair off and another file has a number of about its length.
    """
    certain = {path: upload_of(path) for path in paths}
    found = {path: each or _first(path, _canvas) for path, each in certain.items()}
    canvas = [each for each in found.values() if each and each.uploader.platform == "Canvas"]
    names: defaultdict[str, set[str]] = defaultdict(set)
    by_name: defaultdict[str, set[str]] = defaultdict(set)
    by_length: defaultdict[int, set[str]] = defaultdict(set)
    for each in canvas:
        names[each.uploader.id].add(each.uploader.name)
        by_name[each.uploader.name].add(each.uploader.id)
        by_length[len(str(each.number))].add(each.uploader.id)

    def fits_the_class(upload: Upload) -> bool:
        account, length = upload.uploader, len(str(upload.number))
        similar = by_length[length - 1] | by_length[length] | by_length[length + 1]
        paired = len(names[account.id]) == len(by_name[account.name]) == 1
        return paired and len(similar) > 1

    return {
        path: each
        for path, each in found.items()
        if each and (certain[path] or is_listed(each.uploader) or fits_the_class(each))
    }


def name_words(name: str) -> list[str]:
    """The words of a name in any script. Vowel signs and other marks stay with their letters."""
    kept = (char if unicodedata.category(char)[0] in "LMN" else " " for char in name)
    return "".join(kept).split()


def plain_name(name: str) -> str:
    """A name without case, spaces, punctuation or the accents of European scripts."""
    letters = "".join(name_words(unicodedata.normalize("NFKD", name).casefold()))
    return re.sub("[\u0300-\u036f]", "", letters)


def moodle_feedback(name: str, participant: str) -> str:
    """The name of feedback for a participant. Every version of Moodle takes the last underscore."""
    return f"{' '.join(name_words(name))}_{participant}_assignsubmission_file_/{FEEDBACK}"


def _first(path: str, *readers: Callable[[str, str], Upload | None]) -> Upload | None:
    parts = path.split("/")
    for at, part in enumerate(parts):
        for read in readers:
            if upload := read(part[:_LONGEST_NAME], "/".join(parts[at + 1 :])):
                return upload
    return None


def _certain_canvas(part: str, below: str) -> Upload | None:
    """Learners also put short numbers into the names of their own files, and start with one."""
    if not (upload := _canvas(part, below)) or upload.uploader.id.startswith("anon_"):
        return upload
    return None if upload.uploader.name.isdigit() or 0 < upload.number < 100 else upload


def _canvas(part: str, below: str) -> Upload | None:
    found = _CANVAS.fullmatch(part)
    if not found or (below and not part.endswith(".zip")):
        return None
    name = found["name"] or ""
    if not all(name_words(char) or char in f"_{_JOINERS}" for char in name):
        return None
    # Canvas takes the first two numbers in the name of feedback for the account and the file.
    words = [f"no{word}" if word.isdigit() else word for word in name.split("_")]
    late = "LATE" if found["late"] else ""
    return Upload(
        Uploader("Canvas", found["id"], name or found["id"]),
        _path(found["original"] or found["text"], below),
        "_".join(filter(None, (*words, late, found["id"], found["file"], FEEDBACK))),
        number=int(found["file"] or 0),
        late=bool(late),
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

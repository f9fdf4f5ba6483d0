"""Learner IDs: how they are stored and hidden, and when two spellings are the same ID."""

import hashlib
import unicodedata

from pybench.errors import BenchError, check_count, check_length

MAX_LEARNER = 120
MAX_LEARNERS = 2_000
_PADDED_TO = 64  # bytes, so that a hidden ID does not show its length


def tidy_learner(learner: str) -> str:
    """An ID as it is stored and shown: composed, with single spaces inside and none around."""
    return " ".join(unicodedata.normalize("NFC", learner).split())


def learner_key(learner: str) -> str:
    """The ID without case, width, spaces or invisible characters. Compare IDs by this."""
    folded = unicodedata.normalize("NFKC", learner).casefold()
    # Turkish has a dotted and a dotless i, and a keyboard has more than one apostrophe.
    folded = folded.replace("i\u0307", "i").replace("\u0131", "i").replace("’", "'")
    return "".join(c for c in folded if unicodedata.category(c)[0] != "Z" and _visible(c))


def check_learner(learner: str) -> None:
    check_length("The learner ID", learner, MAX_LEARNER)
    if not learner_key(learner):
        raise BenchError("The learner ID is empty.")


def check_class(learners: list[str]) -> None:
    """Refuse a list in which two learners could not be told apart."""
    check_count("The number of learners", len(learners), 1, MAX_LEARNERS)
    seen: dict[str, str] = {}
    for learner in learners:
        check_learner(learner)
        if (key := learner_key(learner)) in seen:
            also = "" if seen[key] == learner else f", once as “{seen[key]}”"
            raise BenchError(f"“{learner}” is listed twice{also}. Each learner needs their own ID.")
        seen[key] = learner


def learner_digest(assignment: str, learner: str) -> str:
    """Finds a learner's seat without naming them. Anyone can test a guessed ID against it."""
    return _stream("seat", assignment, learner, 12).hex()


def hide_spelling(assignment: str, learner: str) -> bytes:
    """The ID as the instructor spelt it, readable only with that ID in any spelling."""
    spelt = learner.encode()
    return _masked(assignment, learner, spelt + b" " * (-len(spelt) % _PADDED_TO))


def show_spelling(assignment: str, typed: str, hidden: bytes) -> str:
    """The inverse of `hide_spelling`. If the file was altered, this is the ID as typed."""
    spelt = _masked(assignment, typed, hidden).decode(errors="replace")
    return tidy_learner(spelt if learner_key(spelt) == learner_key(typed) else typed)


def _masked(assignment: str, learner: str, data: bytes) -> bytes:
    mask = _stream("spelling", assignment, learner, len(data))
    return bytes(a ^ b for a, b in zip(data, mask, strict=True))


def _stream(purpose: str, assignment: str, learner: str, length: int) -> bytes:
    source = f"{purpose}\n{assignment}\n{learner_key(learner)}"
    return hashlib.shake_256(source.encode()).digest(length)


def _visible(character: str) -> bool:
    return unicodedata.category(character) not in ("Cc", "Cf", "Cs")

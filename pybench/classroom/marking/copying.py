"""What two learners' files have in common: record IDs, which are random, and the brief's words."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from pybench.classroom.project.brief import brief_sections
from pybench.classroom.project.decision_fields import is_decision
from pybench.classroom.project.project import Project
from pybench.classroom.project.project_entries import Attempt
from pybench.decision.entries import Run, Setup
from pybench.decision.receipts import Receipt
from pybench.edits import Edit
from pybench.record import Entry
from pybench.wording import plural

_RANDOM_IDS = (Setup, Run, Receipt, Attempt)
_MOST_IDS = 500
_MOST_NAMED = 3
_SENTENCE_END = re.compile(r"[.!?;]\s|[\n。]")
# In letters and digits. Shorter passages are alike by chance.
_SHORTEST_BRIEF = 20
_SHORTEST_SENTENCE = 30
_SHORTEST_OVERLAP = 120


class Fingerprint(NamedTuple):
    ids: tuple[str, ...]
    project_ids: tuple[str, ...]
    """The IDs in the marked project. The others may come from a file that everyone got."""
    brief: str
    """A digest of the brief, whatever its case, spacing and punctuation."""
    length: int
    sentences: dict[str, int]
    """The length of each sentence, by its digest."""


def fingerprint(project: Project, entries: Iterable[Entry]) -> Fingerprint:
    records = [entry for entry in entries if isinstance(entry, _RANDOM_IDS) or _is_typed(entry)]
    marked = {entry.id for entry in records if isinstance(entry, Attempt | Edit)}
    if experiment := project.experiment:
        marked |= {experiment.id, *experiment.history.frozen, *(run.id for run in experiment.runs)}
    ids = tuple(sorted((e.id for e in records), key=lambda each: each not in marked)[:_MOST_IDS])
    sentences = _own_sentences(project)
    whole = "".join(sentences)
    lengths = {_digest(each): len(each) for each in sentences if len(each) >= _SHORTEST_SENTENCE}
    project_ids = tuple(each for each in ids if each in marked)
    return Fingerprint(ids, project_ids, _digest(whole), len(whole), lengths)


def _is_typed(entry: Entry) -> bool:
    return isinstance(entry, Edit) and is_decision(entry) and bool(entry.value)


def _own_sentences(project: Project) -> list[str]:
    """The brief's sentences, without any that repeat the assignment's own text."""
    sections = brief_sections(project)
    asked = set(_sentences([project.terms.instructions, *(each.prompt for each in sections)]))
    return [each for each in _sentences([each.text for each in sections]) if each not in asked]


def _sentences(texts: list[str]) -> list[str]:
    parts = _SENTENCE_END.split("\n".join(texts).casefold())
    return ["".join(filter(str.isalnum, part)) for part in parts]


def overlaps(files: Mapping[str, list[Fingerprint]]) -> dict[str, list[str]]:
    """By learner, what their files share with those of other learners."""
    marked = {each for own in files.values() for file in own for each in file.project_ids}
    ids = {
        who: {each: 1 for file in own for each in file.ids if each in marked}
        for who, own in files.items()
    }
    briefs = {
        who: {file.brief: 1 for file in own if file.length >= _SHORTEST_BRIEF}
        for who, own in files.items()
    }
    sentences = {
        who: {digest: n for file in own for digest, n in file.sentences.items()}
        for who, own in files.items()
    }
    shared_ids, same_brief, shared_text = map(_shared, (ids, briefs, sentences))
    found: dict[str, list[str]] = {who: [] for who in files}
    for who in files:
        for other, count in shared_ids[who].most_common(_MOST_NAMED):
            example = next(each for each in ids[who] if each in ids[other])
            found[who].append(
                f"Shares {plural(count, 'record ID')} with a file of “{other}”, such as {example}."
            )
        for other, _ in same_brief[who].most_common(_MOST_NAMED):
            found[who].append(f"The brief has the same words as that of “{other}”.")
        for other, length in shared_text[who].most_common(_MOST_NAMED):
            shorter = min(max(f.length for f in files[each]) for each in (who, other))
            if not same_brief[who] and length >= max(_SHORTEST_OVERLAP, shorter / 2):
                count = len(sentences[who].keys() & sentences[other].keys())
                found[who].append(
                    f"The brief shares {plural(count, 'sentence')} with that of “{other}”, "
                    f"{min(1, length / shorter):.0%} of the shorter one."
                )
    return found


def _shared(held: Mapping[str, Mapping[str, int]]) -> dict[str, Counter[str]]:
    """For each learner, the weight of what they hold that each other learner holds too.

    Only the first few holders of a thing are counted, so the cost stays linear in the class.
    """
    holders: defaultdict[str, list[str]] = defaultdict(list)
    for who, things in held.items():
        for thing in things:
            holders[thing].append(who)
    shared: dict[str, Counter[str]] = {who: Counter() for who in held}
    for who, things in held.items():
        for thing, weight in things.items():
            for other in holders[thing][: _MOST_NAMED + 1]:
                if other != who:
                    shared[who][other] += weight
    return shared


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]

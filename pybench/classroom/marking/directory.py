"""Telling who is who: learner IDs, the platform's accounts, the gradebook's rows and file names."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import TypeVar

from pybench.classroom.project.learner_ids import learner_key
from pybench.importers.class_lists import name_columns
from pybench.importers.gradebooks import Gradebook
from pybench.importers.grids import GridRow
from pybench.importers.platforms import Uploader, name_words, plain_name

K = TypeVar("K")
V = TypeVar("V")

_MOST_WORDS = 8


class Directory:
    """Finds the learner for a name or an account. A name that fits two learners finds neither."""

    def __init__(
        self, learners: Iterable[str], uploaders: Iterable[Uploader], gradebook: Gradebook | None
    ) -> None:
        self._ids = {learner_key(each): each for each in reversed(list(learners))}
        self._spellings = _unique(
            (s, each) for each in self._ids.values() for s in _spellings(each)
        )
        self._gradebook = gradebook
        self.id_columns: list[int] = []
        self._learner_at: dict[int, str] = {}
        self._row_named: dict[str, int] = {}
        if gradebook:
            self._read(gradebook)
        self._line_of = {learner: line for line, learner in self._learner_at.items()}
        accounts = {each[:2]: each for each in uploaders}
        self.uploaders = list(accounts.values())
        named = _unique((self._by_name(each), account) for account, each in accounts.items())
        self._account_named = {account: learner for learner, account in named.items() if learner}

    def spelt(self, learner: str) -> str:
        """An ID as the instructor listed it."""
        return self._ids.get(learner_key(learner), learner)

    def find(self, text: str) -> str | None:
        """The learner whose ID this is, as a platform or a spreadsheet may have rewritten it."""
        return self._ids.get(learner_key(text)) or self._spellings.get(_plain(text))

    def owner(self, uploader: Uploader) -> str | None:
        """The learner whose account this is, where that is known."""
        line = self.line_of_account(uploader)
        return self._learner_at.get(line or 0) or self._account_named.get(uploader[:2])

    def line_of(self, learner: str) -> int | None:
        """The line of the gradebook that holds this learner's ID."""
        return self._line_of.get(learner)

    def line_of_account(self, uploader: Uploader) -> int | None:
        row = self._gradebook.export.row_of(uploader) if self._gradebook else None
        by_name = uploader.platform == "Brightspace"  # whose export lacks the number in its zips
        return row.line if row else self._row_named.get(_plain(uploader.name) * by_name)

    def in_file_name(self, path: str) -> str | None:
        """The learner whose ID starts the file's name, or else stands alone in its path."""
        parts = [name_words(part.rsplit(".", 1)[0]) for part in path.split("/")]
        for words in reversed(parts):
            if learner := next(self._starting(words), None):
                return learner
        within = (self._starting(words[at:]) for words in parts for at in range(len(words)))
        found = {learner for each in within for learner in each if len(_plain(learner)) > 2}
        return found.pop() if len(found) == 1 else None

    def _starting(self, words: list[str]) -> Iterator[str]:
        """The learners whose ID these words begin with, the longest first."""
        counts = range(min(len(words), _MOST_WORDS), 0, -1)
        return filter(None, (self.find(" ".join(words[:count])) for count in counts))

    def _by_name(self, uploader: Uploader) -> str | None:
        """An account's number must be the ID exactly: a near miss is a coincidence.

        Canvas puts the family name first, so its "liwei" could be Li Wei or Wei Li.
        """
        if uploader.platform == "Canvas" and not uploader.name.isdigit():
            numbered = map(self._ids.get, uploader.aliases[1:])
            return self._spellings.get(_plain(uploader.name)) or next(numbered, None)
        found = (self._ids.get(a) if a.isdigit() else self.find(a) for a in uploader.aliases)
        return next(filter(None, found), None)

    def _read(self, gradebook: Gradebook) -> None:
        """The column of IDs is that with the most learners, and then with the most exact IDs."""

        def found(columns: list[int]) -> dict[str, int]:
            pairs = ((self.find(_joined(row, columns)), row.line) for row in gradebook.people)
            return _unique((learner, line) for learner, line in pairs if learner)

        def fit(columns: list[int]) -> tuple[int, int]:
            written = {learner_key(_joined(row, columns)) for row in gradebook.people}
            return len(found(columns)), len(written & self._ids.keys())

        names = name_columns(gradebook.heading)
        options = [[at] for at in gradebook.export.identity_columns] + [names]
        best = found(columns := max(options, key=fit))
        self.id_columns = columns if best else []
        self._learner_at = {line: learner for learner, line in best.items()}
        self._row_named = _unique(
            (spelling, row.line)
            for row in gradebook.people
            for spelling in _spellings(_joined(row, names))
        )


def _joined(row: GridRow, columns: list[int]) -> str:
    return " ".join(map(row.cell, columns))


def _plain(text: str) -> str:
    """A plain name, without the zeros that a spreadsheet drops."""
    letters = plain_name(learner_key(text))
    return letters.lstrip("0") or letters


def _spellings(name: str) -> set[str]:
    """A name with each of its words first, as in "Varga, Ilka", and an address without its host."""
    words = name.split()[:_MOST_WORDS]
    turned = ["".join(words[at:] + words[:at]) for at in range(len(words))]
    return set(filter(None, map(_plain, [name, name.partition("@")[0], *turned])))


def _unique(pairs: Iterable[tuple[K, V]]) -> dict[K, V]:
    """The pairs whose key has only one value."""
    distinct = set(pairs)
    counts = Counter(key for key, _ in distinct)
    return {key: value for key, value in distinct if counts[key] == 1}

"""The one ranking: SQLite's FTS5 with BM25, over `terms`."""

import sqlite3
from collections.abc import Iterable, Sequence
from functools import cache

from ustht_tui.text.terms import listed, terms
from ustht_tui.text.words import FIRST_UNSPACED

_MAX_QUERY_TERMS = 64
# BM25 gives no weight to a term that half of all texts have, which among a handful is nearly any term.
_PADDING = [(-number, "+ " * 10) for number in range(1, 21)]
_SHORT_PROMPT = 4  # words, of which one in common is enough


class Ranking:
    """Texts by number, from 0. The table is in the given database, or else in memory."""

    def __init__(self, database: sqlite3.Connection | None = None) -> None:
        self._database = database or sqlite3.connect(":memory:", check_same_thread=False)
        if database is None:
            self.create()

    @classmethod
    def of(cls, texts: Iterable[str]) -> "Ranking":
        ranking = cls()
        ranking.add(enumerate(texts))
        return ranking

    def create(self) -> None:
        self._database.execute(
            """CREATE VIRTUAL TABLE ranking USING fts5(terms, tokenize="porter ascii tokenchars '+#'")"""
        )
        self._database.executemany("INSERT INTO ranking(rowid, terms) VALUES (?, ?)", _PADDING)

    def add(self, texts: Iterable[tuple[int, str]]) -> None:
        rows = ((number, " ".join(terms(text))) for number, text in texts)
        self._database.executemany("INSERT INTO ranking(rowid, terms) VALUES (?, ?)", rows)

    def remove(self, numbers: Iterable[int]) -> None:
        self._database.executemany("DELETE FROM ranking WHERE rowid = ?", ((number,) for number in numbers))

    def best(self, text: str, limit: int, among: str = "") -> dict[int, float]:
        """Scores by number, best first. `among` is a SELECT of the numbers that count."""
        if not (wanted := _query_terms(text)):
            return {}
        restriction = f"AND +rowid IN ({among})" if among else ""
        return dict(
            self._database.execute(
                f"SELECT rowid, -bm25(ranking) AS score FROM ranking WHERE ranking MATCH ? {restriction} "
                "ORDER BY score DESC, rowid DESC LIMIT ?",
                (" OR ".join(map(_quoted, wanted)), min(limit, 1 << 31)),
            )
        )


def _query_terms(text: str) -> list[str]:
    """Of a long text, those at both ends: the request comes before or after what was pasted."""
    found = list(dict.fromkeys(terms(text if len(text) < 4000 else f"{text[:2000]} {text[-2000:]}")))
    half = _MAX_QUERY_TERMS // 2
    return found if len(found) <= _MAX_QUERY_TERMS else found[:half] + found[-half:]


def _quoted(term: str) -> str:
    """Terms hold no quotation mark, so none is ever read as syntax. A lone Chinese character starts a pair."""
    return f'"{term}"*' if len(term) == 1 and term >= FIRST_UNSPACED else f'"{term}"'


@cache
def _chatter() -> frozenset[str]:
    return frozenset(terms(" ".join(listed("chatter"))))


def subject_of(prompt: str) -> list[str]:
    """The terms that say what a prompt is about. "ok, go on" has none."""
    return [term for term in _query_terms(prompt) if term not in _chatter() and not term.isdigit()]


def bears_on(subject: Sequence[str], text: str) -> bool:
    """Two words in common, or one of a few. Chinese has about two pairs for each word."""
    words = sum(1 if term < FIRST_UNSPACED else 0.5 for term in subject)
    return len(set(subject).intersection(terms(text))) >= (1 if words <= _SHORT_PROMPT else 2)

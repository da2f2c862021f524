"""The one ranking: SQLite's FTS5 with BM25, over `terms`."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from functools import cache

from ustht_tui.text.terms import listed, terms, word_count
from ustht_tui.text.words import FIRST_UNSPACED

_MAX_QUERY_TERMS = 64
_TOO_COMMON = 2000  # texts; scoring more for one term takes long and tells little
# BM25 gives no weight to a term that half of all texts have, which among a handful is nearly any term.
_PADDING = [(-number, "+ " * 10) for number in range(1, 21)]
_SHORT_PROMPT = 4  # words, of which one in common is enough
_BEST = "SELECT rowid, -bm25(ranking) AS score FROM ranking WHERE ranking MATCH {} ORDER BY score DESC, rowid DESC"


class Ranking:
    """Texts by number, from 0. The table is in the given database, or else in memory, where it only grows."""

    def __init__(self, database: sqlite3.Connection | None = None) -> None:
        self._database = database or sqlite3.connect(":memory:", check_same_thread=False)
        if database is None:
            self.create(", content=''")

    def create(self, options: str = "") -> None:
        tokenizer = "porter ascii tokenchars '+#='"
        self._database.execute(
            f'CREATE VIRTUAL TABLE ranking USING fts5(terms, tokenize="{tokenizer}"{options})'
        )
        self._database.executemany("INSERT INTO ranking(rowid, terms) VALUES (?, ?)", _PADDING)

    def add(self, texts: Iterable[tuple[int, Iterable[str]]]) -> None:
        """Each text as its number and its terms."""
        rows = ((number, " ".join(found)) for number, found in texts)
        self._database.executemany("INSERT INTO ranking(rowid, terms) VALUES (?, ?)", rows)

    def compact(self) -> None:
        """Worth it before very many queries."""
        self._database.execute("INSERT INTO ranking(ranking) VALUES ('optimize')")

    def remove(self, numbers: Iterable[int]) -> None:
        self._database.executemany("DELETE FROM ranking WHERE rowid = ?", ((number,) for number in numbers))

    def best(
        self, text: str, limit: int, *, among: str = "", also: Iterable[str] = (), whole: bool = False
    ) -> dict[int, float]:
        """Scores by number, best first. `among` is a SELECT of the numbers that count; `also` are more terms.

        Unless it is to be `whole`, very common terms count only where there are no others.
        """
        if not (wanted := list(map(_quoted, dict.fromkeys([*_query_terms(text), *also])))):
            return {}
        rare = wanted if whole else [term for term in wanted if self._after(term, _TOO_COMMON) is None]
        if rare != wanted and not (rare and self._after(" OR ".join(rare), 0) is not None):
            wanted, rare = [term for term in wanted if term not in rare], []
        query = " OR ".join(rare or wanted)
        condition = f"? AND +rowid IN ({among})" if among else "?"
        if not (rare or among) and (oldest := self._after(query, _TOO_COMMON)) is not None:
            condition += f" AND rowid > {oldest}"
        return dict(
            self._database.execute(f"{_BEST.format(condition)} LIMIT ?", (query, min(limit, 1 << 31)))
        )

    def _after(self, query: str, count: int) -> int | None:
        """The number of the match that follows the newest `count`, if there are that many."""
        statement = "SELECT rowid FROM ranking WHERE ranking MATCH ? ORDER BY rowid DESC LIMIT 1 OFFSET ?"
        return next((row[0] for row in self._database.execute(statement, (query, count))), None)

    def best_of_each(self, queries: Sequence[str], limit: int) -> list[list[int]]:
        """For queries in the syntax of FTS5. It is one statement, so other threads run all the while."""
        best = f"SELECT json_group_array(rowid) FROM ({_BEST.format('query.value')} LIMIT ?)"
        statement = f"SELECT json_group_array(json(({best}))) FROM json_each(?) AS query"
        found: list[list[int]] = json.loads(
            self._database.execute(statement, (limit, json.dumps(queries))).fetchone()[0]
        )
        return found


def scores_of(query: str, texts: Sequence[str]) -> list[float]:
    """For texts that are ranked only this once. One that shares no term with the query scores 0."""
    ranking = Ranking()
    ranking.add(enumerate(map(terms, texts)))
    scores = ranking.best(query, len(texts), whole=True)
    return [scores.get(number, 0.0) for number in range(len(texts))]


def _query_terms(text: str) -> list[str]:
    """Of a long text, those at both ends: the request comes before or after what was pasted."""
    found = list(dict.fromkeys(terms(text if len(text) < 4000 else f"{text[:2000]} {text[-2000:]}")))
    half = _MAX_QUERY_TERMS // 2
    return found if len(found) <= _MAX_QUERY_TERMS else found[:half] + found[-half:]


def _quoted(term: str) -> str:
    """So that it is never read as syntax. A lone Chinese character also finds the pairs that it starts."""
    term = term.replace('"', " ")
    return f'"{term}"*' if len(term) == 1 and term >= FIRST_UNSPACED else f'"{term}"'


@cache
def _chatter() -> frozenset[str]:
    return frozenset(terms(" ".join(listed("chatter"))))


def subject_of(prompt: str) -> list[str]:
    """The terms that say what a prompt is about. "ok, go on" has none."""
    return [term for term in _query_terms(prompt) if term not in _chatter() and not term.isdigit()]


def bears_on(subject: Sequence[str], text: str) -> bool:
    """Two words in common, or one of a few."""
    return len(set(subject).intersection(terms(text))) >= (1 if word_count(subject) <= _SHORT_PROMPT else 2)

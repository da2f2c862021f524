"""The one ranking: SQLite's FTS5 with BM25, over `terms`."""

import json
import sqlite3
from collections.abc import Iterable, Sequence
from functools import cache

from ustht_tui.text.terms import listed, terms
from ustht_tui.text.words import FIRST_UNSPACED

_MAX_QUERY_TERMS = 64
_QUERY_END = 2000  # characters
_TOO_COMMON = 2000  # texts; scoring more for one term takes long and tells little
# BM25 gives no weight to a term that half of all texts have, which among a handful is nearly any term.
_PADDING = [(-number, "+ " * 10) for number in range(1, 21)]
_BEST = "SELECT rowid, -bm25(ranking) AS score FROM ranking WHERE ranking MATCH {} ORDER BY score DESC, rowid DESC"


class Ranking:
    """A full-text index of texts numbered from 0. It is in the given database, or in memory, where it only grows."""

    def __init__(self, database: sqlite3.Connection | None = None) -> None:
        self._database = database or sqlite3.connect(":memory:", check_same_thread=False)
        if database is None:
            self.create(", content=''")

    def create(self, options: str = "") -> None:
        """Create the table. `options` are more arguments for FTS5."""
        tokenizer = "porter ascii tokenchars '+#='"
        self._database.execute(
            f'CREATE VIRTUAL TABLE ranking USING fts5(terms, tokenize="{tokenizer}"{options})'
        )
        self._database.executemany("INSERT INTO ranking(rowid, terms) VALUES (?, ?)", _PADDING)

    def add(self, texts: Iterable[tuple[int, Iterable[str]]]) -> None:
        """Add texts, each given as its number and its terms."""
        rows = ((number, " ".join(found)) for number, found in texts)
        self._database.executemany("INSERT INTO ranking(rowid, terms) VALUES (?, ?)", rows)

    def compact(self) -> None:
        """Merge the index into one piece, which is worth it before very many queries."""
        self._database.execute("INSERT INTO ranking(ranking) VALUES ('optimize')")

    def remove(self, numbers: Iterable[int]) -> None:
        self._database.executemany("DELETE FROM ranking WHERE rowid = ?", ((number,) for number in numbers))

    def best(
        self, text: str, limit: int, *, among: str = "", also: Iterable[str] = (), whole: bool = False
    ) -> dict[int, float]:
        """Scores by number, best first. `among` is a SELECT of the numbers that count; `also` are more terms.

        Unless it is to be `whole`, very common terms count only where there are no others.
        """
        wanted = [_quoted(term) for term in dict.fromkeys([*_query_terms(text), *also])]
        if not wanted:
            return {}
        only_common = False
        if not whole:
            rare = [term for term in wanted if self._after(term, _TOO_COMMON) is None]
            only_common = rare != wanted and not self._matches_any(rare)
            if only_common:
                wanted = [term for term in wanted if term not in rare]
            else:
                wanted = rare
        query = " OR ".join(wanted)
        condition = "?"
        if among:
            condition += f" AND +rowid IN ({among})"
        elif only_common:
            oldest = self._after(query, _TOO_COMMON)
            if oldest is not None:
                condition += f" AND rowid > {oldest}"
        statement = f"{_BEST.format(condition)} LIMIT ?"
        return dict(self._database.execute(statement, (query, min(limit, 1 << 31))))

    def _matches_any(self, quoted_terms: list[str]) -> bool:
        return bool(quoted_terms) and self._after(" OR ".join(quoted_terms), 0) is not None

    def _after(self, query: str, count: int) -> int | None:
        """The number of the match that follows the newest `count`, if there are that many."""
        statement = "SELECT rowid FROM ranking WHERE ranking MATCH ? ORDER BY rowid DESC LIMIT 1 OFFSET ?"
        return next((row[0] for row in self._database.execute(statement, (query, count))), None)

    def best_of_each(self, queries: Sequence[str], limit: int) -> list[list[int]]:
        """The best numbers for each FTS5 query. It is one statement, so other threads run meanwhile."""
        best = f"SELECT json_group_array(rowid) FROM ({_BEST.format('query.value')} LIMIT ?)"
        statement = f"SELECT json_group_array(json(({best}))) FROM json_each(?) AS query"
        (answer,) = self._database.execute(statement, (limit, json.dumps(queries))).fetchone()
        found: list[list[int]] = json.loads(answer)
        return found


def scores_of(query: str, texts: Sequence[str]) -> list[float]:
    """Each text's score for a query, from an index that is made for this once. With no term in common it is 0."""
    ranking = Ranking()
    ranking.add(enumerate(map(terms, texts)))
    scores = ranking.best(query, len(texts), whole=True)
    return [scores.get(number, 0.0) for number in range(len(texts))]


def _query_terms(text: str) -> list[str]:
    """A query's terms. Of a long one only those at both ends: the request comes before or after what was pasted."""
    if len(text) >= 2 * _QUERY_END:
        text = f"{text[:_QUERY_END]} {text[-_QUERY_END:]}"
    found = list(dict.fromkeys(terms(text)))
    if len(found) <= _MAX_QUERY_TERMS:
        return found
    half = _MAX_QUERY_TERMS // 2
    return found[:half] + found[-half:]


def _quoted(term: str) -> str:
    """Quote a term, so that it is never read as syntax. A lone Chinese character also finds the pairs it starts."""
    term = term.replace('"', " ")
    if len(term) == 1 and term >= FIRST_UNSPACED:
        return f'"{term}"*'
    return f'"{term}"'


@cache
def _chatter(in_ascii: bool) -> frozenset[str]:
    """The terms of small talk, in English or in Chinese. Apart, since the Chinese ones are slow to make."""
    return frozenset(terms(" ".join(word for word in listed("chatter") if word.isascii() == in_ascii)))


def subject_of(prompt: str) -> list[str]:
    """The terms that say what a prompt is about. "ok, go on" has none."""
    return [
        term for term in _query_terms(prompt) if term not in _chatter(term.isascii()) and not term.isdigit()
    ]

"""Searching the recall index. It holds nothing that is undecided, struck out or likely to be secret.

What the person hasn't reviewed is left out unless a query asks for it. The reader is whoever gets the result: the
person, or an agent, from which another agent's private files are hidden.
"""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ustht_tui.config.settings import Settings
from ustht_tui.features.recall.index import Index, split_paths
from ustht_tui.library.privacy import is_private, may_show, withheld_notices
from ustht_tui.text.bearing import Prompt
from ustht_tui.text.ranking import Ranking, subject_of
from ustht_tui.text.terms import terms

if TYPE_CHECKING:
    from ustht_tui.features.recall.vectors import Vectors
    from ustht_tui.session.session import Session
    from ustht_tui.text.meaning import Meanings

SOURCES = ("mdbase", "cards", "memory", "rules")
_SIFTED = 4  # hits looked at for each one wanted, since copies and weak matches are dropped
_RERANKED = 100  # hits by words that the model has its say on
_CLEAR_MEANING = 0.55
_EXCERPT = 240
_HEAD_LINES = 2  # of a library item's wording, which repeat its name and description


class Recalled(NamedTuple):
    """One hit."""

    source: str
    id: str
    text: str  # of a card, memory or rule: its name and description, and the line that matches best
    path: Path
    line: int
    score: float
    topic: str = ""  # the headings above an entry, which may turn its meaning round
    dimension: str | None = None
    bare: str = ""  # the text without an entry's scope, or a library item's best line
    reviewed: bool = True
    told_path: str = ""  # of a card, memory or rule: its path from the home folder, with secrets masked
    store: str | None = None  # of an entry: `project` or `personal`


class InForce(NamedTuple):
    """A reviewed entry of mdbase that holds today."""

    id: str
    text: str
    dimension: str
    date: str | None
    topic: str
    state: str | None  # in the backlog
    imported_from: str | None
    globs: str | None  # one a line
    is_scoped: bool
    rank: int  # a `store.ranks.Rank`
    personal: bool = False


class Summary(NamedTuple):
    """What the index knows of mdbase as a whole."""

    version: str  # changes when what `in_force` returns does
    has_globs: bool  # whether any entry in force is for certain files
    paths: list[str]  # whose change outdates this, as a change of the review ledger or of the date does


class Query(NamedTuple):
    """What to search for."""

    text: str
    limit: int
    sources: Sequence[str]
    reader: str | None  # the tool that will read the result; None for the person
    strict: bool = False  # keep only what clearly bears on the text
    unreviewed: bool = False  # let in the entries that wait for review
    only_personal: bool = False


def in_force(index: Index, *, with_globs: bool = False) -> list[InForce]:
    """The reviewed entries that hold today, in the files' order, each text with its scope.

    `with_globs` keeps only those that are for certain files.
    """
    condition = "source = 'mdbase' AND reviewed"
    if with_globs:
        condition += " AND globs IS NOT NULL"
    statement = (
        "SELECT id, coalesce(told, text), dimension, date, topic, state, origin, globs, told IS NOT NULL, rank, "
        f"personal FROM rows WHERE {condition} ORDER BY rowid"
    )
    return index.consult(["mdbase"], lambda database: [InForce(*row) for row in database.execute(statement)])


class Guarded(NamedTuple):
    """A reviewed entry that holds today, and has guards."""

    id: str
    text: str  # with its scope
    globs: list[str]
    guards: list[list[Any]]  # the fields of each `Guard`


def guarded(index: Index) -> list[Guarded]:
    statement = (
        "SELECT id, coalesce(told, text), coalesce(globs, ''), guards FROM rows "
        "WHERE source = 'mdbase' AND reviewed AND guards IS NOT NULL ORDER BY rowid"
    )
    rows = index.consult(["mdbase"], lambda database: database.execute(statement).fetchall())
    return [Guarded(id, text, globs.splitlines(), json.loads(guards)) for id, text, globs, guards in rows]


def summary(index: Index) -> Summary:
    statement = (
        "SELECT version, EXISTS(SELECT * FROM rows WHERE source = 'mdbase' AND reviewed AND globs IS NOT NULL), "
        "paths FROM sources WHERE source = 'mdbase'"
    )
    checksum, has_globs, paths = index.consult(
        ["mdbase"], lambda database: database.execute(statement).fetchone()
    )
    return Summary(checksum, bool(has_globs), split_paths(paths))


def version(index: Index) -> str:
    """A checksum that changes when what `in_force` returns does."""
    return summary(index).version


def neighbours(session: "Session", text: str, limit: int = 3, *, model: bool = False) -> list[Recalled]:
    """The entries in force that are nearest to a thought."""
    return recall(session, text, limit=limit, library=False, strict=True, model=model)


def recall(
    session: "Session",
    text: str,
    *,
    limit: int,
    sources: Sequence[str] | None = None,
    library: bool = True,
    strict: bool = False,
    model: bool = True,
    unreviewed: bool = False,
) -> list[Recalled]:
    """Search for whoever runs the command, best first. `model=False` ranks by words alone.

    If something is private to another tool, the session gets a notice. `Query` explains the other options.
    """
    wanted = [name for name in SOURCES if name in (sources or SOURCES) and (library or name == "mdbase")]
    if not wanted or (strict and not subject_of(text)):
        return []
    vectors = None
    if model:
        from ustht_tui.features.recall.vectors import open_vectors

        vectors = open_vectors(session)
    reader = session.agent.tool if session.agent else None
    settings = session.settings.for_reader(reader)
    query = Query(text, limit, wanted, reader, strict, unreviewed, session.store.is_personal)
    found = Index.of(session).consult(wanted, _Search(query, settings, vectors).run)
    session.notices += withheld_notices(settings)
    return found


def search_by_words(index: Index, query: Query) -> list[Recalled]:
    """Search without a session or the model, as the prompt hook does. Best first."""
    if query.strict and not subject_of(query.text):
        return []
    search = _Search(query, index.settings.for_reader(query.reader), None)
    return index.consult(query.sources, search.run)


class _Search:
    """One query, with the reader's settings and the optional model."""

    def __init__(self, query: Query, settings: Settings, vectors: "Vectors | None") -> None:
        self._query = query
        self._settings = settings
        self._vectors = vectors
        self._prompt = Prompt(query.text)

    def run(self, database: sqlite3.Connection) -> list[Recalled]:
        """The best hits in the database that the reader may see, up to the query's limit."""
        names = ", ".join(f"'{name}'" for name in self._query.sources)
        among = f"SELECT number FROM wordings WHERE source IN ({names})"
        if self._vectors:
            self._vectors.embed_new(database, among)
        database.execute("BEGIN")
        hidden_rows = self._hidden_rows(database)
        if hidden_rows:
            among = f"SELECT number FROM rows WHERE source IN ({names}) AND rowid NOT IN ({hidden_rows})"
        scores = self._scores(database, among)
        hits = (self._hit(database, number, score, hidden_rows) for number, score in scores.items())
        return list(islice(_without_copies(filter(None, hits)), min(self._query.limit, len(scores))))

    def _hidden_rows(self, database: sqlite3.Connection) -> str:
        """The rowids of what the reader may not see, as a list for SQL."""
        hidden = []
        if not self._query.unreviewed:
            hidden += [rowid for (rowid,) in database.execute("SELECT rowid FROM rows WHERE NOT reviewed")]
        if self._query.only_personal:
            statement = "SELECT rowid FROM rows WHERE source = 'mdbase' AND NOT personal"
            hidden += [rowid for (rowid,) in database.execute(statement)]
        for source in set(self._query.sources) - {"mdbase"}:
            rows = database.execute("SELECT rowid, path FROM rows WHERE source = ?", (source,)).fetchall()
            if not rows or not is_private(source):  # without rows, a hook needn't import the library's kinds
                continue
            for rowid, path in rows:
                if not may_show(self._settings, source, Path(os.fsdecode(path))):
                    hidden.append(rowid)
        return ", ".join(map(str, hidden))

    def _scores(self, database: sqlite3.Connection, among: str) -> dict[int, float]:
        """The scores of the best wordings by their numbers. `among` selects the numbers that count."""
        text = self._query.text
        count = self._query.limit * _SIFTED
        if not self._vectors:
            return Ranking(database).best(text, count, among=among)
        by_words = Ranking(database).best(text, max(count, _RERANKED), among=among)
        return self._vectors.meanings(database, among).joined(text, by_words, count)

    def _hit(
        self, database: sqlite3.Connection, number: int, score: float, hidden_rows: str
    ) -> Recalled | None:
        """The first row with this wording whose file doesn't wait for review, unless it is too weak a match."""
        rows = database.execute(
            "SELECT wording, keywords, rows.source, id, text, told, path, line, topic, dimension, reviewed, told_path, "
            f"personal FROM rows JOIN wordings USING (number) WHERE number = ? AND rows.rowid NOT IN ({hidden_rows}) "
            "ORDER BY reviewed DESC, rows.rowid",
            (number,),
        ).fetchall()
        hits = (self._hit_in(row, score) for row in rows)
        return next(filter(None, hits), None)

    def _hit_in(self, row: sqlite3.Row, score: float) -> Recalled | None:
        wording, keywords, source, id, text, told, stored_path, line = row[:8]
        topic, dimension, reviewed, told_path, personal = row[8:]
        bare = text
        excerpt = ""
        if source != "mdbase":
            excerpt = _excerpt(text, wording, self._prompt.subject)
        if excerpt:
            text = f"{text} — {excerpt}"
        if self._query.strict and not self._is_clear(f"{topic}\n{text}", keywords, score):
            return None
        path = Path(os.fsdecode(stored_path))
        if source != "mdbase":
            from ustht_tui.review.library.waiting import is_waiting

            if is_waiting(path, self._settings.project):
                return None
        if excerpt and not self._query.strict:  # a hook names no line
            from ustht_tui.library.locating import line_holding

            line = line_holding(path, excerpt, line)
        told_path = told_path.decode(errors="surrogateescape")
        score = round(score, 3)
        hit = Recalled(
            source, id, told or text, path, line, score, topic, dimension, bare, bool(reviewed), told_path
        )
        if source != "mdbase":
            return hit
        return hit._replace(store="personal" if personal else "project")

    def _is_clear(self, text: str, keywords: str, score: float) -> bool:
        """Whether a text shares enough words with the query, or the model finds it close in meaning."""
        return self._prompt.is_about(text, keywords) or (
            self._vectors is not None and score >= _CLEAR_MEANING
        )


def _without_copies(hits: Iterable[Recalled]) -> Iterator[Recalled]:
    """The hits, without those that repeat a better one."""
    seen: set[object] = set()
    for hit in hits:
        signs = _signs_of(hit)
        if seen.isdisjoint(signs):
            yield hit
        seen.update(signs)


def _signs_of(hit: Recalled) -> list[object]:
    """What a copy shares with a hit: the text that is told, or what its kind knows a copy by."""
    signs: list[object] = [(hit.topic, hit.text, hit.reviewed)]
    if hit.source != "mdbase":
        from ustht_tui.library.kinds import KINDS

        description = hit.bare.partition(": ")[2]
        signs += KINDS[hit.source].signs_of_copy(hit.id, description)
    return signs


def _excerpt(about: str, wording: str, subject: set[str]) -> str:
    """The line of the body that has most of the subject's terms that the name and description lack, or ""."""
    missing = subject.difference(terms(about))
    if not missing:
        return ""
    lines = [line.strip()[:_EXCERPT] for line in wording.split("\n")[_HEAD_LINES:]]
    best = max(lines, key=lambda line: len(missing.intersection(terms(line))), default="")
    if missing.intersection(terms(best)):
        return best
    return ""


def meanings_for_app(session: "Session") -> "Meanings | None":
    """An empty set of meanings that knows the cached vectors, and so needn't work them out. None without a model."""
    from ustht_tui.features.recall.vectors import open_vectors

    vectors = open_vectors(session)
    if not vectors:
        return None
    return Index.of(session).consult([], vectors.with_cache)

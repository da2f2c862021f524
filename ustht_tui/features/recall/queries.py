"""Asking the index. Nothing pending, struck out or withheld is in it, and no edit that waits comes out unasked."""

import os
import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ustht_tui.config.settings import Settings
from ustht_tui.features.recall.index import consult
from ustht_tui.features.recall.model import load
from ustht_tui.library.privacy import PRIVATE_SOURCES, may_show, withheld_notices
from ustht_tui.messages import Message
from ustht_tui.review.library.waiting import is_waiting
from ustht_tui.session.session import Session
from ustht_tui.text.ranking import Ranking, bears_on, subject_of
from ustht_tui.text.terms import terms

if TYPE_CHECKING:
    from ustht_tui.text.meaning import Meanings, Model

SOURCES = ("mdbase", "cards", "memory", "rules")
_SIFTED = 4  # hits looked at for each one wanted, where only some will be kept
_RERANKED = 100  # hits by words that the model has its say on
_CLEAR_MEANING = 0.55
_EMBEDDED_AT_ONCE = 100
_EXCERPT = 240


class Recalled(NamedTuple):
    source: str
    id: str
    text: str  # of a card, memory or rule: its name and description, and the line that matches best
    path: Path
    line: int
    score: float
    topic: str = ""  # the headings above an entry, which may turn its meaning round
    dimension: str | None = None
    bare: str = ""  # of an entry, whose `text` ends in its scope: the wording alone
    reviewed: bool = True


class InForce(NamedTuple):
    id: str
    text: str
    dimension: str
    date: str | None
    topic: str
    state: str | None  # in the backlog
    imported_from: str | None
    globs: str | None  # one a line
    is_scoped: bool


def in_force(session: Session, *, with_globs: bool = False) -> list[InForce]:
    """In the order of the files, each text with its scope."""
    query = (
        "SELECT id, coalesce(told, text), dimension, date, topic, state, origin, globs, told IS NOT NULL "
        f"FROM rows WHERE source = 'mdbase' AND reviewed {'AND globs IS NOT NULL' * with_globs} ORDER BY rowid"
    )
    return consult(session, ["mdbase"], lambda database: list(map(InForce._make, database.execute(query))))


def version(session: Session) -> str:
    """Changes when what `in_force` returns does."""
    query = "SELECT version FROM sources WHERE source = 'mdbase'"
    return consult(session, ["mdbase"], lambda database: str(database.execute(query).fetchone()[0]))


def neighbours(session: Session, text: str, limit: int = 3, *, model: bool = False) -> list[Recalled]:
    """The entries in force that are nearest to a thought."""
    return recall(session, text, limit=limit, library=False, strict=True, model=model)


def recall(
    session: Session,
    text: str,
    *,
    limit: int,
    sources: Sequence[str] | None = None,
    library: bool = True,
    strict: bool = False,
    model: bool = True,
    reader: str | None = None,
    unreviewed: bool = False,
) -> list[Recalled]:
    """Best first. `strict` keeps only what clearly bears on the text. `model=False` ranks by words alone.

    `reader` is the tool that will read the result, by default the one that runs the command.
    `unreviewed` lets in the entries that wait for review.
    """
    wanted = [name for name in SOURCES if name in (sources or SOURCES) and (library or name == "mdbase")]
    subject = subject_of(text)
    if not wanted or (strict and not subject):
        return []
    loaded = load(session) if model else None
    if reader is None and session.agent:
        reader = session.agent.tool
    settings = session.settings.for_reader(reader)

    def read(database: sqlite3.Connection) -> list[Recalled]:
        names = ", ".join(f"'{name}'" for name in wanted)
        among = f"SELECT number FROM wordings WHERE source IN ({names})"
        count = limit * _SIFTED if strict else limit
        if loaded:
            _embed_new(database, session, among, *loaded)
        database.execute("BEGIN")
        hidden_rows = _hidden_rows(database, wanted, settings, unreviewed)
        if hidden_rows:
            among = f"SELECT number FROM rows WHERE source IN ({names}) AND rowid NOT IN ({hidden_rows})"
        scores = Ranking(database).best(text, max(count, _RERANKED) if loaded else count, among=among)
        if loaded:
            scores = _meanings(database, among, *loaded).joined(text, scores, count)
        found = []
        for number, score in scores.items():
            wording, source, id, said, told, path, line, topic, dimension, reviewed = database.execute(
                "SELECT wording, rows.source, id, text, told, path, line, topic, dimension, reviewed "
                f"FROM rows JOIN wordings USING (number) WHERE number = ? AND rows.rowid NOT IN ({hidden_rows}) "
                "ORDER BY reviewed DESC, rows.rowid",
                (number,),
            ).fetchone()
            said = said if source == "mdbase" else _with_excerpt(said, wording, subject)
            if not strict or bears_on(subject, f"{topic}\n{said}") or (loaded and score >= _CLEAR_MEANING):
                place = Path(os.fsdecode(path))
                if source != "mdbase" and is_waiting(place, session.project):
                    continue
                hit = Recalled(source, id, told or said, place, line, round(score, 3), topic, dimension, said)
                found.append(hit._replace(reviewed=bool(reviewed)))
        return found[:limit]

    recalled = consult(session, wanted, read)
    session.notices += withheld_notices(settings)
    return recalled


def _hidden_rows(
    database: sqlite3.Connection, sources: Sequence[str], settings: Settings, unreviewed: bool
) -> str:
    """The rowids of what the reader may not see, as a list for SQL."""
    hidden: list[str] = []
    if not unreviewed:
        hidden += (str(rowid) for (rowid,) in database.execute("SELECT rowid FROM rows WHERE NOT reviewed"))
    for source in set(sources).intersection(PRIVATE_SOURCES):
        for rowid, path in database.execute("SELECT rowid, path FROM rows WHERE source = ?", (source,)):
            if not may_show(settings, source, Path(os.fsdecode(path))):
                hidden.append(str(rowid))
    return ", ".join(hidden)


def _embed_new(database: sqlite3.Connection, session: Session, among: str, mark: str, model: "Model") -> None:
    """In batches, so that an interrupted run keeps its work and others aren't locked out."""
    done = "SELECT number FROM vectors WHERE model = ?"
    query = f"SELECT number, wording FROM wordings WHERE number IN ({among} EXCEPT {done})"
    new = database.execute(query, (mark,)).fetchall()
    for start in range(0, len(new), _EMBEDDED_AT_ONCE):
        session.progress(Message("model.embedding"), start, len(new))
        rows = [
            (mark, model.embed(text), number, text) for number, text in new[start : start + _EMBEDDED_AT_ONCE]
        ]
        database.execute("BEGIN IMMEDIATE")
        database.executemany(
            "REPLACE INTO vectors SELECT number, ?, ? FROM wordings WHERE number = ? AND wording = ?", rows
        )
        database.execute("COMMIT")


def _meanings(database: sqlite3.Connection, among: str, mark: str, model: "Model") -> "Meanings":
    from ustht_tui.text.meaning import Meanings

    meanings, query = (
        Meanings(model),
        f"SELECT number, vector FROM vectors WHERE model = ? AND number IN ({among})",
    )
    meanings.add_vectors(database.execute(query, (mark,)))
    return meanings


def meanings_for_app(session: Session) -> "Meanings | None":
    """Empty, but sparing the work on texts whose vectors are cached. None without a model."""
    if not (loaded := load(session)):
        return None
    from ustht_tui.text.meaning import Meanings

    query = "SELECT wording, vector FROM vectors JOIN wordings USING (number) WHERE model = ?"
    return Meanings(
        loaded[1], consult(session, [], lambda database: dict(database.execute(query, loaded[:1])))
    )


def _with_excerpt(about: str, wording: str, subject: list[str]) -> str:
    """Adds the line of the body that has most of what the name and description lack."""
    missing = set(subject).difference(terms(about))
    lines = [line.strip()[:_EXCERPT] for line in wording.split("\n")[2:]]
    best = max(lines, key=lambda line: len(missing.intersection(terms(line))), default="")
    return f"{about} — {best}" if missing.intersection(terms(best)) else about

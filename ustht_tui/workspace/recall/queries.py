"""Asking the index. Nothing pending, struck out or withheld is in it."""

import os
import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ustht_tui.text.ranking import Ranking, bears_on, subject_of
from ustht_tui.text.terms import terms
from ustht_tui.workspace.recall.index import consult
from ustht_tui.workspace.session import Session

SOURCES = ("mdbase", "cards", "memory", "rules")
_SIFTED = 4  # hits looked at for each one wanted, where only some will be kept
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


class InForce(NamedTuple):
    id: str
    text: str
    dimension: str
    date: str | None
    topic: str
    state: str | None  # in the backlog
    imported_from: str | None


def in_force(session: Session) -> list[InForce]:
    """In the order of the files."""
    query = "SELECT id, text, dimension, date, topic, state, origin FROM rows WHERE source = 'mdbase' ORDER BY rowid"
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
) -> list[Recalled]:
    """Best first. `strict` keeps only what clearly bears on the text. `model=False` ranks by words alone."""
    wanted = [name for name in SOURCES if name in (sources or SOURCES) and (library or name == "mdbase")]
    subject = subject_of(text)
    if not wanted or (strict and not subject):
        return []

    def read(database: sqlite3.Connection) -> list[Recalled]:
        database.execute("BEGIN")
        names = ", ".join(f"'{name}'" for name in wanted)
        among = f"SELECT number FROM wordings WHERE source IN ({names})"
        scores = Ranking(database).best(text, limit * _SIFTED if strict else limit, among)
        found = []
        for number, score in scores.items():
            wording, source, id, said, path, line, topic, dimension = database.execute(
                "SELECT wording, rows.source, id, text, path, line, topic, dimension "
                "FROM rows JOIN wordings USING (number) WHERE number = ?",
                (number,),
            ).fetchone()
            said = said if source == "mdbase" else _with_excerpt(said, wording, subject)
            if not strict or bears_on(subject, f"{topic}\n{said}"):
                place = Path(os.fsdecode(path))
                found.append(Recalled(source, id, said, place, line, round(score, 3), topic, dimension))
        return found[:limit]

    return consult(session, wanted, read)


def _with_excerpt(about: str, wording: str, subject: list[str]) -> str:
    """Adds the line of the body that has most of what the name and description lack."""
    missing = set(subject).difference(terms(about))
    lines = [line.strip()[:_EXCERPT] for line in wording.split("\n")[2:]]
    best = max(lines, key=lambda line: len(missing.intersection(terms(line))), default="")
    return f"{about} — {best}" if missing.intersection(terms(best)) else about

"""The sentence model's vectors for the wordings in the index, which caches them."""

from __future__ import annotations

import sqlite3
from typing import TYPE_CHECKING

from ustht_tui.features.recall.model import load
from ustht_tui.messages import Message
from ustht_tui.session.session import Progress, Session

if TYPE_CHECKING:  # importing these loads the model's libraries
    from ustht_tui.text.meaning import Meanings, Model

_EMBEDDED_AT_ONCE = 100


def open_vectors(session: Session) -> Vectors | None:
    """None if no model is installed."""
    loaded = load(session)
    if not loaded:
        return None
    mark, model = loaded
    return Vectors(mark, model, session.progress)


class Vectors:
    """One model's vectors. In each method, `among` is a SELECT of the numbers of the wordings that count."""

    def __init__(self, mark: str, model: Model, progress: Progress) -> None:
        self._mark = mark  # tells this model's vectors from another's
        self._model = model
        self._progress = progress

    def embed_new(self, database: sqlite3.Connection, among: str) -> None:
        """Store the missing vectors. In batches, so that an interrupted run keeps its work and locks nobody out."""
        done = "SELECT number FROM vectors WHERE model = ?"
        statement = f"SELECT number, wording FROM wordings WHERE number IN ({among} EXCEPT {done})"
        new = database.execute(statement, (self._mark,)).fetchall()
        for start in range(0, len(new), _EMBEDDED_AT_ONCE):
            self._progress(Message("model.embedding"), start, len(new))
            batch = new[start : start + _EMBEDDED_AT_ONCE]
            rows = [(self._mark, self._model.embed(text), number, text) for number, text in batch]
            database.execute("BEGIN IMMEDIATE")
            database.executemany(
                "REPLACE INTO vectors SELECT number, ?, ? FROM wordings WHERE number = ? AND wording = ?",
                rows,
            )
            database.execute("COMMIT")

    def meanings(self, database: sqlite3.Connection, among: str) -> Meanings:
        """The stored vectors, by the numbers of their wordings."""
        from ustht_tui.text.meaning import Meanings

        meanings = Meanings(self._model)
        statement = f"SELECT number, vector FROM vectors WHERE model = ? AND number IN ({among})"
        meanings.add_vectors(database.execute(statement, (self._mark,)))
        return meanings

    def with_cache(self, database: sqlite3.Connection) -> Meanings:
        """An empty set of meanings, which looks a text up among the stored vectors before it embeds it."""
        from ustht_tui.text.meaning import Meanings

        statement = "SELECT wording, vector FROM vectors JOIN wordings USING (number) WHERE model = ?"
        return Meanings(self._model, dict(database.execute(statement, (self._mark,))))

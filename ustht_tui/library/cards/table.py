"""`registry.json` and `stats.json` as rows by card id, whatever JSON structure (the *envelope*) holds the rows."""

import json
from typing import Any

from ustht_tui.files.document import Document
from ustht_tui.files.plan import Kind, Plan
from ustht_tui.messages import Message, Problem, Refusal
from ustht_tui.text.json_text import rewrite

Rows = dict[str, dict[str, Any]]


class Table:
    """A JSON file of rows, in a list or a map, on top or under `cards`. Any other file is never rewritten.

    A file counts as known only if some row has one of `columns`. `new_as_list` is the form of a new file.
    """

    def __init__(self, document: Document, *, columns: tuple[str, ...], new_as_list: bool) -> None:
        self.document = document
        self.rows: Rows = {}
        self.problem: Problem | None = next(iter(document.problems()), None)
        self.as_list = new_as_list
        self._text = "\n".join(document.lines())
        self._parsed: Any = None  # the whole file
        self._is_under_cards = True
        if not self.problem and self._text.strip():
            self._parse(columns)

    def _parse(self, columns: tuple[str, ...]) -> None:
        """Set `rows`, or else `problem`."""
        try:
            self._parsed = json.loads(self._text)
        except (ValueError, RecursionError) as error:
            message = Message("cards.bad_json", cause=getattr(error, "msg", str(error)))
            self.problem = Problem("error", message, self.document.path, getattr(error, "lineno", None))
            return
        self._is_under_cards = isinstance(self._parsed, dict) and "cards" in self._parsed
        stored = self._parsed["cards"] if self._is_under_cards else self._parsed
        self.as_list = isinstance(stored, list)
        rows = _rows_in(stored)
        if rows is None or (rows and not _has_any_column(rows, columns)):
            self.problem = Problem("error", Message("cards.unknown_envelope"), self.document.path)
        else:
            self.rows = rows

    def require_known(self) -> None:
        """Refuse if the file couldn't be read as rows."""
        if self.problem:
            raise Refusal("cards.not_rewritten", path=self.document.path, cause=self.problem.message)

    def write(self, plan: Plan, rows: Rows, kind: Kind) -> None:
        """Plan to replace the rows, keeping the file's envelope, layout and encoding.

        `kind` says what an undo does if the file has changed again: "text" refuses, and "derived" skips the file.
        """
        self.require_known()
        if self._parsed is not None and rows == self.rows:
            return
        text = self._text_with(rows).encode(errors="backslashreplace").decode()  # escapes lone surrogates
        text = text.replace("\n", self.document.newline)
        if not self.document.exists:
            plan.write(self.document, text, kind)
        else:  # whole, not by lines: an undo that merged lines into a changed file could leave invalid JSON
            plan.edit(self.document, kind).data = self.document.encoding.encode(text)

    def _text_with(self, rows: Rows) -> str:
        """The file's text with these rows."""
        stored: Any = rows
        if self.as_list:
            stored = [row if "id" in row else {"id": id, **row} for id, row in rows.items()]
        if self._parsed is None:
            return json.dumps({"schema_version": 1, "cards": stored}, indent=2, ensure_ascii=False) + "\n"
        if self._is_under_cards:
            stored = {**self._parsed, "cards": stored}
        text = rewrite(self._text, stored)
        if self.document.text.endswith(("\n", "\r")):
            text += "\n"
        return text


def _rows_in(stored: Any) -> Rows | None:
    """A JSON list or map as rows by id. None if anything in it is no row, or an id repeats."""
    if isinstance(stored, list):
        rows = {row["id"]: row for row in stored if isinstance(row, dict) and isinstance(row.get("id"), str)}
    elif isinstance(stored, dict):
        rows = {id: row for id, row in stored.items() if isinstance(row, dict)}
    else:
        return None
    return rows if len(rows) == len(stored) else None


def _has_any_column(rows: Rows, columns: tuple[str, ...]) -> bool:
    return any(column in row for row in rows.values() for column in columns)

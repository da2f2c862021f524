"""`registry.json` and `stats.json` as rows by card id, whatever envelope holds them."""

import json
from typing import Any

from ustht_tui.files.document import Document
from ustht_tui.files.plan import Kind, Plan
from ustht_tui.messages import Message, Problem, Refusal
from ustht_tui.text.json_text import rewrite

Rows = dict[str, dict[str, Any]]


class Table:
    """Knows rows in a list or a map, on top or under `cards`. Any other file is never rewritten."""

    def __init__(self, document: Document, *, columns: tuple[str, ...], new_as_list: bool) -> None:
        self.document = document
        self.rows: Rows = {}
        self.problem: Problem | None = next(iter(document.problems()), None)
        self._text = "\n".join(document.lines())
        self._whole: Any = None
        self._wrapped, self.as_list = True, new_as_list
        if not self.problem and self._text.strip():
            self._parse(columns)

    def _parse(self, columns: tuple[str, ...]) -> None:
        try:
            self._whole = json.loads(self._text)
        except (ValueError, RecursionError) as error:
            message = Message("cards.bad_json", cause=getattr(error, "msg", str(error)))
            self.problem = Problem("error", message, self.document.path, getattr(error, "lineno", None))
            return
        self._wrapped = isinstance(self._whole, dict) and "cards" in self._whole
        held = self._whole["cards"] if self._wrapped else self._whole
        self.as_list = isinstance(held, list)
        if self.as_list:
            rows = {
                row["id"]: row for row in held if isinstance(row, dict) and isinstance(row.get("id"), str)
            }
        else:
            rows = {k: v for k, v in held.items() if isinstance(v, dict)} if isinstance(held, dict) else {}
        whole = isinstance(held, list | dict) and len(rows) == len(held)
        if whole and (not rows or any(column in row for row in rows.values() for column in columns)):
            self.rows = rows
        else:
            self.problem = Problem("error", Message("cards.unknown_envelope"), self.document.path)

    def require_known(self) -> None:
        if self.problem:
            raise Refusal("cards.not_rewritten", path=self.document.path, cause=self.problem.message)

    def write(self, plan: Plan, rows: Rows, kind: Kind) -> None:
        self.require_known()
        held: Any = (
            [row if "id" in row else {"id": id, **row} for id, row in rows.items()] if self.as_list else rows
        )
        if self._whole is None:
            text = json.dumps({"schema_version": 1, "cards": held}, indent=2, ensure_ascii=False) + "\n"
        elif rows == self.rows:
            return
        else:
            text = rewrite(self._text, {**self._whole, "cards": held} if self._wrapped else held)
            text += "\n" if self.document.text.endswith(("\n", "\r")) else ""
        text = text.encode(errors="backslashreplace").decode().replace("\n", self.document.newline)
        if not self.document.exists:
            plan.write(self.document, text, kind)
        else:  # whole, not by lines: an undo that merged lines into a changed file could leave invalid JSON
            plan.edit(self.document, kind).data = self.document.encoding.encode(text)

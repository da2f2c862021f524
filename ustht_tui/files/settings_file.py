"""Editing a file of settings in JSON, JSON with comments, or TOML. All that isn't changed keeps its spelling."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ustht_tui.files.document import Document
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Refusal
from ustht_tui.text import json_text

Syntax = Literal["json", "jsonc", "toml"]


class BadSyntax(NamedTuple):
    line: int
    cause: str  # in the parser's words


class BadShape(NamedTuple):
    """A value of another type than the caller needs."""

    line: int
    key: str | None  # None if the file as a whole holds no object


SettingsFault = BadSyntax | BadShape


class Policy(NamedTuple):
    """What one caller accepts, and how it tells the person of a file that it can't edit."""

    syntax: Syntax
    refusal: Callable[[Path, SettingsFault], Refusal]


class SettingsFile:
    """One file of settings, which need not exist yet. Change `data`, then `save` it into a plan.

    A broken file reads as empty and has a `fault`. It is never rewritten.
    """

    def __init__(self, document: Document, policy: Policy) -> None:
        self.document = document
        self.path = document.path
        self.policy = policy
        self.text = "".join(f"{line}\n" for line in document.lines())
        self.fault: SettingsFault | None = None
        self.data: dict[str, Any] = {}
        if policy.syntax == "toml":
            self._parse_toml()
        else:
            self._parse_json()
        self._as_read = self._fingerprint()

    def _parse_toml(self) -> None:
        import tomlkit  # slow to import

        self.data = tomlkit.document()
        try:
            self.data = tomlkit.parse(self.text)
        except tomlkit.exceptions.TOMLKitError as error:
            self.fault = BadSyntax(getattr(error, "line", 1), str(error))

    def _parse_json(self) -> None:
        code = self.text
        if self.policy.syntax == "jsonc":
            code = json_text.without_comments(code)
        if not code.strip():
            return
        try:
            data = json.loads(code)
        except json.JSONDecodeError as error:
            self.fault = BadSyntax(error.lineno, error.msg)
        except (ValueError, RecursionError) as error:
            self.fault = BadSyntax(1, str(error))
        else:
            if isinstance(data, dict):
                self.data = data
            else:
                self.fault = BadShape(1, None)

    def _fingerprint(self) -> str:
        """A text that differs whenever `data` does."""
        if self.policy.syntax == "toml":
            import tomlkit

            return tomlkit.dumps(self.data)
        return json.dumps(self.data)

    @property
    def is_changed(self) -> bool:
        return self._fingerprint() != self._as_read

    def line_of(self, key: str) -> int:
        """The first line, from 1, that has this key in quotes, or else 1."""
        quoted = re.escape(json.dumps(key, ensure_ascii=False))
        found = re.search(rf"{quoted}\s*[:=]", self.text)
        if not found:
            return 1
        return self.text.count("\n", 0, found.start()) + 1

    def require_sound(self) -> None:
        if self.fault:
            raise self.policy.refusal(self.path, self.fault)

    def table(self, *keys: str) -> dict[str, Any]:
        """The object under these nested keys, which is added if it is missing. Refuses a value of another type."""
        self.require_sound()
        table = self.data
        for key in keys:
            table = self._member(table, key, {})
        return table

    def array(self, *keys: str) -> list[Any]:
        """The list under these nested keys, as `table` gives an object. A new one in TOML holds tables."""
        *parents, key = keys
        parent = self.table(*parents)
        if self.policy.syntax == "toml" and key not in parent:
            import tomlkit

            if not isinstance(parent, tomlkit.items.InlineTable):  # which can't hold `[[key]]` sections
                parent[key] = tomlkit.aot()
        array: list[Any] = self._member(parent, key, [])
        return array

    def _member(self, parent: dict[str, Any], key: str, empty: Any) -> Any:
        """The value under a key, which is set to `empty` if it is missing. Refuses one of another type than that."""
        if key not in parent:
            parent[key] = empty
        if not isinstance(parent[key], type(empty)):
            raise self.policy.refusal(self.path, BadShape(self.line_of(key), key))
        return parent[key]

    def new_text(self) -> str:
        """The file's text with `data` as it is now."""
        if self.policy.syntax != "toml":
            return json_text.rewrite(self.text, self.data)
        # The empty line that sets a table apart stays when the table goes, so the end is taken from the old text.
        ending = self.text[len(self.text.rstrip("\n")) :] or "\n"
        return self._fingerprint().rstrip("\n") + ending

    def save(self, plan: Plan) -> None:
        """Add the changes to `data`, if any, to the plan. A last line without a newline stays so."""
        self.require_sound()
        if self.is_changed:
            plan.write(self.document, self.new_text())
            change = plan.edit(self.document)
            change.open_end = change.was_open_ended

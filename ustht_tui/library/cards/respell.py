"""Writing new data into JSON text, keeping the spelling of every part that is the same."""

from __future__ import annotations

import json
import re
from typing import Any

_SPACE = re.compile(r"[ \t\r\n]*")
_INDENT = re.compile(r"\n([ \t]+)")
_DECODER = json.JSONDecoder()


def respell(text: str, new: Any) -> str:
    """`text` is valid JSON with LF line ends. Objects in a list are told apart by their `id`."""
    start = _skip(text, 0)
    old, end = _DECODER.raw_decode(text, start)
    return text[:start] + _Speller(text).value(start, end, old, new, "") + text[end:]


def _skip(text: str, position: int) -> int:
    match = _SPACE.match(text, position)
    return match.end() if match else position


def _name(index: int, item: Any) -> object:
    return item["id"] if isinstance(item, dict) and isinstance(item.get("id"), str) else index


class _Speller:
    def __init__(self, text: str) -> None:
        self.text = text
        indented = _INDENT.search(text)
        self.indent = indented[1] if indented else "  "
        self.ascii_only = text.isascii() and "\\u" in text

    def value(self, start: int, end: int, old: Any, new: Any, margin: str | None) -> str:
        """`margin` is the indentation of the value's line, or None where it shares the line."""
        if old == new:
            return self.text[start:end]
        if not (old and new and isinstance(old, dict | list) and type(old) is type(new)):
            return self._fresh(new, margin)
        members, last_end = self._members(start, keyed=isinstance(old, dict))
        lead = self.text[start + 1 : _skip(self.text, start + 1)]
        inner = lead.rpartition("\n")[2] if "\n" in lead else None
        named = new.items() if isinstance(new, dict) else ((_name(*pair), pair[1]) for pair in enumerate(new))
        parts = []
        for name, item in named:
            if name in members:
                label, *span = members[name]
                parts.append(label + self.value(span[0], span[1], span[2], item, inner))
            else:
                label = f"{self._fresh(name, None)}: " if isinstance(new, dict) else ""
                parts.append(label + self._fresh(item, inner))
        return self.text[start] + lead + f",{lead or ' '}".join(parts) + self.text[last_end:end]

    def _members(self, opener: int, *, keyed: bool) -> tuple[dict[object, tuple[str, int, int, Any]], int]:
        """Each member's key as spelt, span and value; and where the last one ends."""
        text, position = self.text, opener
        members: dict[object, tuple[str, int, int, Any]] = {}
        while True:
            first = start = _skip(text, position + 1)
            if keyed:
                key, after_key = _DECODER.raw_decode(text, first)
                start = _skip(text, _skip(text, after_key) + 1)
            item, end = _DECODER.raw_decode(text, start)
            members[key if keyed else _name(len(members), item)] = (text[first:start], start, end, item)
            position = _skip(text, end)
            if text[position] != ",":
                return members, end

    def _fresh(self, value: Any, margin: str | None) -> str:
        if margin is None:
            return json.dumps(value, ensure_ascii=self.ascii_only)
        return json.dumps(value, ensure_ascii=self.ascii_only, indent=self.indent).replace(
            "\n", f"\n{margin}"
        )

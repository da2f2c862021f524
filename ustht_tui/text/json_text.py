"""Writing a changed JSON value back so that whatever didn't change keeps its spelling."""

import json
import re
from itertools import pairwise
from typing import Any, NamedTuple

_DECODER = json.JSONDecoder()
_SPACE = re.compile(r"[ \t\r\n]*")
_STRING_OR_COMMENT = re.compile(r'"(?:\\.|[^"\\])*"|(//[^\n]*|/\*.*?\*/)', re.DOTALL)


class _Member(NamedTuple):
    key: str | None  # None in an array
    value: Any
    start: int
    value_start: int
    end: int


def without_comments(text: str) -> str:
    """Blanked, so that all else keeps its place."""
    return _STRING_OR_COMMENT.sub(lambda match: re.sub(".", " ", match[0]) if match[1] else match[0], text)


def rewrite(text: str, value: Any) -> str:
    """`text`, which is JSON with LF line ends or is blank, changed to hold `value`. It may have comments."""
    if not (code := without_comments(text)).strip():
        return text.lstrip() + json.dumps(value, ensure_ascii=False, indent=2) + "\n"
    start = _skip(code, 0)
    old, end = _DECODER.raw_decode(code, start)
    indented = re.search(r"\n([ \t]+)\S", text)
    indent = indented[1] if indented else None if old else "  "
    return (
        text[:start]
        + _Writer(text, indent).changed(_Member(None, old, start, start, end), value)
        + text[end:]
    )


def _skip(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _same(a: Any, b: Any) -> bool:
    return json.dumps(a) == json.dumps(b)  # unlike ==, this tells true from 1


def _id(item: Any) -> str | None:
    return item["id"] if isinstance(item, dict) and isinstance(item.get("id"), str) else None


def _paired(members: list[_Member], new: Any) -> list[tuple[str | None, Any, _Member | None]]:
    """Each new key and value, with the old member whose spelling it takes over."""
    if isinstance(new, dict):
        by_key = {member.key: member for member in members}
        return [(key, value, by_key.get(key)) for key, value in new.items()]
    by_id = {_id(member.value): member for member in members}
    if None not in by_id:
        return [(None, value, by_id.get(_id(value))) for value in new]
    if len(members) == len(new):
        return [(None, value, member) for value, member in zip(new, members, strict=True)]
    by_value = {json.dumps(member.value): member for member in members}
    return [(None, value, by_value.get(json.dumps(value))) for value in new]


class _Writer:
    def __init__(self, text: str, indent: str | None) -> None:
        self.text, self.code = text, without_comments(text)
        self.indent = indent
        self.escaped = text.isascii() and "\\u" in text  # the file spells other characters that way

    def changed(self, old: _Member, new: Any) -> str:
        text = self.text
        if _same(old.value, new):
            return text[old.value_start : old.end]
        if not (isinstance(new, dict | list) and type(new) is type(old.value) and new and old.value):
            line = text[text.rfind("\n", 0, old.start) + 1 : old.start]
            fresh = self._fresh(new, "\n" + line[: len(line) - len(line.lstrip())])
            comments = [c for c in _STRING_OR_COMMENT.findall(text, old.value_start, old.end) if c]
            return fresh[0] + "".join(f" {c}\n" for c in comments) + fresh[1:] if fresh[0] in "[{" else fresh
        members = self._members(old.value_start)
        lead = text[old.value_start + 1 : members[0].start]
        before_last = self.code[members[-2].end if members[1:] else old.value_start + 1 : members[-1].start]
        between = re.sub(r"\s*\n", "\n", before_last if members[1:] else f",{before_last or ' '}")
        gaps = {later.start: text[earlier.end : later.start] for earlier, later in pairwise(members)}
        parts: list[str] = []
        for key, value, member in _paired(members, new):
            parts.append(gaps.get(member.start if member else 0, between) if parts else lead)
            if member:
                parts += [text[member.start : member.value_start], self.changed(member, value)]
            else:
                label = "" if key is None else f"{json.dumps(key, ensure_ascii=self.escaped)}: "
                parts += [label, self._fresh(value, between)]
        return text[old.value_start] + "".join(parts) + text[members[-1].end : old.end]

    def _fresh(self, value: Any, before: str) -> str:
        """On several lines only if `before`, the space that precedes it, starts a line."""
        _, newline, margin = before.rpartition("\n")
        text = json.dumps(value, ensure_ascii=self.escaped, indent=self.indent if newline else None)
        return text.replace("\n", f"\n{margin}")

    def _members(self, opening: int) -> list[_Member]:
        text, members, at = self.code, [], opening
        while text[at] not in "]}":
            key, start = None, _skip(text, at + 1)
            value_start = start
            if text[opening] == "{":
                key, after_key = _DECODER.raw_decode(text, start)
                value_start = _skip(text, _skip(text, after_key) + 1)
            value, end = _DECODER.raw_decode(text, value_start)
            members.append(_Member(key, value, start, value_start, end))
            at = _skip(text, end)
        return members

"""Writing a changed JSON value back so that whatever didn't change keeps its spelling."""

import json
import re
from itertools import pairwise
from typing import Any, NamedTuple

_DECODER = json.JSONDecoder()
_SPACE = re.compile(r"[ \t\r\n]*")
_STRING_OR_COMMENT = re.compile(r'"(?:\\.|[^"\\])*"|(//[^\n]*|/\*.*?\*/)', re.DOTALL)


class _Member(NamedTuple):
    """A value in an object or an array, and where it stands in the text."""

    key: str | None  # None in an array
    value: Any
    start: int
    value_start: int
    end: int


def without_comments(text: str) -> str:
    """The text with its comments blanked, so that all else keeps its place."""
    return _STRING_OR_COMMENT.sub(_blanked_if_comment, text)


def _blanked_if_comment(match: re.Match[str]) -> str:
    if match[1]:
        return re.sub(".", " ", match[0])
    return match[0]


def rewrite(text: str, value: Any) -> str:
    """`text`, which is JSON with LF line ends or is blank, changed to hold `value`. It may have comments."""
    code = without_comments(text)
    if not code.strip():
        return text.lstrip() + json.dumps(value, ensure_ascii=False, indent=2) + "\n"
    start = _skip(code, 0)
    old, end = _DECODER.raw_decode(code, start)
    indented = re.search(r"\n([ \t]+)\S", text)
    indent = None  # a file that is on one line stays so
    if indented:
        indent = indented[1]
    elif not old:
        indent = "  "
    whole = _Member(None, old, start, start, end)
    return text[:start] + _Writer(text, indent).changed(whole, value) + text[end:]


def _skip(text: str, at: int) -> int:
    """The first position from `at` that isn't white space."""
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _same(a: Any, b: Any) -> bool:
    return json.dumps(a) == json.dumps(b)  # unlike ==, this tells true from 1


def _id(item: Any) -> str | None:
    if isinstance(item, dict) and isinstance(item.get("id"), str):
        return str(item["id"])
    return None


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
    """Spells new values in the style of one JSON text."""

    def __init__(self, text: str, indent: str | None) -> None:
        self.text = text
        self.code = without_comments(text)
        self.indent = indent
        self.escaped = text.isascii() and "\\u" in text  # the file spells other characters that way

    def changed(self, old: _Member, new: Any) -> str:
        """The text of `new`, with as much of the old member's spelling as still applies."""
        if _same(old.value, new):
            return self.text[old.value_start : old.end]
        if isinstance(new, dict | list) and type(new) is type(old.value) and new and old.value:
            return self._edited(old, new)
        return self._replaced(old, new)

    def _replaced(self, old: _Member, new: Any) -> str:
        """Spell a value anew. An object or an array takes over the comments of what it replaces."""
        line = self.text[self.text.rfind("\n", 0, old.start) + 1 : old.start]
        margin = line[: len(line) - len(line.lstrip())]
        fresh = self._fresh(new, "\n" + margin)
        if fresh[0] not in "[{":
            return fresh
        comments = filter(None, _STRING_OR_COMMENT.findall(self.text, old.value_start, old.end))
        return fresh[0] + "".join(f" {comment}\n" for comment in comments) + fresh[1:]

    def _edited(self, old: _Member, new: Any) -> str:
        """Spell an object or an array member by member, keeping the space and comments before each old one."""
        text = self.text
        members = self._members(old.value_start)
        separator = self._separator(old, members)
        gaps = {later.start: text[earlier.end : later.start] for earlier, later in pairwise(members)}
        parts = [text[old.value_start : members[0].start]]
        for position, (key, value, member) in enumerate(_paired(members, new)):
            if member:
                if position:
                    parts.append(gaps.get(member.start, separator))
                parts += [text[member.start : member.value_start], self.changed(member, value)]
                continue
            if position:
                parts.append(separator)
            if key is not None:
                parts.append(f"{json.dumps(key, ensure_ascii=self.escaped)}: ")
            parts.append(self._fresh(value, separator))
        parts.append(text[members[-1].end : old.end])
        return "".join(parts)

    def _separator(self, parent: _Member, members: list[_Member]) -> str:
        """The comma and space to put before a new member: as before the last old one, without comments."""
        if len(members) > 1:
            gap = self.code[members[-2].end : members[-1].start]
        else:
            gap = "," + (self.code[parent.value_start + 1 : members[0].start] or " ")
        return re.sub(r"\s*\n", "\n", gap)

    def _fresh(self, value: Any, before: str) -> str:
        """Spell a new value; on several lines only if `before`, the space that precedes it, starts a line."""
        _, newline, margin = before.rpartition("\n")
        text = json.dumps(value, ensure_ascii=self.escaped, indent=self.indent if newline else None)
        return text.replace("\n", f"\n{margin}")

    def _members(self, opening: int) -> list[_Member]:
        """The members of the object or array whose bracket is at `opening`."""
        text = self.code
        members = []
        at = opening
        while text[at] not in "]}":
            key = None
            start = _skip(text, at + 1)
            value_start = start
            if text[opening] == "{":
                key, after_key = _DECODER.raw_decode(text, start)
                value_start = _skip(text, _skip(text, after_key) + 1)
            value, end = _DECODER.raw_decode(text, value_start)
            members.append(_Member(key, value, start, value_start, end))
            at = _skip(text, end)
        return members

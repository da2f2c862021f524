"""Cutting a store's file into the spans that are entries, and those that are code, comments or prose."""

from collections.abc import Iterator
from typing import Literal

from ustht_tui.text.markdown import BLANKS, FENCE, HEADING, TYPED_BULLET, closing_line, indent_of, is_rule
from ustht_tui.text.patterns import regex

Kind = Literal["item", "heading", "prose", "table", "code", "comment", "conflict", "unclosed"]

_TIMED = regex(r"\s*(?:- )?[\[【]\d\d?[:：]\d\d[\]】]")
_CONFLICT = regex(r"(?:<{7}|>{7}|\|{7})(?: |$)")


def is_conflict(line: str) -> bool:
    return bool(_CONFLICT.match(line))


def scan(lines: list[str], *, timed: bool = False) -> Iterator[tuple[Kind, int, int]]:
    """Cut lines into spans of (kind, start, end). With `timed`, a line that starts with a time is always a new item."""
    index = 0
    total = len(lines)
    never_closed: set[str] = set()
    while index < total:
        line = lines[index]
        end = index + 1
        bare = line.strip()
        kind: Kind | None
        if not bare or (bare[-1] in "-*_=" and is_rule(line)):
            kind = None
        elif line.startswith("- ") or TYPED_BULLET.match(line) or (timed and _TIMED.match(line)):
            kind = "item"
            if end < total and not lines[end].startswith("- "):
                end = _item_end(lines, index, timed)
        elif HEADING.match(line):
            kind = "heading"
        elif _CONFLICT.match(line):
            kind = "conflict"
        elif bare.startswith("<!--") or FENCE.match(bare):
            closed = closing_line(lines, index, never_closed)
            kind = "unclosed"
            if closed is not None:
                kind = "comment" if bare[0] == "<" else "code"
                end = closed + 1
        elif bare[0] == "|":
            kind = "table"
        elif bare in ("-", "*"):  # an empty bullet
            kind = None
        else:
            kind = "prose"
        if kind:
            yield kind, index, end
        index = end


def count_items(lines: list[str]) -> int:
    """The number of list items among some lines."""
    return sum(kind == "item" for kind, _, _ in scan(lines))


def _item_end(lines: list[str], start: int, timed: bool) -> int:
    """The position after an item's last indented line."""
    margin = indent_of(lines[start])
    end = start + 1
    for index in range(end, len(lines)):
        line = lines[index]
        if not line.strip():
            continue
        deeper = indent_of(line) - margin
        if deeper < 1 or (deeper == 1 and TYPED_BULLET.match(line)) or (timed and _TIMED.match(line)):
            break
        end = index + 1
    return end


def join_text(first: str, following: list[str]) -> str:
    """An item's text: its later lines lose the indent that they share."""
    if not following:
        return first
    margin = min(len(line) - len(line.lstrip(BLANKS)) for line in following if line.strip())
    return "\n".join([first, *(line[margin:].rstrip() for line in following)]).strip()


def indented(following: list[str], margin: int = 2) -> list[str]:
    """An item's later lines, indented. Empty ones stay empty."""
    return [" " * margin + line if line else "" for line in following]


def storable(text: str) -> str:
    """The text as it would read back from a list item.

    A line that starts with a time would be read as a new entry, so it is joined to the line before.
    """
    lines: list[list[str]] = []
    for line in text.strip().splitlines():
        if lines and _TIMED.match(line):
            lines[-1].append(line.strip())
        else:
            lines.append([line.rstrip()])
    first, *following = [" ".join(filter(None, parts)) for parts in lines] or [""]
    return join_text(first, following)

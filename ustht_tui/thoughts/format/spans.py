"""Finding the list items in markdown, and telling them from code, comments and prose."""

import re
from collections.abc import Iterator
from typing import Literal

from ustht_tui.text.patterns import lazy

Kind = Literal["item", "heading", "prose", "table", "code", "comment", "conflict", "unclosed"]

BULLET = lazy(
    r"\s*(?:[-*+]\s+|[-*+](?=[\[［【]|[^\W\x00-\x7f])|[•·●◦▪－＊–—]\s*|\d{1,3}(?:[.)]\s+|[、．）]\s*))"
)
_TIMED = lazy(r"\s*(?:- )?[\[【]\d\d?[:：]\d\d[\]】]")
_RULE = lazy(r"\s*([-*_=])[ \t]*(?:\1[ \t]*){2,}+$")
_CONFLICT = lazy(r"(?:<{7}|>{7}|\|{7})(?: |$)")
_FENCE = lazy(r"`{3,}(?=[^`]*$)|~{3,}")
_HEADING = lazy(r"#{1,6}(?:\s|$)|#{2,6}[^#]")
_BLANKS = " \t\u3000\u00a0"


def indent_of(line: str) -> int:
    margin = line[: len(line) - len(line.lstrip(_BLANKS))]
    return len(margin) + 3 * margin.count("\t") + margin.count("\u3000")


def is_rule(line: str) -> bool:
    return bool(_RULE.match(line))


def is_conflict(line: str) -> bool:
    return bool(_CONFLICT.match(line))


def is_heading(line: str) -> bool:
    return bool(_HEADING.match(line))


def scan(lines: list[str], *, timed: bool = False) -> Iterator[tuple[Kind, int, int]]:
    """Spans as (kind, start, end). With `timed`, a line that starts with a time is always a new item."""
    index, total = 0, len(lines)
    never_closed: set[str] = set()
    while index < total:
        line, end = lines[index], index + 1
        bare = line.strip()
        kind: Kind | None
        if not bare or (bare[-1] in "-*_=" and is_rule(line)):
            kind = None
        elif line.startswith("- ") or BULLET.match(line) or (timed and _TIMED.match(line)):
            kind = "item"
            if end < total and not lines[end].startswith("- "):
                end = _item_end(lines, index, timed)
        elif is_heading(line):
            kind = "heading"
        elif _CONFLICT.match(line):
            kind = "conflict"
        elif bare.startswith("<!--") or _FENCE.match(bare):
            closed = _closing_line(lines, index, never_closed)
            kind = "unclosed" if closed is None else "comment" if bare[0] == "<" else "code"
            end = end if closed is None else closed + 1
        else:
            kind = "table" if bare[0] == "|" else None if bare in ("-", "*") else "prose"
        if kind:
            yield kind, index, end
        index = end


def count_items(ended_lines: list[str]) -> int:
    """As many as `scan` finds; at once where there are only plain items, headings and empty lines."""
    text = "".join(("\n", *ended_lines))
    if "\r" not in text and not re.search(r"\n(?!- [^-\s]|#+ |\n|\Z)", text):
        return text.count("\n- ")
    return sum(kind == "item" for kind, _, _ in scan(ended_lines))


def _item_end(lines: list[str], start: int, timed: bool) -> int:
    margin, end = indent_of(lines[start]), start + 1
    for index in range(end, len(lines)):
        line = lines[index]
        if not line.strip():
            continue
        deeper = indent_of(line) - margin
        if deeper < 1 or (deeper == 1 and BULLET.match(line)) or (timed and _TIMED.match(line)):
            break
        end = index + 1
    return end


def _closing_line(lines: list[str], start: int, never_closed: set[str]) -> int | None:
    """An opener that is never closed hides nothing. Remembering that keeps the scan linear."""
    opener = lines[start].strip()
    fence = _FENCE.match(opener)
    if opener[0] not in never_closed:
        for index in range(start + bool(fence), len(lines)):
            bare = lines[index].strip()
            if (bare.startswith(fence[0]) and not bare.strip(opener[0])) if fence else "-->" in bare:
                return index
    never_closed.add(opener[0])
    return None


def split_bullet(line: str) -> tuple[str, str]:
    match = BULLET.match(line)
    return (match[0], line[match.end() :].strip()) if match else ("", line.strip())


def join_text(first: str, following: list[str]) -> str:
    """An item's text: its later lines lose the indent that they share."""
    if not following:
        return first
    margin = min(len(line) - len(line.lstrip(_BLANKS)) for line in following if line.strip())
    return "\n".join([first, *(line[margin:].rstrip() for line in following)]).strip()


def indented(following: list[str], margin: int = 2) -> list[str]:
    return [" " * margin + line if line else "" for line in following]


def storable(text: str) -> str:
    """Text in the form in which an item gives it back. A line that would be a new entry joins the last."""
    lines: list[list[str]] = []
    for line in text.strip().splitlines():
        if lines and _TIMED.match(line):
            lines[-1].append(line.strip())
        else:
            lines.append([line.rstrip()])
    first, *following = [" ".join(filter(None, parts)) for parts in lines] or [""]
    return join_text(first, following)

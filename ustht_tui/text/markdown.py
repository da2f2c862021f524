"""Markdown by the line: fences, headings and list items, as people type them. Line numbers start at 0."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ustht_tui.text.patterns import regex

HEADING_MARK = r"#{1,6}(?=\s|$)|#{2,6}(?=[^#])"  # `##标题` is a heading, and `#tag` is none
HEADING = regex(rf"({HEADING_MARK})\s*(.*)")
BULLET = regex(r"\s*(?:[-*+]|\d{1,9}[.)])\s+")
# Also what a word processor or a Chinese keyboard makes of one.
TYPED_BULLET = regex(
    r"\s*(?:[-*+]\s+|[-*+](?=[\[［【]|[^\W\x00-\x7f])|[•·●◦▪－＊–—]\s*|\d{1,3}(?:[.)]\s+|[、．）]\s*))"
)
FENCE = regex(r"\s*(`{3,}(?=[^`]*$)|~{3,})\s*([^`\s]*)")
BLANKS = " \t\u3000\u00a0"
_RULE = regex(r"\s*([-*_=])[ \t]*(?:\1[ \t]*){2,}+$")
_CLOSER_DEPTH = 8  # a mark that is indented further than this is part of the code


class Fence(NamedTuple):
    """A fenced code block, from its opening line to the line after its closing one."""

    start: int
    stop: int
    language: str


def indent_of(line: str) -> int:
    """A line's indentation in columns. A tab is four, and a full-width space two."""
    margin = line[: len(line) - len(line.lstrip(BLANKS))]
    return len(margin) + 3 * margin.count("\t") + margin.count("\u3000")


def is_rule(line: str) -> bool:
    """Whether a line is a horizontal rule, or a heading's underline."""
    return bool(_RULE.match(line))


def split_bullet(line: str) -> tuple[str, str]:
    """A line's list mark, which may be empty, and its text."""
    match = TYPED_BULLET.match(line)
    if not match:
        return "", line.strip()
    return match[0], line[match.end() :].strip()


def with_plain_space(line: str) -> str:
    """Make the space after a heading's or an item's mark an ASCII one, which a strict parser needs."""
    match = BULLET.match(line) or re.match(rf" *(?:{HEADING_MARK})\s", line)
    if not match:
        return line
    return re.sub(r"(?<=\S)[\u00a0\u3000]", " ", match[0]) + line[match.end() :]


def closing_line(lines: Sequence[str], start: int, never_closed: set[str]) -> int | None:
    """The line that closes the fence or HTML comment that opens at `start`.

    One that is never closed hides nothing. Its first character is added to `never_closed`, which keeps a scan linear.
    """
    kind = lines[start].lstrip()[0]
    if kind in never_closed:
        return None
    fence = FENCE.match(lines[start])
    deepest = indent_of(lines[start]) + _CLOSER_DEPTH
    first = start + 1 if fence else start  # a comment may close on its own line
    for index in range(first, len(lines)):
        line = lines[index]
        if not fence and "-->" in line:
            return index
        if fence and fence[1] in line and not line.strip().strip(kind) and indent_of(line) <= deepest:
            return index
    never_closed.add(kind)
    return None


def fences(lines: Sequence[str]) -> list[Fence]:
    """The code blocks that are closed."""
    found = []
    stop = 0
    never_closed: set[str] = set()
    for start, line in enumerate(lines):
        if start < stop or ("```" not in line and "~~~" not in line):
            continue
        opener = FENCE.match(line)
        if not opener:
            continue
        closed = closing_line(lines, start, never_closed)
        if closed:
            stop = closed + 1
            found.append(Fence(start, stop, opener[2].lower()))
    return found


def code_lines(lines: Sequence[str]) -> set[int]:
    """The numbers of the lines in code blocks, their fences included."""
    return {number for fence in fences(lines) for number in range(fence.start, fence.stop)}


def prose(lines: Sequence[str], start: int = 0, stop: int | None = None) -> Iterator[tuple[int, str]]:
    """Numbered lines outside code blocks."""
    part = lines[start:stop]
    code = code_lines(part)
    return ((start + number, line) for number, line in enumerate(part) if number not in code)

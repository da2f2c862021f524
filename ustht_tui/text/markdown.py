"""Markdown by the line: fences, headings and list items, as people type them. Line numbers start at 0."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

HEADING_MARK = r"#{1,6}(?=\s|$)|#{2,6}(?=[^#])"  # `##标题` is a heading, and `#tag` is none
HEADING = re.compile(rf"({HEADING_MARK})\s*(.*)")
BULLET = re.compile(r"\s*(?:[-*+]|\d{1,9}[.)])\s+")
# Also what a word processor or a Chinese keyboard makes of one.
TYPED_BULLET = re.compile(
    r"\s*(?:[-*+]\s+|[-*+](?=[\[［【]|[^\W\x00-\x7f])|[•·●◦▪－＊–—]\s*|\d{1,3}(?:[.)]\s+|[、．）]\s*))"
)
FENCE = re.compile(r"\s*(`{3,}(?=[^`]*$)|~{3,})\s*([^`\s]*)")
BLANKS = " \t\u3000\u00a0"
_RULE = re.compile(r"\s*([-*_=])[ \t]*(?:\1[ \t]*){2,}+$")
_CLOSER_DEPTH = 8  # a mark that is indented further than this is part of the code


class Fence(NamedTuple):
    start: int
    stop: int
    language: str


def indent_of(line: str) -> int:
    margin = line[: len(line) - len(line.lstrip(BLANKS))]
    return len(margin) + 3 * margin.count("\t") + margin.count("\u3000")


def is_rule(line: str) -> bool:
    return bool(_RULE.match(line))


def split_bullet(line: str) -> tuple[str, str]:
    match = TYPED_BULLET.match(line)
    return (match[0], line[match.end() :].strip()) if match else ("", line.strip())


def with_plain_space(line: str) -> str:
    """A strict parser knows a heading or an item only by an ASCII space after its mark."""
    match = BULLET.match(line) or re.match(rf" *(?:{HEADING_MARK})\s", line)
    return re.sub(r"(?<=\S)[\u00a0\u3000]", " ", match[0]) + line[match.end() :] if match else line


def closing_line(lines: Sequence[str], start: int, never_closed: set[str]) -> int | None:
    """Of a fence or comment. One that is never closed hides nothing; remembering that keeps a scan linear."""
    fence, kind = FENCE.match(lines[start]), lines[start].lstrip()[0]
    deepest = indent_of(lines[start]) + _CLOSER_DEPTH
    for index in () if kind in never_closed else range(start + bool(fence), len(lines)):
        line = lines[index]
        if not fence and "-->" in line:
            return index
        if fence and fence[1] in line and not line.strip().strip(kind) and indent_of(line) <= deepest:
            return index
    never_closed.add(kind)
    return None


def fences(lines: Sequence[str]) -> list[Fence]:
    found, stop, never_closed = [], 0, set[str]()
    for start, line in enumerate(lines):
        opener = start >= stop and ("```" in line or "~~~" in line) and FENCE.match(line)
        if opener and (closed := closing_line(lines, start, never_closed)):
            stop = closed + 1
            found.append(Fence(start, stop, opener[2].lower()))
    return found


def code_lines(lines: Sequence[str]) -> set[int]:
    return {number for fence in fences(lines) for number in range(fence.start, fence.stop)}


def prose(lines: Sequence[str], start: int = 0, stop: int | None = None) -> Iterator[tuple[int, str]]:
    """Numbered lines outside code blocks."""
    part = lines[start:stop]
    code = code_lines(part)
    return ((start + number, line) for number, line in enumerate(part) if number not in code)

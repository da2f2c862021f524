"""Merging two markdown texts: each part under its own heading or label, and nothing said twice."""

import re
from collections.abc import Callable
from typing import NamedTuple

from ustht_tui.library.lines import spaced_heading
from ustht_tui.text.judging.identity import identity_key
from ustht_tui.text.markdown import BULLET, fences, prose
from ustht_tui.text.markup import without_emphasis

_LABEL = re.compile(
    r"\*\*([^*\n]{1,40}?)(?:[:：]\*\*|\*\*[:：])\s*|(why|how to apply|原因|为什么|如何应用)[:：]\s*",
    re.IGNORECASE,
)
_SAME_LABEL = {
    "原因": "why",
    "为什么": "why",
    "reason": "why",
    "如何应用": "how to apply",
    "怎么做": "how to apply",
}


class Section(NamedTuple):
    # Its heading or bold label in lower case; `#` for a title, and empty for an unlabelled opening.
    label: str
    lines: list[str]  # with the line that has the label


def sections(lines: list[str]) -> list[Section]:
    """Split a text at its headings and labels. The first section, which may be empty, has neither."""
    found = [Section("", [])]
    outside_code = dict(prose(lines))
    for number, line in enumerate(lines):
        label = _label_of(line) if number in outside_code else None
        if label is not None:
            found.append(Section(label, []))
        found[-1].lines.append(line)
    return found


def _label_of(line: str) -> str | None:
    """The label of the section that this line opens, if it opens one."""
    heading = spaced_heading(line)
    if heading:
        return "#" if heading[1] == "#" else heading[2].strip().lower()
    label = _LABEL.match(line)
    if label:
        name = (label[1] or label[2]).strip().lower()
        return _SAME_LABEL.get(name, name)
    return None


def unlabelled(section: list[str]) -> list[str]:
    """A section's lines without its heading or label."""
    first = "" if spaced_heading(section[0]) else _LABEL.sub("", section[0], count=1)
    return _trimmed([first, *section[1:]])


def unsaid(lines: list[str], known: list[str]) -> list[str]:
    """The lines of the paragraphs and list items that `known` lacks.

    Whole paragraphs are compared, because leaving out single lines would break code and tables.
    """
    said = {_key(paragraph) for paragraph in _paragraphs(known)}
    new = []
    for paragraph in _paragraphs(lines):
        if _key(paragraph) not in said:
            new += paragraph
    return _trimmed(new)


def merged(kept: list[str], other: list[str], dress: Callable[[list[str]], list[str]] = list) -> list[str]:
    """All of `kept`, with what `other` adds to each section. `dress` may rewrite each addition."""
    result = sections(kept)
    for label, lines in sections(other):
        own_lines = _lines_under(label, result)
        if own_lines is None:
            addition = dress(_trimmed(lines))
            last_lines = result[-1].lines
            if last_lines and last_lines[-1].strip():
                addition = ["", *addition]
            result.append(Section(label, addition))
            continue
        if label:
            lines = unlabelled(lines)
        new = unsaid(lines, kept)
        if new:
            _append(own_lines, dress(new), is_list=bool(BULLET.match(new[0])))
    return _trimmed([line for section in result for line in section.lines])


def _lines_under(label: str, among: list[Section]) -> list[str] | None:
    """The lines of the first section with this label. A title and an unlabelled opening count as the same."""
    labels = ("#", "") if label in ("", "#") else (label,)
    for wanted in labels:
        for section in among:
            if section.label == wanted:
                return section.lines
    return None


def _append(section: list[str], addition: list[str], *, is_list: bool) -> None:
    """Add lines after a section's last text: as a new paragraph, unless they continue its list."""
    end = max((number + 1 for number, line in enumerate(section) if line.strip()), default=0)
    if end and not (is_list and BULLET.match(section[end - 1])):
        addition = ["", *addition]
    if not section:
        addition = [*addition, ""]
    section[end:end] = addition


def _key(paragraph: list[str]) -> str:
    """What a paragraph is compared by: code as it is, and prose without its label, bullet and emphasis."""
    text = " ".join(paragraph).strip()
    if text.startswith(("```", "~~~")):
        return "\n".join(paragraph).strip()
    mark = _LABEL.match(text) or BULLET.match(text)
    if mark:
        text = text[mark.end() :]
    return identity_key(without_emphasis(text))


def _paragraphs(lines: list[str]) -> list[list[str]]:
    """Split lines into paragraphs and list items, never inside a code block."""
    paragraphs: list[list[str]] = []
    in_code = {number for fence in fences(lines) for number in range(fence.start + 1, fence.stop)}
    for number, line in enumerate(lines):
        if not paragraphs or (number not in in_code and _opens_paragraph(line, above=lines[number - 1])):
            paragraphs.append([])
        paragraphs[-1].append(line)
    return paragraphs


def _opens_paragraph(line: str, above: str) -> bool:
    """Whether a line starts a list item, a bold label or, after a blank line or a heading, a paragraph."""
    if line.startswith(("**", "- ", "* ")):
        return True
    is_unindented = bool(line[:1].strip())
    return is_unindented and (not above.strip() or above.startswith("#"))


def _trimmed(lines: list[str]) -> list[str]:
    """The lines without the blank ones at either end."""
    filled = [number for number, line in enumerate(lines) if line.strip()]
    if not filled:
        return []
    return lines[filled[0] : filled[-1] + 1]

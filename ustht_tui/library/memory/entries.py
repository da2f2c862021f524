"""Adding, changing and removing the entries of MEMORY.md, in the form that its author gave it.

An entry is a list item or a table row with a link to a memory and a summary: `- [Title](file.md) — summary`.
"""

import re
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from ustht_tui.files.encoding import without_strays
from ustht_tui.library.lines import spaced_heading
from ustht_tui.library.memory import markdown
from ustht_tui.library.memory.folders import TYPES
from ustht_tui.library.memory.index import MAX_LINE_LENGTH
from ustht_tui.library.memory.markdown import Link
from ustht_tui.text.markdown import BULLET, prose
from ustht_tui.text.secrets import for_agents

_SECTION_WORDS = {
    "user": "users?|用户",
    "feedback": "feedback|反馈",
    "project": "projects?|项目",
    "reference": "references?|参考|引用",
}
_SECTION = re.compile(
    r"\W*(?:"
    + "|".join(f"(?P<{kind}>{words})" for kind, words in _SECTION_WORDS.items())
    + r")(?:\b|记忆|相关|信息)",
    re.IGNORECASE,
)
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_SUMMARY = re.compile(r"(?P<separator>\**\s*(?:—|–|--?|:|：)\s*).*")
_LINE_START = re.compile(r"\s*(?:\d+[.)])?\W*")  # a bullet or a number, and any marks
_LINK_TITLE = re.compile(r"\[([^\[\]]*)\]\([^()]*\)")
_MAX_TITLE = 80
_MAX_CELL = 120
_MIN_SUMMARY = 11  # with less room than this, an entry gets none
_MAX_WORD = 20  # a longer word is cut in the middle


class Entry(NamedTuple):
    """What the index is to say about a memory."""

    name: str
    summary: str
    type: str | None
    path: Path


class _Section(NamedTuple):
    """A heading of the index, and the type of memory that it names."""

    line: int
    type: str | None


def shortened(text: str, limit: int) -> str:
    """Put a text on one line of at most `limit` characters, cutting it between words where possible."""
    text = " ".join(text.split())
    if len(text) <= limit:
        return text
    cut = text[: max(limit - 1, 0)]
    if " " in cut[-_MAX_WORD:]:
        cut = cut.rpartition(" ")[0]
    return cut + "…"


def _sanitized(text: str) -> str:
    """Remove secrets, since every conversation loads the index, and links, which would read as other entries."""
    text = for_agents(without_strays(text))
    return _LINK_TITLE.sub(r"\1", text).replace("](", "] (")


def title_of(name: str) -> str:
    """Turn a memory's name into the title of a link: sanitized, shortened and escaped."""
    title = shortened(_sanitized(name), _MAX_TITLE)
    return re.sub(r"[\[\]\\|`<]", r"\\\g<0>", title)


def _table_cell(text: str) -> str:
    return shortened(_sanitized(text), _MAX_CELL).replace("|", "\\|")


def _with_summary(start: str, summary: str, separator: str = " — ") -> str:
    """Append as much of the summary as an index line has room for."""
    room = MAX_LINE_LENGTH - len(start) - len(separator)
    if not summary or room < _MIN_SUMMARY:
        return start
    return start + separator + shortened(_sanitized(summary), room)


def is_row(line: str) -> bool:
    """Whether the line is a row of a table."""
    return line.lstrip().startswith("|")


def is_entry(lines: list[str], link: Link) -> bool:
    """Whether the link's line exists for this link alone, so that it can come and go with it."""
    line = lines[link.line]
    link_count = len(list(markdown.links_in(line, 0, Path())))
    if link.written.startswith("[["):
        link_count += len(markdown.WIKI_LINK.findall(line))
    if link_count != 1:
        return False
    if is_row(line):
        return True
    starts_line = bool(_LINE_START.fullmatch(line[: link.start]))
    return starts_line and not line.startswith("#") and not _has_children(lines, link.line)


def _has_children(lines: list[str], number: int) -> bool:
    """Whether the next line is indented further than this one."""
    if number + 1 == len(lines) or not lines[number + 1].strip():
        return False
    return _indent(lines[number + 1]) > _indent(lines[number])


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def drop(lines: list[str], links: Iterable[Link]) -> None:
    """Remove links from the index. An entry goes whole; a link inside a sentence becomes its title."""
    last_first = sorted(links, reverse=True)
    whole = {link for link in last_first if is_entry(lines, link)}
    for link in last_first:
        if link in whole:
            del lines[link.line]
        else:
            lines[link.line] = link.replaced(lines[link.line], link.title)


def replace_summary(line: str, link: Link, old: str, new: str) -> str:
    """Return an entry's line with a new summary. In a table, only a cell that holds `old` is replaced."""
    if is_row(line):
        if not old:
            return line
        return line.replace(f"| {_table_cell(old)} |", f"| {_table_cell(new)} |")
    start = line[: link.end]
    rest = line[link.end :]
    summary = _SUMMARY.fullmatch(rest)
    if summary:
        return _with_summary(start, new, summary["separator"])
    if rest.strip():  # the link begins a sentence
        return line
    return _with_summary(start, new)


def _sections(lines: list[str]) -> list[_Section]:
    """List the headings. The file's title, such as `# Project memory`, names no type."""
    sections = []
    levels = []
    for number, line in prose(lines):
        heading = spaced_heading(line)
        if heading:
            marks, text = heading.groups()
            named = _SECTION.match(text)
            sections.append(_Section(number, named.lastgroup if named else None))
            levels.append(len(marks))
    if levels.count(1) == 1 and levels[0] == 1:
        sections[0] = sections[0]._replace(type=None)
    return sections


def section_types(lines: list[str]) -> list[str | None]:
    """Return for each line the type of memory that the nearest heading above it names."""
    named = dict(_sections(lines))
    types: list[str | None] = []
    current = None
    for number in range(len(lines)):
        types.append(current)
        current = named.get(number, current)
    return types


def add_all(lines: list[str], entries: Iterable[Entry], index: Path) -> None:
    """Add each entry as `add` does, but search for a place only once for a run of one type."""
    for _, (first, *others) in groupby(entries, key=lambda entry: entry.type):
        number = add(lines, first, index)
        run = [lines[number]]
        for entry in others:
            pair = [run.pop()]
            add(pair, entry, index)
            run += pair
        lines[number : number + 1] = run


def add(lines: list[str], entry: Entry, index: Path, old_line: str | None = None) -> int:
    """Add an entry to the lines of the file `index`, in the style of the entry above it. Returns its line's number.

    It goes under the heading of its type where the index has such headings, else at the end.
    `old_line` is the line that the entry had before, which is kept if it suits the new place.
    """
    sections = _sections(lines)
    section = _section_for(entry, sections)
    span = _section_span(lines, sections, section)
    link = markdown.link_to(title_of(entry.name), entry.path, index.parent)
    if old_line and not is_row(old_line):
        item = old_line
    else:
        item = _with_summary(f"- {link}", entry.summary)

    if entry.type and section.type and section.type != entry.type:
        marks = lines[section.line].split()[0]
        lines[span.stop : span.stop] = ["", f"{marks} {entry.type.capitalize()}", "", item]
        return span.stop + 3
    previous = next((number for number in reversed(span) if _is_linking_item(lines[number])), None)
    if previous is None:
        number = span.stop
        if number and not BULLET.match(lines[number - 1]):
            lines.insert(number, "")
            number += 1
        lines.insert(number, item)
        return number
    if not is_row(lines[previous]):
        return _insert_after_item(lines, previous, span.stop, item)
    if old_line and is_row(old_line):
        lines.insert(previous + 1, old_line)
    else:
        lines.insert(previous + 1, _row_like(lines[previous], link, entry))
    return previous + 1


def _section_for(entry: Entry, sections: list[_Section]) -> _Section:
    """Choose the section of the entry's type, else the last. An index without headings is one section."""
    for section in sections:
        if section.type and section.type == entry.type:
            return section
    if sections:
        return sections[-1]
    return _Section(0, None)


def _section_span(lines: list[str], sections: list[_Section], section: _Section) -> range:
    """Return a section's line numbers, without the blank lines at its end."""
    stop = next((other.line for other in sections if other.line > section.line), len(lines))
    while stop > section.line and not lines[stop - 1].strip():
        stop -= 1
    return range(section.line, stop)


def _is_linking_item(line: str) -> bool:
    """Whether the line is a top-level list item or a table row, with a link."""
    return line.startswith(("- ", "* ", "+ ", "|")) and any(markdown.links_in(line, 0, Path()))


def _insert_after_item(lines: list[str], previous: int, stop: int, item: str) -> int:
    """Insert a list item after the one at line `previous` and its indented lines, with its bullet. Returns where."""
    if item.startswith("- "):
        bullet = lines[previous][0]
        item = bullet + item[1:]
    number = previous + 1
    while number < stop and lines[number].startswith((" ", "\t")):
        number += 1
    lines.insert(number, item)
    return number


def _row_like(model: str, link: str, entry: Entry) -> str:
    """Write a table row with the link and the type where `model` has them, and the summary for its longest text."""
    inner = model.strip().removeprefix("|").removesuffix("|")
    model_cells = [cell.strip() for cell in _CELL_BORDER.split(inner)]
    cells = [""] * len(model_cells)
    text_columns = []
    for column, cell in enumerate(model_cells):
        if "](" in cell:
            cells[column] = link
        elif cell.lower() in TYPES:
            cells[column] = entry.type or ""
        else:
            text_columns.append(column)
    if text_columns:
        longest = max(text_columns, key=lambda column: len(model_cells[column]))
        cells[longest] = _table_cell(entry.summary)
    return f"| {' | '.join(cells)} |"

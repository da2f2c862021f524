"""Editing the lines of an index in the form that its author gave it: lists, tables and headings."""

import re
from collections.abc import Iterable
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
_HOOK = re.compile(r"(\**\s*(?:—|–|--?|:|：)\s*).*")
_MAX_TITLE = 80


class Entry(NamedTuple):
    name: str
    hook: str
    type: str | None
    path: Path


def shortened(text: str, limit: int) -> str:
    text = " ".join(text.split())
    if len(text) <= limit:
        return text
    cut = text[: max(limit - 1, 0)]
    return (cut.rpartition(" ")[0] if " " in cut[-20:] else cut) + "…"


def _inert(text: str) -> str:
    """Fit for every conversation to load: no secret, and no link that would read as another entry."""
    return re.sub(r"\[([^\[\]]*)\]\([^()]*\)", r"\1", for_agents(without_strays(text))).replace("](", "] (")


def title_of(name: str) -> str:
    return re.sub(r"[\[\]\\|`<]", r"\\\g<0>", shortened(_inert(name), _MAX_TITLE))


def with_hook(start: str, hook: str, separator: str = " — ") -> str:
    room = MAX_LINE_LENGTH - len(start) - len(separator)
    return start + separator + shortened(_inert(hook), room) if hook and room > 10 else start


def is_row(line: str) -> bool:
    return line.lstrip().startswith("|")


def is_entry(lines: list[str], link: Link) -> bool:
    """Whether the line exists for this link alone, so that it can come and go with it."""
    line, below = lines[link.line], "".join(lines[link.line + 1 : link.line + 2])
    by_name = len(markdown.WIKI_LINK.findall(line)) if link.written.startswith("[[") else 0
    if len(list(markdown.links_in(line, 0, Path()))) + by_name != 1:
        return False
    has_children = below.strip() and len(below) - len(below.lstrip()) > len(line) - len(line.lstrip())
    starts_line = re.fullmatch(r"\s*(?:\d+[.)])?\W*", line[: link.span[0]])
    return is_row(line) or bool(starts_line and not has_children and not line.startswith("#"))


def relinked(line: str, link: Link, text: str) -> str:
    return line[: link.span[0]] + text + line[link.span[1] :]


def drop(lines: list[str], links: Iterable[Link]) -> None:
    """An entry goes. A link inside somebody's sentence becomes its title."""
    for link, whole in sorted(((link, is_entry(lines, link)) for link in links), reverse=True):
        if whole:
            del lines[link.line]
        else:
            lines[link.line] = relinked(lines[link.line], link, link.title)


def rehooked(line: str, link: Link, old: str, new: str) -> str:
    if is_row(line):
        return line.replace(f"| {_cell(old)} |", f"| {_cell(new)} |") if old else line
    start, rest = line[: link.span[1]], line[link.span[1] :]
    if hook := _HOOK.fullmatch(rest):
        return with_hook(start, new, hook[1])
    return line if rest.strip() else with_hook(start, new)


def _cell(text: str) -> str:
    return shortened(_inert(text), 120).replace("|", "\\|")


def _sections(lines: list[str]) -> list[tuple[int, str | None]]:
    """Each heading, and the type that it names. A title such as `# Project memory` names none."""
    headings = [(n, match) for n, line in prose(lines) if (match := spaced_heading(line))]
    named = [(n, kind.lastgroup if (kind := _SECTION.match(match[2])) else None) for n, match in headings]
    if sum(len(match[1]) == 1 for _, match in headings) == 1 and len(headings[0][1][1]) == 1:
        named[0] = (named[0][0], None)
    return named


def section_type(lines: list[str], number: int) -> str | None:
    return next((kind for start, kind in reversed(_sections(lines)) if start < number), None)


def add(lines: list[str], entry: Entry, index: Path, written: str | None = None) -> None:
    """Under the heading of its type where the index has such headings, else at the end.

    `written` is the entry's line from elsewhere in the index, to keep if it suits the new place.
    """
    sections = _sections(lines)
    own = next((n for n, (_, kind) in enumerate(sections) if kind and kind == entry.type), None)
    start, stop = (sections[-1][0] if sections else 0), len(lines)
    if own is not None:
        start, stop = sections[own][0], sections[own + 1][0] if own + 1 < len(sections) else stop
    while stop > start and not lines[stop - 1].strip():
        stop -= 1
    link = markdown.link_to(title_of(entry.name), entry.path, index.parent)
    line = written if written and not is_row(written) else with_hook(f"- {link}", entry.hook)
    if own is None and entry.type and sections and sections[-1][1]:
        level = lines[start].split()[0]
        lines[stop:stop] = ["", f"{level} {entry.type.capitalize()}", "", line]
        return
    model = next((n for n in range(stop - 1, start - 1, -1) if _is_model(lines[n])), None)
    if model is None:
        lines[stop:stop] = [*([""] if stop and not BULLET.match(lines[stop - 1]) else []), line]
    elif is_row(lines[model]):
        lines.insert(
            model + 1, written if written and is_row(written) else _row_like(lines[model], link, entry)
        )
    else:
        after = next((n for n in range(model + 1, stop) if not lines[n].startswith((" ", "\t"))), stop)
        lines.insert(after, lines[model][0] + line[1:] if line.startswith("- ") else line)


def _is_model(line: str) -> bool:
    return line.startswith(("- ", "* ", "+ ", "|")) and any(markdown.links_in(line, 0, Path()))


def _row_like(model: str, link: str, entry: Entry) -> str:
    old = [cell.strip() for cell in _CELL_BORDER.split(model.strip().removeprefix("|").removesuffix("|"))]
    cells = [link if "](" in cell else entry.type or "" if cell.lower() in TYPES else "" for cell in old]
    if free := [n for n, cell in enumerate(old) if "](" not in cell and cell.lower() not in TYPES]:
        cells[max(free, key=lambda n: len(old[n]))] = _cell(entry.hook)
    return f"| {' | '.join(cells)} |"

"""A file as the memories in it: one, or in the dated layout several."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path

from ustht_tui.files.document import Document
from ustht_tui.library.frontmatter import Frontmatter, parse
from ustht_tui.library.lines import spaced_heading
from ustht_tui.library.memory import history, markdown
from ustht_tui.library.memory.folders import DAY, TYPES, Folder, is_dated_file
from ustht_tui.text.markdown import BULLET, prose

_DATE_KEYS = [(*parent, key) for key in ("date", "created", "modified") for parent in ((), ("metadata",))]


@dataclass(eq=False)
class Memory:
    """`lines[start:stop]` of its file."""

    folder: Folder
    document: Document
    lines: list[str]
    head: Frontmatter
    start: int
    stop: int
    alone: bool = True  # no other memory is in the file
    id: str = ""

    @property
    def path(self) -> Path:
        return self.document.path

    @cached_property
    def name(self) -> str:
        heading = next(filter(None, map(spaced_heading, self.lines[self.head.end :][:3])), None)
        return self.head.text("name") or (heading[2].strip() if heading else "") or self.path.stem

    @cached_property
    def description(self) -> str:
        return self.head.text("description")

    @cached_property
    def type(self) -> str | None:
        """As declared; else as its folder or the start of its file's name says."""
        declared = self.head.text("metadata", "type") or self.head.text("type")
        hints = (self.path.parent.name, re.split("[-_]", self.path.stem)[0])
        return declared.lower() or next((hint for hint in hints if hint in TYPES), None)

    @cached_property
    def body(self) -> str:
        return "\n".join(self.lines[self.head.end : self.stop]).strip("\n")

    @cached_property
    def prose(self) -> list[tuple[int, str]]:
        return list(prose(self.lines, self.head.end, self.stop))

    @cached_property
    def lead(self) -> str:
        return lead_of(self.prose)

    @property
    def is_log(self) -> bool:
        """A day's free notes, of which nobody expects a type, an index line or lasting content."""
        return not self.head.present and bool(DAY.match(self.path.name))

    @property
    def is_block(self) -> bool:
        """Whether its file is a container, so that its name and not its path identifies it."""
        return self.head.present and (not self.alone or is_dated_file(self.path))

    @cached_property
    def stated_date(self) -> date | None:
        return next(
            filter(None, map(date_in, [*(self.head.text(*k) for k in _DATE_KEYS), self.path.name])), None
        )

    def written(self, number: int) -> date | None:
        """The day on which this line was written, if the memory or git says."""
        return self.stated_date or self._line_dates.get("".join(self.lines[number : number + 1]).strip())

    @cached_property
    def _line_dates(self) -> dict[str, date]:
        return history.line_dates(self.path)


def lead_of(numbered: list[tuple[int, str]]) -> str:
    """The first paragraph or list item, which states what the memory is about."""
    parts: list[str] = []
    for _, line in numbered:
        apart = not line.strip() or line.startswith(("#", "---", "<!--", "|"))
        if parts and (apart or line.startswith("**") or BULLET.match(line)):
            break
        if not apart:
            parts.append(markdown.plain(line))
    return " ".join(parts)


def date_in(text: str) -> date | None:
    with suppress(ValueError):
        if (match := DAY.search(text)) and "1970" <= match[0] < "3000":
            return date.fromisoformat(match[0])
    return None


def memories_in(folder: Folder, document: Document) -> list[Memory]:
    """Never empty: a file in which nothing can be made out is one memory with problems."""
    lines, path = document.lines(), document.path
    heads = _heads(lines, path)
    starts = [head.start for head in heads]
    before = lines[: starts[0]] if heads else lines
    if not heads or any(line.strip() and not line.startswith("#") for line in before):
        heads, starts = [Frontmatter(path, 0, 0), *heads], [0, *starts]
    return [
        Memory(folder, document, lines, head, start, stop, alone=len(heads) == 1)
        for head, start, stop in zip(heads, starts, [*starts[1:], len(lines)], strict=True)
    ]


def _heads(lines: list[str], path: Path) -> list[Frontmatter]:
    """A `---` in a memory's text starts another memory only if a memory's keys follow it."""
    first = parse(lines, path)
    heads = [first] if first.present else []
    openers = [
        n for n in range(first.end, len(lines) - 1) if lines[n].rstrip() == "---" and ":" in lines[n + 1]
    ]
    outside_code = {number for number, _ in prose(lines)} if openers else set()
    for number in openers:
        if heads and number < heads[-1].end:
            continue
        head = parse(lines, path, number)
        typed = (head.text("type") or head.text("metadata", "type")).lower() in TYPES
        fits = typed or (is_dated_file(path) and ("description" in head.data or "date" in head.data))
        # A text that was cut short can leave a code block open, so the file's own date overrules one.
        if "name" in head.data and fits and (number in outside_code or head.text("date") == path.stem):
            heads.append(head)
    return heads

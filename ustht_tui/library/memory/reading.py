"""Parsing a file into memories. Most files hold one; a dated file, such as `user/2025-01-31.md`, holds several."""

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

_DATE_KEYS = ("date", "created", "modified")
_TITLE_WITHIN = 3  # lines below the frontmatter
_MAX_ID = 60


@dataclass(eq=False)
class Memory:
    """One memory: `lines[start:stop]` of its file, which begin with its frontmatter, `head`, if it has any."""

    folder: Folder
    document: Document
    lines: list[str]  # of the whole file
    head: Frontmatter
    start: int
    stop: int
    alone: bool = True  # no other memory is in the file
    id: str = ""

    @property
    def path(self) -> Path:
        return self.document.path

    @property
    def is_readme(self) -> bool:
        """Whether it only tells people what the folder is for."""
        return self.path.stem.upper() == "README" and not self.type

    @cached_property
    def name(self) -> str:
        """The name in the frontmatter; else a heading at the top of the text; else the file's name."""
        return self.head.text("name") or self._title() or self.path.stem

    def _title(self) -> str:
        for line in self.lines[self.head.end : self.head.end + _TITLE_WITHIN]:
            heading = spaced_heading(line)
            if heading:
                return heading[2].strip()
        return ""

    @cached_property
    def description(self) -> str:
        return self.head.text("description")

    @cached_property
    def type(self) -> str | None:
        """The type in the frontmatter; else the one that its folder or the start of its file's name says."""
        declared = self.head.text("metadata", "type") or self.head.text("type")
        if declared:
            return declared.lower()
        hints = (self.path.parent.name, name_prefix(self.path))
        return next((hint for hint in hints if hint in TYPES), None)

    @cached_property
    def body(self) -> str:
        return "\n".join(self.lines[self.head.end : self.stop]).strip("\n")

    @cached_property
    def prose(self) -> list[tuple[int, str]]:
        """The lines of the body outside code blocks, with their numbers in the file."""
        return list(prose(self.lines, self.head.end, self.stop))

    @cached_property
    def lead(self) -> str:
        """The first paragraph or list item."""
        return lead_of(self.prose)

    @property
    def is_log(self) -> bool:
        """Whether it is a day's free notes, which need no type, index entry or lasting content."""
        return not self.head.present and bool(DAY.match(self.path.name))

    @property
    def is_block(self) -> bool:
        """Whether its file is made for several memories, so that its name and not its path identifies it."""
        return self.head.present and (not self.alone or is_dated_file(self.path))

    def base_id(self, place: str) -> str:
        """Return its id, before that is made unique. `place` is its file's path inside its folder."""
        from_path = place[: -len(".md")]
        if self.is_block:
            return markdown.slug(self.name)[:_MAX_ID] or from_path
        return from_path

    @cached_property
    def stated_date(self) -> date | None:
        """The date in the frontmatter, else the one in the file's name."""
        for key in _DATE_KEYS:
            day = date_in(self.head.text(key)) or date_in(self.head.text("metadata", key))
            if day:
                return day
        return date_in(self.path.name)

    def written(self, number: int) -> date | None:
        """Return the day on which line `number` was written, if the memory or git says."""
        if self.stated_date:
            return self.stated_date
        line = self.lines[number] if number < len(self.lines) else ""
        return self._line_dates.get(line.strip())

    @cached_property
    def _line_dates(self) -> dict[str, date]:
        return history.line_dates(self.path)


def name_prefix(path: Path) -> str:
    """Return the first word of a file's name, which is often a type: `feedback` in `feedback_tests.md`."""
    return re.split("[-_]", path.stem)[0]


def lead_of(numbered_lines: list[tuple[int, str]]) -> str:
    """Return the first paragraph or list item, which states what the memory is about, as one plain line."""
    parts: list[str] = []
    for _, line in numbered_lines:
        is_text = bool(line.strip()) and not line.startswith(("#", "---", "<!--", "|"))
        if parts and (not is_text or line.startswith("**") or BULLET.match(line)):
            break
        if is_text:
            parts.append(markdown.plain(line))
    return " ".join(parts)


def date_in(text: str) -> date | None:
    """Return the first `YYYY-MM-DD` in a text, if it is a plausible date."""
    match = DAY.search(text)
    if match and "1970" <= match[0] < "3000":
        with suppress(ValueError):
            return date.fromisoformat(match[0])
    return None


def memories_in(folder: Folder, document: Document) -> list[Memory]:
    """Split a file into its memories. There is always one, even if nothing in the file can be made out."""
    lines = document.lines()
    heads = _frontmatter_blocks(lines, document.path)
    if not heads or _has_text(lines[: heads[0].start]):
        heads.insert(0, Frontmatter(document.path, 0, 0))
    stops = [head.start for head in heads[1:]] + [len(lines)]
    return [
        Memory(folder, document, lines, head, head.start, stop, alone=len(heads) == 1)
        for head, stop in zip(heads, stops, strict=True)
    ]


def _has_text(lines: list[str]) -> bool:
    """Whether there is more than headings and blank lines."""
    return any(line.strip() and not line.startswith("#") for line in lines)


def _frontmatter_blocks(lines: list[str], path: Path) -> list[Frontmatter]:
    """Find the frontmatter of each memory in a file. A later `---` counts only if a memory's keys follow it."""
    heads = []
    first = parse(lines, path)
    if first.present:
        heads.append(first)
    openers = [
        n for n in range(first.end, len(lines) - 1) if lines[n].rstrip() == "---" and ":" in lines[n + 1]
    ]
    if not openers:
        return heads
    outside_code = {number for number, _ in prose(lines)}
    for number in openers:
        if heads and number < heads[-1].end:
            continue
        head = parse(lines, path, number)
        # A text that was cut short can leave a code block open, so the file's own date overrules one.
        if _has_memory_keys(head, path) and (number in outside_code or head.text("date") == path.stem):
            heads.append(head)
    return heads


def _has_memory_keys(head: Frontmatter, path: Path) -> bool:
    if "name" not in head.data:
        return False
    declared = head.text("type") or head.text("metadata", "type")
    if declared.lower() in TYPES:
        return True
    return is_dated_file(path) and ("description" in head.data or "date" in head.data)

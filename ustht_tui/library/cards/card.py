"""One card or draft: a markdown file that records a lesson.

Its frontmatter has one of two *shapes*: version 3, with most fields under `metadata`, or flat.
"""

from __future__ import annotations

import re
from datetime import UTC, datetime
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from ustht_tui.files.document import Document
from ustht_tui.files.encoding import without_strays
from ustht_tui.files.plan import Plan
from ustht_tui.library import frontmatter
from ustht_tui.library.access import read_or_stand_in
from ustht_tui.library.lines import spaced_heading
from ustht_tui.messages import Refusal
from ustht_tui.text.markdown import indent_of, prose
from ustht_tui.text.secrets import secret_lines

TYPES = ("principle", "engineering", "research", "environment")
DOMAINS = ("principle", "coding", "research", "environment", "writing")  # the flat shape's types
STATUSES = ("valid", "stale", "retired")
VERIFY_FIELDS = ("verify_command", "verify_expected", "verify_failure_next")
MAX_CARD_BYTES = 1024 * 1024
MAX_DESCRIPTION_LENGTH = 1024

# Fields go by their version 3 names. The flat shape keeps these elsewhere, and the rest on top.
_FLAT_KEYS = {
    "type": ("domain",),
    "description": ("summary",),
    **{name: ("verify", name.removeprefix("verify_")) for name in VERIFY_FIELDS},
}
_FLAT_SIGNS = ("kind", "domain", "verify", "summary")  # top-level keys that only the flat shape has
_VERSION_3_TOP_KEYS = ("name", "description")
_DRAFT_SOURCE = re.compile(r"\s*<!--\s*draft-source:")


def utc_today() -> str:
    return datetime.now(UTC).date().isoformat()


def without_comments(text: str) -> str:
    """The text without its HTML comments, stripped. A comment that isn't closed runs to the next, or the end."""
    kept, *from_each_opener = text.split("<!--")
    for part in from_each_opener:
        _, _, after_comment = part.partition("-->")
        kept += after_comment
    return kept.strip()


class Section(NamedTuple):
    """What stands below a `##` heading."""

    line: int  # of the heading, counting from 1
    text: str  # without comments


class Card:
    """A card's or a draft's file, parsed. Fields are asked for by their version 3 names, whatever its shape."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.path = document.path
        self.lines = document.lines()
        self.head = frontmatter.parse(self.lines, self.path)
        self.head.root = None  # positions are most of a card's memory, and only problems need them
        top = self.head.data
        self.flat = "metadata" not in top and any(key in top for key in _FLAT_SIGNS)
        self._fields = self._read_fields()
        self.id = self.field("id") or self.field("name") or self.path.stem
        self.type = self.field("type")
        self.status = self.field("status")
        self.title = self.field("title")
        self.name = self.field("name") or self.title or self.path.stem
        self.description = self.field("description")

    def keys(self, name: str) -> tuple[str, ...]:
        """The path of frontmatter keys at which this card's shape keeps a field."""
        if self.flat:
            return _FLAT_KEYS.get(name, (name,))
        if name in _VERSION_3_TOP_KEYS:
            return (name,)
        return ("metadata", name)

    def _read_fields(self) -> dict[str, object]:
        """Every field's raw value, by its version 3 name."""
        if self.flat:
            fields = dict(self.head.data)
            kept_elsewhere = tuple(_FLAT_KEYS)
        else:
            metadata = self.head.get("metadata")
            fields = dict(metadata) if isinstance(metadata, dict) else {}
            kept_elsewhere = _VERSION_3_TOP_KEYS
        for name in kept_elsewhere:
            fields[name] = self.head.get(*self.keys(name))
        return fields

    def field(self, name: str) -> str:
        """A field as text, or "" if it is missing."""
        value = self._fields.get(name) or ""
        if isinstance(value, str):
            return value.strip()
        return self.head.text(*self.keys(name))

    def line_of(self, name: str) -> int:
        """The line of a field, counting from 1; if it is missing, that of the map that should hold it."""
        keys = self.keys(name)
        return self.positions.line_of(*keys) or self.positions.line_of(keys[0]) or 1

    @cached_property
    def positions(self) -> frontmatter.Frontmatter:
        """The frontmatter parsed again, with the line numbers that `head` has dropped."""
        return frontmatter.parse(self.lines, self.path)

    def listed(self, name: str) -> list[str]:
        """The items of a field that is a list in the flat shape, and separated by commas in version 3."""
        value = self._fields.get(name)
        if not value:
            return []
        parts = value if isinstance(value, list) else self.field(name).split(",")
        return [part.strip() for part in parts if isinstance(part, str) and part.strip()]

    @property
    def is_hidden(self) -> bool:
        """Whether it is private, so that no registry or stats of ours that gets published may name it."""
        return self.field("visibility") in ("private", "local-only")

    @property
    def body(self) -> str:
        return "\n".join(self.lines[self.head.end :])

    @cached_property
    def sections(self) -> dict[str, Section]:
        """The `##` sections by their headings, in lower case. Of two with one heading, the first counts."""
        names = {}  # by line index
        for index, line in self._lines_outside_code(containing="##"):
            heading = spaced_heading(line.lstrip(" "))
            if heading and heading[1] == "##" and indent_of(line) < 4:
                names[index] = " ".join(heading[2].strip(" \t#:：").lower().split())
        found: dict[str, Section] = {}
        for start, end in pairwise([*names, len(self.lines)]):
            text = without_comments("\n".join(self.lines[start + 1 : end]))
            found.setdefault(names[start], Section(start + 1, text))
        return found

    def section(self, name: str) -> str:
        """The text of a `##` section, or "" if there is none."""
        found = self.sections.get(name.lower())
        return found.text if found else ""

    @cached_property
    def source_lines(self) -> set[int]:
        """The indexes of the lines of the `draft-source` comment, which says where a draft came from."""
        found: set[int] = set()
        for start, line in self._lines_outside_code(containing="draft-source"):
            if _DRAFT_SOURCE.match(line):
                closers = (index for index in range(start, len(self.lines)) if "-->" in self.lines[index])
                end = next(closers, start)
                found.update(range(start, end + 1))
        return found

    @cached_property
    def secret_lines(self) -> list[int]:
        """The numbers of the lines that seem to hold a secret."""
        return secret_lines(self.lines)

    def _lines_outside_code(self, *, containing: str) -> list[tuple[int, str]]:
        """The body's lines that contain some text and aren't in a code block, each with its index."""
        return [(index, line) for index, line in prose(self.lines, self.head.end) if containing in line]

    def with_fields(self, **values: str) -> list[str]:
        """The file's lines with these fields set. Refuses a file without frontmatter.

        In a flat card only `type` and `status` are set, since that shape's validator rejects new keys.
        """
        if not self.head.present:
            raise self.document.refusal or Refusal("cards.not_a_card", path=self.path)
        lines = self.lines
        for name, value in values.items():
            is_allowed = not self.flat or name in ("type", "status")
            if is_allowed and self.field(name) != value:
                lines = frontmatter.set_value(lines, self.keys(name), value)
        return lines

    def set_fields(self, plan: Plan, **values: str) -> None:
        """Add to a plan the edit that sets these fields."""
        plan.edit(self.document).set_lines(self.with_fields(**values))

    def published_lines(self, verified: str) -> list[str]:
        """A draft's lines as they are published: in valid UTF-8, and without its `draft-source` comment.

        The status `draft` becomes `valid`, and a version 3 card's `last_verified` becomes the day `verified`.
        """
        values = {"last_verified": verified}
        if self.status == "draft":
            values["status"] = "valid"
        edited = self.with_fields(**values)
        added = len(edited) - len(self.lines)  # to the frontmatter, which moves the body down
        source = {index + added for index in self.source_lines}
        lines = [without_strays(line) for index, line in enumerate(edited) if index not in source]
        while lines and not lines[-1].strip():
            lines.pop()
        return lines

    def is_published_as(self, card: Card | None) -> bool:
        """Whether that card is this draft, published on whichever day."""
        if card is None or not (card.head.present and self.head.present):
            return False
        day = card.field("last_verified")
        return self.published_lines(day) == card.published_lines(day)


def read_card(path: Path) -> Card:
    """Read a card. Never fails: a file that can't be read is a card with that problem."""
    return Card(read_or_stand_in(path, MAX_CARD_BYTES))

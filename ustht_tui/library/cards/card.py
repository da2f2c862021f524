"""One card or draft, in either shape: version 3 (fields under `metadata`) or flat."""

from __future__ import annotations

import re
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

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
_DRAFT_SOURCE = re.compile(r"\s*<!--\s*draft-source:")


def utc_today() -> str:
    return datetime.now(UTC).date().isoformat()


def without_comments(text: str) -> str:
    if "<!--" not in text:
        return text.strip()
    kept, *commented = text.split("<!--")
    return (kept + "".join(part.partition("-->")[2] for part in commented)).strip()


class Card:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.path = document.path
        self.lines = document.lines()
        self.head = frontmatter.parse(self.lines, self.path)
        self.head.root = None  # positions are most of a card's memory, and only problems need them
        top = self.head.data
        self.flat = "metadata" not in top and any(
            key in top for key in ("kind", "domain", "verify", "summary")
        )
        self._fields = self._read_fields()
        self.id = self.field("id") or self.field("name") or self.path.stem
        self.type = self.field("type")
        self.status = self.field("status")
        self.title = self.field("title")
        self.name = self.field("name") or self.title or self.path.stem
        self.description = self.field("description")

    def keys(self, name: str) -> tuple[str, ...]:
        if self.flat:
            return _FLAT_KEYS.get(name, (name,))
        return (name,) if name in ("name", "description") else ("metadata", name)

    def _read_fields(self) -> dict[str, object]:
        own = self.head.data if self.flat else self.head.get("metadata")
        elsewhere = _FLAT_KEYS if self.flat else ("name", "description")
        moved = {name: self.head.get(*self.keys(name)) for name in elsewhere}
        return {**own, **moved} if isinstance(own, dict) else moved

    def field(self, name: str) -> str:
        value = self._fields.get(name) or ""
        return value.strip() if isinstance(value, str) else self.head.text(*self.keys(name))

    def line_of(self, name: str) -> int:
        keys = self.keys(name)
        return self.positions.line_of(*keys) or self.positions.line_of(keys[0]) or 1

    @cached_property
    def positions(self) -> frontmatter.Frontmatter:
        return frontmatter.parse(self.lines, self.path)

    def listed(self, name: str) -> list[str]:
        """A field that is a list in the flat shape, and separated by commas in version 3."""
        value = self._fields.get(name)
        if not value:
            return []
        parts = value if isinstance(value, list) else self.field(name).split(",")
        return [part.strip() for part in parts if isinstance(part, str) and part.strip()]

    @property
    def is_hidden(self) -> bool:
        """Then no registry or stats of ours that gets published may name it."""
        return self.field("visibility") in ("private", "local-only")

    @property
    def body(self) -> str:
        return "\n".join(self.lines[self.head.end :])

    @cached_property
    def sections(self) -> dict[str, tuple[int, str]]:
        """Each `##` heading, in lower case, with its line and its text."""
        starts = [
            (index, " ".join(match[2].strip(" \t#:：").lower().split()))
            for index, line in self._outside_code("##")
            if indent_of(line) < 4 and (match := spaced_heading(line.lstrip(" "))) and match[1] == "##"
        ]
        ends = [index for index, _ in starts[1:]] + [len(self.lines)]
        found: dict[str, tuple[int, str]] = {}
        for (start, name), end in zip(starts, ends, strict=False):
            found.setdefault(name, (start + 1, without_comments("\n".join(self.lines[start + 1 : end]))))
        return found

    def section(self, name: str) -> str:
        return self.sections.get(name.lower(), (0, ""))[1]

    @cached_property
    def source_lines(self) -> set[int]:
        """Where the `draft-source` comment stands, counting from 0."""
        found: set[int] = set()
        for start, line in self._outside_code("draft-source"):
            if _DRAFT_SOURCE.match(line):
                end = next((i for i in range(start, len(self.lines)) if "-->" in self.lines[i]), start)
                found.update(range(start, end + 1))
        return found

    @cached_property
    def secret_lines(self) -> list[int]:
        return secret_lines(self.lines)

    def _outside_code(self, having: str) -> list[tuple[int, str]]:
        return [(number, line) for number, line in prose(self.lines, self.head.end) if having in line]

    def with_fields(self, **values: str) -> list[str]:
        """The lines with these fields set. The flat shape's validator rejects new keys, so it gains none."""
        if not self.head.present:
            raise self.document.refusal or Refusal("cards.not_a_card", path=self.path)
        lines = self.lines
        for name, value in values.items():
            if self.field(name) != value and (not self.flat or name in ("type", "status")):
                lines = frontmatter.set_value(lines, self.keys(name), value)
        return lines

    def set_fields(self, plan: Plan, **values: str) -> None:
        plan.edit(self.document).set_lines(self.with_fields(**values))

    def published_lines(self, verified: str) -> list[str]:
        """A draft as it is published: without its source, in valid UTF-8, and verified on that day."""
        status = {"status": "valid"} if self.status == "draft" else {}
        edited = self.with_fields(last_verified=verified, **status)
        shift = len(edited) - len(self.lines)
        lines = [without_strays(line) for n, line in enumerate(edited) if n - shift not in self.source_lines]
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
    """Never fails: a file that can't be read is a card with that problem."""
    return Card(read_or_stand_in(path, MAX_CARD_BYTES))

"""What every source in the library has in common."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ustht_tui.messages import Message, Problem, Refusal
from ustht_tui.text.nearest import nearest


class Detail(NamedTuple):
    """A titled part of an item's detail. A `checks` line is (passed, what)."""

    title: Message
    lines: tuple[Message | str, ...] = ()
    checks: tuple[tuple[bool, Message], ...] = ()
    diff: tuple[str, ...] = ()


@dataclass(eq=False)
class Item:
    source: Literal["drafts", "cards", "memory", "skills", "rules"]
    id: str  # unique in its source, and what commands take
    name: str
    description: str
    type: str | None  # what the list groups by
    path: Path
    line: int = 1
    body: str = ""  # markdown
    badge: Message | str = ""  # a few characters at the end of the row
    problems: list[Problem] = field(default_factory=list)
    read_only: Message | None = None  # why it can't be edited here
    links: list[str] = field(default_factory=list)  # ids, in the same source, that it refers to
    fields: dict[str, Any] = field(default_factory=dict)  # more JSON
    details: Callable[[], list[Detail]] = list  # worked out only when the item is shown

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "name": self.name,
            "description": self.description,
            "type": self.type,
            "path": str(self.path),
            "line": self.line,
            **self.fields,
            "problems": [problem.to_json() for problem in self.problems],
        }


class Gauge(NamedTuple):
    label: Message
    used: int
    limit: int


@dataclass
class Listing:
    """One source, read. `items` are in the order in which they are shown, those of a type together."""

    items: list[Item] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)  # those that belong to no one item
    overview: list[Detail] = field(default_factory=list)  # about the source as a whole
    gauges: list[Gauge] = field(default_factory=list)
    watched: list[Path] = field(default_factory=list)  # folders and files that it reads, existing or not
    fields: dict[str, Any] = field(default_factory=dict)  # more JSON for `list`

    def all_problems(self) -> list[Problem]:
        return [*self.problems, *(problem for item in self.items for problem in item.problems)]

    def find(self, typed: str) -> Item:
        """By id; else by name or the start of an id, where only one fits."""
        for fits in (
            lambda item: item.id == typed,
            lambda item: item.name == typed,
            lambda item: bool(typed) and item.id.startswith(typed),
        ):
            matches = list(filter(fits, self.items))
            if len(matches) == 1:
                return matches[0]
            if matches:
                raise Refusal("library.ambiguous", id=typed, ids=", ".join(item.id for item in matches[:6]))
        if close := nearest(typed, [item.id for item in self.items], cutoff=0.5):
            raise Refusal("library.not_found_near", id=typed, nearest=close)
        raise Refusal("library.not_found", id=typed)

"""What the items of every library kind have in common.

A *kind*, or *source*, is one sort of item: cards, memory, skills and so on. A problem is *muted* if the person has
dismissed it.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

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
    """One card, memory, skill or the like, as lists and `show` need it."""

    source: str  # the name of its kind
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
    in_details: list[Problem] = field(default_factory=list)  # those of its problems that its details name

    @property
    def other_problems(self) -> list[Problem]:
        """The problems to show beside its details."""
        return [problem for problem in self.problems if problem not in self.in_details]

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


class Promotion(NamedTuple):
    """A text that is to become an item."""

    text: str
    origin: str  # where it came from, for people
    name: str
    tool: str | None = None  # the agent that is to read it
    file: str | None = None  # the id of the file to add it to
    paths: tuple[str, ...] = ()  # the globs that it is limited to


class Stale(NamedTuple):
    """An item that may no longer hold."""

    item: Item
    reason: Message
    problem: Problem | None = None  # what to dismiss if it does hold; without one, the verb is `confirm`


class Gauge(NamedTuple):
    """How much of a limit is used, such as the lines of an index."""

    label: Message
    used: int
    limit: int


@dataclass
class Listing:
    """One library kind, read. `items` are in the order in which they are shown, those of a type together."""

    items: list[Item] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)  # those that belong to no one item
    overview: list[Detail] = field(default_factory=list)  # about the source as a whole
    gauges: list[Gauge] = field(default_factory=list)
    watched: list[Path] = field(default_factory=list)  # folders and files that it reads, existing or not
    fields: dict[str, Any] = field(default_factory=dict)  # more JSON for `list`
    aside: list[Item] = field(default_factory=list)  # for the person only: never searched or told
    muted: list[tuple[list[Problem], Problem]] = field(default_factory=list)  # each with the list it has left

    def mute(self, hide: Callable[[Problem], bool]) -> None:
        """Move the problems that `hide` picks to `muted`, after putting back those that were muted before."""
        self.all_problems()  # some are only looked for when they are asked for
        for problems, problem in self.muted:
            problems.append(problem)
        self.muted = []
        for problems in (self.problems, *(item.problems for item in self.items)):
            for problem in list(filter(hide, problems)):
                problems.remove(problem)
                self.muted.append((problems, problem))

    def keep_only(self, is_wanted: Callable[[Path], bool]) -> None:
        """Take out the items and problems of all other files, and the problems that quote those items."""
        unwanted = [item for item in self.items if not is_wanted(item.path)]
        if not unwanted:
            return
        self.all_problems()  # some are only looked for when they are asked for
        self.items = [item for item in self.items if item not in unwanted]
        self.problems = [problem for problem in self.problems if is_wanted(problem.path or Path())]
        names = {name for item in unwanted for name in (item.id, str(item.path))}
        for item in self.items:
            item.problems = [
                problem for problem in item.problems if str(problem.message.values.get("other")) not in names
            ]

    def all_problems(self) -> list[Problem]:
        """The listing's own problems, then every item's. A subclass may run further checks at this point."""
        return [*self.problems, *(problem for item in self.items for problem in item.problems)]

    def problems_at(self, path: Path) -> list[Problem]:
        return [problem for problem in self.problems if problem.path == path]

    def find(self, typed: str) -> Item:
        """Find an item by its id, its name or the start of its id. One in `aside` is found only by its whole id."""
        items = [*self.items, *(item for item in self.aside if item.id == typed)]
        found = find_id(typed, {item.id: item.name for item in items})
        return next(item for item in items if item.id == found)


def find_id(typed: str, names: Mapping[str, str], *, whole: bool = False) -> str:
    """Find the id that was typed, or else the only one with that name or beginning. `names` maps ids to names.

    With `whole`, the beginning of an id is refused. Commands that remove an item ask for that, since running one
    twice would otherwise remove the next item that begins the same way.
    """
    if typed in names:
        return typed
    named = [id for id, name in names.items() if name == typed]
    matches = named or [id for id in names if typed and id.startswith(typed)]
    if len(matches) > 1:
        raise Refusal("library.ambiguous", id=typed, ids=", ".join(matches[:6]))
    if matches and whole and not named:
        raise Refusal("library.whole_id", id=typed, nearest=matches[0])
    if matches:
        return matches[0]
    close = nearest(typed, list(names), cutoff=0.5)
    if close:
        raise Refusal("library.not_found_near", id=typed, nearest=close)
    raise Refusal("library.not_found", id=typed)

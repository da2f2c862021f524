"""The brief: what is in force, for an agent to read before it starts."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from ustht_tui.messages import Message
from ustht_tui.store import scope
from ustht_tui.store.entry import Entry
from ustht_tui.store.format import spans
from ustht_tui.store.format.names import BACKLOG, GENERAL, PLANS
from ustht_tui.store.ranks import Rank, rank_of
from ustht_tui.store.store import Store
from ustht_tui.store.topics import loose_spans, topics_of
from ustht_tui.text.globs import applies
from ustht_tui.text.secrets import for_agents, is_withheld
from ustht_tui.text.tokens import estimate_tokens

_UNREVIEWED = "not-reviewed"  # in place of a dimension
_PLACES = {  # of the dimensions in a brief; the others stand at 0
    "rules": -4,
    "dev-stack": -3,
    "ui/outline": -2,
    "ui/details": -1,
    PLANS: 1,
    GENERAL: 2,
    BACKLOG: 3,
    _UNREVIEWED: 4,
}


class Point(Protocol):
    """What a brief needs of an entry. Hooks take theirs from the index."""

    @property
    def text(self) -> str: ...
    @property
    def dimension(self) -> str: ...
    @property
    def date(self) -> str | None: ...
    @property
    def topic(self) -> str: ...
    @property
    def state(self) -> str | None: ...
    @property
    def rank(self) -> int: ...


P = TypeVar("P", bound=Point)
Cost = Callable[[list[str]], int]


class _Filed(NamedTuple):
    entry: Entry
    text: str
    dimension: str
    date: str | None
    topic: str
    state: str | None
    rank: int


class Waiting(NamedTuple):
    """How mdbase differs from what the person has reviewed."""

    unreviewed: set[Entry]
    lifted: dict[Entry, str]  # reviewed entries that mdbase has lost or changed, with their topics


class Brief(NamedTuple):
    lines: list[str]  # markdown, in the store's own language so that it is the same for everyone
    entries: list[Entry]
    left_out: list[Entry]  # to fit the budget
    held: list[Entry]  # likely secrets and invisible text
    language: str

    @property
    def tokens(self) -> int:
        return estimate_tokens("\n".join(self.lines))

    @property
    def omission(self) -> Message | None:
        """The sentence that says what the budget left out."""
        if not self.left_out:
            return None
        counts = Counter(entry.dimension for entry in self.left_out)
        return Message("upkeep.left_out", count=len(self.left_out), dimensions=spread(counts))


def told_text(entry: Entry, language: str) -> str:
    """An entry's text as an agent is told it, with its scope."""
    return scope.as_told(entry.text, entry.marks.shape, language)


def make_brief(
    store: Store,
    waiting: Waiting,
    budget: int | None = None,
    paths: Sequence[str] = (),
    *,
    with_unreviewed: bool = False,
) -> Brief:
    """Make a brief of the reviewed entries in force, within a `budget` of tokens if one is given.

    With `paths`, it has only the entries that apply to one of these files. `with_unreviewed` adds the unreviewed
    ones, labelled, at the end. Likely secrets and invisible text are always held back.
    """
    language = store.dialect.name
    topics = topics_of(store) | waiting.lifted
    label = Message("reviewed.label").render(language)
    points = []
    for entry in (*waiting.lifted, *store.filed()):
        if not entry.in_force or (paths and not any(applies(entry.shape.paths, path) for path in paths)):
            continue
        text = told_text(entry, language)
        dimension = entry.dimension or GENERAL
        topic = topics.get(entry, "")
        point = _Filed(entry, text, dimension, entry.date, topic, entry.marks.state, rank_of(entry))
        if entry not in waiting.unreviewed:
            points.append(point)
        elif with_unreviewed:
            points.append(
                point._replace(text=f"[{label}] {text}", dimension=_UNREVIEWED, rank=Rank.UNREVIEWED)
            )
    held = [point for point in _in_order(points) if is_withheld(point.text)]
    withheld = set(held)
    arranged = Arrangement([point for point in points if point not in withheld], language)
    everything = arranged.points()
    chosen = set(everything)
    lines = arranged.render(chosen)
    if budget is not None and estimate_tokens("\n".join(lines)) > budget:
        chosen = arranged.within(budget, _tokens)
        lines = arranged.render(chosen)
    shown = [point.entry for point in everything if point in chosen]
    left_out = [point.entry for point in everything if point not in chosen]
    return Brief(lines, shown, left_out, [point.entry for point in held], language)


def untold(store: Store) -> Iterator[Message]:
    """Notices about what is in mdbase's files but in no brief: loose prose, and deprecated dimensions' entries."""
    files = store.dimension_files()
    places = [
        f"{file.name}:{line}"
        for file in files
        if not file.deprecated
        for line, _ in islice(loose_spans(file), 1)
    ]
    if places:
        yield Message("upkeep.brief_loose_text", places=", ".join(places))
    retired = Counter(
        entry.dimension
        for file in files
        if file.deprecated
        for entry in file.entries
        if entry.marks.retired is None
    )
    if retired:
        yield Message("upkeep.brief_deprecated", count=retired.total(), dimensions=spread(retired))


def spread(counts: Mapping[Any, int]) -> str:
    """Counts by dimension, as in "rules 3, plans 1"."""
    return ", ".join(f"{dimension} {count}" for dimension, count in counts.items())


def _title(language: str) -> list[str]:
    return [f"## {Message('upkeep.brief_title').render(language)}"]


def _heading(section: str) -> list[str]:
    return ["", f"### {section}", ""]


def _subheading(topic: str) -> list[str]:
    return ["", f"#### {for_agents(topic)}", ""] if topic else []


def _in_order(points: Iterable[P]) -> list[P]:
    def place(point: P) -> tuple[bool, int, str, str]:
        return (point.rank != Rank.PINNED, _PLACES.get(point.dimension, 0), point.dimension, point.date or "")

    return sorted(points, key=place)


def _tokens(lines: list[str]) -> int:
    return estimate_tokens("\n".join(lines) + "\n")


class Arrangement(Generic[P]):
    """Entries laid out as a brief: the pinned first, then by dimension, rules first, then by topic."""

    def __init__(self, points: Iterable[P], language: str) -> None:
        self._language = language
        self._pinned = Message("room.pinned_label").render(language)
        self._sections: dict[str, dict[str, list[P]]] = defaultdict(lambda: {"": []})
        for point in _in_order(points):
            self._sections[self._section_of(point)].setdefault(point.topic, []).append(point)

    def _section_of(self, point: P) -> str:
        if point.rank == Rank.PINNED:
            return f"{point.dimension} ({self._pinned})"
        return point.dimension

    def points(self) -> list[P]:
        return [
            point for section in self._sections.values() for points in section.values() for point in points
        ]

    def _item(self, point: P) -> list[str]:
        """An entry's lines in the brief."""
        first, *following = point.text.split("\n")
        if point.state == "doing":
            first = f"[{Message('thoughts.state_doing').render(self._language)}] {first}"
        return [f"- {first}", *spans.indented(following)]

    def render(self, chosen: set[P]) -> list[str]:
        """The brief's lines for the chosen entries. Without any, there are none."""
        lines: list[str] = []
        for name, section in self._sections.items():
            body: list[str] = []
            for topic, points in section.items():
                items = [line for point in points if point in chosen for line in self._item(point)]
                if items:
                    body += [*_subheading(topic), *items]
            if body and not body[0]:  # the dimension's heading ends in a blank line already
                del body[0]
            if body:
                lines += [*_heading(name), *body]
        if not lines:
            return []
        return _title(self._language) + lines

    def alone(self, point: P) -> list[str]:
        """An entry's lines, under its headings."""
        return [*_heading(self._section_of(point)), *_subheading(point.topic), *self._item(point)]

    def _added(self, point: P, headings: set[tuple[str, str]]) -> list[str]:
        """The lines that an entry adds to a brief which has these dimensions and topics already."""
        section, topic = self._headings_of(point)
        if section not in headings:
            return self.alone(point)
        if topic not in headings:
            return [*_subheading(point.topic), *self._item(point)]
        return self._item(point)

    def _headings_of(self, point: P) -> list[tuple[str, str]]:
        section = self._section_of(point)
        return [(section, ""), (section, point.topic)]

    def within(self, budget: int, cost_of: Cost, unless: Callable[[P], bool] | None = None) -> set[P]:
        """The entries that fit a budget, rank by rank. `unless` rules some out.

        Once a rank doesn't fit whole, later ones get nothing, even if a short entry of theirs would fit.
        """
        whole = budget - cost_of(_title(self._language))
        room = whole
        chosen: set[P] = set()
        headings: set[tuple[str, str]] = set()
        for rank in _by_rank(self.points()):
            is_full = False
            for point in rank:
                cost = cost_of(self._added(point, headings))
                if is_full and cost > room:
                    continue
                if cost_of(self.alone(point)) > whole or (unless and unless(point)):
                    continue  # one that could never fit doesn't keep the others out
                if cost > room:
                    is_full = True
                    continue
                chosen.add(point)
                room -= cost
                headings.update(self._headings_of(point))
            if is_full:
                break
        return chosen

    def cut(self, chosen: set[P], first: int, later: int, cost_of: Cost) -> list[set[P]]:
        """Cut the chosen entries into parts, each with its own headings. `first` and `later` are the parts' room."""
        parts: list[set[P]] = [set()]
        room = first
        headings: set[tuple[str, str]] = set()
        for point in self.points():
            if point not in chosen:
                continue
            if cost_of(self._added(point, headings)) > room:
                parts.append(set())
                room = later
                headings.clear()
            parts[-1].add(point)
            room -= cost_of(self._added(point, headings))
            headings.update(self._headings_of(point))
        return parts


def _by_rank(points: list[P]) -> list[list[P]]:
    """The entries in the order in which they get room, a list for each rank.

    In a rank the newest come first, and of one day's the shortest. Their place in the files would follow from their
    dimension, which may be a guess.
    """
    ranks = defaultdict(list)
    for point in sorted(
        points, key=lambda point: (point.date or "", -len(point.text), point.text), reverse=True
    ):
        ranks[point.rank].append(point)
    return [ranks[rank] for rank in sorted(ranks)]

"""Laying entries out as a brief, choosing those that fit a budget, and cutting them into parts."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache
from itertools import chain
from typing import Generic, Protocol, TypeVar

from ustht_tui.messages import Message
from ustht_tui.store.format import spans
from ustht_tui.store.format.names import BACKLOG, GENERAL, PLANS
from ustht_tui.store.ranks import Rank
from ustht_tui.text.secrets import for_agents

_MAX_MISSES = 50  # entries that are tried for the last bit of room
PERSONAL_SHARE = 4  # personal rules have one part in so many of a budget to themselves
UNREVIEWED = "not-reviewed"  # in place of a dimension
_PLACES = {  # of the dimensions in a brief; the others stand at 0
    "rules": -4,
    "dev-stack": -3,
    "ui/outline": -2,
    "ui/details": -1,
    PLANS: 1,
    GENERAL: 2,
    BACKLOG: 3,
    UNREVIEWED: 4,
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
    @property
    def personal(self) -> bool: ...


P = TypeVar("P", bound=Point)
Cost = Callable[[list[str]], int]


def _title(language: str) -> list[str]:
    return [f"## {Message('upkeep.brief_title').render(language)}"]


@lru_cache(maxsize=64)
def _as_personal(section: str, language: str) -> str:
    """A personal section's name. It says which rule wins, so that each part of a long brief does."""
    return Message("personal.heading", section=section).render(language)


def _heading(section: str) -> list[str]:
    return ["", f"### {section}", ""]


@lru_cache(maxsize=1024)  # looking for secrets is slow
def _subheading(topic: str) -> tuple[str, ...]:
    if not topic:
        return ()
    return ("", f"#### {for_agents(topic)}", "")


def in_order(points: Iterable[P]) -> list[P]:
    def place(point: P) -> tuple[bool, bool, int, str, str]:
        name = point.dimension
        return (point.personal, point.rank != Rank.PINNED, _PLACES.get(name, 0), name, point.date or "")

    return sorted(points, key=place)


class Arrangement(Generic[P]):
    """Entries laid out as a brief: the pinned first, then by dimension, rules first, then by topic.

    Personal entries follow in the same order, under headings of their own.
    """

    def __init__(self, points: Iterable[P], language: str) -> None:
        self._language = language
        self._pinned = Message("room.pinned_label").render(language)
        self._sections: dict[str, dict[str, list[P]]] = defaultdict(lambda: {"": []})
        for point in in_order(points):
            self._sections[self._section_of(point)].setdefault(point.topic, []).append(point)

    def _section_of(self, point: P) -> str:
        section = point.dimension
        if point.rank == Rank.PINNED:
            section += f" ({self._pinned})"
        if point.personal:
            return _as_personal(section, self._language)
        return section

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
        if all(point.personal for point in chosen):
            return [f"## {Message('personal.title').render(self._language)}", *lines]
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
        for rank in self._turns(whole, cost_of):
            misses = 0
            for point in rank:
                if misses > _MAX_MISSES:
                    break
                if unless and unless(point):
                    continue
                cost = cost_of(self._added(point, headings))
                if cost > room:
                    if cost_of(self.alone(point)) <= whole:  # one that could never fit keeps no other out
                        misses += 1
                    continue
                chosen.add(point)
                room -= cost
                headings.update(self._headings_of(point))
            if misses:
                break
        return chosen

    def _turns(self, budget: int, cost_of: Cost) -> list[list[P]]:
        """The entries in the order in which they get room: personal rules up to their share, and then all by rank."""
        share = budget // PERSONAL_SHARE
        first = []
        rules = [rank for rank in self._ranks if rank[0].personal and rank[0].rank < Rank.PLAN]
        for point in chain.from_iterable(rules):
            cost = cost_of(self._item(point))
            if cost <= share:
                first.append(point)
                share -= cost
        served = set(first)
        turns = [first]
        for rank in self._ranks:
            if rank[0].personal:
                turns.append([point for point in rank if point not in served])
            else:
                turns.append(rank)
        return turns

    @cached_property
    def _ranks(self) -> list[list[P]]:
        return _by_rank(self.points())

    def cut(self, chosen: set[P], first: int, later: int, cost_of: Cost) -> list[set[P]]:
        """Cut the chosen entries into parts, each with its own headings. `first` and `later` are the parts' room."""
        parts: list[set[P]] = [set()]
        room = first
        headings: set[tuple[str, str]] = set()
        for point in self.points():
            if point not in chosen:
                continue
            cost = cost_of(self._added(point, headings))
            if cost > room:
                parts.append(set())
                room = later
                headings.clear()
                cost = cost_of(self.alone(point))
            parts[-1].add(point)
            room -= cost
            headings.update(self._headings_of(point))
        return parts


def _by_rank(points: list[P]) -> list[list[P]]:
    """The entries in the order in which they get room, a list for each rank, the project's before the personal.

    In a rank the newest come first, and of one day's the shortest. Their place in the files would follow from their
    dimension, which may be a guess.
    """
    ranks = defaultdict(list)
    for point in sorted(
        points, key=lambda point: (point.date or "", -len(point.text), point.text), reverse=True
    ):
        ranks[point.rank, point.personal].append(point)
    return [ranks[rank] for rank in sorted(ranks)]

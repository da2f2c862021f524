"""What changed in the store since the last look, and who changed it."""

from collections import Counter
from collections.abc import Container, Iterator
from typing import Any, Literal, NamedTuple, get_args

from ustht_tui.messages import Message
from ustht_tui.session.session import Session
from ustht_tui.store.entry import Entry
from ustht_tui.store.format import raw, stamps
from ustht_tui.store.format.dimension import Section

Place = Literal["inbox", "mdbase", "ignored"]
Part = tuple[Place, str]  # a day of the inbox, or one file
_MAX_TRACED = 500  # beyond this many changes in a part, they are put down to one author


class Event(NamedTuple):
    kind: Literal["added", "removed"]
    place: Place
    entry: Entry
    by: Literal["ustht", "other"]
    own: bool  # by this very session

    @property
    def message(self) -> Message:
        where = self.entry.dimension if self.place == "mdbase" else Message(f"activity.{self.place}")
        retired = self.kind == "added" and self.entry.is_retired
        return Message(f"activity.{'retired' if retired else self.kind}", where=where, what=self.entry.text)

    def to_json(self) -> dict[str, Any]:
        entry = self.entry
        return {
            "event": self.kind,
            "source": self.place,
            "by": self.by,
            "at": f"{stamps.now():%Y-%m-%d %H:%M:%S}",
            "id": entry.id,
            "text": entry.text,
            "date": entry.date,
            "dimension": entry.dimension,
            "status": entry.status,
            "path": entry.path,
            "line": entry.line,
        }


def likeness(entry: Entry) -> tuple[object, ...]:
    """Equal for an entry before and after its file was read again."""
    return (entry.date, entry.time, entry.text, entry.dimension, entry.status, entry.marks.state)


class Activity:
    """The store hands out the same list until a part changes, so an unchanged part costs one comparison."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.seen: dict[Part, list[Entry]] = {}
        self._sections: dict[Part, list[Section]] = {}

    def parts(self) -> Iterator[Part]:
        store = self.session.store
        yield from (("inbox", day) for day in store.days())
        yield from (("mdbase", name) for name in store.dimension_names())
        yield from (("ignored", name) for day in store.days() for name in store.names_on(day, raw.IGNORED))

    def read(self, part: Part) -> list[Entry]:
        store, (place, name) = self.session.store, part
        if place == "inbox":
            return store.day(name).pending
        return (store.dimension_file(name) if place == "mdbase" else store.raw_file(name)).entries

    def load(self) -> Iterator[Part]:
        """Take the first look, a part at a time."""
        for part in list(self.parts()):
            self.seen[part] = self.read(part)
            if part[0] == "mdbase":
                self._sections[part] = self.session.store.dimension_file(part[1]).sections
            yield part

    def events(self, places: Container[Place] = get_args(Place)) -> list[Event]:
        """What changed elsewhere waits for a later call."""
        earlier = self.seen
        self.seen = {part: entries for part, entries in earlier.items() if part[0] not in places}
        self.seen.update((part, self.read(part)) for part in self.parts() if part[0] in places)
        found: list[Event] = []
        for part in {**earlier, **self.seen}:
            before, after = earlier.get(part, []), self.seen.get(part, [])
            if before is not after:
                before, after = self._changed_sections(part) if part[0] == "mdbase" else (before, after)
                found += self._compare(part[0], before, after)
        return found

    def _changed_sections(self, part: Part) -> tuple[list[Entry], list[Entry]]:
        """The entries of the sections that went and came, which are few of a large file's."""
        before, after = self._sections.pop(part, []), []
        if part in self.seen:
            after = self._sections[part] = self.session.store.dimension_file(part[1]).sections
        kept = set(before).intersection(after)
        went, came = ([e for s in side if s not in kept for e in s.entries] for side in (before, after))
        return went, came

    def _compare(self, place: Place, before: list[Entry], after: list[Entry]) -> Iterator[Event]:
        removed, added = _surplus(before, after), _surplus(after, before)
        traced = len(removed) + len(added) <= _MAX_TRACED
        kinds: tuple[Literal["removed"], Literal["added"]] = ("removed", "added")
        for side, entries in enumerate((removed, added)):
            authors: dict[str, dict[object, int]] = {}
            for entry in entries:
                name = entry.block.name
                if name not in authors:
                    authors[name] = self._changes_to(name, side, traced)
                stamp = authors[name].get(entry.text) or authors[name].get(None)
                yield Event(
                    kinds[side], place, entry, "ustht" if stamp else "other", stamp in self.session.applied
                )

    def _changes_to(self, name: str, side: int, traced: bool) -> dict[object, int]:
        """The recent ustht change that took out or put in each text; under None, one that explains any."""
        stamps_by_text: dict[object, int] = {}
        for change in self.session.store.unsettled.changes:
            if change.record and name in change.files:
                moves = change.moves(name) if traced else ([], [])
                texts = [entry.text for entry in moves[side]] if any(moves) else [None]
                stamps_by_text.update(dict.fromkeys(texts, change.record.stamp))
        return stamps_by_text


def _surplus(entries: list[Entry], others: list[Entry]) -> list[Entry]:
    if not others:
        return entries
    spare, surplus = Counter(map(likeness, others)), []
    for entry in entries:
        if spare[like := likeness(entry)]:
            spare[like] -= 1
        else:
            surplus.append(entry)
    return surplus

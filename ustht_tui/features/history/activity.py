"""What changed in the store since the last look, and who changed it."""

from collections import Counter
from collections.abc import Container, Iterator
from typing import Any, Literal, NamedTuple, get_args

from ustht_tui.messages import Message
from ustht_tui.session.session import Session
from ustht_tui.store.entry import Entry
from ustht_tui.store.format import raw, stamps
from ustht_tui.store.format.dimension import Section
from ustht_tui.store.store import Store

Place = Literal["inbox", "mdbase", "ignored"]
Part = tuple[Place, str, Store]  # with a day of the inbox, or elsewhere a file's name
_MAX_TRACED = 500  # beyond this many changes in a part, they are put down to one author


class Event(NamedTuple):
    """An entry's arrival in a place, or its departure."""

    kind: Literal["added", "removed"]
    place: Place
    entry: Entry
    by: Literal["ustht", "other"]
    own: bool  # by this very session

    @property
    def message(self) -> Message:
        """The event as a sentence for the activity log."""
        where = self.entry.dimension if self.place == "mdbase" else Message(f"activity.{self.place}")
        if self.kind == "added" and self.entry.is_retired:
            return Message("activity.retired", where=where, what=self.entry.text)
        return Message(f"activity.{self.kind}", where=where, what=self.entry.text)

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
    """A value that is equal for an entry before and after its file was read again."""
    return (
        entry.date,
        entry.time,
        entry.text,
        entry.dimension,
        entry.status,
        entry.marks.state,
        entry.store_folder,
    )


class Activity:
    """Remembers the store's entries as last seen, and reports the differences as events.

    The store hands out the same list until a part changes, so an unchanged part costs one comparison.
    """

    def __init__(self, session: Session, stores: list[Store]) -> None:
        self.session = session
        self._stores = stores
        self.seen: dict[Part, list[Entry]] = {}
        self._sections: dict[Part, list[Section]] = {}

    def parts(self) -> Iterator[Part]:
        """Each store's parts: the inbox's days, then mdbase's files, then the ignored files."""
        for store in self._stores:
            yield from (("inbox", day, store) for day in store.days())
            yield from (("mdbase", name, store) for name in store.dimension_names())
            for day in store.days():
                yield from (("ignored", name, store) for name in store.names_on(day, raw.IGNORED))

    def read(self, part: Part) -> list[Entry]:
        """The part's entries, in the store as it was last read."""
        place, name, store = part
        if place == "inbox":
            return store.day(name).pending
        if place == "mdbase":
            return store.dimension_file(name).entries
        return store.raw_file(name).entries

    def load(self) -> Iterator[Part]:
        """Take the first look, a part at a time."""
        for part in list(self.parts()):
            place, name, store = part
            self.seen[part] = self.read(part)
            if place == "mdbase":
                self._sections[part] = store.dimension_file(name).sections
            yield part

    def events(self, places: Container[Place] = get_args(Place)) -> list[Event]:
        """What has changed in these places since they were last seen. The others wait for a later call."""
        earlier = self.seen
        self.seen = {part: seen for part, seen in earlier.items() if part[0] not in places}
        for part in self.parts():
            if part[0] in places:
                self.seen[part] = self.read(part)
        found: list[Event] = []
        for part in {**earlier, **self.seen}:
            before = earlier.get(part, [])
            after = self.seen.get(part, [])
            if before is after:
                continue
            place, _, _ = part
            if place == "mdbase":
                before, after = self._changed_sections(part)
            found += self._compare(place, before, after)
        return found

    def _changed_sections(self, part: Part) -> tuple[list[Entry], list[Entry]]:
        """The entries of the sections that went, and of those that came. They are few of a large file's."""
        _, name, store = part
        before = self._sections.pop(part, [])
        after = []
        if part in self.seen:
            after = store.dimension_file(name).sections
            self._sections[part] = after
        kept = set(before).intersection(after)
        went = [entry for section in before if section not in kept for entry in section.entries]
        came = [entry for section in after if section not in kept for entry in section.entries]
        return went, came

    def _compare(self, place: Place, before: list[Entry], after: list[Entry]) -> Iterator[Event]:
        """The removals and then the additions that lead from one list to the other."""
        removed = _surplus(before, after)
        added = _surplus(after, before)
        traced = len(removed) + len(added) <= _MAX_TRACED
        yield from self._attributed("removed", place, removed, traced)
        yield from self._attributed("added", place, added, traced)

    def _attributed(
        self, kind: Literal["added", "removed"], place: Place, entries: list[Entry], traced: bool
    ) -> Iterator[Event]:
        """An event for each entry, put down to ustht if a recent change of its own explains it."""
        stamps_by_file: dict[str, dict[str | None, int]] = {}
        for entry in entries:
            name = entry.block.name
            if name not in stamps_by_file:
                stamps_by_file[name] = self._changes_to(self.session.store_of(entry.path), name, kind, traced)
            stamp = stamps_by_file[name].get(entry.text) or stamps_by_file[name].get(None)
            by: Literal["ustht", "other"] = "ustht" if stamp else "other"
            yield Event(kind, place, entry, by, own=stamp in self.session.applied)

    def _changes_to(self, store: Store, name: str, kind: str, traced: bool) -> dict[str | None, int]:
        """For each text that a recent ustht change `kind` ("added" or "removed") in this file, that change's stamp.

        A stamp identifies a change. If its entries aren't known, or `traced` is false because there are too many to
        look at, it is under the key None, and counts as the author of any text.
        """
        stamps_by_text: dict[str | None, int] = {}
        for change in store.unsettled.changes:
            if not (change.record and name in change.files):
                continue
            removed, added = change.moves(name) if traced else ([], [])
            if not (removed or added):
                stamps_by_text[None] = change.record.stamp
            moved = added if kind == "added" else removed
            for entry in moved:
                stamps_by_text[entry.text] = change.record.stamp
        return stamps_by_text


def _surplus(entries: list[Entry], others: list[Entry]) -> list[Entry]:
    """The entries that `others` has no match for. Each of the others matches only once."""
    if not others:
        return entries
    spare = Counter(map(likeness, others))
    surplus = []
    for entry in entries:
        like = likeness(entry)
        if spare[like]:
            spare[like] -= 1
        else:
            surplus.append(entry)
    return surplus

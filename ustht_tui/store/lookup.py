"""Finding entries again: by id, and after the files were read anew."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ustht_tui.messages import Refusal
from ustht_tui.store.entry import Entry, make_id
from ustht_tui.store.format import raw
from ustht_tui.store.store import Store


def stranded(store: Store, days: Iterable[str] | None = None) -> list[Entry]:
    """The inbox lines marked as filed whose thought isn't in mdbase, ignored or pending.

    Such a thought was lost, or else reworded or removed on purpose.
    """
    found: list[Entry] = []
    if days is None:
        days = store.days()
    for day in days:
        records = store.records(day)
        if not records:
            continue
        elsewhere = {entry.key for entry in (*store.entries_on(day, raw.IGNORED), *store.day(day).pending)}
        for date in {entry.date for entry in records}:
            elsewhere.update(store.filed_on(date))
        for entry in records:
            if entry.key not in elsewhere:
                elsewhere.add(entry.key)
                found.append(entry)
    return found


def record_on_another_day(store: Store, entry: Entry, taken: set[Entry]) -> Entry | None:
    """Find the filed inbox line of an entry that a merge left under another date, and add it to `taken`.

    Lines that are in `taken` already are passed over.
    """
    if store.is_merged_by_union and not entry.marks.source:
        for record in stranded(store):
            if record.text == entry.text and record not in taken:
                taken.add(record)
                return record
    return None


class Reference(NamedTuple):
    """A typed name for an entry: its id, or `STORE:ID`."""

    id: str
    store: str | None = None

    @classmethod
    def read(cls, typed: str) -> "Reference":
        store, _, id = typed.rpartition(":")
        return cls(id, store.strip().lower() or None)

    def may_be_in(self, store: Store) -> bool:
        return self.store in (None, store.name)


class Ids:
    """The ids of some entries. Repeats share one; the second, in the order of `Store.entries`, is `ID-2`."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        seen: Counter[tuple[str, str]] = Counter()
        self._ids: dict[Entry, str] = {}
        for entry in entries:
            shared = entry.id
            in_store = (entry.store_folder, shared)  # each store numbers its own repeats
            seen[in_store] += 1
            self._ids[entry] = shared if seen[in_store] == 1 else f"{shared}-{seen[in_store]}"

    def of(self, entry: Entry) -> str:
        return self._ids.get(entry) or entry.id

    def matching(self, typed: str) -> list[Entry]:
        """The entries that a typed id may mean. It can be abbreviated."""
        start, _, number = typed.strip().lower().partition("-")
        wanted = "" if number == "1" else number
        return [
            e for e, known in self._ids.items() if start and known.startswith(start) and known[9:] == wanted
        ]


def find(store: Store, typed_ids: Sequence[str]) -> list[Entry]:
    """The entries that typed references name. A processed line that is nowhere else can be named too."""
    ids = Ids(store.entries())
    found = []
    for typed in typed_ids:
        matches = matching(store, typed, ids)
        if not matches:
            raise Refusal("thoughts.no_such_id", id=typed)
        if len(matches) > 1:
            raise Refusal("thoughts.ambiguous_id", id=typed, ids=", ".join(map(ids.of, matches[:6])))
        found += matches
    return list(dict.fromkeys(found))


def matching(store: Store, typed: str, ids: Ids | None = None) -> list[Entry]:
    """The entries that a typed reference may mean. `ids` are those of all entries, if the caller has them."""
    reference = Reference.read(typed)
    if not reference.may_be_in(store):
        return []
    ids = ids or Ids(store.entries())
    id = reference.id
    return ids.matching(id) or _restated_from(store, id) or Ids(stranded(store)).matching(id)


def _restated_from(store: Store, typed: str) -> list[Entry]:
    """The restated entries whose id, before they were restated, began with the typed text."""
    start = typed.strip().lower()
    restated = (entry for entry in store.entries() if entry.shape.original)
    return [
        entry for entry in restated if start and make_id(entry.date, entry.original_text).startswith(start)
    ]


def current(store: Store, entries: Sequence[Entry]) -> list[Entry]:
    """The same entries in the files as they are now. Refuses if one has changed or gone."""
    homes: dict[tuple[str, str | None], dict[object, list[Entry]]] = {}
    found = []
    if any(entry.in_mdbase for entry in entries):
        store.overrule()
    for entry in entries:
        home = (entry.block.name, entry.date)
        if home not in homes:
            homes[home] = {}
            for neighbour in _neighbours(store, entry):
                homes[home].setdefault((neighbour.line_key, neighbour.status), []).append(neighbour)
        same = homes[home].get((entry.line_key, entry.status))
        if not same or not entry.path.is_relative_to(store.root):
            raise Refusal("thoughts.changed", what=entry.text)
        match = entry if entry in same else same[0]
        same.remove(match)
        found.append(match)
    return list(dict.fromkeys(found))


def _neighbours(store: Store, entry: Entry) -> Iterable[Entry]:
    """The entries that now stand where this one stood: in its file, on its day."""
    name = entry.block.name
    if entry.status == "pending":
        return store.day(raw.read_name(name).day).pending
    if entry.in_mdbase:
        return store.dimension_file(name).on(entry.date)
    return store.raw_file(name).entries

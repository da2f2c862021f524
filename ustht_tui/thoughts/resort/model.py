"""What resort looks at, and what it proposes."""

from hashlib import sha256
from typing import Literal, NamedTuple

from ustht_tui.messages import Message
from ustht_tui.thoughts.edit.store_edit import StoreEdit
from ustht_tui.thoughts.entry import UNDATED, Entry, Key
from ustht_tui.thoughts.format.names import STANDARD
from ustht_tui.thoughts.store import Store
from ustht_tui.thoughts.topics import topics_of

_TIMED_DAYS = 14  # reading every raw file of an old store would hold up the app


class Proposal(NamedTuple):
    """In a duplicate or a conflict the last entry stays in force, and the others become history."""

    kind: Literal["duplicate", "conflict", "move", "merge"]
    entries: tuple[Entry, ...]
    reason: Message
    safe: bool  # plain `resort` applies it
    key: str  # the same for as long as the wording is, wherever the entries go
    title: str
    source: str | None = None  # the dimension that a move or a merge takes from
    target: str | None = None


class Snapshot(NamedTuple):
    entries: list[Entry]  # mdbase, then the inbox
    dimensions: list[str]  # those that take entries, or will once the inbox is sorted in
    captured: dict[Key, tuple[str, int]]  # time and order of recent thoughts, which mdbase doesn't keep
    topics: dict[Entry, str]  # the headings that some entries stand under

    def said_at(self, entry: Entry) -> tuple[str, str, int]:
        time, order = self.captured.get(entry.key, (entry.time or "", 0))
        return (entry.date or "", time, order)


def snapshot(store: Store) -> Snapshot:
    """Take it where the store is used; it can then go to another thread."""
    pending, filed_already = store.pending(), filed_by_skill(store)
    days = [day for day in store.days() if day != UNDATED][-_TIMED_DAYS:]
    lines = [*(entry for day in days for entry in store.records(day)), *pending]
    names = {*STANDARD, *store.dimensions(), *(entry.dimension for entry in pending if entry.dimension)}
    return Snapshot(
        [*store.filed(), *(entry for entry in pending if entry not in filed_already)],
        [name for name in sorted(names) if not store.is_deprecated(name)],
        {entry.key: (entry.time or "24:00", order) for order, entry in enumerate(lines, 1)},
        topics_of(store),
    )


def filed_by_skill(store: Store) -> set[Entry]:
    """Pending lines that are in mdbase already. Each is one thought with its copy, not a duplicate of it."""
    edits = StoreEdit(store, Message("files.some_change"))
    return {entry for entry in store.pending() if edits.claim_copy(entry)}


def key_of(*parts: str) -> str:
    return sha256("\0".join(parts).encode(errors="replace")).hexdigest()[:10]

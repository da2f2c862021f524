"""What resort looks at, and what it proposes."""

from collections.abc import Callable, Set
from pathlib import Path
from typing import Literal, NamedTuple

from ustht_tui.files.disk import confine
from ustht_tui.files.document import read_document
from ustht_tui.messages import Message
from ustht_tui.store.edit.store_edit import StoreEdit
from ustht_tui.store.entry import UNDATED, Entry, Key
from ustht_tui.store.format.names import STANDARD
from ustht_tui.store.format.raw import RECORD, read_name
from ustht_tui.store.store import Store
from ustht_tui.store.topics import topics_of

_TIMED_DAYS = 14  # reading every raw file of an old store would hold up the app


class OwnEdit(NamedTuple):
    """What accepting a proposal does to its one entry. `write` refuses, if at all, before it changes anything."""

    label: Message
    write: Callable[[StoreEdit, Entry], None]


class Proposal(NamedTuple):
    """In a duplicate or a conflict the last entry stays in force, and the others become history."""

    kind: Literal["duplicate", "conflict", "move", "merge", "deprecate", "update", "restate"]
    entries: tuple[Entry, ...]
    reason: Message
    safe: bool  # plain `resort` applies it
    key: str  # the same for as long as the wording is, wherever the entries go
    title: str
    source: str | None = None  # the dimension that a move or a merge takes from
    target: str | None = None
    sure: bool = True  # otherwise the two are only alike, and `kind` is a guess
    ordered: bool = True  # otherwise it can't be told which of the two came later
    caseless_key: str = ""  # under which earlier releases stored its rejection
    edit: OwnEdit | None = None

    def is_in(self, dismissed: Set[str]) -> bool:
        return self.key in dismissed or self.caseless_key in dismissed

    @property
    def is_pair(self) -> bool:
        """Then the person may also answer with `reversed` or `as_same`."""
        return self.kind in ("duplicate", "conflict") and len(self.entries) == 2 and not self.safe

    @property
    def label(self) -> Message:
        if self.edit:
            return self.edit.label
        return Message(f"upkeep.kind_{self.kind}") if self.sure else Message("upkeep.alike")

    def reversed(self) -> "Proposal":
        return self._replace(entries=self.entries[::-1], kind="conflict")

    def as_same(self) -> "Proposal":
        """The second wording stays, and a rule stays a rule."""
        is_rule = self.entries[0].dimension == "rules"
        return self._replace(kind="duplicate", target="rules" if is_rule else None)


class Snapshot(NamedTuple):
    entries: list[Entry]  # mdbase, then the inbox
    dimensions: list[str]  # those that take entries, or will once the inbox is sorted in
    captured: dict[Key, Entry]  # the raw lines of recent thoughts, whose times mdbase doesn't keep
    topics: dict[Entry, str]  # the headings that some entries stand under

    def said_at(self, entry: Entry) -> tuple[str, str, str, int]:
        line = self.captured.get(entry.key, entry)
        untimed = "" if line.in_mdbase else "24:00"
        return (entry.date or "", line.time or untimed, line.block.name, line.start)

    def tells_order(self, one: Entry, other: Entry) -> bool:
        """By their dates, their times, or their places in a file that is written as things are said."""
        if one.date != other.date:
            return bool(one.date and other.date)
        a, b = (self.captured.get(entry.key, entry) for entry in (one, other))
        if a.time and b.time and a.time != b.time:
            return True
        return (
            a.block.name == b.block.name
            and a is not b
            and (a.in_mdbase or read_name(a.block.name).role != RECORD)
        )


def snapshot(store: Store) -> Snapshot:
    """Take it where the store is used; it can then go to another thread."""
    pending, filed_already = store.pending(), filed_by_skill(store)
    days = [day for day in store.days() if day != UNDATED][-_TIMED_DAYS:]
    lines = [*(entry for day in days for entry in store.records(day)), *pending]
    names = {*STANDARD, *store.dimensions(), *(entry.dimension for entry in pending if entry.dimension)}
    return Snapshot(
        [*store.filed(), *(entry for entry in pending if entry not in filed_already)],
        [name for name in sorted(names) if not store.is_deprecated(name)],
        {entry.key: entry for entry in lines},
        topics_of(store),
    )


def filed_by_skill(store: Store) -> set[Entry]:
    """Pending lines that are in mdbase already. Each is one thought with its copy, not a duplicate of it."""
    edits = StoreEdit(store, Message("files.some_change"))
    return {entry for entry in store.pending() if edits.claim_copy(entry)}


def dismissed_path(store: Store) -> Path:
    return store.journal.state / "dismissed"


def read_dismissed(store: Store) -> set[str]:
    confine(dismissed_path(store), store.root)
    return set(read_document(dismissed_path(store)).text.split())

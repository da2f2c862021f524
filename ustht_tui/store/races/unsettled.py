"""What our last changes left behind as evidence: their records, and a link to each file they replaced.

The skill's scripts read a file, truncate it and write it back, without a lock. A write that began
before we replaced the file lands in the link; one that began after can bring old lines back.
`settle.py` mends both. This package's docstring has the rules.

A change *settles*, and its evidence may be deleted, two seconds after it is done. A line that landed in a link is
*late*. An old line that came back to the inbox is a *leftover*.
"""

import time
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ustht_tui.files import disk
from ustht_tui.files.document import Document, Signature, read_bytes, signature_of
from ustht_tui.files.journal import ENDED, Stale
from ustht_tui.files.record import FileRecord, Record
from ustht_tui.messages import Refusal
from ustht_tui.store.entry import Entry, LineKey
from ustht_tui.store.format import raw
from ustht_tui.store.format.layout import is_dimension_file, is_raw_file
from ustht_tui.store.store_files import StoreFiles

SETTLE_SECONDS = 2.0
_SETTLE_NS = int(SETTLE_SECONDS * 1e9)
_POLL_SECONDS = 0.005


def read_entries(name: str, document: Document) -> list[Entry]:
    """The entries in a document, parsed as the store's file of this name."""
    from ustht_tui.store.format.dimension import DimensionFile  # spares `add` and `status` 2 ms

    if is_raw_file(name):
        return raw.RawFile(document, name).entries
    if is_dimension_file(name):
        return DimensionFile(document, name).entries
    return []


def hunk_entries(
    name: str, file: FileRecord, heading: str, lines: list[str]
) -> list[tuple[Entry, list[str]]]:
    """The entries among some recorded lines, each with its own lines."""
    if not lines:
        return []
    lines = [heading, *(line.rstrip("\r\n") for line in lines)]
    document = Document(file.path, "\n".join(lines).encode("utf-8", "surrogateescape"))
    return [
        (entry, lines[entry.start : entry.start + entry.length]) for entry in read_entries(name, document)
    ]


def is_inbox_file(name: str) -> bool:
    """Whether a file holds captured lines, as against records or ignored ones."""
    return is_raw_file(name) and raw.read_name(name).role in (raw.AGENT, raw.OURS)


def adds_marker(file: FileRecord) -> bool:
    """Whether a recorded change put the processed marker at the top of a file."""
    return any(raw.is_marker(line) for hunk in file.hunks for line in hunk.new[:1])


def was_just_written(store: StoreFiles, name: str) -> bool:
    """Whether a file's writer may still have been at work when the store was listed."""
    return store.listed_at - store.files[name].modified_ns / 1e9 < SETTLE_SECONDS


def wait_for_writers(store: StoreFiles) -> None:
    """Wait while a dimension file that was read as empty may be between a writer's truncate and its write.

    Raises Stale once it is written, since what was planned knows nothing of its entries, headings and prose.
    """
    for path in store.dimensions_read_as_empty():
        now = signature_of(path)
        while now and not now.size and 0 <= time.time() - now.modified_ns / 1e9 < SETTLE_SECONDS:
            time.sleep(_POLL_SECONDS)
            now = signature_of(path)
        if now and now.size:
            raise Stale("files.stale", path=path)


def _takes_lines(name: str) -> bool:
    """Whether ustht adds lines to this file. It never does to the agent's own."""
    return is_raw_file(name) and raw.read_name(name).role != raw.AGENT


class Link(NamedTuple):
    """A replaced file that someone wrote to after we had read it."""

    name: str
    read: Document
    written: Document

    def late(self) -> list[Entry]:
        """The entries that the file gained after we had read it."""
        seen = Counter(entry.line_key for entry in read_entries(self.name, self.read))
        late = []
        for entry in read_entries(self.name, self.written):
            seen[entry.line_key] -= 1
            if seen[entry.line_key] < 0:
                late.append(entry)
        return late


class Change:
    """One of our changes that hasn't settled, read from its folder in the journal."""

    def __init__(self, store: StoreFiles, folder: Path) -> None:
        self.store = store
        self.folder = folder
        self.stamp = int(folder.name)
        self._links: dict[str, tuple[Signature | None, Link | None]] = {}
        self._moves: dict[str, tuple[list[Entry], list[Entry]]] = {}

    @cached_property
    def ended(self) -> int:
        """When the change was done, in nanoseconds."""
        try:
            return int(read_bytes(self.folder / ENDED, limit=20)[0] or self.stamp)
        except (Refusal, ValueError):
            return self.stamp

    @property
    def began(self) -> int:
        """When the change began, in nanoseconds. Its stamp is later than that if the clock was set back."""
        return min(self.stamp, self.ended)

    @property
    def deadline(self) -> int:
        """When the change settles."""
        return self.ended + _SETTLE_NS

    def noted(self, note: str) -> list[Any]:
        """The list that the change's plan stored under this key of its `notes`."""
        if not self.record:
            return []
        return list(self.record.notes.get(note, ()))

    @property
    def is_due(self) -> bool:
        """Whether it is time to settle."""
        # A deadline far ahead means that the clock was set back.
        return not 0 < self.deadline - time.time_ns() < 2 * _SETTLE_NS

    @cached_property
    def record(self) -> Record | None:
        """The change's record, or None if that can't be read."""
        ours = self.store.last_record
        if ours and str(ours.stamp) == self.folder.name:
            return ours
        try:
            return self.store.journal.load(self.folder / "change.json")
        except Refusal:
            return None

    @cached_property
    def files(self) -> dict[str, FileRecord]:
        """What it did to each file, by name in the store."""
        if not self.record:
            return {}
        return {self.store.name_of(file.path): file for file in self.record.files}

    @cached_property
    def days(self) -> set[str]:
        """The days of the inbox that it touched."""
        return {raw.read_name(name).day for name in self.files if is_raw_file(name)}

    def moves(self, name: str) -> tuple[list[Entry], list[Entry]]:
        """The entries that this change took out of a file, and those that it put in."""
        if name not in self._moves:
            removed: list[Entry] = []
            added: list[Entry] = []
            file = self.files.get(name)
            if file and file.kind == "list":
                for hunk in file.hunks:
                    removed += (entry for entry, _ in hunk_entries(name, file, hunk.heading, hunk.old))
                    added += (entry for entry, _ in hunk_entries(name, file, hunk.heading, hunk.new))
            self._moves[name] = (removed, added)
        return self._moves[name]

    def links(self) -> Iterator[Link]:
        """The files that it replaced, and that someone has written to since."""
        for link_name in disk.names_in(self.folder):
            if link_name.endswith(".link"):
                signature = signature_of(f"{self.folder}/{link_name}")
                if link_name not in self._links or self._links[link_name][0] != signature:
                    self._links[link_name] = (signature, self._read_link(self.folder / link_name))
                _, link = self._links[link_name]
                if link:
                    yield link

    def _read_link(self, path: Path) -> Link | None:
        """Compare a link with the copy of what we read. None if nothing was added, or a write is under way."""
        copy = path.with_suffix(".read")
        try:
            if path.is_symlink() or copy.is_symlink():
                return None
            written = read_bytes(path)[0]
            read = read_bytes(copy)[0]
            if not written or written == read or not (written.endswith(b"\n") or self.is_due):
                return None
            name, file = list(self.files.items())[int(path.stem)]
        except (Refusal, ValueError, IndexError):
            return None
        return Link(name, Document(file.path, read), Document(file.path, written))


class Unsettled:
    """The store's changes that haven't settled, oldest first."""

    def __init__(self, store: StoreFiles) -> None:
        self.store = store
        self.changes: list[Change] = []
        self.links: list[Link] = []
        self._look()

    def _look(self) -> None:
        """List the finished changes in the journal again."""
        known = {change.folder.name: change for change in self.changes}
        work = self.store.journal.work
        names = [] if work.parent.is_symlink() else disk.names_in(work)
        done = (n for n in names if n in known or (n.isdecimal() and (work / n / "change.json").exists()))
        self.changes = [known.get(name) or Change(self.store, work / name) for name in done]
        self.links = [link for change in self.changes for link in change.links()]
        for cached in ("standing", "overtaken"):
            vars(self).pop(cached, None)

    def refresh(self) -> set[str]:
        """Look at the journal again. Returns the days that may read differently now."""
        before = set(self.changes)
        links = self.links
        self._look()
        days = {day for change in before.symmetric_difference(self.changes) for day in change.days}
        return days | {
            raw.read_name(link.name).day for link in (*links, *self.links) if is_raw_file(link.name)
        }

    @cached_property
    def standing(self) -> list[Change]:
        """The changes that are still to be defended: not those that git wrote over, or that someone undid whole.

        A change counts as undone if an inbox, record or ignored file to which we add lines is exactly as it was
        before. The skill's scripts wouldn't restore such a file by accident.
        """
        ours = {
            name: file for change in self.changes for name, file in change.files.items() if _takes_lines(name)
        }
        foreign = {
            name for name, file in ours.items() if self.store.document(name).checksum != file.after.checksum
        }
        taken_back: set[str] = set()
        standing = []
        for change in self.changes:
            for name in foreign & change.files.keys():
                if self.store.document(name).checksum == change.files[name].before.checksum:
                    taken_back.add(name)
            if taken_back.isdisjoint(change.files) and change not in self.overtaken:
                standing.append(change)
        return standing

    @cached_property
    def overtaken(self) -> set[Change]:
        """The changes after which git wrote to the store, and all older ones.

        Our next change lists them in its notes, since its own writes may erase the signs that git was there.
        """
        store = self.store
        if not (store.checkout and self.changes):
            return set()
        noted = {stamp for change in self.changes for stamp in change.noted("overtaken")}
        overtaken = {change for change in self.changes if change.stamp in noted}
        for name in {*store.dimension_names(), *(name for change in self.changes for name in change.files)}:
            if is_raw_file(name) or is_dimension_file(name):
                overtaken.update(self._overtaken_in(name))
        last = max((change.stamp for change in overtaken), default=0)
        return {change for change in self.changes if change.stamp <= last}

    def _overtaken_in(self, name: str) -> list[Change]:
        """The changes after which git wrote this file."""
        store = self.store
        signature = self.store.files.get(name)
        writers = [change for change in self.changes if name in change.files]
        later = [
            c for c in self.changes if signature and c.stamp <= signature.modified_ns and c not in writers
        ]
        if not (writers or later):
            return []
        now = store.document(name).checksum
        if writers and now != writers[-1].files[name].after.checksum:
            # `git restore --source` writes a file without telling the index.
            put_back = any(change.files[name].before.checksum == now for change in writers)
            if put_back or store.is_from_git(name):
                return writers + later
        elif later and store.is_from_git(name):
            return later
        return []

    def wrote_last(self, name: str) -> bool:
        """Whether a file is as one of these changes left it."""
        now = self.store.document(name).checksum
        return any(
            name in change.files and change.files[name].after.checksum == now for change in self.changes
        )

    def may_affect(self, names: list[str]) -> bool:
        """A cheap test, reading no record, of whether these raw files can have leftovers or late lines."""
        written = [
            self.store.files[name].modified_ns for name in names if raw.read_name(name).role == raw.AGENT
        ]
        windows = ((change.stamp - _SETTLE_NS, change.deadline) for change in self.changes)
        return bool(self.links) or any(start <= at <= end for start, end in windows for at in written)

    def withdrawn(self, name: str) -> set[LineKey]:
        """The lines that we took out of this file, or have copied out of its link.

        A change is left out if the file was written after it settled, since having its lines back may be
        deliberate.
        """
        gone: set[LineKey] = set()
        signature = self.store.files.get(name)
        for change in self.standing:
            if change.record and (not signature or signature.modified_ns <= change.deadline):
                removed, added = change.moves(name)
                gone.update(entry.line_key for entry in removed)
                gone.difference_update(entry.line_key for entry in added)
                gone.update(tuple(key) for file, *key in change.noted("rescued") if file == name)
        return gone

    def late_lines(self, day: str) -> list[Entry]:
        """The day's thoughts that were written to a file as we replaced it, and so exist only in a link."""
        store = self.store
        late = []
        links = [
            link for link in self.links if is_inbox_file(link.name) and raw.read_name(link.name).day == day
        ]
        if not links:
            return []
        names = store.names_on(day, raw.AGENT, raw.OURS, raw.RECORD, raw.IGNORED)
        known = {entry.line_key for name in names for entry in store.raw_file(name).entries}
        known.update(e.line_key for change in self.changes for name in names for e in change.moves(name)[0])
        for link in links:
            for entry in link.late():
                sorted_by_skill = entry.status == "sorted" and entry.key in store.filed_on(entry.date)
                if entry.line_key not in known and not sorted_by_skill:
                    known.add(entry.line_key)
                    entry.status = "pending"
                    entry.marks = entry.marks._replace(late=True)
                    late.append(entry)
        return late

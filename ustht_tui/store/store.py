"""A `.ustht/` folder: its files, and what follows from them and from our last changes, such as the inbox.

A change is *unsettled* for two seconds, while it is checked against writers that take no lock. *Rivals* are the
entries that a git merge made of one thought; those that must not count are *overruled*. A *leftover* is a decided
line that came back to the inbox.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ustht_tui.files.disk import remove_flat_folder
from ustht_tui.files.document import Signature
from ustht_tui.messages import Problem
from ustht_tui.store.entry import UNDATED, Entry
from ustht_tui.store.format import raw
from ustht_tui.store.format.layout import ATTRIBUTES, TRAILS, is_raw_file
from ustht_tui.store.format.shape import UNTIL
from ustht_tui.store.races.day import Day
from ustht_tui.store.races.unsettled import Change, Unsettled
from ustht_tui.store.repeats import in_capture_order
from ustht_tui.store.routing import Router
from ustht_tui.store.store_files import PROJECT, StoreFiles

if TYPE_CHECKING:
    from ustht_tui.store.format.dimension import DimensionFile
    from ustht_tui.store.merging.rivals import Rivals


class Store(StoreFiles):
    """The store's files, with the inbox and mdbase as they stand after races and merges."""

    def __init__(self, project: Path, name: str = PROJECT, root: Path | None = None) -> None:
        super().__init__(project, name, root)
        self.router = Router(self)
        self._days: dict[str, Day] = {}
        self._overruled: list[Entry] = []
        self._judged = False
        self._rivals: list[Rivals] | None = None

    def reopened(self) -> Store:
        """The same store with nothing read yet: for another thread, or to imagine a change in."""
        return Store(self.project, self.name, self.root)

    def move_to(self, root: Path) -> None:
        """Read from another folder from now on. Sessions and panes that hold this store follow it."""
        moved = Store(self.project, self.name, root)
        vars(self).clear()
        vars(self).update(vars(moved))
        self.router = Router(self)

    @cached_property
    def unsettled(self) -> Unsettled:
        return Unsettled(self)

    def let_go(self, settled: list[Change]) -> None:
        """Delete the evidence of changes that have settled."""
        for change in settled:
            remove_flat_folder(change.folder)
        self.last_record = None
        self._take(self.files, set())

    def _take(self, files: dict[str, Signature], changed: set[str]) -> None:
        """Take in a new listing, and forget what was worked out from the files that changed."""
        super()._take(files, changed)
        stale = {raw.read_name(name).day for name in changed if is_raw_file(name)}
        if not changed.isdisjoint((ATTRIBUTES, *TRAILS)):
            stale.update(self._days)
        if changed:
            self._judged = False
            self._rivals = None
            stale.update(name for name, day in self._days.items() if day.elsewhere)
        if "unsettled" in vars(self):
            stale |= self.unsettled.refresh()
        for name in stale:
            self._rivals = None
            self._days.pop(name, None)

    def day(self, day: str | None) -> Day:
        """One day of the inbox, worked out once until its files change."""
        day = day or UNDATED
        if day not in self._days:
            self._days[day] = Day(self, self.unsettled, day)
        return self._days[day]

    def pending(self) -> list[Entry]:
        """The inbox, oldest first."""
        return [entry for day in self._by_day for entry in self.day(day).pending]

    def dimension_files(self, dimension: str | None = None) -> list[DimensionFile]:
        """The parsed files of one dimension, or of all, in which case the overruled entries are marked first."""
        if dimension is None:  # routing asks for one, and needn't wait for all to be read
            self.overrule()
        return super().dimension_files(dimension)

    def filed(self, dimension: str | None = None) -> list[Entry]:
        """The entries in mdbase, or in one dimension, with the overruled ones marked."""
        self.overrule()
        return super().filed(dimension)

    def expired(self) -> list[Entry]:
        """The entries whose last day is over. It parses nothing in a store where none has a last day."""
        if not any(self.document(name).may_contain(UNTIL) for name in self.dimension_names()):
            return []
        return [entry for file in self.dimension_files() for entry in file.expired()]

    def overrule(self) -> None:
        """Mark as deprecated, in memory only, the active entries that a merge brought back or left in dispute.

        So other code needn't know about merges. It is worked out once, until a file changes.
        """
        if self._judged:
            return
        self._judged = True
        for entry in self._overruled:
            entry.status = "active"
            entry.marks = entry.marks._replace(overruled=False)
        found = (entry for rivals in self._find_rivals(self._inbox_lines) for entry in rivals.overruled)
        self._overruled = [entry for entry in found if entry.status == "active"]
        for entry in self._overruled:
            entry.status = "deprecated"
            entry.marks = entry.marks._replace(overruled=True)

    def rivals(self) -> list[Rivals]:
        """The groups of entries that a merge made of one thought."""
        if self._rivals is None:
            self.overrule()
            self._rivals = self._find_rivals(self.pending)
        return self._rivals

    def _inbox_lines(self) -> list[Entry]:
        """Every line in the inbox's files, leftovers too. Telling those apart needs `overrule`, which calls this."""
        return [
            e for day in self._by_day for name in self.open_names(day) for e in self.raw_file(name).entries
        ]

    def _find_rivals(self, inbox: Callable[[], list[Entry]]) -> list[Rivals]:
        if not self.is_merged_by_union:
            return []
        from ustht_tui.store.merging.rivals import find_rivals  # `add` rarely needs it

        if not self.trail.wordings:  # then a line in the inbox is new, or a leftover
            return find_rivals(self, ())
        return find_rivals(self, inbox())

    def questions(self) -> list[Rivals]:
        """The rivals that merged branches decided differently, so that a person must choose."""
        return [rivals for rivals in self.rivals() if rivals.is_question]

    def problems(self) -> Iterator[Problem]:
        yield from super().problems()
        yield from (rivals.problem for rivals in self.questions())

    def entries(self) -> list[Entry]:
        """Every thought: filed, ignored, then pending. Repeats are in the order of capture, which numbers their ids."""
        return in_capture_order(self, [*self.filed(), *self.ignored(), *self.pending()])

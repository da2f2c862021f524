"""A `.ustht/` folder: its files, and what follows from them and from our last changes, such as the inbox."""

import os
from functools import cached_property
from pathlib import Path

from ustht_tui.files.disk import remove_flat_folder
from ustht_tui.files.document import Signature
from ustht_tui.thoughts.entry import UNDATED, Entry
from ustht_tui.thoughts.format import raw
from ustht_tui.thoughts.format.layout import is_raw_file
from ustht_tui.thoughts.races.day import Day
from ustht_tui.thoughts.races.unsettled import Change, Unsettled
from ustht_tui.thoughts.repeats import in_capture_order
from ustht_tui.thoughts.routing import Router
from ustht_tui.thoughts.store_files import FOLDER, StoreFiles


def find_project(start: Path) -> Path:
    """The nearest folder at or above `start` that has a store; else `start`."""
    return next((folder for folder in (start, *start.parents) if os.path.isdir(folder / FOLDER)), start)


class Store(StoreFiles):
    def __init__(self, project: Path) -> None:
        super().__init__(project)
        self.router = Router(self)
        self._days: dict[str, Day] = {}

    @cached_property
    def unsettled(self) -> Unsettled:
        return Unsettled(self)

    def let_go(self, settled: list[Change]) -> None:
        for change in settled:
            remove_flat_folder(change.folder)
        self.last_record = None
        self._take(self.files, set())

    def _take(self, files: dict[str, Signature], changed: set[str]) -> None:
        super()._take(files, changed)
        stale = {raw.read_name(name).day for name in changed if is_raw_file(name)}
        if changed:
            stale.update(name for name, day in self._days.items() if day.elsewhere)
        if "unsettled" in vars(self):
            stale |= self.unsettled.refresh()
        for name in stale:
            self._days.pop(name, None)

    def day(self, day: str | None) -> Day:
        day = day or UNDATED
        if day not in self._days:
            self._days[day] = Day(self, self.unsettled, day)
        return self._days[day]

    def pending(self) -> list[Entry]:
        """Oldest first."""
        return [entry for day in self._by_day for entry in self.day(day).pending]

    def entries(self) -> list[Entry]:
        """Every thought, in the order that numbers repeats."""
        return in_capture_order(self, [*self.filed(), *self.ignored(), *self.pending()])

"""One day of the inbox, as lists show it.

The agent's scripts write without a lock. A *stale write*, made from an old copy of a file, can bring back lines
that were already approved or ignored, and so can a git merge. Those *leftovers* are hidden. *Late* lines, which
were written to a file just as we replaced it, are added.
"""

import datetime
from itertools import chain

from ustht_tui.store.entry import Entry, Key, LineKey
from ustht_tui.store.format import raw
from ustht_tui.store.format.shape import Shape
from ustht_tui.store.merging.repeated import is_repeated
from ustht_tui.store.races.unsettled import Unsettled
from ustht_tui.store.store_files import StoreFiles


class Day:
    """`pending` is the day's inbox, oldest first. `leftovers` are lines that were decided already, and came back."""

    def __init__(self, store: StoreFiles, unsettled: Unsettled, day: str) -> None:
        self.pending: list[Entry] = []
        self.leftovers: list[Entry] = []
        self.said_again: list[Entry] = []  # pending, though they read like a decided line
        self.elsewhere: dict[str | None, set[Key]] = {}  # filled only if mdbase had to be asked
        self._order: list[str] = []  # the date and time of each pending line
        seen: set[tuple[LineKey, Shape]] = set()
        for name in store.open_names(day):
            if store.raw_file(name).entries:
                self._read_file(store, unsettled, name, seen)
        self.late = unsettled.late_lines(day)
        self._order += [f"{entry.date}{entry.time or ''}" for entry in self.late]
        self.pending += self.late
        if self._order != sorted(self._order):
            positions = sorted(range(len(self._order)), key=self._order.__getitem__)
            self.pending = [self.pending[position] for position in positions]

    def _read_file(
        self, store: StoreFiles, unsettled: Unsettled, name: str, seen: set[tuple[LineKey, Shape]]
    ) -> None:
        """Sort a file's lines into pending ones and leftovers. `seen` gathers the lines that a merge could double."""
        file = store.raw_file(name)
        # Only the agent's files get stale writes, but a merge can bring a line back in any.
        is_agents = file.name.role == raw.AGENT
        is_merged = store.is_merged_by_union
        withdrawn = unsettled.withdrawn(name) if is_agents else set()
        decided: set[LineKey] = set()
        if is_agents or is_merged:
            decided = on_record(store, file.name.day) | withdrawn
        time = ""
        for entry in file.entries:
            if decided or is_merged:
                key = entry.line_key
                is_back = key in decided and (key in withdrawn or self._is_elsewhere(store, entry))
                is_stale_write = is_back and is_agents
                if is_stale_write and entry is file.entries[-1] and _was_just_written(store, entry):
                    self.said_again.append(entry)
                elif is_stale_write or (
                    (is_back or (key, entry.shape) in seen) and not is_repeated(store, entry)
                ):
                    self.leftovers.append(entry)
                    continue
                if is_merged and entry.time:
                    seen.add((key, entry.shape))
            time = entry.time or time  # a line without a time stays behind the one above it
            self._order.append(f"{entry.date}{time}")
            self.pending.append(entry)

    def _is_elsewhere(self, store: StoreFiles, entry: Entry) -> bool:
        """Whether the thought is in mdbase or ignored. A record of approval isn't enough: git may have reset mdbase."""
        if entry.date not in self.elsewhere:
            others = chain(store.entries_on(entry.date, raw.IGNORED), *store.filed_on(entry.date).values())
            self.elsewhere[entry.date] = {other.key for other in others if not store.trail.is_outdated(other)}
        if entry.key in self.elsewhere[entry.date]:
            return True
        if not store.is_merged_by_union:
            return False
        # A merge can leave an entry under the next day's heading.
        return any(other.text == entry.text and not store.trail.is_outdated(other) for other in store.filed())


def _was_just_written(store: StoreFiles, last: Entry) -> bool:
    """Whether a file's last line is a new capture: the agent last wrote to the file in that line's own minute.

    A stale write brings old lines back only above the new line that it adds.
    """
    name = last.block.name
    written = datetime.datetime.fromtimestamp(store.files[name].modified_ns / 1e9)
    return f"{written:%Y-%m-%d %H:%M}" == f"{last.date} {last.time}" and not store.is_from_git(name)


def on_record(store: StoreFiles, day: str) -> set[LineKey]:
    """The day's inbox lines that were approved or ignored. A text ignored as it was said was never an inbox line."""
    decided = store.entries_on(day, raw.RECORD, raw.IGNORED)
    return {
        entry.line_key for entry in decided if entry.time and entry.marks.reason in (None, "triage", "last")
    }

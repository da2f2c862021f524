"""One day of the inbox: its raw lines, less the leftovers of stale writes, plus late lines."""

import datetime
from itertools import chain

from ustht_tui.store.entry import Entry, Key, LineKey
from ustht_tui.store.format import raw
from ustht_tui.store.format.shape import Shape
from ustht_tui.store.merging.repeated import is_repeated
from ustht_tui.store.races.unsettled import Unsettled
from ustht_tui.store.store_files import StoreFiles


class Day:
    def __init__(self, store: StoreFiles, unsettled: Unsettled, day: str) -> None:
        self.pending: list[Entry] = []
        self.leftovers: list[Entry] = []
        self.said_again: list[Entry] = []  # pending, though they read like a decided line
        self.elsewhere: dict[str | None, set[Key]] = {}  # filled only if mdbase had to be asked
        order: list[str] = []
        merged = store.is_merged_by_union
        seen: set[tuple[LineKey | None, Shape]] = set()
        for name in store.open_names(day):
            file = store.raw_file(name)
            # Only the agent's files get stale writes, but a merge can bring a line back in any.
            stale = file.entries and file.name.role == raw.AGENT
            withdrawn = unsettled.withdrawn(name) if stale else set()
            decided = on_record(store, day) | withdrawn if stale or (merged and file.entries) else set()
            time = ""
            for entry in file.entries:
                key = entry.line_key if decided or merged else None
                is_back = key in decided and (key in withdrawn or self._is_elsewhere(store, entry))
                if is_back and stale and entry is file.entries[-1] and _was_just_written(store, entry):
                    self.said_again.append(entry)
                elif (is_back or (seen and (key, entry.shape) in seen)) and (
                    (stale and is_back) or not is_repeated(store, entry)
                ):
                    self.leftovers.append(entry)
                    continue
                if merged and entry.time:
                    seen.add((key, entry.shape))
                time = entry.time or time  # a line without a time stays behind the one above it
                order.append(f"{entry.date}{time}")
                self.pending.append(entry)
        self.late = unsettled.late_lines(day)
        order += [f"{entry.date}{entry.time or ''}" for entry in self.late]
        self.pending += self.late
        if order != sorted(order):
            self.pending = [self.pending[index] for index in sorted(range(len(order)), key=order.__getitem__)]

    def _is_elsewhere(self, store: StoreFiles, entry: Entry) -> bool:
        """A record alone isn't enough: git may have put mdbase back and left the record."""
        if entry.date not in self.elsewhere:
            others = chain(store.entries_on(entry.date, raw.IGNORED), *store.filed_on(entry.date).values())
            self.elsewhere[entry.date] = {other.key for other in others if not store.trail.is_outdated(other)}
        if entry.key in self.elsewhere[entry.date]:
            return True
        # A merge can leave an entry under the next day's heading.
        filed = store.filed() if store.is_merged_by_union else ()
        return any(other.text == entry.text and not store.trail.is_outdated(other) for other in filed)


def _was_just_written(store: StoreFiles, last: Entry) -> bool:
    """Whether a file's last line is a new capture: the agent last wrote to the file in that line's own minute.

    A stale write brings old lines back only above the new line that it adds.
    """
    name = last.block.name
    written = datetime.datetime.fromtimestamp(store.files[name].modified_ns / 1e9)
    return f"{written:%Y-%m-%d %H:%M}" == f"{last.date} {last.time}" and not store.is_from_git(name)


def on_record(store: StoreFiles, day: str) -> set[LineKey]:
    """Lines that were approved or ignored. A text ignored by suffix was never a raw line."""
    decided = store.entries_on(day, raw.RECORD, raw.IGNORED)
    return {
        entry.line_key for entry in decided if entry.time and entry.marks.reason in (None, "triage", "last")
    }

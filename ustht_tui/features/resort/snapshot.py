"""What resort reads of the store, taken at once so that the search can run on another thread."""

from typing import NamedTuple

from ustht_tui.review.accepting import filed_by_skill
from ustht_tui.store.entry import UNDATED, Entry, Key
from ustht_tui.store.format.names import STANDARD
from ustht_tui.store.format.raw import RECORD, read_name
from ustht_tui.store.store import Store
from ustht_tui.store.topics import topics_of

_TIMED_DAYS = 14  # reading every raw file of an old store would hold up the app
_END_OF_DAY = "24:00"


class Snapshot(NamedTuple):
    entries: list[Entry]  # mdbase, then the inbox
    dimensions: list[str]  # those that take entries, or will once the inbox is sorted in
    captured: dict[Key, Entry]  # the raw lines of recent thoughts, whose times mdbase doesn't keep
    topics: dict[Entry, str]  # the headings that some entries stand under

    def said_at(self, entry: Entry) -> tuple[str, str, str, int]:
        """A key that sorts entries by when they were said: date, time, file and place in the file.

        Without a time, an entry of mdbase comes first in its day and a raw line last.
        """
        line = self._raw_line(entry)
        time = line.time or ""
        if not time and not line.in_mdbase:
            time = _END_OF_DAY
        return (entry.date or "", time, line.block.name, line.start)

    def tells_order(self, one: Entry, other: Entry) -> bool:
        """Whether it is known which was said first.

        It is by their dates, their times, or their places in a file that is written as things are said.
        """
        if one.date != other.date:
            return bool(one.date and other.date)
        first = self._raw_line(one)
        second = self._raw_line(other)
        if first.time and second.time and first.time != second.time:
            return True
        if first is second or first.block.name != second.block.name:
            return False
        return first.in_mdbase or read_name(first.block.name).role != RECORD

    def _raw_line(self, entry: Entry) -> Entry:
        """The line that the entry was captured as, if that is recent; otherwise the entry itself."""
        return self.captured.get(entry.key, entry)


def snapshot(store: Store) -> Snapshot:
    """Take a snapshot. Call it on the thread that uses the store."""
    pending = store.pending()
    filed_already = filed_by_skill(store)
    recent_days = [day for day in store.days() if day != UNDATED][-_TIMED_DAYS:]
    records = [entry for day in recent_days for entry in store.records(day)]
    suggested = {entry.dimension for entry in pending if entry.dimension}
    names = sorted({*STANDARD, *store.dimensions(), *suggested})
    return Snapshot(
        entries=[*store.filed(), *(entry for entry in pending if entry not in filed_already)],
        dimensions=[name for name in names if not store.is_deprecated(name)],
        captured={entry.key: entry for entry in (*records, *pending)},
        topics=topics_of(store),
    )

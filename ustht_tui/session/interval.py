"""`ignore start` … `ignore end`: thoughts that arrive in between go to ignored. It is never stored."""

from collections import Counter

from ustht_tui.files.plan import Plan
from ustht_tui.store.edit import verdicts
from ustht_tui.store.entry import Entry, Key
from ustht_tui.store.format import stamps
from ustht_tui.store.store import Store


class Interval:
    """An open `ignore start`."""

    def __init__(self, store: Store) -> None:
        self.since = stamps.clock()
        self._known: Counter[Key] = Counter()
        self.spare(store)

    def spare(self, store: Store) -> None:
        """Let all that is pending now stay in the inbox: it was there before, or the person restored or edited it."""
        self._known |= Counter(entry.key for entry in store.pending())

    def arrivals(self, store: Store) -> list[Entry]:
        """The pending thoughts that came during the interval. What git brings was said at another time, and stays."""
        if store.git_is_at_work:
            return []
        seen: Counter[Key] = Counter()
        arrived = []
        for entry in store.pending():
            seen[entry.key] += 1
            if seen[entry.key] > self._known[entry.key]:
                arrived.append(entry)
        from_git = set(filter(store.is_from_git, {entry.block.name for entry in arrived}))
        self._known.update(entry.key for entry in arrived if entry.block.name in from_git)
        return [entry for entry in arrived if entry.block.name not in from_git]

    def sweep(self, store: Store) -> Plan:
        """Plan to ignore the arrivals."""
        return verdicts.ignore(store, self.arrivals(store), "interval", self.since)

"""The thought that a typed sentence became, whether a hook, an agent or the person captured it."""

from collections.abc import Mapping, Sequence
from datetime import date, timedelta

from ustht_tui.features.capture.capture_log import gist_checksum
from ustht_tui.features.conversations.log import Heard
from ustht_tui.store.entry import Entry, make_id
from ustht_tui.store.format import raw
from ustht_tui.store.store import Store


class Captured:
    """Looks sentences up among the thoughts of the day on which they were said. It holds while the stores do."""

    def __init__(self, stores: Sequence[Store], heard: Mapping[str, Heard]) -> None:
        self._heard = heard  # by id
        self._stores = stores
        self._by_day: dict[date, dict[int, Entry]] = {}

    def entry_of(self, text: str, at: float) -> Entry | None:
        said_on = date.fromtimestamp(at)
        wanted = gist_checksum(text)
        for day in (said_on, said_on + timedelta(days=1)):  # it may have been captured after midnight
            entry = self._on(day).get(wanted)
            if entry:
                return entry
        return None

    def _on(self, day: date) -> dict[int, Entry]:
        """A day's thoughts, by the checksum of each wording that they ever had."""
        if day not in self._by_day:
            name = day.isoformat()
            entries = []
            for store in self._stores:
                entries += store.entries_on(name, raw.IGNORED)
                entries += [entry for copies in store.filed_on(name).values() for entry in copies]
                entries += store.day(name).pending
            found = {}
            for entry in entries:
                heard = self._heard.get(make_id(entry.date, entry.original_text))
                if heard:  # it may have been edited since
                    found[heard.gist] = entry
            found.update((gist_checksum(wording), entry) for entry in entries for wording in entry.wordings)
            self._by_day[day] = found
        return self._by_day[day]

"""The message that the thought under the cursor came from. A thread reads it once the cursor rests."""

from __future__ import annotations

import time
from collections.abc import Iterator
from concurrent.futures import Future, wait
from threading import Thread
from typing import TYPE_CHECKING

from ustht_tui.store.entry import Entry, make_id
from ustht_tui.tui.sync.chores import Chore
from ustht_tui.tui.sync.display import Display
from ustht_tui.tui.sync.timers import Timers, Wait

if TYPE_CHECKING:
    from ustht_tui.features.conversations.log import Heard
    from ustht_tui.features.conversations.source import Clue, Source

_REST_SECONDS = 0.15
_STEP_SECONDS = 0.002  # that one step of the chore waits for the thread
_LOGGED_WITHIN_SECONDS = 20  # an agent logs a message only after its hooks have run
_RETRY_SECONDS = 1.0
_MAX_KEPT = 200


class SourceSync:
    """Holds, in memory only, the sources of the thoughts that were last shown."""

    def __init__(self, display: Display) -> None:
        self.heard: dict[str, Heard] = {}  # by id
        self._display = display
        self._timers = Timers(display)
        self._found: dict[str, Source | None] = {}  # by the id that the thought first had

    def note_heard(self, records: list[Heard]) -> None:
        """Take the hooks' records. A thought whose record is new is looked for again."""
        earlier = self.heard
        self.heard = {heard.id: heard for heard in records}
        for id in self.heard.keys() - earlier.keys():
            self._found.pop(id, None)

    def of(self, entry: Entry) -> Source | None:
        """The entry's source. The first time it has none, and looks for it behind."""
        if _first_id(entry) not in self._found:
            self._look_after(_REST_SECONDS, entry)
        return self._found.get(_first_id(entry))

    def heard_of(self, entry: Entry) -> Heard | None:
        """The record of the hook that captured it, if one did."""
        heard = self.heard.get(_first_id(entry))
        if heard and heard.tool:
            return heard
        return None

    def is_lost(self, entry: Entry) -> bool:
        """Whether a hook captured it, and no log has the message."""
        return bool(self.heard_of(entry)) and self._found.get(_first_id(entry), True) is None

    def look_now(self, entry: Entry, seconds: float) -> Source | None:
        """The entry's source, if that is known or can be read in this time."""
        if _first_id(entry) in self._found:
            return self._found[_first_id(entry)]
        reading = self._start_reading(entry)
        if wait([reading], seconds).done:
            return reading.result()
        return None

    def _look_after(self, seconds: float, entry: Entry) -> None:
        chores = self._display.chores
        self._timers.start(Wait.KEYS_AT_REST, seconds, lambda: chores.start(Chore.SOURCE, self._steps(entry)))

    def _steps(self, entry: Entry) -> Iterator[None]:
        reading = self._start_reading(entry)
        while wait([reading], _STEP_SECONDS).not_done:
            yield
        source = reading.result()
        heard = self.heard_of(entry)
        if source is None and heard and 0 <= time.time() - heard.at < _LOGGED_WITHIN_SECONDS:
            if Wait.KEYS_AT_REST not in self._timers:
                self._look_after(_RETRY_SECONDS, entry)
            return
        if len(self._found) >= _MAX_KEPT:
            self._found.clear()
        self._found[_first_id(entry)] = source
        if source or heard:
            self._display.describe(keep_place=True)

    def _start_reading(self, entry: Entry) -> Future[Source | None]:
        from ustht_tui.features.conversations.source import clue_of

        reading: Future[Source | None] = Future()
        clue = clue_of(self._display.session.store_of(entry.path), entry, self.heard.get(_first_id(entry)))
        if clue:
            Thread(target=self._read_into, args=(reading, clue), daemon=True).start()
        else:
            reading.set_result(None)
        return reading

    def _read_into(self, reading: Future[Source | None], clue: Clue) -> None:
        from ustht_tui.features.conversations.source import find_source
        from ustht_tui.features.harvest.sources import Territory

        try:
            reading.set_result(find_source(Territory(self._display.session), clue))
        except Exception as error:
            reading.set_exception(error)


def _first_id(entry: Entry) -> str:
    return make_id(entry.date, entry.original_text)

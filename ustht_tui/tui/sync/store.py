"""Keeping the panes in step with the store: loading it, watching it, and settling our changes."""

from __future__ import annotations

import gc
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ustht_tui.features.history.activity import Activity, Event
from ustht_tui.files.watch import Watcher
from ustht_tui.messages import Refusal
from ustht_tui.session.kept_briefs import drop_lapsed
from ustht_tui.session.store_changes import recover, settle
from ustht_tui.store import filtering
from ustht_tui.store.entry import Entry
from ustht_tui.store.format import stamps
from ustht_tui.store.races.unsettled import SETTLE_SECONDS
from ustht_tui.tui.sync.arrivals import Arrivals
from ustht_tui.tui.sync.checkup import Checkup
from ustht_tui.tui.sync.chores import Chore
from ustht_tui.tui.sync.display import Display
from ustht_tui.tui.sync.timers import PAINT_SECONDS, Timers, Wait

if TYPE_CHECKING:
    from ustht_tui.tui.sync.neighbours import Neighbours

_FIRST_SCREEN = 60  # inbox rows to read before the first paint
_STEP = 500  # entries, between two chances for a key
_QUIET_SECONDS = 1.0


class StoreSync:
    def __init__(self, display: Display) -> None:
        self.display, self.session, self.chores = display, display.session, display.chores
        self.activity = Activity(self.session)
        self.watcher = Watcher([self.session.store.root], self._files_changed)
        self.timers, self.arrivals, self.checkup = Timers(display), Arrivals(), Checkup(display)
        self.neighbours: Neighbours | None = None  # once loaded
        self._look_queued = False
        self._put_off: list[Event] | None = None
        self._painted_by = 0.0

    @property
    def loaded(self) -> bool:
        return self.neighbours is not None

    def start(self) -> None:
        """Read enough for the first screen; the rest follows in steps."""
        recover(self.session)
        self.session.store.refresh()
        steps, rows = self.activity.load(), 0
        for part in steps:
            rows += len(self.activity.seen[part])
            if rows >= _FIRST_SCREEN or part[0] != "inbox":
                break
        self.chores.start(Chore.LOAD, self._load(steps))

    def _batches(self) -> Iterator[list[Entry]]:
        for entries in list(self.activity.seen.values()):
            yield from (entries[start : start + _STEP] for start in range(0, len(entries), _STEP))

    def _load(self, steps: Iterator[object]) -> Iterator[object]:
        yield from steps
        from ustht_tui.tui.sync.neighbours import Neighbours  # after the first paint

        neighbours = Neighbours(self.display)
        yield from map(neighbours.add, self._batches())
        yield from self.session.store.router.learning()
        self.neighbours = neighbours
        gc.freeze()  # or every full collection would walk all entries, in the middle of some key press
        self.watcher.start()
        self.display.store_loaded()
        self._follow_up()
        self.checkup.start_behind()
        self.chores.start(Chore.PREPARE_FILTER, map(filtering.prepare, self._batches()))
        self._watch_date(stamps.today())

    def _watch_date(self, day: str) -> None:
        """By the minute, since a timer stands still while the machine sleeps."""
        if (today := stamps.today()) != day:
            drop_lapsed(self.session)
            self.sync(own=False)
            self.checkup.start_behind()
        self.timers.start(Wait.MIDNIGHT, 60, lambda: self._watch_date(today))

    def _files_changed(self) -> None:
        """From the watcher's thread."""
        if not self._look_queued:
            self._look_queued = True
            self.display.call_later(self._look)

    def _look(self) -> None:
        if (wait := self._painted_by - time.monotonic()) > 0:
            self.timers.start(Wait.OWN_PAINT, wait, self._look)
            return
        self._look_queued = False
        store = self.session.store
        if self.chores.paused or not self.loaded:  # whoever has the store now will poke the watcher
            return
        self.display.catch_up()
        with store.journal.reading():
            changed = store.refresh()
            events = self.activity.events()
        if changed or events:
            self.sync(events, own=False)
            self.chores.give_way()
            if self._needs_settling():
                self.timers.start(Wait.WRITER_DONE, 0.05, self._settle)
        else:
            self.display.review_store()  # another ustht may have kept a change
            self.display.catch_up()
            self.display.reload_frame()

    def sync(self, events: list[Event] | None = None, *, own: bool = True) -> list[Event]:
        """Show what the store has read since the last time.

        After our own change the inbox is painted before the detail and mdbase, which may be slow to parse again.
        """
        if events is None and own and self.display.inbox_is_focused:
            events = self.activity.events(("inbox", "ignored"))
            self._put_off = [*(self._put_off or ()), *events]
            self.session.store.router.hold()
        else:
            events = self.activity.events() if events is None else events
            self._follow(events)
        self.arrivals.note(events)
        self.display.reload(guard=not own)
        self._follow_up()
        self.chores.cancel(Chore.EXAMINE)
        quiet = _QUIET_SECONDS + 2 * self.checkup.seconds
        self.timers.start(Wait.QUIET_TO_EXAMINE, quiet, self.checkup.start_behind)
        if own:
            self._painted_by = time.monotonic() + PAINT_SECONDS
        return events

    @property
    def is_behind(self) -> bool:
        return self._put_off is not None

    def catch_up(self) -> None:
        """Do what `sync` put off."""
        if self.is_behind:
            events = self.activity.events(("mdbase",))
            self.arrivals.note(events)
            self._follow(events)
            self.display.describe(keep_place=True)
            self._follow_up()

    def sign_rows(self) -> None:
        if self.neighbours:
            self.neighbours.sign_behind()

    def _follow(self, events: list[Event]) -> None:
        """Keep related entries and guesses current."""
        put_off, self._put_off = self._put_off, None
        if put_off is not None and self.session.store.router.release():
            self.display.redraw_inbox()
        if self.neighbours:
            self.neighbours.follow([*(put_off or ()), *events])
        if self.loaded:
            self.display.review_store()
        self.timers.start(
            Wait.QUIET_TO_LEARN, _QUIET_SECONDS, lambda: self.chores.start(Chore.LEARN, self._learn())
        )

    def _learn(self) -> Iterator[object]:
        yield from self.session.store.router.learning()
        self.display.redraw_inbox()
        self.display.describe(keep_place=True)

    def _follow_up(self) -> None:
        if self.neighbours:
            self.neighbours.index_behind()
        if self._needs_settling() and Wait.SETTLED not in self.timers:
            self.timers.start(Wait.SETTLED, SETTLE_SECONDS + 0.05, self._settle)

    def _needs_settling(self) -> bool:
        store = self.session.store
        if self.session.readonly or not store.exists or not store.define.skill:
            return False
        if self.session.interval and self.session.interval.arrivals(store):
            return True
        days = map(store.day, store.days())
        return bool(store.unsettled.changes) or any(day.leftovers or day.said_again for day in days)

    def _settle(self) -> None:
        before = self.session.store.files
        try:
            settle(self.session)
        except Refusal as refusal:
            self.display.complain(refusal.message)
            return
        events = self.activity.events()
        if events or self.session.store.files != before:
            self.sync(events, own=False)
        elif self.session.store.unsettled.changes and Wait.SETTLED not in self.timers:
            self.timers.start(Wait.SETTLED, SETTLE_SECONDS / 2, self._settle)
        if notices := self.session.take_notices():
            self.display.complain(*notices)

"""Keeping the panes in step with the store: loading, watching, settling, and what is worked out behind."""

from __future__ import annotations

import asyncio
import gc
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from ustht_tui.files.watch import Watcher
from ustht_tui.messages import Message, Refusal
from ustht_tui.thoughts import filtering
from ustht_tui.thoughts.entry import Entry
from ustht_tui.thoughts.races.unsettled import SETTLE_SECONDS
from ustht_tui.tui.panes.thoughts import identity
from ustht_tui.workspace.activity import Activity, Event

if TYPE_CHECKING:
    from ustht_tui.library.item import Item
    from ustht_tui.thoughts.doctor.examiner import Examiner, Finding
    from ustht_tui.tui.app import UsthtApp
    from ustht_tui.workspace.relatives import Relative, Relatives

_FIRST_SCREEN = 60  # inbox rows to read before the first paint
_STEP = 500  # entries, between two chances for a key
_MAX_LISTED = 20  # events of one look that the log lists one by one
_MAX_LOG = 500
_MAX_NEW = 2000
_MAX_ID_SEARCH = 2000
_PAINT_SECONDS = 0.03
_QUIET_SECONDS = 1.0  # before the doctor looks again; longer where looking takes long


class Live:
    def __init__(self, app: UsthtApp) -> None:
        self.app = app
        self.session = app.session
        self.activity = Activity(app.session)
        self.watcher = Watcher([app.session.store.root], self._files_changed)
        self.loaded = False
        self.new: dict[tuple[object, ...], None] = {}
        self.outside: deque[tuple[int, Message]] = deque(maxlen=_MAX_LOG)
        self.revealed: set[object] = set()
        self.relation_signs: dict[str, str] = {}
        self.findings: list[Finding] = []
        self._relatives: Relatives | None = None
        self._examiner: Examiner | None = None
        self._sync_queued = False
        self._put_off: list[Event] | None = None
        self._painted_by = 0.0
        self._examination_seconds = 0.0
        self._timers: dict[str, asyncio.TimerHandle] = {}

    def start(self) -> None:
        """Read enough for the first screen; the rest follows in steps."""
        self.session.recover()
        self.session.store.refresh()
        steps, rows = self.activity.load(), 0
        for part in steps:
            rows += len(self.activity.seen[part])
            if rows >= _FIRST_SCREEN or part[0] != "inbox":
                break
        self.app.chores.start("load", self._load(steps), priority=9)

    def _load(self, steps: Iterator[object]) -> Iterator[object]:
        yield from steps
        from ustht_tui.workspace.relatives import Relatives

        relatives = Relatives()
        for entries in self.activity.seen.values():
            for start in range(0, len(entries), _STEP):
                relatives.add(entries[start : start + _STEP])
                yield None
        yield from self.session.store.router.learning()
        self._relatives, self.loaded = relatives, True
        gc.freeze()  # or every full collection would walk all entries, in the middle of some key press
        self.watcher.start()
        self.app.reload()
        self._follow_up()
        self._examine_behind()
        self.app.chores.start("fold", self._prepare_filter())

    def _prepare_filter(self) -> Iterator[object]:
        for entries in list(self.activity.seen.values()):
            for start in range(0, len(entries), _STEP):
                filtering.prepare(entries[start : start + _STEP])
                yield None

    def _files_changed(self) -> None:
        """From the watcher's thread."""
        if not self._sync_queued:
            self._sync_queued = True
            self.app.call_later(self._look)

    def _look(self) -> None:
        if (wait := self._painted_by - time.monotonic()) > 0:  # most likely the echo of our own change
            self._later("look", wait, self._look)
            return
        self._sync_queued = False
        store = self.session.store
        if self.app.chores.paused or not self.loaded:  # whoever has the store now will poke the watcher
            return
        self.app.catch_up()
        with store.journal.reading():
            changed = store.refresh()
            events = self.activity.events()
        if changed or events:
            self.sync(events, own=False)
            if self._needs_settling():
                self._later("mend", 0.05, self._settle)
        else:
            self.app.reload_frame()

    def sync(self, events: list[Event] | None = None, *, own: bool = True) -> list[Event]:
        """Show what the store has read since the last time.

        After our own change the inbox is painted before the detail and mdbase, which may be slow to parse again.
        """
        if events is None and own and self.app.pane is self.app.inbox:
            events = self.activity.events(("inbox", "ignored"))
            self._put_off = [*(self._put_off or ()), *events]
            self.session.store.router.hold()
        else:
            events = self.activity.events() if events is None else events
            self._follow(events)
        self._note(events)
        self.app.reload(guard=not own)
        self._follow_up()
        self.app.chores.cancel("doctor")
        self._later("doctor", _QUIET_SECONDS + 2 * self._examination_seconds, self._examine_behind)
        if own:
            self._painted_by = time.monotonic() + _PAINT_SECONDS
        return events

    @property
    def is_behind(self) -> bool:
        return self._put_off is not None

    def catch_up(self) -> None:
        """Do what `sync` put off."""
        if self.is_behind:
            events = self.activity.events(("mdbase",))
            self._note(events)
            self._follow(events)
            self.app.describe(keep_place=True)
            self._follow_up()

    def _note(self, events: list[Event]) -> None:
        """Mark and log what others did."""
        foreign = [event for event in events if not event.own]
        for event in foreign:
            if event.place == "inbox" and event.kind == "added" and len(self.new) < _MAX_NEW:
                self.new[identity(event.entry)] = None
            elif event.place == "inbox":
                self.new.pop(identity(event.entry), None)
        messages = [event.message for event in foreign[: _MAX_LISTED + 1] if event.by == "other"]
        many = [Message("activity.many", count=len(foreign))]
        self.outside.extend(
            (time.time_ns(), said) for said in (messages if len(messages) <= _MAX_LISTED else many)
        )

    def _follow(self, events: list[Event]) -> None:
        """Keep related entries and guesses current."""
        put_off, self._put_off = self._put_off, None
        if put_off is not None and self.session.store.router.release():
            self.app.inbox.rows.redraw()
        if self._relatives:
            self._relatives.follow([*(put_off or ()), *events])
        self._later("learn", _QUIET_SECONDS, lambda: self.app.chores.start("learn", self._learn(), 1))

    def _follow_up(self) -> None:
        self.app.chores.start("relate", self._relate(), priority=1)
        if self._needs_settling() and "settle" not in self._timers:
            self._later("settle", SETTLE_SECONDS + 0.05, self._settle)

    def _later(self, name: str, seconds: float, callback: Callable[[], None]) -> None:
        """Not with Textual's timer, which drops a call that is due by the time that it starts."""

        def fire() -> None:
            if self._timers.get(name) is not timer:
                return
            del self._timers[name]
            if self.app.chores.paused:
                self._later(name, max(seconds, _PAINT_SECONDS), callback)
            else:
                callback()

        if earlier := self._timers.get(name):
            earlier.cancel()
        timer = self._timers[name] = asyncio.get_running_loop().call_later(seconds, self.app.call_later, fire)

    def _needs_settling(self) -> bool:
        store = self.session.store
        if self.session.readonly or not store.exists or not store.define.skill:
            return False
        if self.session.interval and self.session.interval.arrivals(store):
            return True
        return bool(store.unsettled.changes or any(store.day(day).leftovers for day in store.days()))

    def _settle(self) -> None:
        before = self.session.store.files
        try:
            self.session.settle()
        except Refusal as refusal:
            self.app.complain(refusal.message)
            return
        events = self.activity.events()
        if events or self.session.store.files != before:
            self.sync(events, own=False)
        elif self.session.store.unsettled.changes and "settle" not in self._timers:
            self._later("settle", SETTLE_SECONDS / 2, self._settle)
        if notices := self.session.take_notices():
            self.app.complain(*notices)

    def _learn(self) -> Iterator[object]:
        yield from self.session.store.router.learning()
        self.app.inbox.rows.redraw()
        self.app.describe(keep_place=True)

    def _relate(self) -> Iterator[object]:
        assert self._relatives
        indexed = False
        for _ in self._relatives.indexing():
            indexed = True
            yield None
        if indexed:
            self.app.describe(keep_place=True)
        yield from self._sign_rows()

    def sign_rows(self) -> None:
        if self.loaded:
            self.app.chores.start("signs", self._sign_rows(), priority=2)

    def _sign_rows(self) -> Iterator[object]:
        signs = {}
        for entry in self.app.inbox.rows.on_screen():
            if relatives := self.relatives_of(entry):
                signs[entry.text] = str(relatives[0][1].kind)
            yield None
        if signs != self.relation_signs:
            self.relation_signs = signs
            self.app.inbox.rows.redraw()

    def relatives_of(self, entry: Entry) -> list[Relative]:
        comparable = entry.status == "pending" or entry.in_force
        return self._relatives.of(entry) if self._relatives and comparable else []

    def _examine(self) -> Iterator[object]:
        from ustht_tui.thoughts.doctor.examiner import Examiner

        store, found = self.session.store, []
        self._examiner = self._examiner or Examiner(store)
        with suppress(Refusal):
            for finding in self._examiner.steps() if store.exists else ():
                found += [finding] if finding else []
                yield None
        self.findings = found

    def _examine_behind(self) -> None:
        def steps() -> Iterator[object]:
            began = time.monotonic()
            yield from self._examine()
            self._examination_seconds = time.monotonic() - began
            self.app.reload_frame()

        self.app.chores.start("doctor", steps(), priority=-1)

    def examine_now(self) -> None:
        self.app.chores.cancel("doctor")
        deque(self._examine(), maxlen=0)

    def find_by_id(self, wanted: str, older: Entry) -> Entry | None:
        """Ids are hashes, so only the likely places are tried: the day it happened, and its dimension."""
        store = self.session.store
        same_day = (entry for copies in store.filed_on(older.marks.retired).values() for entry in copies)
        likely = (*same_day, *store.filed(older.dimension)[-_MAX_ID_SEARCH:])
        return next((entry for entry in likely if entry.id == wanted), None)

    def is_revealed(self, shown: Entry | Item) -> bool:
        return bool(self.revealed) and _reveal_key(shown) in self.revealed

    def toggle_revealed(self, shown: Entry | Item) -> None:
        self.revealed ^= {_reveal_key(shown)}


def _reveal_key(shown: Entry | Item) -> object:
    return shown.key if isinstance(shown, Entry) else (shown.source, shown.id)

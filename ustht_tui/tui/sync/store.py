"""Keeping the panes in step with the store: loading it, watching it, and settling our changes.

To settle is to check, two seconds after a change of ours, that no agent overwrote it, and to repair it if one did. A
chore is a generator that the app runs in the background, a step at a time between key presses.
"""

from __future__ import annotations

import gc
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ustht_tui.commands.execution import invoke
from ustht_tui.features.history.activity import Activity, Event
from ustht_tui.files.watch import Watcher
from ustht_tui.messages import Refusal
from ustht_tui.session import capture_queue
from ustht_tui.session.kept_briefs import drop_lapsed
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import make_on_first_use, recover, restore_and_back_up, settle
from ustht_tui.session.together import finish_interrupted
from ustht_tui.session.waiting_store import put_in_place
from ustht_tui.store import filtering
from ustht_tui.store.entry import Entry
from ustht_tui.store.format import stamps
from ustht_tui.store.races.unsettled import SETTLE_SECONDS
from ustht_tui.store.store import Store
from ustht_tui.store.waiting_place import find_waiting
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
_WRITER_SECONDS = 0.05  # for another writer to finish
_BACKUP_SECONDS = 0.3  # long enough for `git clean` or `rm -r` to finish
_DATE_SECONDS = 60


class StoreSync:
    """Loads the store in steps, and has the panes reloaded whenever it changes."""

    def __init__(self, display: Display) -> None:
        self.display = display
        self.session = display.session
        self.chores = display.chores
        self.activity = Activity(self.session, self.session.stores)
        self.watcher = Watcher([store.root for store in self.session.stores], self._files_changed)
        self.timers = Timers(display)
        self.arrivals = Arrivals()
        self.checkup = Checkup(display)
        self.neighbours: Neighbours | None = None  # once loaded
        self._look_queued = False
        self._deferred: list[Event] | None = None  # events of our own change, left for `catch_up`
        self._review_is_due = False
        self._painted_by = 0.0  # the time by which our last change will be on the screen

    @property
    def loaded(self) -> bool:
        """Whether the whole store has been read."""
        return self.neighbours is not None

    def start(self) -> None:
        """Read enough for the first screen; the rest follows in steps."""
        recover(self.session)
        if self.session.store.is_personal and not self.session.store.exists:
            with suppress(Refusal):  # then the header says that there is no store
                invoke(self.session, "init")
        finish_interrupted(self.session)
        self._follow_store()
        capture_queue.flush(self.session.on(self.session.project_store))
        for store in self.session.stores:
            store.refresh()
        steps = self.activity.load()
        rows = 0
        for part in steps:
            place, _, _ = part
            rows += len(self.activity.seen[part])
            if rows >= _FIRST_SCREEN or place != "inbox":
                break
        self.chores.start(Chore.LOAD, self._load(steps))

    def _follow_store(self) -> None:
        """Keep to the project's store as it moves in or out. A project without one gets its waiting store."""
        put_in_place(self.session)
        if self.session.store.is_waiting:
            try:
                make_on_first_use(self.session)
            except Refusal as refusal:
                self.session.notices.append(refusal.message)

    def _places_of_store(self) -> list[Path]:
        """Both folders that the project's store can be in, and each one's record of what was reviewed."""
        project = self.session.project
        stores = [Store(project), Store(project, root=find_waiting(project))]
        return [path for store in stores for path in (store.root, self.session.on(store).reviewer().folder)]

    def _batches(self) -> Iterator[list[Entry]]:
        """All entries, in lists small enough for one step of a chore."""
        for entries in list(self.activity.seen.values()):
            yield from (entries[start : start + _STEP] for start in range(0, len(entries), _STEP))

    def _load(self, steps: Iterator[object]) -> Iterator[object]:
        """The chore that reads the rest of the store, and then starts watching it."""
        yield from steps
        from ustht_tui.tui.sync.neighbours import Neighbours  # slow, so not before the first paint

        neighbours = Neighbours(self.display)
        yield from map(neighbours.add, self._batches())
        yield from self.session.store.router.learning()
        self.neighbours = neighbours
        gc.freeze()  # or every full collection would walk all entries, in the middle of some key press
        # When another ustht keeps a change, only the record of what was reviewed shows it.
        self.watcher.paths += (self.session.on(store).reviewer().folder for store in self.session.stores)
        self.watcher.paths.append(capture_queue.folder_in(self.session.state))
        self.watcher.paths = list(dict.fromkeys([*self.watcher.paths, *self._places_of_store()]))
        self.watcher.start()
        self.display.store_loaded()
        self._follow_up()
        self.checkup.start_behind()
        self.chores.start(Chore.PREPARE_FILTER, map(filtering.prepare, self._batches()))
        self._watch_date(stamps.today())

    def _watch_date(self, day: str) -> None:
        """Show what has expired once `day` is over. It polls, since a timer stands still while the machine sleeps."""
        today = stamps.today()
        if today != day:
            drop_lapsed(self.session)
            self.sync(own=False)
            self.checkup.start_behind()
        self.timers.start(Wait.MIDNIGHT, _DATE_SECONDS, lambda: self._watch_date(today))

    def _files_changed(self) -> None:
        """Queue one `_look`. Called in the watcher's thread."""
        if not self._look_queued:
            self._look_queued = True
            self.display.call_later(self._look)

    def _look(self) -> None:
        """Read the files that have changed, and show the difference."""
        wait = self._painted_by - time.monotonic()
        if wait > 0:
            self.timers.start(Wait.OWN_PAINT, wait, self._look)
            return
        self._look_queued = False
        if self.chores.paused or not self.loaded:  # the worker that has the store will trigger a look
            return
        self.display.reload.catch_up()
        self.timers.start(Wait.QUIET_TO_BACK_UP, _BACKUP_SECONDS, self.take_in)
        finish_interrupted(self.session)
        self._follow_store()
        with ExitStack() as held:
            changed: set[str] = set()
            for store in self.session.stores:
                held.enter_context(store.journal.reading())
                changed |= store.refresh()
            events = self.activity.events()
        if changed or events:
            self.sync(events, own=False)
            self.chores.give_way()
            if self._needs_settling():
                self.timers.start(Wait.WRITER_DONE, _WRITER_SECONDS, self._settle)
        else:
            self.display.reload.unreviewed()  # another ustht may have kept a change
            self.display.reload.catch_up()
            self.display.reload.frame()

    def take_in(self) -> None:
        """Put back what git deleted, back up what others wrote, and file queued captures."""
        with suppress(OSError):
            notices = restore_and_back_up(self.session)
            if capture_queue.paths(self.session.state):
                capture_queue.flush(self.session.on(self.session.project_store))
                notices += self.session.take_notices()
            if notices:
                self.display.complain(*notices)

    def sync(self, events: list[Event] | None = None, *, own: bool = True) -> list[Event]:
        """Show what has changed in the store since the last call, and return those events.

        `events` are the changes, if the caller has collected them already. `own` says that we made them. Then the
        focused pane is painted first, and looking for unreviewed entries is left to `review_if_due`. If that pane is
        the inbox, the detail, the header and mdbase are left to `catch_up`, since mdbase may be slow to parse again.
        """
        if events is None and own and self.display.inbox_is_focused:
            events = self.activity.events(("inbox", "ignored"))
            self._deferred = [*(self._deferred or ()), *events]
            self.session.store.router.hold()
        else:
            if events is None:
                events = self.activity.events()
            self._follow(events)
        self._review_is_due = self.loaded
        if not own:
            self.review_if_due()  # an agent's entry must never be painted as if it were in force
        self.arrivals.note(events)
        self.display.reload.store(guard=not own)
        self._follow_up()
        self.chores.cancel(Chore.EXAMINE)
        quiet = _QUIET_SECONDS + 2 * self.checkup.seconds
        self.timers.start(Wait.QUIET_TO_EXAMINE, quiet, self.checkup.start_behind)
        if own:
            self._painted_by = time.monotonic() + PAINT_SECONDS
        return events

    def review_if_due(self) -> None:
        """Look for unreviewed changes to mdbase, if `sync` has run since the last look."""
        if self._review_is_due:
            self._review_is_due = False
            self.display.reload.unreviewed()

    @property
    def is_behind(self) -> bool:
        """Whether `catch_up` has something to do."""
        return self._deferred is not None

    def catch_up(self) -> None:
        """Read mdbase, and draw the detail and the header, if `sync` deferred that."""
        if self.is_behind:
            events = self.activity.events(("mdbase",))
            self.arrivals.note(events)
            self._follow(events)
            self.display.describe(keep_place=True)
            self.display.reload.frame()
            self._follow_up()

    def sign_rows(self) -> None:
        """Work out again which inbox rows repeat or contradict an entry, after other rows have come into view."""
        if self.neighbours:
            self.neighbours.sign_behind()

    def _follow(self, events: list[Event]) -> None:
        """Pass these events and any deferred ones to the index of related entries, and schedule `_learn`."""
        if self._deferred is not None:
            events = [*self._deferred, *events]
            self._deferred = None
            if self.session.store.router.release():
                self.display.reload.inbox_rows()
        if self.neighbours:
            self.neighbours.follow(events)
        self.timers.start(
            Wait.QUIET_TO_LEARN, _QUIET_SECONDS, lambda: self.chores.start(Chore.LEARN, self._learn())
        )

    def _learn(self) -> Iterator[object]:
        """The chore that trains the guesser of dimensions again."""
        yield from self.session.store.router.learning()
        self.display.reload.inbox_rows()
        self.display.describe(keep_place=True)

    def _follow_up(self) -> None:
        """Schedule what a change leaves to do: indexing new entries, and settling."""
        if self.neighbours:
            self.neighbours.index_behind()
        if self._needs_settling() and Wait.SETTLED not in self.timers:
            self.timers.start(Wait.SETTLED, SETTLE_SECONDS + _WRITER_SECONDS, self._settle)

    def _needs_settling(self) -> bool:
        return any(map(self._is_unsettled, self.session.each_store()))

    def _is_unsettled(self, session: Session) -> bool:
        """Whether a recent change is still unchecked, or the inbox has lines that settling must deal with.

        Those are thoughts that arrived during `ignore start`, decided lines that an agent wrote back (`leftovers`),
        and new thoughts that read like a decided one (`said_again`).
        """
        store = session.store
        if session.readonly or not store.exists or not store.define.skill:
            return False
        if session.interval and session.interval.arrivals(store):
            return True
        days = map(store.day, store.days())
        return bool(store.unsettled.changes) or any(day.leftovers or day.said_again for day in days)

    def _settle(self) -> None:
        """Repair what other writers did to our last changes, and show the result."""
        stores = self.session.stores
        before = [store.files for store in stores]
        try:
            for part in self.session.each_store():
                settle(part)
        except Refusal as refusal:
            self.display.complain(refusal.message)
            return
        events = self.activity.events()
        if events or [store.files for store in stores] != before:
            self.sync(events, own=False)
        elif any(store.unsettled.changes for store in stores) and Wait.SETTLED not in self.timers:
            self.timers.start(Wait.SETTLED, SETTLE_SECONDS / 2, self._settle)
        notices = self.session.take_notices()
        if notices:
            self.display.complain(*notices)

"""The edits that wait for a verdict, looked for in a thread whenever the library or git has moved."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ustht_tui.files.document import cause_of
from ustht_tui.files.watch import Watcher
from ustht_tui.messages import Message, Refusal
from ustht_tui.review.change import Change, FileEdit
from ustht_tui.review.library import copies
from ustht_tui.review.library.journal import UserJournal
from ustht_tui.store.entry import Entry
from ustht_tui.tui.sync.display import Display
from ustht_tui.tui.sync.timers import Timers, Wait

if TYPE_CHECKING:
    from ustht_tui.features.recall.queries import Recalled
    from ustht_tui.review.library.rows import Review
    from ustht_tui.review.mdbase.rows import EntryChange

_GIT_SECONDS = 1.0


class ChangeSync:
    def __init__(self, display: Display) -> None:
        self.display, self._timers = display, Timers(display)
        self.edits: list[FileEdit] = []  # to the library
        self.in_store: list[EntryChange] = []
        self.lost: list[EntryChange] = []
        self.unreviewed: set[Entry] = set()
        self.pulled: dict[str, str] = {}  # the day that a pull brought each id
        self.watcher = Watcher([], lambda: None)
        self._review: Review | None = None
        self._stale = asyncio.Event()
        self._wanted: Change | None = None
        self._wants_nearest = asyncio.Event()
        self._nearest: tuple[Change | None, list[Recalled]] = (None, [])
        self._own_looks = 0
        self._failure = ""

    @property
    def changes(self) -> list[Change]:
        """All rows, in the inbox's order."""
        return [*self.lost, *self.in_store, *self.edits]

    def read_store(self) -> bool:
        """Look at what waits in mdbase, on the app's thread. Returns whether what is shown has changed."""
        from ustht_tui.features.changes import mdbase as decide

        session = self.display.session
        if self.display.chores.paused or not session.store.exists:
            return False
        try:
            look = session.review()
            in_store = decide.waiting(session, look)
            lost = decide.lost(session, look)
        except (Refusal, OSError) as error:
            self._complain_once(error.message if isinstance(error, Refusal) else cause_of(error))
            return False
        before = (self.changes, self.pulled)
        known = {(row.id, row.delta): row for row in (*self.lost, *self.in_store)}
        self.in_store = [known.get((row.id, row.delta), row).holding(row.entries) for row in in_store]
        self.lost = [known.get((row.id, row.delta), row) for row in lost]
        self.unreviewed = look.unreviewed
        self.pulled = look.ledger.pulled
        if look.waiting and session.store.git_is_at_work:
            self._timers.start(Wait.GIT_DONE, _GIT_SECONDS, self.poke)
        return before != (self.changes, self.pulled)

    def nearest(self, change: Change) -> list[Recalled]:
        """As last known. They are looked up behind the keys, since the index may have to be built first."""
        self._wanted = change
        self._wants_nearest.set()
        return self._nearest[1] if self._nearest[0] is change else []

    async def follow_nearest(self) -> None:
        while await self._wants_nearest.wait():
            from ustht_tui.features.changes.nearest import nearest_entries

            self._wants_nearest.clear()
            if change := self._wanted:
                with suppress(Refusal, OSError):
                    found = change, await asyncio.to_thread(nearest_entries, self.display.session, change)
                    if found != self._nearest:
                        self._nearest = found
                        self.display.reload_changes(guard=True)

    def poke(self) -> None:
        self._stale.set()

    async def run(self) -> None:
        while True:
            await self._stale.wait()
            await self.read()

    async def read(self) -> None:
        self._stale.clear()
        own_looks = self._own_looks
        found = await asyncio.to_thread(self._look)
        if own_looks != self._own_looks:  # it may be from before a verdict
            self.poke()
            return
        library_changed = self._take(found)
        if self.read_store():
            self.display.reload(guard=True)
        if library_changed:
            self.display.reload_changes(guard=True)

    def after_own_change(self, *, same_files: bool = False) -> None:
        """At once, so that the next key meets the rows as they are."""
        self._own_looks += 1
        library_changed = self._take(self._look(same_files=same_files))
        if self.read_store() or library_changed:
            self.display.reload_changes(guard=False)

    def _look(self, *, same_files: bool = False) -> Review | Message | str:
        from ustht_tui.review.library.rows import review
        from ustht_tui.review.library.watched import Survey

        session = self.display.session
        journal = UserJournal(session.state, session.settings)  # the session's lock belongs to its thread
        try:
            survey = self._review.survey if same_files and self._review else Survey(session.settings)
            found = review(survey, journal, write=not session.readonly)
        except Refusal as refusal:
            return refusal.message
        except OSError as error:
            return f"{error.filename}: {cause_of(error)}"
        known = {change.id: change for change in self.edits}
        changes = [old if (old := known.get(c.id)) and old.files == c.files else c for c in found.changes]
        for change in changes:
            _ = change.is_withheld, change.summary  # here, so that drawing a row doesn't have to
        return found._replace(changes=changes)

    def _take(self, found: Review | Message | str) -> bool:
        """Returns whether the rows have changed."""
        if isinstance(found, Message | str):
            self._complain_once(found)
            return False
        before = self.edits
        self.edits = found.changes
        self._review = found
        self._failure = ""
        if found.git_is_at_work:
            self._timers.start(Wait.GIT_DONE, _GIT_SECONDS, self.poke)
        self._watch([copies.folder() / "copies", *found.git_logs])
        return before != self.edits

    def _complain_once(self, cause: Message | str) -> None:
        if str(cause) != self._failure:
            self.display.complain(Message("changes.unwatched", cause=cause))
        self._failure = str(cause)

    def _watch(self, paths: list[Path]) -> None:
        """For verdicts in another process, and for git. The files themselves are the library's to watch."""
        if paths == self.watcher.paths:
            return
        loop = asyncio.get_running_loop()

        def changed() -> None:
            with suppress(RuntimeError):  # the app has just closed
                loop.call_soon_threadsafe(self.poke)

        self.watcher.stop()
        self.watcher = Watcher(paths, changed, prompt=False)
        self.watcher.start()

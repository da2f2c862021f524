"""The edits that wait for a verdict, looked for in a thread whenever the library or git has moved."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ustht_tui.files.document import cause_of
from ustht_tui.files.watch import Watcher
from ustht_tui.messages import Message, Refusal
from ustht_tui.tui.sync.display import Display
from ustht_tui.tui.sync.timers import Timers, Wait
from ustht_tui.workspace.changes import copies
from ustht_tui.workspace.changes.change import Change
from ustht_tui.workspace.changes.own import UserJournal

if TYPE_CHECKING:
    from ustht_tui.workspace.changes.review import Review
    from ustht_tui.workspace.recall.queries import Recalled

_GIT_SECONDS = 1.0


class ChangeSync:
    def __init__(self, display: Display) -> None:
        self.display, self._timers = display, Timers(display)
        self.changes: list[Change] = []
        self.watcher = Watcher([], lambda: None)
        self._review: Review | None = None
        self._stale = asyncio.Event()
        self._wanted: Change | None = None
        self._wants_nearest = asyncio.Event()
        self._nearest: tuple[Change | None, list[Recalled]] = (None, [])
        self._own_looks = 0
        self._failure = ""

    def nearest(self, change: Change) -> list[Recalled]:
        """As last known. They are looked up behind the keys, since the index may have to be built first."""
        self._wanted = change
        self._wants_nearest.set()
        return self._nearest[1] if self._nearest[0] is change else []

    async def follow_nearest(self) -> None:
        while await self._wants_nearest.wait():
            from ustht_tui.workspace.changes.nearest import nearest_entries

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
        elif self._take(found):
            self.display.reload_changes(guard=True)

    def after_own_change(self, *, same_files: bool = False) -> list[Change]:
        """At once, so that the next key meets the rows as they are. Returns those that are new."""
        before = set(self.changes)
        self._own_looks += 1
        if self._take(self._look(same_files=same_files)):
            self.display.reload_changes(guard=False)
        return [change for change in self.changes if change not in before]

    def _look(self, *, same_files: bool = False) -> Review | Message | str:
        from ustht_tui.workspace.changes.review import review
        from ustht_tui.workspace.changes.watched import Survey

        session = self.display.session
        journal = UserJournal(session.state, session.settings)  # the session's lock belongs to its thread
        try:
            survey = self._review.survey if same_files and self._review else Survey(session.settings)
            found = review(survey, journal, write=not session.readonly)
        except Refusal as refusal:
            return refusal.message
        except OSError as error:
            return f"{error.filename}: {cause_of(error)}"
        known = {change.id: change for change in self.changes}
        changes = [old if (old := known.get(c.id)) and old.files == c.files else c for c in found.changes]
        for change in changes:
            _ = change.is_withheld, change.summary  # here, so that drawing a row doesn't have to
        return found._replace(changes=changes)

    def _take(self, found: Review | Message | str) -> bool:
        """Returns whether the rows have changed."""
        if isinstance(found, Message | str):
            if str(found) != self._failure:
                self.display.complain(Message("changes.unwatched", cause=found))
            self._failure = str(found)
            return False
        before, self.changes, self._review, self._failure = self.changes, found.changes, found, ""
        if found.git_is_at_work:
            self._timers.start(Wait.GIT_DONE, _GIT_SECONDS, self.poke)
        self._watch([copies.folder() / "copies", *found.git_logs])
        return before != self.changes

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

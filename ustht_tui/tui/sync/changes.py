"""Finding others' edits that the person has yet to keep or revert, whenever the library or git has changed.

Such an edit "waits". A lost verdict is a decision of the person's that git took out of the store, as by a reset. The
ledger is the record of what was reviewed.
"""

from __future__ import annotations

import asyncio
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ustht_tui.files.document import cause_of
from ustht_tui.files.watch import Watcher, fingerprint
from ustht_tui.messages import Message, Refusal
from ustht_tui.review.change import Change
from ustht_tui.review.library import copies
from ustht_tui.review.library.journal import UserJournal
from ustht_tui.store.entry import Entry
from ustht_tui.tui.sync.display import Display
from ustht_tui.tui.sync.timers import Timers, Wait

if TYPE_CHECKING:
    from ustht_tui.features.recall.queries import Recalled
    from ustht_tui.review.library.file_edit import FileEdit
    from ustht_tui.review.library.rows import WaitingEdits
    from ustht_tui.review.mdbase.rows import EntryChange

_GIT_SECONDS = 1.0


def _likeness(row: EntryChange) -> object:
    """A value that is equal for a row before and after its store was read again."""
    return (row.store, row.id, row.delta)


class ChangeSync:
    """Holds the inbox's rows that aren't thoughts: edits to the library and to mdbase, and lost verdicts."""

    def __init__(self, display: Display) -> None:
        self.display = display
        self._timers = Timers(display)
        self.edits: list[FileEdit] = []  # to the library
        self.in_store: list[EntryChange] = []
        self.lost: list[EntryChange] = []
        self.unreviewed: set[Entry] = set()
        self.skill_off_waits = False
        self.pulled: dict[str, str] = {}  # the day that a pull brought each id
        self.watcher = Watcher([], lambda: None)
        self._review: WaitingEdits | None = None
        self._stale = asyncio.Event()
        self._store_read_from: object = None  # the `_store_inputs` of the last `read_store`
        self._wanted: Change | None = None  # whose nearest entries are to be looked up
        self._wants_nearest = asyncio.Event()
        self._nearest_to: Change | None = None
        self._nearest: list[Recalled] = []
        self._has_read_store = False
        self._own_changes = 0  # counted, to notice one that happens during a read
        self._failure = ""  # the last one that was shown

    @property
    def changes(self) -> list[Change]:
        """All rows, in the inbox's order."""
        return [*self.lost, *self.in_store, *self.edits]

    def read_store(self) -> bool:
        """Find mdbase's unreviewed changes and lost verdicts, on the app's thread. Returns whether any changed."""
        from ustht_tui.features.changes import mdbase as decide

        session = self.display.session
        self._store_read_from = None
        parts = [part for part in session.each_store() if part.store.exists]
        if self.display.chores.paused or not parts:
            return False
        in_store: list[EntryChange] = []
        lost: list[EntryChange] = []
        try:
            with ExitStack() as held:
                looks = {part: held.enter_context(part.reviewer().looking()) for part in parts}
                inputs = self._store_inputs()  # under the ledgers' locks, so that no other write is missed
            for part, look in looks.items():
                in_store += decide.waiting(part, look)
                lost += decide.lost(part, look)
        except Refusal as refusal:
            self._complain_once(refusal.message)
            return False
        except OSError as error:
            self._complain_once(cause_of(error))
            return False
        self._store_read_from = inputs
        before = (self.changes, self.unreviewed, self.pulled)
        # A row that is unchanged stays the same object, and so keeps its mark.
        known = {_likeness(row): row for row in (*self.lost, *self.in_store)}
        self.in_store = [known.get(_likeness(row), row).holding(row.entries) for row in in_store]
        self.lost = [known.get(_likeness(row), row) for row in lost]
        self.unreviewed = {entry for look in looks.values() for entry in look.unreviewed}
        self.skill_off_waits = session in looks and looks[session].skill_off_waits
        self._take_pulled({id: day for look in looks.values() for id, day in look.ledger.pulled.items()})
        if any(look.waiting and part.store.git_is_at_work for part, look in looks.items()):
            self._timers.start(Wait.GIT_DONE, _GIT_SECONDS, self.poke)
        return before != (self.changes, self.unreviewed, self.pulled)

    def _take_pulled(self, pulled: dict[str, str]) -> None:
        """Say what a pull has brought while the app was open, since nothing in the inbox shows it."""
        new = pulled.keys() - self.pulled.keys()
        if new and self._has_read_store:
            self.display.tell(Message("reviewed.pull_brought", count=len(new)))
        self.pulled = pulled
        self._has_read_store = True

    def read_store_if_stale(self) -> bool:
        """Like `read_store`, but only if the store or its ledger has been written since the last time.

        Each of our own writes is reported again by the file watcher, and shouldn't cost a second look.
        """
        return self._store_inputs() != self._store_read_from and self.read_store()

    def _store_inputs(self) -> object:
        """A value that changes with the stores' files and with the record of what was reviewed."""
        reviewers = (part.reviewer() for part in self.display.session.each_store())
        return [(dict(each.store.files), fingerprint([each.folder, each.receipts])) for each in reviewers]

    def nearest(self, change: Change) -> list[Recalled]:
        """The entries nearest to an edit, as last known.

        They are looked up in the background, since the index may have to be built first.
        """
        self._wanted = change
        self._wants_nearest.set()
        return self._nearest if self._nearest_to is change else []

    async def follow_nearest(self) -> None:
        """Look up what `nearest` asks for, for as long as the app runs."""
        while await self._wants_nearest.wait():
            from ustht_tui.features.changes.nearest import nearest_entries

            self._wants_nearest.clear()
            change = self._wanted
            if change is None:
                continue
            with suppress(Refusal, OSError):
                found = await asyncio.to_thread(nearest_entries, self.display.session, change)
                if (change, found) != (self._nearest_to, self._nearest):
                    self._nearest_to = change
                    self._nearest = found
                    self.display.reload.changes(guard=True)

    def watches(self, path: Path) -> bool:
        """Whether edits to this file of the library wait for review."""
        return self._review is not None and self._review.survey.has_file(path)

    def poke(self) -> None:
        """Have `run` read again."""
        self._stale.set()

    async def run(self) -> None:
        """Read again after each `poke`, for as long as the app runs."""
        while True:
            await self._stale.wait()
            await self.read()

    async def read(self) -> None:
        """Look for edits to the library in a thread, then for those to mdbase, and show what has changed."""
        self._stale.clear()
        own_changes = self._own_changes
        found = await asyncio.to_thread(self._review_library)
        if own_changes != self._own_changes:  # what was found may be from before a verdict
            self.poke()
            return
        library_changed = self._take(found)
        if self.read_store():
            self.display.reload.store(guard=True)
        if library_changed:
            self.display.reload.changes(guard=True)

    def after_own_change(self, *, same_files: bool = False) -> None:
        """Read again at once, so that the next key meets the rows as they are.

        With `same_files`, the library isn't searched for new files.
        """
        self._own_changes += 1
        library_changed = self._take(self._review_library(same_files=same_files))
        if self.read_store_if_stale() or library_changed:
            self.display.reload.changes(guard=False)

    def _review_library(self, *, same_files: bool = False) -> WaitingEdits | Message | str:
        """The edits that wait in the library, or why they can't be read. Safe to call in any thread."""
        from ustht_tui.review.library.rows import find_waiting_edits
        from ustht_tui.review.library.watched import Survey

        session = self.display.session
        journal = UserJournal(session.state, session.settings)  # the session's lock belongs to its thread
        try:
            if same_files and self._review:
                survey = self._review.survey
            else:
                survey = Survey(session.settings)
            found = find_waiting_edits(survey, journal, write=not session.readonly)
        except Refusal as refusal:
            return refusal.message
        except OSError as error:
            return f"{error.filename}: {cause_of(error)}"
        known = {change.id: change for change in self.edits}
        changes = []
        for change in found.changes:
            if change.id in known and known[change.id].files == change.files:
                change = known[change.id]  # the same object, which keeps its mark
            _ = change.is_withheld, change.summary  # cached here, so that drawing a row is quick
            changes.append(change)
        return found._replace(changes=changes)

    def _take(self, found: WaitingEdits | Message | str) -> bool:
        """Keep the result of `_review_library`. Returns whether the rows have changed."""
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
        """Warn that edits can't be looked for, unless the last warning had the same cause."""
        if str(cause) != self._failure:
            self.display.complain(Message("changes.unwatched", cause=cause))
        self._failure = str(cause)

    def _watch(self, paths: list[Path]) -> None:
        """Watch for verdicts in another process, and for git. `LibrarySync` watches the files themselves."""
        if paths == self.watcher.paths:
            return
        loop = asyncio.get_running_loop()

        def changed() -> None:
            with suppress(RuntimeError):  # the app has just closed
                loop.call_soon_threadsafe(self.poke)

        self.watcher.stop()
        self.watcher = Watcher(paths, changed, prompt=False)
        self.watcher.start()

"""The journal for the library: the person's changes count as reviewed, and an agent's wait for review.

Each watched file has a *reviewed copy*: its contents as the person last accepted them. A file that differs from it
*waits*. A change is *followed* if it is made to that copy too, so that it doesn't show as a difference.
"""

import os
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from ustht_tui import system
from ustht_tui.agents.running import RunningAgent
from ustht_tui.config.places import state_folder
from ustht_tui.config.settings import Settings
from ustht_tui.files import disk
from ustht_tui.files.document import Document
from ustht_tui.files.history import DONE, UNLISTED
from ustht_tui.files.journal import Journal
from ustht_tui.files.plan import Plan
from ustht_tui.files.record import FileRecord, Record
from ustht_tui.messages import Message, Refusal
from ustht_tui.review.library import copies
from ustht_tui.review.library.copies import Copy

# Verdicts see to the copies themselves, and a late write is the agent's, though ustht puts it in place.
_NOT_FOLLOWED = ("changes.kept", "changes.reverted", "kept.late_write")
# These write none of an agent's words, only our own skill or a card's date.
_NEEDS_NO_REVIEW = ("agent.installed", "agent.updated", "cards.verified")
_UNREVIEWED = "unreviewed"  # the note on an agent's change, and on its undo and redo
_MAX_ASIDE = 200  # reviewed copies of deleted files, kept for an undo


class UserJournal(Journal):
    """Applies changes outside the store. Projects share its lock, because they share the library."""

    def __init__(
        self, state: Path, settings: Settings, agent: Callable[[], RunningAgent | None] = lambda: None
    ) -> None:
        """`agent` says, at each write, which agent is running ustht, if any."""
        super().__init__(state, lock=state_folder() / "lock")
        self._settings = settings
        self._agent = agent

    def apply(
        self, plan: Plan, stack: str = DONE, replaces: str | None = None, force: bool = False
    ) -> Record:
        """Apply a plan: an agent's to the files alone, and the person's to their reviewed copies too."""
        with self.writing():
            if self._needs_review(plan, stack, replaces):
                return self._apply_for_review(plan, stack, replaces, force)
            if _is_followed(plan.summary, replaces):
                with suppress(OSError, Refusal):
                    self._catch_up([change.document for change in plan.changes])
            return super().apply(plan, stack, replaces, force)

    def _needs_review(self, plan: Plan, stack: str, replaces: str | None) -> bool:
        """Whether the plan is an agent's, or undoes or redoes an agent's.

        A plan that goes on no undo stack needs no review: it only writes what follows from reviewed state, as when
        a brief is brought up to date. Nor do the two lists of codes at the top of this file.
        """
        if stack == UNLISTED or _code_of(plan.summary, replaces) in (*_NOT_FOLLOWED, *_NEEDS_NO_REVIEW):
            return False
        if self._agent():
            return True
        if replaces:
            with suppress(Refusal):
                return bool(self.load(self.history.folder / replaces).notes.get(_UNREVIEWED))
        return False

    def _apply_for_review(self, plan: Plan, stack: str, replaces: str | None, force: bool) -> Record:
        """Apply the plan, and leave the reviewed copies as they were before it."""
        from ustht_tui.review.library import hold

        plan.notes[_UNREVIEWED] = True
        hold.record_baselines(plan, self._settings)
        made = super().apply(plan, stack, replaces, force)
        if hold.any_waiting(plan, self._settings):
            plan.notices.append(Message("library.waits_for_review"))
        return made

    def _catch_up(self, documents: list[Document]) -> None:
        """Apply what git did to these files to their reviewed copies first, or it would pass for a waiting edit."""
        from ustht_tui.files.git import find_checkout
        from ustht_tui.review.library.tables import Tables

        if not copies.read_table("roots"):
            return
        roots = Tables(self._settings.project, write=True).roots  # which follows a renamed project
        for document in documents:
            real = Path(os.path.realpath(document.path))
            copy = copies.load(copies.place_of(real))
            differs = (copy or Copy()).checksum != document.checksum
            if differs and (copy or _may_be_watched(real, roots)) and find_checkout(real.parent):
                from ustht_tui.review.library.compare import Comparison
                from ustht_tui.review.library.watched import Survey

                Comparison(Survey(self._settings), write=True)
                return

    def _finish(self, made: Record, folder: Path) -> None:
        """Update the reviewed copies. It is done here so that a change that is finished after a kill does too."""
        if _is_followed(made.summary, made.replaces) and not made.notes.get(_UNREVIEWED):
            with suppress(OSError, Refusal):
                _update_copies(made.files)
        super()._finish(made, folder)


def _code_of(summary: Message, replaces: str | None) -> str:
    """The code of a change's summary. For an undo or a redo, that of the change that it reverses."""
    original: Message = summary.values.get("change", summary) if replaces else summary
    return original.code


def _is_followed(summary: Message, replaces: str | None) -> bool:
    """Whether the journal is to apply this change to the reviewed copies too."""
    return _code_of(summary, replaces) not in _NOT_FOLLOWED


def _may_be_watched(real: Path, roots: dict[str, dict[str, object]]) -> bool:
    """Whether a file is in a watched folder. In a repository that is only partly watched, it must be markdown."""
    root = copies.root_of(real, roots)
    return root is not None and (not roots[root].get("sparse") or real.suffix in (".md", ".mdc"))


def _update_copies(files: Sequence[FileRecord]) -> None:
    """Apply the person's recorded edits to the reviewed copies. An agent's unreviewed edit stays unreviewed.

    If a file with such an edit is deleted, its copy is set aside, and an undo that recreates the file restores it.
    """
    roots = copies.read_table("roots")
    if not roots:
        return
    created = []
    deleted_a_waiting_file = False
    deletions_first = sorted(files, key=lambda file: file.after.checksum is not None)
    for file in deletions_first:
        place = copies.place_of(file.path)
        stored = copies.load(place)
        if not stored and not _may_be_watched(file.path, roots):
            continue
        copy = stored or Copy()
        if file.after.checksum is None:
            if copy.checksum != file.before.checksum:
                _set_aside(_aside_place(file.path, file.before.checksum), copy)
                deleted_a_waiting_file = True
            copies.save(place, Copy().to_bytes())
        elif copy.checksum == file.after.checksum:
            continue
        elif file.before.checksum is None:
            aside = _aside_place(file.path, file.after.checksum)
            if aside.exists():
                system.replace(aside, place)  # an undo brings the edit back, still waiting
            elif not deleted_a_waiting_file:  # or it may be that file under a new name
                copies.save(place, _copy_after(file, Copy()).to_bytes())
                created.append(file.path)
        elif copy.checksum:
            copies.save(place, _copy_after(file, copy).to_bytes())
    if created:
        table = copies.read_table("files")
        for path in created:
            root = copies.root_of(path, roots)
            table.setdefault(str(path), {"path": str(path), "source": "", "root": root, "owner": ""})
        copies.write_table("files", table)


def _copy_after(file: FileRecord, copy: Copy) -> Copy:
    """The copy with a recorded edit applied. The file isn't read: an agent may have written to it again."""
    from ustht_tui.files.replay import replay
    from ustht_tui.review.library.carry import with_edit, with_hunks

    if copy.checksum == file.before.checksum:
        if not copy.is_whole:
            return copy._replace(checksum=file.after.checksum)
        plan = Plan(Message("changes.title"))
        replay(plan, file, Document(file.path, copy.data))
        data = plan.changes[0].result() if plan.changes else b""
        return copy.holding(data)._replace(mode=file.mode)
    if copy.data is None:
        return copy
    if file.hunks:
        return copy.holding(with_hunks(copy.data, file.hunks))
    if file.after.data:
        return copy.holding(with_edit(copy.data, file.before.data, file.after.data))
    return copy


def _aside_place(real: Path, checksum: str | None) -> Path:
    """Where the reviewed copy is kept of a file that was deleted with these contents."""
    version = zlib.crc32(str(checksum).encode())
    return copies.folder() / "aside" / f"{copies.place_of(real).name}{version:08x}"


def _set_aside(place: Path, copy: Copy) -> None:
    """Save the copy for an undo, and delete the oldest of those that were saved so."""
    copies.save(place, copy.to_bytes())
    for old in sorted(place.parent.iterdir(), key=os.path.getmtime)[:-_MAX_ASIDE]:
        disk.remove(old)

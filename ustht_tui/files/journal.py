"""The one write path: apply a plan wholly or not at all, and finish it after a kill.

Each change has a folder under `work/`. Its record is named for how far the change got:

    staging.json   new contents are being written beside their files; nothing has changed
    applying.json  files are being replaced; the next start finishes the job
    change.json    done, and waiting to settle, beside a hard link to each replaced file

A change *settles* once the store has checked, two seconds later, that no writer without the lock interfered. The
links serve that check, and are kept only for files that the plan marks as `swept`.
"""

import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ustht_tui import system
from ustht_tui.files import disk, record
from ustht_tui.files.document import cause_of, read_bytes, read_document
from ustht_tui.files.history import DONE, UNLISTED, History
from ustht_tui.files.late_writes import LateWrites
from ustht_tui.files.plan import FileChange, Plan
from ustht_tui.files.record import Damaged, Record
from ustht_tui.messages import Message, Refusal

ENDED = "ended"  # when a change was done, if far from its stamp: slow, recovered, or the clock set back
_PROMPT_NS = 200_000_000


class Stale(Refusal):
    """A file changed after the plan was made. Nothing was written; plan again."""


class Journal:
    """Applies plans, and keeps their history.

    With a `root`, only paths inside it are ever written, and replaced files are kept until they settle.
    """

    def __init__(self, state: Path, root: Path | None = None, lock: Path | None = None) -> None:
        self.state = state
        self.root = root
        self.work = state / "work"
        self.history = History(state)
        self._lock = lock or state / "lock"
        self._holding = False

    @property
    def is_held(self) -> bool:
        """Whether this process is in the middle of a change."""
        return self._holding

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Hold the lock that keeps other ustht processes out. Calls can nest."""
        if self._holding:
            yield
            return
        with ExitStack() as held:
            try:
                self.prepare()
                held.enter_context(disk.locked(self._lock))
            except OSError as error:
                raise _nothing_changed(error, self.state) from error
            self._holding = True
            held.callback(setattr, self, "_holding", False)
            yield

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Wait for another ustht process to finish its change. Writes nothing."""
        with ExitStack() as held:
            if not self._holding:
                with suppress(OSError, Refusal):
                    held.enter_context(disk.locked(self._lock, shared=True))
            yield

    def prepare(self) -> None:
        """Create the journal's folders, hidden from git."""
        if self.root:
            disk.confine(self.work, self.root)
            disk.confine(self.history.folder, self.root)
        self.state.mkdir(parents=not self.root, exist_ok=True, mode=0o777 if self.root else 0o700)
        self.work.mkdir(exist_ok=True)
        if self.root and not (self.state / ".gitignore").exists():
            disk.write_state(self.state / ".gitignore", b"*\n")

    def apply(
        self, plan: Plan, stack: str = DONE, replaces: str | None = None, force: bool = False
    ) -> Record:
        """Write a plan's changes, and put its record on an undo stack. Raises Stale if a file has changed since.

        `replaces` is the record that this undoes or redoes. `force` goes ahead although a file that the plan marks
        as `contended` has changed, so that a busy agent can't starve us.
        """
        with self.writing():
            changes = plan.changes
            results = [change.result() for change in changes]
            files = []
            for change, result in zip(changes, results, strict=True):
                path = self._real_path(change.path)
                mode = change.mode
                if change.document.exists:
                    mode = disk.writable_mode(path)
                files.append(record.describe(change, result, mode)._replace(path=path))
            made = Record(self._next_stamp(), plan.summary, stack, replaces, files, plan.notes)
            folder = self.work / str(made.stamp)
            try:
                self._stage(made, folder, changes, results)
                for change, file in zip(changes, files, strict=True):
                    original = change.document.contents
                    if not (force and change.contended) and read_bytes(file.path)[0] != original:
                        raise Stale("files.stale", path=file.path)
                system.replace(folder / "staging.json", folder / "applying.json")
            except (OSError, Refusal) as error:
                self._discard(made, folder)
                if isinstance(error, OSError):
                    raise _nothing_changed(error, self.state) from None
                raise error from None
            with LateWrites(plan, lambda merged: self.apply(merged, UNLISTED)) as late:
                self._swap_all(made, folder, changes, late)
                with suppress(OSError):  # the files are in place; the next start retries the bookkeeping
                    self._finish(made, folder)
            return made

    def _real_path(self, path: Path) -> Path:
        """The file to write for a path. Inside a root, a symlink is refused."""
        if self.root:
            disk.confine(path, self.root)
            return path
        return Path(os.path.realpath(path))  # write through a symlink, never over it

    def _next_stamp(self) -> int:
        """A stamp later than every stored change, even if the clock was set back."""
        names = (name.partition(".")[0] for name in reversed(disk.names_in(self.history.folder)))
        stamps = (int(name) for name in names if name.isdecimal() and record.is_stamp(int(name) + 1))
        return max(time.time_ns(), next(stamps, 0) + 1)

    def _stage(
        self, made: Record, folder: Path, changes: list[FileChange], results: list[bytes | None]
    ) -> None:
        """Write the record, and each file's new contents beside it. No file of the person's changes yet."""
        parents = dict.fromkeys(file.path.parent for file in made.files if file.after.checksum is not None)
        new = dict.fromkeys(path for parent in parents for path in disk.missing_folders(parent))
        made.notes["folders"] = [
            path.relative_to(self.root).as_posix() if self.root else str(path) for path in new
        ]
        folder.mkdir()
        with disk.Batch(len(changes) + 1) as batch:
            batch.write_first(folder / "staging.json", record.dump(made, self.root))
            for path in new:
                path.mkdir(exist_ok=True)
            for index, (file, change, result) in enumerate(zip(made.files, changes, results, strict=True)):
                if result is not None:
                    batch.write(_staged(made, index), result, file.mode)
                if self.root and change.swept:
                    batch.write(folder / f"{index}.read", change.document.data, file.mode, durable=False)

    def _swap_all(self, made: Record, folder: Path, changes: list[FileChange], late: LateWrites) -> None:
        """Move every staged file into place, or on an error move them all back."""
        for index, file in enumerate(made.files):
            if not self.root:  # in the store, late writes are rescued from the links instead
                late.hold(file.path, changes[index])
            try:
                self._swap(made, folder, index)
            except OSError as error:
                try:
                    for done in reversed(range(index)):
                        self._swap_back(made, folder, done, changes[done])
                    system.replace(folder / "applying.json", folder / "staging.json")
                except OSError:
                    raise Refusal("files.unfinished", path=file.path, cause=cause_of(error)) from error
                self._discard(made, folder)
                raise Refusal("files.write_failed", path=file.path, cause=cause_of(error)) from error

    def _swap(self, made: Record, folder: Path, index: int) -> None:
        """Move one staged file into place, or delete the file. Keeps a link to the old one if it is marked `swept`."""
        file = made.files[index]
        if self.root and (folder / f"{index}.read").exists():
            if file.before.checksum is None and disk.create_from(_staged(made, index), file.path):
                return
            disk.keep_link(file.path, folder / f"{index}.link", file.mode)
        if file.after.checksum is None:
            system.unlink(file.path)
        else:
            system.replace(_staged(made, index), file.path)

    def _swap_back(self, made: Record, folder: Path, index: int, change: FileChange) -> None:
        """Undo `_swap`. The new content is staged again first, so that a kill still leads to a whole change."""
        file = made.files[index]
        link = folder / f"{index}.link"
        if file.after.checksum is not None:
            disk.write_new(_staged(made, index), file.path.read_bytes(), file.mode)
        if link.exists():
            system.replace(link, file.path)
        elif change.document.exists:
            disk.write_state(file.path, change.document.data)
            os.chmod(file.path, file.mode or 0o644)
        else:
            system.unlink(file.path)

    def _finish(self, made: Record, folder: Path) -> None:
        """Do the bookkeeping once the files are in place: the history, the log, and marking the record as done."""
        for index, file in enumerate(made.files):
            if file.before.checksum is None:
                disk.remove(_staged(made, index))
        if made.notes.get("forget"):
            self.history.clear()
        self.history.add(made, folder / "applying.json")
        for emptied in self._folders(made, "prune"):
            disk.remove_empty_folders(emptied)
        ended = time.time_ns()
        if not 0 <= ended - made.stamp <= _PROMPT_NS:
            disk.write_state(folder / ENDED, str(ended).encode())
        system.replace(folder / "applying.json", folder / "change.json")
        self.history.log(made.stamp, made.summary)
        if not any(name.endswith(".read") for name in disk.names_in(folder)):
            disk.remove_flat_folder(folder)

    def _folders(self, made: Record, note: str) -> Iterator[Path]:
        """The folders that one of a record's notes names, but for any that leave the root."""
        for name in made.notes.get(note, ()):
            path = self.root / name if self.root else Path(name)
            with suppress(Refusal, ValueError):
                if self.root:
                    disk.confine(path, self.root)
                if b"\0" not in bytes(path):
                    yield path

    def _discard(self, made: Record, folder: Path) -> None:
        """Remove all that was staged for a change that won't be made."""
        for index in range(len(made.files)):
            with suppress(OSError):
                _staged(made, index).unlink()
        for path in reversed(list(self._folders(made, "folders"))):
            with suppress(OSError):
                path.rmdir()
        disk.remove_flat_folder(folder)

    def interrupted(self) -> list[Path]:
        """The work folders of changes that never finished."""
        names = disk.names_in(self.work)
        return [self.work / name for name in names if not os.path.exists(f"{self.work}/{name}/change.json")]

    def recover(self) -> list[Message]:
        """Finish or drop what a killed process left, and say which."""
        if not self.interrupted():
            return []
        with self.writing():
            try:
                return list(filter(None, map(self._recover, self.interrupted())))
            except OSError as error:
                path = error.filename or self.state
                raise Refusal("files.unfinished", path=path, cause=cause_of(error)) from error

    def _recover(self, folder: Path) -> Message | None:
        """Finish one interrupted change if it had begun to replace files, and otherwise drop it."""
        applying = (folder / "applying.json").exists()
        try:
            made = self.load(folder / ("applying.json" if applying else "staging.json"))
        except Damaged as damaged:
            disk.remove_flat_folder(folder)
            return damaged.message if applying else None
        if not applying:
            self._discard(made, folder)
            return Message("files.rolled_back", change=made.summary)
        notices = [self._resume(made, folder, index) for index in range(len(made.files))]
        self._finish(made, folder)
        return next(filter(None, notices), Message("files.finished", change=made.summary))

    def _resume(self, made: Record, folder: Path, index: int) -> Message | None:
        """Finish one file of an interrupted change. Returns a notice if that isn't possible."""
        from ustht_tui.files.replay import is_unchanged, replay

        file = made.files[index]
        staged = _staged(made, index)
        if not os.path.lexists(staged if file.after.checksum is not None else file.path):
            return None
        plan = Plan(made.summary)
        notice = None
        try:
            document = read_document(file.path)
            if is_unchanged(file, document) and not staged.is_symlink():
                self._swap(made, folder, index)
                return None
            in_place = document.exists and staged.exists() and staged.samefile(file.path)
            if not in_place and document.checksum != file.after.checksum:
                replay(plan, file, document)
            for change in plan.changes:
                self._swap_merged(made, folder, index, change)
        except Refusal as refusal:
            notice = Message("files.finished_except", change=made.summary, cause=refusal.message)
        disk.remove(staged)
        return notice

    def _swap_merged(self, made: Record, folder: Path, index: int, change: FileChange) -> None:
        """Replace a file that someone wrote to after the kill, by the result of merging our change into it.

        The result goes through the staged file, since recovery takes that file's absence to mean that this one is
        done.
        """
        file = made.files[index]
        staged = _staged(made, index)
        read = folder / f"{index}.read"
        result = change.result()
        if result is None:
            return
        disk.write_state(staged, result)
        if file.mode is not None:
            os.chmod(staged, file.mode)
        if self.root and read.exists():
            disk.remove(folder / f"{index}.link")
            disk.write_state(read, change.document.data)
            disk.keep_link(file.path, folder / f"{index}.link", file.mode)
        system.replace(staged, file.path)

    def load(self, path: Path) -> Record:
        """Read a record. Raises Damaged if it is malformed, or names a path outside the root."""
        loaded = record.load(path, self.root)
        if self.root:
            try:
                for checked in (path, *(file.path for file in loaded.files)):
                    disk.confine(checked, self.root)
            except Refusal as refusal:
                raise Damaged("files.bad_journal", path=path) from refusal
        return loaded


def _staged(made: Record, index: int) -> Path:
    """Where the new contents of a record's file wait."""
    return made.files[index].path.with_name(f".ustht-{made.stamp}-{index}.tmp")


def _nothing_changed(error: OSError, fallback: Path) -> Refusal:
    """The refusal for an error that came before any file was replaced."""
    path = Path(error.filename or fallback)
    if path.suffix == ".tmp":
        path = path.parent
    return Refusal("files.write_failed", path=path, cause=cause_of(error))

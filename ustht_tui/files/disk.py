"""The few system calls that change the disk, and the checks that go before them."""

from __future__ import annotations

import os
import stat
from collections import deque
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from ustht_tui.files.state import lock_wait as lock_wait
from ustht_tui.files.state import locked as locked
from ustht_tui.files.state import write_state as write_state
from ustht_tui.files.walk import walk
from ustht_tui.messages import Refusal

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

_WORTH_THREADS = 3  # files; `ustht add` writes fewer, and is spared the import
_WRITERS = 8
_MAX_OPEN = 32


def confine(path: Path, root: Path) -> None:
    """Refuse a path that leaves the root, by its name or through a symlink."""
    if ".." in path.parts or not path.is_relative_to(root):
        raise Refusal("files.outside", path=path, root=root)
    for step in accumulate(path.parts[len(root.parts) :], os.path.join, initial=str(root)):
        if os.path.islink(step):
            raise Refusal("files.symlink", path=step)


def _create(path: Path, mode: int | None) -> BinaryIO:
    """Open a new file for writing, with these permission bits."""
    with ExitStack() as on_error:
        file = on_error.enter_context(open(path, "xb"))
        if mode is not None:
            os.chmod(path, mode)
        on_error.pop_all()
    return file


def _fill(file: BinaryIO, data: bytes, durable: bool) -> None:
    """Write to a file and close it. A `durable` one is flushed to the disk first."""
    with file:
        file.write(data)
        if durable:
            file.flush()
            os.fsync(file.fileno())


def write_new(path: Path, data: bytes, mode: int | None = None, *, durable: bool = True) -> None:
    """Create a file that must not exist yet, which also means that no symlink is followed."""
    _fill(_create(path, mode), data, durable)


class Batch:
    """New files, created in order and filled in threads: a disk takes many flushes about as quickly as one.

    `files` is how many to expect; a few are written without threads. On leaving, all are written, or the first
    error is raised.
    """

    def __init__(self, files: int) -> None:
        self._in_threads = files >= _WORTH_THREADS
        self._filling: deque[Future[None]] = deque()

    def __enter__(self) -> Batch:
        return self

    def write(self, path: Path, data: bytes, mode: int | None, *, durable: bool = True) -> None:
        self._finish(_create(path, mode), data, durable)

    def write_first(self, path: Path, pieces: Iterable[bytes]) -> None:
        """Write a file that must be whole before any later one exists."""
        with ExitStack() as on_error:
            file = on_error.enter_context(_create(path, None))
            file.writelines(pieces)
            file.flush()
            on_error.pop_all()
        self._finish(file, b"", True)

    def _finish(self, file: BinaryIO, data: bytes, durable: bool) -> None:
        """Fill and close an open file, in a thread if those are used. Waits if too many are open."""
        if not self._in_threads:
            _fill(file, data, durable)
            return
        self._filling.append(_writers(os.getpid()).submit(_fill, file, data, durable))
        if len(self._filling) > _MAX_OPEN:
            self._filling.popleft().result()

    def __exit__(self, kind: object, raised: BaseException | None, trace: object) -> None:
        errors = list(filter(None, (filling.exception() for filling in self._filling)))
        if errors and not raised:
            raise errors[0]


@cache
def _writers(process: int) -> Executor:
    """The thread pool of a process. Threads don't survive a fork, so each has its own."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(_WRITERS)


def writable_mode(path: Path) -> int | None:
    """The file's permission bits. Replacing would get round a read-only file, so that is refused."""
    try:
        mode = stat.S_IMODE(os.stat(path).st_mode)
    except FileNotFoundError:
        return None
    if not os.access(path, os.W_OK):
        raise Refusal("files.read_only", path=path)
    return mode


def missing_folders(folder: Path) -> list[Path]:
    """The folders that would have to be created for this one to exist, outermost first."""
    missing = []
    while not folder.is_dir() and folder != folder.parent:
        missing.append(folder)
        folder = folder.parent
    return missing[::-1]


def make_folders(folder: Path) -> list[Path]:
    """Create a folder and its parents. Returns those that were made, outermost first."""
    missing = missing_folders(folder)
    for path in missing:
        path.mkdir(exist_ok=True)
    return missing


def keep_link(path: Path, link: Path, mode: int | None) -> None:
    """Make a hard link to a file that is about to be replaced, or a copy where there are no hard links."""
    try:
        os.link(path, link)
    except (FileNotFoundError, FileExistsError):
        pass
    except OSError:
        if path.is_file():
            write_new(link, path.read_bytes(), mode, durable=False)


def create_from(staged: Path, path: Path) -> bool:
    """Move a file into place unless someone has just created one there. Returns whether it was moved."""
    try:
        os.link(staged, path)
    except OSError:
        return False
    with suppress(OSError):
        staged.unlink()
    return True


def remove_empty_folders(folder: Path) -> None:
    """Remove a folder and those below it, as far as they hold no file."""
    if not folder.is_symlink():
        for inner, _, _ in reversed(list(walk(folder))):
            with suppress(OSError):
                os.rmdir(inner)


def remove(path: Path) -> None:
    """Delete one of ustht's own files or folders, whatever it has become. No symlink is followed."""
    if path.is_symlink() or not path.is_dir():
        if os.path.lexists(path):
            path.unlink(missing_ok=True)
        return
    tree = list(walk(path))
    for folder, folders, files in reversed(tree):
        links = [name for name in folders if (folder / name).is_symlink()]
        # The record goes first, so that a kill in here never leaves a change with half of its evidence.
        for name in sorted([*files, *links], key=lambda name: not name.endswith(".json")):
            (folder / name).unlink(missing_ok=True)
    for folder, _, _ in reversed(tree):  # last, since Windows may keep one whose deleted file is still open
        folder.rmdir()


def remove_flat_folder(folder: Path) -> None:
    """Like `remove`, for tidying up: an error is ignored."""
    with suppress(OSError):
        remove(folder)


def names_in(folder: Path) -> list[str]:
    """The sorted names in a folder. A symlink, or a folder that can't be read, has none."""
    try:
        if folder.is_symlink():
            return []
        return sorted(os.listdir(folder))
    except OSError:
        return []

"""Locking and writing ustht's own state files.

Every hook call imports this, so it takes paths as strings too, and leaves `typing` and `pathlib` alone.
"""

from __future__ import annotations

import os
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from ustht_tui import system

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ustht_tui.messages import Message

AnyPath = str | os.PathLike[str]

_WORTH_TELLING_SECONDS = 1
_RETRY_SECONDS = 0.005


class LockWait:
    """How this process waits for a lock that another one holds."""

    def __init__(self) -> None:
        self.seconds: float = 60  # after which `locked` raises a Refusal
        self.tell: Callable[[Message], None] = lambda message: None  # once, if the wait can be felt

    @contextmanager
    def at_most(self, seconds: float) -> Iterator[None]:
        """Use another limit for the locks that are taken inside."""
        usual = self.seconds
        self.seconds = seconds
        try:
            yield
        finally:
            self.seconds = usual


lock_wait = LockWait()


@contextmanager
def locked(path: AnyPath, *, shared: bool = False, seconds: float | None = None) -> Iterator[None]:
    """Hold a lock that the system drops when its process dies."""
    if seconds is None:
        seconds = lock_wait.seconds
    if os.path.lexists(path) and not stat.S_ISREG(os.lstat(path).st_mode):
        raise _refusal("files.not_regular", path)
    release = _wait_for_lock(path, shared, seconds)
    try:
        yield
    finally:
        release()


def _wait_for_lock(path: AnyPath, shared: bool, seconds: float) -> Callable[[], None]:
    """Try for a lock until the time is up. Returns what releases it."""
    started = time.monotonic()
    has_told = False
    while True:
        release = system.try_lock(path, shared=shared)
        if release:
            return release
        waited = time.monotonic() - started
        if waited >= seconds:
            raise _refusal("files.busy", path)
        if waited >= _WORTH_TELLING_SECONDS and not has_told:
            from ustht_tui.messages import Message

            has_told = True
            lock_wait.tell(Message("cli.waiting_for_lock", path=path))
        time.sleep(_RETRY_SECONDS)


def _refusal(code: str, path: AnyPath) -> Exception:
    from ustht_tui.messages import Refusal

    return Refusal(code, path=path)


def write_state(path: AnyPath, data: bytes) -> None:
    """Replace one of ustht's own state files at once. People's files go through a plan."""
    folder, name = os.path.split(path)
    os.makedirs(folder, exist_ok=True)
    staged = os.path.join(folder, f".{name}.{os.getpid()}.tmp")
    remove_file(staged)
    try:
        with open(staged, "xb") as file:
            file.write(data)
        system.replace(staged, path)
    finally:
        remove_file(staged)


def append_line(path: AnyPath, line: str) -> None:
    """Add a line to a log. The line break goes first, so that a write that was cut short spoils only itself."""
    with open(path, "ab") as file:
        file.write(f"\n{line}".encode())


def read_state(path: AnyPath) -> bytes:
    """The file's bytes, or none if it can't be read."""
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return b""


def make_private_folder(folder: AnyPath) -> None:
    """Create a folder in a project's state folder, and that one too, so that only the user can read them."""
    os.makedirs(os.path.dirname(folder), mode=0o700, exist_ok=True)
    os.makedirs(folder, mode=0o700, exist_ok=True)


def remove_file(path: AnyPath) -> None:
    with suppress(NotADirectoryError):
        system.unlink(path)


def newest_first(folder: AnyPath, prefix: str = "") -> list[str]:
    """The paths of the files whose names have this prefix, by when they were last written."""
    written = {}
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.startswith(prefix) and not entry.name.startswith("."):
                with suppress(OSError):
                    written[entry.path] = entry.stat().st_mtime_ns
    return sorted(written, key=written.__getitem__, reverse=True)


def remove_older(folder: AnyPath, seconds: float) -> None:
    """Remove the files that haven't been written for this long."""
    for path in reversed(newest_first(folder)):
        with suppress(OSError):
            if time.time() - os.stat(path).st_mtime <= seconds:
                return
            os.unlink(path)

"""Noticing that files changed: by the system's events for speed, and by an occasional scan in case those fail."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

_SKIPPED = {".tui", ".git", "node_modules"}
# watchfiles wakes up once a step, and reports a change one to two steps after it: idle cost against delay.
_STEP_MS = 20
_SLOW_STEP_MS = 250
_TICK_SECONDS = 1.0
_POLL_SECONDS = 0.5
_LOOK_SHARE = 1 / 1000  # of one core, at most, while events work
_POLL_SHARE = 1 / 20  # and while they don't
_MISSES_BEFORE_POLLING = 2  # one may be an event that was still on its way
_MAX_DEPTH = 12


class Watcher:
    """Calls `notify` from its own thread. `live` is false while events are missing and it has to poll.

    Listening for events means waking up often, so a watcher that needn't be `prompt` does it less.
    """

    def __init__(self, paths: Sequence[Path], notify: Callable[[], None], *, prompt: bool = True) -> None:
        self._step_ms = _STEP_MS if prompt else _SLOW_STEP_MS
        self._poll_seconds = _POLL_SECONDS if prompt else _TICK_SECONDS
        self.paths = list(paths)
        self.live = True
        self._notify = notify
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)
        self._seen: int | None = None
        self._next_look = 0.0
        self._announced = True  # whether a change since the last look would be no surprise
        self._misses = 0  # changes in a row that no event announced

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stop.set()
        if self._thread.is_alive():
            self._thread.join()

    def poke(self) -> None:
        """Notify as if something had changed."""
        self._notify()

    def _run(self) -> None:
        while not self._stop.is_set():
            roots = self._roots()
            try:
                self._follow_events(roots)
            except (OSError, RuntimeError, ImportError):
                # The watch limit, a folder that went, or no watchfiles.
                self._set_live(False)
                self._poll(roots)
            self._announced = True

    def _roots(self) -> dict[Path, int]:
        """The inode of each path that exists. A watch on a folder that was deleted and made again stays silent."""
        roots = {}
        for path in self.paths:
            try:
                roots[path] = path.stat().st_ino
            except OSError:
                continue
        return roots

    def _follow_events(self, roots: dict[Path, int]) -> None:
        """Notify on the system's events, until told to stop or a root is replaced."""
        if not roots:
            self._poll(roots)
            return
        from watchfiles import Change, watch

        for changes in watch(
            *roots,
            watch_filter=None,
            debounce=self._step_ms,
            step=self._step_ms,
            stop_event=self._stop,
            rust_timeout=int(_TICK_SECONDS * 1000),
            yield_on_timeout=True,
            ignore_permission_denied=True,
        ):
            if any(f"{os.sep}.tui" not in path for _, path in changes):
                self._announced = True
                self._misses = 0
                self.live = True
                self._notify()
            self._look()
            deleted = any(change == Change.deleted and Path(path) in roots for change, path in changes)
            if deleted or self._roots() != roots:  # an inode's number can be given out again
                self._next_look = 0.0
                return

    def _poll(self, roots: dict[Path, int]) -> None:
        """Look at the files now and then, until told to stop or a root is replaced."""
        while self._roots() == roots and not self._stop.wait(self._poll_seconds):
            self._announced = True
            self._look()

    def _look(self) -> None:
        """Scan the files if a scan is due, and notify if they differ from the last one.

        A costly scan puts the next one off for longer. After two changes in a row that no event announced, `live`
        is false.
        """
        if time.monotonic() < self._next_look:
            return
        began = time.thread_time()
        seen = fingerprint(self.paths)
        cost = time.thread_time() - began
        pause = cost / _POLL_SHARE
        if self.live and not self._misses:
            pause = max(_TICK_SECONDS, cost / _LOOK_SHARE)
        self._next_look = time.monotonic() + pause
        if seen != self._seen:
            self._misses = 0 if self._announced else self._misses + 1
            self.live &= self._misses < _MISSES_BEFORE_POLLING
            self._notify()
        self._seen = seen
        self._announced = False

    def _set_live(self, live: bool) -> None:
        if live != self.live:
            self.live = live
            self._notify()


def fingerprint(paths: Sequence[Path]) -> int:
    """A number that changes whenever one of these files does, or a file below one of these folders."""
    return hash(frozenset(state for path in paths for state in _states(str(path), 0)))


def _states(path: str, depth: int) -> Iterator[tuple[object, ...]]:
    """The path, inode, size and time of each file at or below a path, and the path of each folder."""
    try:
        if not depth and not os.path.isdir(path):
            status = os.stat(path)
            yield path, status.st_ino, status.st_size, status.st_mtime_ns
            return
        with os.scandir(path) as found:
            items = [item for item in found if item.name not in _SKIPPED]
    except OSError:
        return
    yield (path,)
    for item in items:
        try:
            if not item.is_dir():
                status = item.stat()
                yield item.path, status.st_ino, status.st_size, status.st_mtime_ns
            elif depth < _MAX_DEPTH and not (depth > 1 and item.is_symlink()):
                yield from _states(item.path, depth + 1)
        except OSError:
            continue

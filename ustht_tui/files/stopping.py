"""Graceful shutdown while a child process runs, or a temporary worktree exists.

A signal, or the end of the main thread, only requests an exit. The work raises SystemExit at its next `check`, and
cleans up as it unwinds.
"""

import atexit
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType

_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_CLEANUP_SECONDS = 30  # how long an exiting process waits for other threads to clean up

_blocks_changed = threading.Condition()
_open_blocks: list[int] = []  # the thread id of each open `deferred_exit` block
_exit_requests: list[int] = []  # the exit status of each; the first one counts


class _ThreadState(threading.local):
    shielded = False
    is_cancelled: Callable[[], bool] | None = None


_this_thread = _ThreadState()


def check() -> None:
    """Raise SystemExit if an exit was requested, or this thread's work was cancelled."""
    if _this_thread.shielded:
        return
    if _exit_requests:
        raise SystemExit(_exit_requests[0])
    if _this_thread.is_cancelled and _this_thread.is_cancelled():
        raise SystemExit(0)


def pause(seconds: float) -> None:
    """Sleep, but stop as soon as an exit is requested."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        check()
        time.sleep(max(0, min(deadline - time.monotonic(), 0.1)))


@contextmanager
def cancel_when(is_cancelled: Callable[[], bool]) -> Iterator[None]:
    """Leave the block at the first `check` after `is_cancelled` turns true. For a thread that the main one awaits."""
    _this_thread.is_cancelled = is_cancelled
    try:
        with suppress(SystemExit):
            yield
    finally:
        _this_thread.is_cancelled = None


@contextmanager
def deferred_exit() -> Iterator[None]:
    """Put off an exit until the block has unwound: inside it, SIGTERM and SIGHUP only request one.

    A signal that is ignored or handled already stays so.
    """
    caught = []
    if threading.current_thread() is threading.main_thread():
        caught = [number for number in _SIGNALS if signal.getsignal(number) == signal.SIG_DFL]
    with _blocks_changed:
        check()
        _open_blocks.append(threading.get_ident())
    for number in caught:
        signal.signal(number, _request_exit)
    try:
        yield
    finally:
        for number in caught:
            signal.signal(number, signal.SIG_DFL)
        with _blocks_changed:
            _open_blocks.remove(threading.get_ident())
            _blocks_changed.notify_all()
        check()


def _request_exit(signal_number: int, frame: FrameType | None) -> None:
    _exit_requests.append(128 + signal_number)  # as a shell reports it


@contextmanager
def shielded() -> Iterator[None]:
    """Turn `check` off in this thread, so that cleanup code runs to its end."""
    before = _this_thread.shielded
    _this_thread.shielded = True
    try:
        yield
    finally:
        _this_thread.shielded = before


@atexit.register
def _stop_other_threads() -> None:
    """Request an exit, and wait until every `deferred_exit` block has closed."""
    with _blocks_changed, suppress(KeyboardInterrupt):
        _exit_requests.append(0)
        if _open_blocks:
            for number in _SIGNALS:  # a closing terminal sends more than one
                signal.signal(number, signal.SIG_IGN)
        _blocks_changed.wait_for(lambda: not _open_blocks, _CLEANUP_SECONDS)

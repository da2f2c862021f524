"""Leaving in good order while another program runs, or a temporary worktree exists.

A signal, or the end of the main thread, only asks. The work stops at its next `check`, and cleans up as it unwinds.
"""

import atexit
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
_PATIENCE_SECONDS = 30

_changed = threading.Condition()
_open_blocks: list[int] = []  # the thread of each
_exit_status: list[int] = []  # empty until something asks to stop


class _ThisThread(threading.local):
    shielded = False
    unwanted: Callable[[], bool] | None = None


_this_thread = _ThisThread()


def check() -> None:
    unwanted = _this_thread.unwanted
    if (_exit_status or (unwanted and unwanted())) and not _this_thread.shielded:
        raise SystemExit(next(iter(_exit_status), 0))


def pause(seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0:
        check()
        time.sleep(min(left, 0.1))


@contextmanager
def once(unwanted: Callable[[], bool]) -> Iterator[None]:
    """For a thread that the main one waits for: the block is left as soon as its work is unwanted."""
    _this_thread.unwanted = unwanted
    try:
        with suppress(SystemExit):
            yield
    finally:
        _this_thread.unwanted = None


@contextmanager
def orderly() -> Iterator[None]:
    """The process doesn't end inside this block. A signal that is ignored or handled already stays so."""
    on_main = threading.current_thread() is threading.main_thread()
    caught = [number for number in _SIGNALS if on_main and signal.getsignal(number) == signal.SIG_DFL]
    with _changed:
        check()
        _open_blocks.append(threading.get_ident())
    for number in caught:
        signal.signal(number, lambda received, frame: _exit_status.append(128 + received))
    try:
        yield
    finally:
        for number in caught:
            signal.signal(number, signal.SIG_DFL)
        with _changed:
            _open_blocks.remove(threading.get_ident())
            _changed.notify_all()
        check()


@contextmanager
def shielded() -> Iterator[None]:
    """For the cleaning up itself."""
    before, _this_thread.shielded = _this_thread.shielded, True
    try:
        yield
    finally:
        _this_thread.shielded = before


@atexit.register
def _stop_other_threads() -> None:
    with _changed, suppress(KeyboardInterrupt):
        _exit_status.append(0)
        for number in _SIGNALS if _open_blocks else ():  # a closing terminal sends more than one
            signal.signal(number, signal.SIG_IGN)
        _changed.wait_for(lambda: not _open_blocks, _PATIENCE_SECONDS)

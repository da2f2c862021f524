"""Leaving when the terminal goes away.

Textual's writer thread dies at the first failed write. The app then blocks on its full queue,
deaf to SIGHUP, while the input thread spins at the end of input.
"""

import asyncio
import io
import os
import sys
from collections.abc import Callable
from typing import Any

from ustht_tui import system

_CHECK_SECONDS = 1.0


class _Forgiving(io.FileIO):
    """A file that reports a failed write as done."""

    def write(self, data: Any) -> int:
        try:
            return super().write(data)
        except OSError:
            return len(data)


def forgive_lost_output() -> None:
    """Ignore failed writes to the original stderr, on which Textual draws."""
    if not system.WINDOWS:
        stream = io.BufferedWriter(_Forgiving(sys.stderr.fileno(), "w", closefd=False))
        sys.__stderr__ = io.TextIOWrapper(stream, sys.stderr.encoding, "replace")  # type: ignore[misc]


async def on_hangup(leave: Callable[[], None]) -> None:
    """Call `leave` once stdin is no longer a terminal. No SIGHUP says so under `nohup` or `setsid`."""
    while os.isatty(0):
        await asyncio.sleep(_CHECK_SECONDS)
    leave()

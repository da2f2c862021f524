"""Everything that the app waits a while for. What it works at meanwhile is in `chores.py`."""

import asyncio
from collections.abc import Callable, Hashable
from enum import Enum, auto

from ustht_tui.tui.sync.display import Display

PAINT_SECONDS = 0.03


class Wait(Enum):
    """The names of the timers."""

    OWN_PAINT = auto()  # before looking at changed files, which are most likely our own change
    WRITER_DONE = auto()  # before mending what another writer has just done
    QUIET_TO_BACK_UP = auto()  # before backing up what others wrote, and filing queued captures
    SETTLED = auto()  # before checking that no agent overwrote our last changes
    GIT_DONE = auto()  # before looking again for unreviewed edits, while git is changing files
    KEYS_AT_REST = auto()  # before reading the conversation of the thought under the cursor
    HOOK_DONE = auto()  # before reading what a hook logged
    MIDNIGHT = auto()  # before looking whether the date has changed, and entries have expired
    QUIET_TO_LEARN = auto()  # before guessing dimensions anew
    QUIET_TO_EXAMINE = auto()  # before the doctor looks again
    QUIET_TO_DELIVER = auto()  # before working out again how the entries reach each agent


class Timers:
    """Named one-shot timers. Textual's own drop a call that is due by the time that they start."""

    def __init__(self, display: Display) -> None:
        self._display = display
        self._running: dict[Hashable, asyncio.TimerHandle] = {}

    def __contains__(self, wait: Hashable) -> bool:
        return wait in self._running

    def start(self, wait: Hashable, seconds: float, callback: Callable[[], None]) -> None:
        """Call back after `seconds`, in place of an earlier timer of this name.

        If a worker has the store by then, the timer starts over.
        """

        def fire() -> None:
            """Call back, unless this timer has been replaced."""
            if self._running.get(wait) is not timer:
                return
            del self._running[wait]
            if self._display.chores.paused:
                self.start(wait, max(seconds, PAINT_SECONDS), callback)
            else:
                callback()

        if wait in self._running:
            self._running[wait].cancel()
        timer = asyncio.get_running_loop().call_later(seconds, self._display.call_later, fire)
        self._running[wait] = timer

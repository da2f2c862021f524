"""Long work in small steps on the app's own thread, so that it needs no locks and keys go first."""

import asyncio
import time
from collections.abc import Iterator
from enum import IntEnum, auto

_SLICE_SECONDS = 0.004
_COURTESY_SECONDS = 0.04  # after a key or an outside write, for its paint
_YIELD_SECONDS = 0.0005  # between two slices, for the event loop
_FINISHED = object()


class Chore(IntEnum):
    """The kinds of background work, the most urgent first."""

    LOAD = auto()  # the store, past the first screen
    SIGN_ROWS = auto()  # `=` and `≠` on the rows in view
    CONTRADICT = auto()  # the loaded line that contradicts the entry under the cursor
    SOURCE = auto()  # the message that the entry under the cursor came from
    RELATE = auto()  # index new entries
    LEARN = auto()  # guess dimensions anew
    PREPARE_FILTER = auto()
    EXAMINE = auto()  # the doctor
    DELIVERY = auto()  # how the entries reach each agent


class Chores:
    """A queue of chores. Each is an iterator that does a little work at each step."""

    def __init__(self) -> None:
        self.paused = False  # while a worker thread has the store
        self._queue: dict[Chore, Iterator[object]] = {}
        self._wake = asyncio.Event()
        self._not_before = 0.0

    def start(self, name: Chore, steps: Iterator[object]) -> None:
        """Queue a chore, in place of an unfinished one of the same name."""
        self._queue[name] = steps
        self._wake.set()

    def cancel(self, name: Chore) -> None:
        self._queue.pop(name, None)

    def finish(self, name: Chore) -> None:
        """Run the rest of a chore now, without pausing for keys."""
        for _ in self._queue.pop(name, ()):
            pass

    @property
    def is_idle(self) -> bool:
        return not self._queue

    def give_way(self) -> None:
        """Hold all chores for a moment, so that the screen is painted first."""
        self._not_before = time.monotonic() + _COURTESY_SECONDS

    async def run(self) -> None:
        """Work through the queue in short slices, for as long as the app runs."""
        while await self._wake.wait():
            if self.paused:
                await asyncio.sleep(_COURTESY_SECONDS)
            else:
                await asyncio.sleep(max(_YIELD_SECONDS, self._not_before - time.monotonic()))
            if not self.paused and time.monotonic() >= self._not_before:
                self._work(until=time.monotonic() + _SLICE_SECONDS)
            if not self._queue:
                self._wake.clear()

    def _work(self, until: float) -> None:
        """Take steps of the most urgent chore until this time."""
        while self._queue and time.monotonic() < until:
            name = min(self._queue)
            chore = self._queue[name]
            is_finished = next(chore, _FINISHED) is _FINISHED
            if is_finished and self._queue.get(name) is chore:  # its last step may have queued a successor
                del self._queue[name]

"""Long work in small steps on the app's own thread, so that it needs no locks and keys go first."""

import asyncio
import time
from collections.abc import Iterator

_SLICE_SECONDS = 0.004
_COURTESY_SECONDS = 0.04  # after a key, for its paint


class Chores:
    def __init__(self) -> None:
        self.paused = False
        self._queue: dict[str, tuple[int, Iterator[object]]] = {}
        self._wake = asyncio.Event()
        self._not_before = 0.0

    def start(self, name: str, steps: Iterator[object], priority: int = 0) -> None:
        """Replaces an unfinished chore of the same name. Higher priorities run first."""
        self._queue[name] = (priority, steps)
        self._wake.set()

    def cancel(self, name: str) -> None:
        self._queue.pop(name, None)

    def finish(self, name: str) -> None:
        """Do the rest of it now."""
        for _ in self._queue.pop(name, (0, iter(())))[1]:
            pass

    @property
    def is_idle(self) -> bool:
        return not self._queue

    def give_way(self) -> None:
        self._not_before = time.monotonic() + _COURTESY_SECONDS

    async def run(self) -> None:
        while await self._wake.wait():
            await asyncio.sleep(
                _COURTESY_SECONDS if self.paused else max(0.0005, self._not_before - time.monotonic())
            )
            if not self.paused and time.monotonic() >= self._not_before:
                self._work(until=time.monotonic() + _SLICE_SECONDS)
            if not self._queue:
                self._wake.clear()

    def _work(self, until: float) -> None:
        while self._queue and time.monotonic() < until:
            name = max(self._queue, key=lambda name: self._queue[name][0])
            chore = self._queue[name]
            if next(chore[1], self) is self and self._queue.get(name) is chore:
                del self._queue[name]

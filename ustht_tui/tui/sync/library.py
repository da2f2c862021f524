"""The library's listings, read in a thread so that they never delay the inbox."""

from __future__ import annotations

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING

from ustht_tui.files.watch import Watcher
from ustht_tui.library import sources
from ustht_tui.messages import Problem, Refusal
from ustht_tui.tui.sync.display import Display

if TYPE_CHECKING:
    from ustht_tui.library.item import Item, Listing


class LibrarySync:
    def __init__(self, display: Display) -> None:
        self.display = display
        self.listings: dict[str, Listing] = {}
        self.problems_in: dict[str, list[Problem]] = {}
        self.watcher = Watcher([], lambda: None)
        self._stale = asyncio.Event()
        self._reading = asyncio.Lock()

    def items(self) -> list[Item]:
        return [item for listing in self.listings.values() for item in listing.items]

    def problems(self) -> list[Problem]:
        return list(dict.fromkeys(problem for found in self.problems_in.values() for problem in found))

    async def run(self) -> None:
        while True:
            await self.read(own=False)
            await self._stale.wait()
            self._stale.clear()

    async def ready(self) -> None:
        if not self.listings:
            await self.read()

    async def read(self, *, own: bool = True) -> None:
        async with self._reading:
            listings = await asyncio.to_thread(self._read_all)
            problems = await asyncio.to_thread(
                lambda: {name: found.all_problems() for name, found in listings.items()}
            )
            self.listings, self.problems_in = listings, problems
            self.display.reload_library(guard=not own)
            watched = sorted({path for listing in self.listings.values() for path in listing.watched})
            if watched != self.watcher.paths:
                self._watch(watched)

    def _watch(self, paths: list[Path]) -> None:
        loop = asyncio.get_running_loop()

        def changed() -> None:
            loop.call_soon_threadsafe(self._stale.set)

        self.watcher.stop()
        self.watcher = Watcher(paths, changed, prompt=False)
        self.watcher.start()

    def _read_all(self) -> dict[str, Listing]:
        from ustht_tui.library.item import Listing

        listings = {}
        for name in sources.SOURCES:
            try:
                listings[name] = sources.load(name, self.display.session.settings)
            except Refusal as refusal:
                listings[name] = Listing(problems=[Problem("error", refusal.message)])
        return listings

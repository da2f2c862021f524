"""The library's listings, read in a thread so that they never delay the inbox.

A kind is one part of the library, such as cards, memory or skills. Its listing holds its items and their problems.
"""

from __future__ import annotations

import asyncio
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from ustht_tui.files.watch import Watcher, fingerprint
from ustht_tui.library.answers import Mutes, answered, answers_file
from ustht_tui.library.kinds import KINDS
from ustht_tui.library.weight import is_hint, urgent_kinds
from ustht_tui.messages import Problem, Refusal
from ustht_tui.tui.sync.display import Display

if TYPE_CHECKING:
    from ustht_tui.library.interface import LibraryKind
    from ustht_tui.library.item import Item, Listing


class LibrarySync:
    """Holds each library kind's listing and problems, and reads them again when their files change."""

    def __init__(self, display: Display) -> None:
        self.display = display
        self.listings: dict[str, Listing] = {}
        self.problems_in: dict[str, list[Problem]] = {}
        self.watcher = Watcher([], lambda: None)
        self.other_projects = False  # whether their memories are listed too
        self._urgent: set[str] = set()  # the codes of the library's problems that the header counts
        self._mutes: Mutes | None = None
        self._read_with: dict[str, object] = {}  # all that each listing was made from
        self._stale = asyncio.Event()
        self._reading = asyncio.Lock()

    def items(self) -> list[Item]:
        return [item for listing in self.listings.values() for item in listing.items]

    def muted(self) -> list[Problem]:
        """The problems that the person has dismissed."""
        return [problem for listing in self.listings.values() for _, problem in listing.muted]

    def problems(self) -> list[Problem]:
        """The problems of all kinds, each once, without the muted ones."""
        return list(dict.fromkeys(problem for found in self.problems_in.values() for problem in found))

    def needing_action(self, problems: Iterable[Problem]) -> list[Problem]:
        """Those of these problems that are neither hints nor muted."""
        serious = [problem for problem in problems if not is_hint(problem)]
        return [problem for problem in serious if not (self._mutes and self._mutes.hide(problem))]

    def urgent_count(self, others: Iterable[Problem]) -> int:
        """How many kinds of urgent problem there are, in the library and among these others."""
        return len(self._urgent | urgent_kinds(self.needing_action(others)))

    async def run(self) -> None:
        """Read now and after each change to the files, for as long as the app runs."""
        while True:
            await self.read(own=False)
            await self._stale.wait()
            self._stale.clear()

    async def ready(self) -> None:
        """Read the library, unless it has been read."""
        if not self.listings:
            await self.read()

    async def read(self, *, own: bool = True) -> None:
        """Read what has changed, show it, and watch its files. `own` says that we changed it ourselves."""
        async with self._reading:
            self.listings, self.problems_in, self._mutes = await asyncio.to_thread(self._read_changed)
            self._urgent = urgent_kinds(self.problems())
            self.display.reload.library(guard=not own)
            watched = sorted(
                {answers_file(), *(path for listing in self.listings.values() for path in listing.watched)}
            )
            if watched != self.watcher.paths:
                self._watch(watched)

    def _watch(self, paths: list[Path]) -> None:
        """Watch these paths in place of the earlier ones. A change wakes `run`."""
        loop = asyncio.get_running_loop()

        def changed() -> None:
            loop.call_soon_threadsafe(self._stale.set)

        self.watcher.stop()
        self.watcher = Watcher(paths, changed, prompt=False)
        self.watcher.start()

    def _read_changed(self) -> tuple[dict[str, Listing], dict[str, list[Problem]], Mutes]:
        """The listings, their problems, and the mutes. Only a kind whose inputs have changed is loaded again.

        Hundreds of skills take seconds to check, which a change to a memory shouldn't wait for.
        """
        listings = dict(self.listings)
        mutes = Mutes()
        answers = answered()
        files = {name: fingerprint(listing.watched) for name, listing in listings.items()}

        def made_from(kind: LibraryKind) -> object:
            """A value that changes with anything that the kind's listing depends on."""
            seen = [files.get(name) for name in (kind.name, *kind.compared_with)]
            everywhere = self.other_projects and fingerprint(kind.folders_of_other_projects())
            return seen, answers, everywhere, self.display.session.settings

        changed = [
            kind
            for kind in KINDS.values()
            if self._read_with.get(kind.name) != made_from(kind) or not listings[kind.name].watched
        ]
        for kind in changed:
            before = listings.get(kind.name)
            listings[kind.name] = self._load(kind.name)
            if not before or before.watched != listings[kind.name].watched:
                files[kind.name] = fingerprint(listings[kind.name].watched)
        self._read_with.update((kind.name, made_from(kind)) for kind in changed)
        for listing in listings.values():
            listing.mute(mutes.hide)
            for item in listing.aside:
                if "project" not in item.fields:  # another project's items aren't checked here
                    item.problems = listing.problems_at(item.path)
        return listings, {name: listing.all_problems() for name, listing in listings.items()}, mutes

    def _load(self, name: str) -> Listing:
        """One kind's listing; if it can't be read, an empty one with the cause as its problem."""
        from ustht_tui.library.item import Listing
        from ustht_tui.library.loading import load_listing

        settings = self.display.session.settings
        try:
            listing = load_listing(name, settings)
        except Refusal as refusal:
            return Listing(problems=[Problem("error", refusal.message)])
        listing.aside = KINDS[name].items_aside(settings, None, everywhere=self.other_projects)
        return listing

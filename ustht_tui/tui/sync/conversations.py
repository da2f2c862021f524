"""Following the conversations: their list, and the timeline of the one that is open.

The agents' own logs are read in a thread, and nothing of them is stored.
"""

import asyncio
from contextlib import suppress
from pathlib import Path

from ustht_tui.agents.transcripts.listing import Listing, Summary
from ustht_tui.config.user_folders import HAPPENINGS, LOG_FOLDER, log_stem
from ustht_tui.features.harvest.sources import Territory
from ustht_tui.features.watching.reading import RosterReader, TimelineReader, stamp_of
from ustht_tui.features.watching.roster import Listed
from ustht_tui.features.watching.timeline import Moment
from ustht_tui.tui.sync.display import Display

_TICK_SECONDS = 0.16  # waking up is most of the cost at rest
_TICKS_A_CHECK = 20  # of whether the live agents still run


class ConversationSync:
    """Holds what the Agents pane shows. It polls a few files, since a watch on an agent's folder would hear of all."""

    def __init__(self, display: Display) -> None:
        self.display = display
        self.listed: list[Listed] = []
        self.opened: TimelineReader | None = None
        self.moments: list[Moment] = []  # of `opened`
        self._wanted = ""  # the key of the conversation to open
        self._state = display.session.state
        self._roster = RosterReader(self._state)
        self._past: list[Summary] = []
        self._past_listing: Listing | None = None
        self._followed: list[str | Path] = []
        self._stamps: list[object] = []
        self._chose_another = asyncio.Event()
        self._reading = asyncio.Lock()
        self._reading_past = asyncio.Lock()

    @property
    def live(self) -> list[Listed]:
        """The conversations that go on, without their subagents."""
        return [each for each in self.listed if each.is_live and not each.depth]

    def open(self, key: str) -> None:
        """Have this conversation's timeline read."""
        if key != self._wanted:
            self._wanted = key
            self._stamps = []
            self._chose_another.set()

    async def run(self) -> None:
        """Read again whenever a followed file changes, for as long as the app runs."""
        await self.read()
        while True:
            for _ in range(_TICKS_A_CHECK):
                await self._next_tick()
                if self._stamps != list(map(stamp_of, self._followed)):
                    await self.read()
                while self.opened and not self.opened.is_complete:
                    await self.read()
            if self.live:
                await self.read()

    async def _next_tick(self) -> None:
        """Wait for a tick, or until another conversation is opened."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_TICK_SECONDS):
                await self._chose_another.wait()
        self._chose_another.clear()

    async def read_past(self) -> None:
        """Also list the conversations that only the agents' logs know of."""
        async with self._reading_past:
            if self._past_listing is None:
                territory = Territory(self.display.session)
                self._past_listing = Listing(territory.roots, territory.holds)
            self._past = await asyncio.to_thread(self._past_listing.conversations)
        await self.read()

    async def read(self) -> None:
        """Read what has changed, and show it."""
        async with self._reading:
            self._followed = self._files_to_follow()
            self._stamps = list(map(stamp_of, self._followed))
            listed, opened, moments = await asyncio.to_thread(self._read, self._wanted)
            while self.display.chores.paused:  # a worker has the store, which the pane looks at
                await asyncio.sleep(_TICK_SECONDS)
            has_changed = listed != self.listed or opened is not self.opened or moments != self.moments
            self.listed = listed
            self.opened = opened
            self.moments = moments
            if self._followed != self._files_to_follow():
                self._stamps = []
            if has_changed:
                self.display.reload.conversations()

    def _files_to_follow(self) -> list[str | Path]:
        """The hooks' folder, which each start and prompt changes, and the files of what is live or open."""
        files: list[str | Path] = [self._state / LOG_FOLDER]
        for each in self.listed:
            is_open = each.key == self._wanted
            if is_open or each.is_live:
                stem = log_stem(self._state, each.root, each.subagent)
                files.append(f"{stem}.jsonl")
                if is_open:
                    files.append(stem + HAPPENINGS)
                if each.log and (is_open or not each.title):
                    files.append(each.log)
        return files

    def _read(self, key: str) -> tuple[list[Listed], TimelineReader | None, list[Moment]]:
        listed = self._roster.read(self._past)
        wanted = next((each for each in listed if each.key == key), None)
        if wanted is None:
            return listed, None, []
        opened = self.opened
        if opened is None or (opened.key, opened.log) != (wanted.key, wanted.log):
            opened = TimelineReader(self._state, wanted)
        return listed, opened, opened.read(wanted)

"""How many thoughts wait in the person's other projects."""

import asyncio
from contextlib import suppress

from ustht_tui.features.projects.projects import Project, Projects
from ustht_tui.session.store_changes import restore_and_back_up
from ustht_tui.tui.sync.display import Display

LOOK_SECONDS = 15.0  # watching every store would cost more than so small a hint is worth


class ProjectSync:
    """Counts the other projects' pending thoughts now and then, for the header."""

    def __init__(self, display: Display) -> None:
        self._display = display
        self._projects = Projects(display.session)
        self._looking = asyncio.Lock()
        self.waiting = 0

    async def run(self) -> None:
        while True:
            await self.look()
            self._restore_and_back_up()
            await asyncio.sleep(LOOK_SECONDS)

    def _restore_and_back_up(self) -> None:
        """Take in the pending thoughts of removed worktrees. Removing one changes no file that the app watches."""
        if self._display.chores.paused:
            return
        with suppress(OSError):
            notices = restore_and_back_up(self._display.session)
            if notices:
                self._display.complain(*notices)

    async def look(self) -> list[Project]:
        """Read the other projects in a thread, update the count, and return them."""
        async with self._looking:
            found = await asyncio.to_thread(self._projects.elsewhere)
        waiting = sum(project.pending for project in found)
        if waiting != self.waiting:
            self.waiting = waiting
            self._display.reload.frame()
        return found

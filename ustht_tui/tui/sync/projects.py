"""How many thoughts wait in the person's other projects."""

import asyncio
from contextlib import suppress

from ustht_tui.features.projects.projects import Project, Projects
from ustht_tui.session.store_changes import keep_worktree_inboxes
from ustht_tui.tui.sync.display import Display

LOOK_SECONDS = 15.0  # watching every store would cost more than so small a hint is worth


class ProjectSync:
    def __init__(self, display: Display) -> None:
        self._display, self._projects = display, Projects(display.session)
        self._looking = asyncio.Lock()
        self.waiting = 0

    async def run(self) -> None:
        while True:
            await self.look()
            self._take_over_worktree_inboxes()
            await asyncio.sleep(LOOK_SECONDS)

    def _take_over_worktree_inboxes(self) -> None:
        """A removed worktree changes no file that the app watches."""
        if self._display.chores.paused:
            return
        with suppress(OSError):
            notices = keep_worktree_inboxes(self._display.session)
            if notices:
                self._display.complain(*notices)

    async def look(self) -> list[Project]:
        async with self._looking:
            found = await asyncio.to_thread(self._projects.elsewhere)
        if (waiting := sum(project.pending for project in found)) != self.waiting:
            self.waiting = waiting
            self._display.reload_frame()
        return found

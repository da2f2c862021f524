"""How many thoughts wait in the person's other projects."""

import asyncio

from ustht_tui.features.projects.projects import Project, Projects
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
            await asyncio.sleep(LOOK_SECONDS)

    async def look(self) -> list[Project]:
        async with self._looking:
            found = await asyncio.to_thread(self._projects.elsewhere)
        if (waiting := sum(project.pending for project in found)) != self.waiting:
            self.waiting = waiting
            self._display.reload_frame()
        return found

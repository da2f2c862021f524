"""The real app, headless, driven by keys."""

import asyncio
from contextlib import asynccontextmanager
from unittest import mock

from textual import events

from ustht_tui.tui.app import UsthtApp
from ustht_tui.tui.panes import said

PATIENCE = 30  # seconds; reached only by a test that fails


class Driver:
    def __init__(self, app, pilot):
        self.app = app
        self.pilot = pilot

    async def press(self, *keys):
        """All at once, as a fast typist would: nothing waits between the keys."""
        for key in keys:
            self.app.post_message(events.Key(key, key if len(key) == 1 else " " if key == "space" else None))
        handled = asyncio.Event()
        self.app.call_later(handled.set)
        await asyncio.wait_for(handled.wait(), PATIENCE)
        await self.pilot.pause()
        for _ in range(3):  # that pause guesses from processor time, and a new size can take two more frames
            await self.pilot.pause(0)

    async def type(self, text, *then):
        await self.press(*text, *then)

    async def until(self, condition):
        for _ in range(PATIENCE * 50):
            if condition():
                return
            await asyncio.sleep(0.02)
        raise AssertionError(f"it never happened; the screen shows:\n{self.screen}")

    async def sees(self, text):
        # A message that names a temporary folder wraps at a different word in each run.
        await self.until(lambda: text in self.screen or text in " ".join(self.screen.split()))

    async def rest(self):
        await self.until(
            lambda: self.app.store_sync.loaded and self.app.library_sync.listings and self.app.chores.is_idle
        )
        await self.pilot.pause()

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def cursor(self):
        item = self.app.pane.rows.current
        return item and (getattr(item, "text", None) or item.id)


@asynccontextmanager
async def drive(session, size):
    app = UsthtApp(session)
    with mock.patch.object(said, "_PATIENCE_SECONDS", PATIENCE):  # for a dialog to read a log
        async with app.run_test(size=size) as pilot:
            driver = Driver(app, pilot)
            await driver.rest()
            yield driver

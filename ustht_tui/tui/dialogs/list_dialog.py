"""Going through a list with a detail under it: resort proposals, import candidates, the doctor's findings."""

import asyncio
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from rich.console import RenderableType
from rich.text import Text
from textual import events
from textual.widget import Widget

from ustht_tui.messages import Message
from ustht_tui.session.session import Progress
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.base import Callback, Dialog
from ustht_tui.tui.widgets.lines import Page
from ustht_tui.tui.widgets.rows import Rows

T = TypeVar("T")
Found = TypeVar("Found")
_PROGRESS_SECONDS = 0.25


class _Closed(Exception):
    pass


class Verb(NamedTuple):
    action: str  # an id in the action table, whose keys it borrows; or else a key
    label: Message
    then: Callback
    applies: Callable[[], bool] = lambda: True  # to the row under the cursor


class ListDialog(Dialog, Generic[T]):
    def __init__(
        self,
        title: Message,
        draw: Callable[[T, int], Text],
        describe: Callable[[T], Sequence[RenderableType]],
    ) -> None:
        super().__init__(title, large=True)
        self.rows: Rows[T] = Rows(draw)
        self.page = Page(id="explanation")
        self.verbs: list[Verb] = []
        self.is_closed = False
        self.decided: Mapping[T, object] = {}
        self._describe = describe

    def body(self) -> Iterable[Widget]:
        yield self.rows
        yield self.page

    def hints(self) -> list[tuple[str, Message | str]]:
        verbs = [
            (self.keymap.label(verb.action) if verb.action in self.keymap.keys else verb.action, verb.label)
            for verb in self.verbs
            if verb.applies()
        ]
        return [*verbs, ("Esc", Message("app.close"))]

    def fill(self, items: Sequence[T], empty: Message | str) -> None:
        self.rows.empty = str(empty)
        self.rows.set_items(list(items))
        self._explain()

    async def gather(self, work: Callable[[Progress], Found]) -> Found | None:
        """Run `work` in a thread, with its progress in place of the rows. Closing stops it, and gives None."""
        loop, last_shown = asyncio.get_running_loop(), time.monotonic()

        def progress(message: Message, done: int, total: int) -> None:
            nonlocal last_shown
            if self.is_closed:
                raise _Closed
            if time.monotonic() - last_shown > _PROGRESS_SECONDS:
                last_shown = time.monotonic()
                loop.call_soon_threadsafe(
                    self.fill, [], f"{styled.progress(message, done, total)} {done}/{total}"
                )

        try:
            found = await asyncio.to_thread(work, progress)
        except _Closed:
            return None
        return None if self.is_closed else found

    def has_unsaved(self) -> bool:
        return bool(self.decided)

    def _explain(self) -> None:
        self.page.show([] if self.rows.current is None else self._describe(self.rows.current))
        self.key_line.refresh()

    async def press(self, key: str, event: events.Key | events.Paste) -> None:
        action = self.action_of(key)
        offered = (verb for verb in self.verbs if verb.applies())
        if verb := next((v for v in offered if key in self.keymap.keys.get(v.action, [v.action])), None):
            await verb.then()
            self.rows.redraw()
        elif action in ("detail_down", "detail_up"):
            self.page.scroll_lines(3 if action == "detail_down" else -3)
            return
        elif key == "escape" or action == "quit":
            if self.may_leave():
                await self.close()
        else:
            self.rows.step(action)
        if self.app.screen is self:
            self._explain()

    def on_rows_clicked(self, event: Rows.Clicked) -> None:
        event.stop()
        self._explain()

    def on_unmount(self) -> None:
        self.is_closed = True

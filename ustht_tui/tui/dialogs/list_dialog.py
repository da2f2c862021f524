"""A list with a detail under it, for proposals, the doctor's findings and the like."""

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
_DETAIL_STEP = 3  # lines that one key scrolls the detail


class _Closed(Exception):
    """Stops a search whose dialog has closed."""


class Verb(NamedTuple):
    """Something that a key does in the list."""

    action: str  # an id in the action table, whose keys it borrows; or else a key
    label: Message
    then: Callback
    applies: Callable[[], bool] = lambda: True  # to the row under the cursor


class ListDialog(Dialog, Generic[T]):
    """`draw` makes an item's row for a width, and `describe` its detail. The caller sets `verbs`."""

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
        self.decided: Mapping[T, object] = {}  # answers that aren't applied yet; closing warns of them
        self._describe = describe

    def body(self) -> Iterable[Widget]:
        yield self.rows
        yield self.page

    def on_resize(self) -> None:
        self.rows.set_max_lines(self.row_lines)

    def hints(self) -> list[tuple[str, Message | str]]:
        """The keys that apply to the row under the cursor, each with its label."""
        hints = [(self._key_label(verb), verb.label) for verb in self.verbs if verb.applies()]
        return [*hints, ("Esc", Message("app.close"))]

    def _key_label(self, verb: Verb) -> str:
        if verb.action in self.keymap.keys:
            return self.keymap.label(verb.action)
        return verb.action

    def _verb_for(self, key: str) -> Verb | None:
        """The first verb that has this key and applies to the item under the cursor."""
        for verb in self.verbs:
            keys = self.keymap.keys.get(verb.action, [verb.action])
            if key in keys and verb.applies():
                return verb
        return None

    def fill(self, items: Sequence[T], empty: Message | str) -> None:
        """Show the items, or `empty` if there are none."""
        self.rows.empty = str(empty)
        self.rows.set_items(list(items))
        self._explain()

    async def gather(self, work: Callable[[Progress], Found]) -> Found | None:
        """Run `work` in a thread, with its progress in place of the rows. Closing stops it, and gives None."""
        loop = asyncio.get_running_loop()
        last_shown = time.monotonic()

        def progress(message: Message, done: int, total: int) -> None:
            nonlocal last_shown
            if self.is_closed:
                raise _Closed
            if time.monotonic() - last_shown > _PROGRESS_SECONDS:
                last_shown = time.monotonic()
                line = f"{styled.progress(message, done, total)} {done}/{total}"
                loop.call_soon_threadsafe(self.fill, [], line)

        try:
            found = await asyncio.to_thread(work, progress)
        except _Closed:
            return None
        if self.is_closed:
            return None
        return found

    def has_unsaved(self) -> bool:
        return bool(self.decided)

    def _explain(self) -> None:
        """Show the detail and the keys for the item under the cursor."""
        if self.rows.current is None:
            self.page.show([])
        else:
            self.page.show(self._describe(self.rows.current))
        self.key_line.redraw()

    async def press(self, key: str, event: events.Key | events.Paste) -> None:
        """Handle a key: run its verb, scroll the detail, close the dialog, or move the cursor."""
        action = self.action_of(key)
        verb = self._verb_for(key)
        if verb:
            await verb.then()
            self.rows.redraw()
        elif action in ("detail_down", "detail_up"):
            self.page.scroll_lines(_DETAIL_STEP if action == "detail_down" else -_DETAIL_STEP)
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

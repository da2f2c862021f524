"""Something to read, and perhaps to say yes to."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rich.console import RenderableType
from textual import events
from textual.widget import Widget

from ustht_tui.messages import Message
from ustht_tui.tui.dialogs.base import Callback, Dialog
from ustht_tui.tui.widgets.lines import Page

_SHORT = 12  # blocks that fit a small box
_TO_THE_TOP = -(10**9)  # lines


class Answer(NamedTuple):
    """Keys that close the dialog and then call `then`. The first is the one shown."""

    keys: tuple[str, ...]
    label: Message
    then: Callback


def yes(label: Message, then: Callback, *, grave: bool = False) -> Answer:
    """The answer yes. What is `grave` takes `y` alone: Enter is too easy to press in passing."""
    if grave:
        return Answer(("y",), label, then)
    return Answer(("enter", "y"), label, then)


class Reader(Dialog):
    """A page of text that scrolls, with any number of one-key answers."""

    def __init__(
        self, title: Message | str, blocks: Sequence[RenderableType], *answers: Answer, large: bool = False
    ) -> None:
        super().__init__(title, large=large or len(blocks) > _SHORT)
        self.page = Page(blocks)
        self.answers = answers

    def body(self) -> Iterable[Widget]:
        yield self.page

    def hints(self) -> list[tuple[str, Message | str]]:
        hints: list[tuple[str, Message | str]] = []
        for answer in self.answers:
            key = answer.keys[0]
            hints.append(("Enter" if key == "enter" else key, answer.label))
        hints.append(("Esc", Message("app.cancel" if self.answers else "app.close")))
        if self.box.has_class("-large"):
            hints.append((f"{self.keymap.label('down')} {self.keymap.label('up')}", Message("app.scroll")))
        return hints

    async def press(self, key: str, event: events.Key | events.Paste) -> None:
        answer = next((answer for answer in self.answers if key in answer.keys), None)
        action = self.action_of(key)
        scrolls = self._scrolls()
        if answer:
            await self.close()
            await answer.then()
        elif action in scrolls:
            self.page.scroll_lines(scrolls[action])
        elif key in ("escape", "n") or action in ("quit", "help") or (key == "enter" and not self.answers):
            await self.close()

    def _scrolls(self) -> dict[str, int]:
        """By how many lines each action scrolls the page."""
        screenful = max(1, self.page.size.height - 1)
        return {
            "down": 1,
            "up": -1,
            "detail_down": 1,
            "detail_up": -1,
            "page_down": screenful,
            "mark": screenful,  # Space, as in a pager
            "page_up": -screenful,
            "top": _TO_THE_TOP,
            "bottom": self.page.virtual_size.height
            * 4,  # well past the end, even if the page grows on the way
        }

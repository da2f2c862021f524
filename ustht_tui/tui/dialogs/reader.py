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


class Answer(NamedTuple):
    keys: tuple[str, ...]
    label: Message
    then: Callback


def yes(label: Message, then: Callback, *, grave: bool = False) -> Answer:
    """What can't be undone takes `y` alone: Enter is too easy to press in passing."""
    return Answer(("y",) if grave else ("enter", "y"), label, then)


class Reader(Dialog):
    def __init__(
        self, title: Message | str, blocks: Sequence[RenderableType], *answers: Answer, large: bool = False
    ) -> None:
        super().__init__(title, large=large or len(blocks) > _SHORT)
        self.page = Page(blocks)
        self.answers = answers

    def body(self) -> Iterable[Widget]:
        yield self.page

    def hints(self) -> list[tuple[str, Message | str]]:
        keymap = self.keymap
        answers: list[tuple[str, Message | str]] = [
            ("Enter" if answer.keys[0] == "enter" else answer.keys[0], answer.label)
            for answer in self.answers
        ]
        scroll = [(f"{keymap.label('down')} {keymap.label('up')}", Message("app.scroll"))]
        leave = ("Esc", Message("app.cancel" if answers else "app.close"))
        return [*answers, leave, *(scroll if self.box.has_class("-large") else [])]

    async def press(self, key: str, event: events.Key | events.Paste) -> None:
        answer = next((answer for answer in self.answers if key in answer.keys), None)
        action, page = self.action_of(key), max(1, self.page.size.height - 1)
        steps = {"down": 1, "up": -1, "page_down": page, "mark": page, "page_up": -page}
        steps |= {
            "detail_down": 1,
            "detail_up": -1,
            "top": -(10**9),
            "bottom": self.page.virtual_size.height * 4,
        }
        if answer:
            await self.close()
            await answer.then()
        elif action in steps:
            self.page.scroll_lines(steps[action])
        elif key in ("escape", "n") or action in ("quit", "help") or (key == "enter" and not self.answers):
            await self.close()

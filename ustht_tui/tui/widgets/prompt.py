"""The line at the bottom in which a filter or a command is typed."""

from collections.abc import Awaitable, Callable
from os.path import commonprefix

from rich.text import Text
from textual import events
from textual.containers import Horizontal
from textual.widgets import Input

from ustht_tui.tui.widgets.lines import Bar
from ustht_tui.tui.widgets.typing import type_into


class Prompt(Horizontal):
    def __init__(
        self,
        sign: str,
        value: str,
        *,
        changed: Callable[[str], None],
        submitted: Callable[[str], Awaitable[None]] | None = None,
        complete: Callable[[str], list[str]] | None = None,
        history: list[str] | None = None,
    ) -> None:
        self.field = Input(value, compact=True, select_on_focus=False, validate_on=())
        self.field.cursor_blink = False
        super().__init__(Bar(lambda width: Text(f" {sign}", "key")), self.field)
        self.changed = changed
        self.submitted = submitted
        self.complete = complete
        self.history = history
        self._recalled = len(history or ())

    async def press(self, event: events.Key | events.Paste) -> None:
        key, before = event.key if isinstance(event, events.Key) else "", self.field.value
        if key == "tab" and self.complete:
            options = self.complete(before)
            shared = f"{options[0].rstrip()} " if len(options) == 1 else commonprefix(options)  # noqa: RUF071  not paths
            self._set(shared if len(shared) > len(before) else before)
        elif key in ("up", "down") and self.history:
            self._recalled = max(0, min(len(self.history), self._recalled + (1 if key == "down" else -1)))
            self._set([*self.history, ""][self._recalled])
        else:
            await type_into(self.field, event)
        if self.field.value != before:
            self.changed(self.field.value)

    def _set(self, value: str) -> None:
        self.field.value = value
        self.field.cursor_position = len(value)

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
    """A one-line input after a `sign`. `changed` hears each edit, and `submitted` hears Enter."""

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
        self._recalled = len(history or ())  # an index into `history`; its length stands for a new line

    async def press(self, event: events.Key | events.Paste) -> None:
        """Handle a key or a paste: Tab completes, the arrows go through the history, and the rest is typed."""
        key = event.key if isinstance(event, events.Key) else ""
        before = self.field.value
        if key == "tab" and self.complete:
            self._set(_completed(before, self.complete(before)))
        elif key == "up" and self.history:
            self._recall(self.history, self._recalled - 1)
        elif key == "down" and self.history:
            self._recall(self.history, self._recalled + 1)
        else:
            await type_into(self.field, event)
        if self.field.value != before:
            self.changed(self.field.value)

    def _recall(self, history: list[str], index: int) -> None:
        """Show the earlier line with this index; past the last, an empty one."""
        lines = [*history, ""]
        self._recalled = max(0, min(len(history), index))
        self._set(lines[self._recalled])

    def _set(self, value: str) -> None:
        self.field.value = value
        self.field.cursor_position = len(value)


def _completed(typed: str, options: list[str]) -> str:
    """The typed text, extended as far as all options agree; a single option is followed by a space."""
    if len(options) == 1:
        shared = f"{options[0].rstrip()} "
    else:
        shared = commonprefix(options)  # noqa: RUF071  not paths
    return shared if len(shared) > len(typed) else typed

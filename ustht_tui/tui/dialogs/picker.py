"""Choosing one of many by typing."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import Any, NamedTuple

from rich.text import Text
from textual import events
from textual.fuzzy import FuzzySearch
from textual.widget import Widget
from textual.widgets import Input

from ustht_tui.messages import Message, Refusal, say
from ustht_tui.text.display import fold
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.base import Dialog
from ustht_tui.tui.widgets.lines import Page
from ustht_tui.tui.widgets.rows import Rows
from ustht_tui.tui.widgets.typing import type_into

_MOVES = {
    "down": "down",
    "ctrl+n": "down",
    "tab": "down",
    "up": "up",
    "ctrl+p": "up",
    "shift+tab": "up",
    "pagedown": "page_down",
    "pageup": "page_up",
}
_MIN_ROWS = 3  # of the list in a small box
_MAX_ROWS = 12
_MARGINS = 7  # columns of the box and the list that a choice can't use


class Choice(NamedTuple):
    value: Any
    label: str
    note: str = ""
    also: str = ""  # matched, but not shown


class _Match(NamedTuple):
    """How well a choice matches what was typed. The greater match comes first."""

    is_exact: bool
    is_prefix: bool
    is_substring: bool
    score: float


def fuzzy(choices: Sequence[Choice]) -> Callable[[str], list[Choice]]:
    """Make a picker's `find` that matches letters in order, as in `dvs` for `dev-stack`, the best match first."""
    search = FuzzySearch()

    def match(query: str, choice: Choice) -> _Match:
        label = fold(choice.label)
        score, _ = search.match(query, label)
        return _Match(
            is_exact=query in (label, choice.also),
            is_prefix=label.startswith(query),
            is_substring=query in f"{label} {fold(choice.also)}",
            score=score,
        )

    def find(typed: str) -> list[Choice]:
        query = fold(typed.strip())
        if not query:
            return list(choices)
        matches = [(match(query, choice), choice) for choice in choices]
        matches.sort(key=lambda pair: pair[0], reverse=True)
        return [choice for found, choice in matches if found.score or found.is_substring]

    return find


class Picker(Dialog):
    """A field, and under it the choices that `find` gives for what is typed. `then` gets the chosen value.

    `find` may raise Refusal, whose message then stands in place of the choices.
    """

    def __init__(
        self,
        title: Message | str,
        find: Callable[[str], list[Choice]],
        then: Callable[[Any], Awaitable[None]],
        *,
        about: Sequence[Text] = (),
        large: bool = False,
    ) -> None:
        super().__init__(title, large=large)
        self.field = Input(placeholder=say("app.type_to_find"), compact=True)
        self.field.cursor_blink = False
        self.rows: Rows[Choice] = Rows(self._draw)
        self._find = find
        self._then = then
        self._about = about

    def body(self) -> Iterable[Widget]:
        if self._about:
            yield Page(self._about, id="about")
        yield self.field
        yield self.rows

    def hints(self) -> list[tuple[str, Message | str]]:
        return [
            ("Enter", Message("app.choose")),
            ("↑ ↓", Message("app.move")),
            ("Esc", Message("app.cancel")),
        ]

    def _draw(self, choice: Choice, width: int) -> Text:
        note = styled.line(choice.note, "muted")
        return styled.columns(styled.line(choice.label), note, width, lines=self.rows.max_lines, indent=2)

    def opened(self) -> None:
        """Focus the field, list the choices, and fit a small box to their lines."""
        self.set_focus(self.field)
        self.rows.set_max_lines(self.row_lines)
        self._update()
        if not self.box.has_class("-large"):
            width = self.app.size.width - _MARGINS
            rows = [self._draw(choice, width) for choice in self.rows.choices()[:_MAX_ROWS]]
            lines = sum(row.plain.count("\n") + 1 for row in rows)
            self.rows.styles.height = max(_MIN_ROWS, min(_MAX_ROWS, lines + 1))

    def _update(self) -> None:
        """List the choices for what is typed now, with the cursor on the first."""
        self.rows.cursor = 0
        self.rows.items = []
        self.rows.empty = say("app.no_match")
        try:
            self.rows.set_items(list(self._find(self.field.value)))
        except Refusal as refusal:
            self.rows.empty = str(refusal)
            self.rows.set_items([])

    async def press(self, key: str, event: events.Key | events.Paste) -> None:
        """Handle a key: cancel, choose, move the cursor, or type and search again."""
        if key == "escape":
            await self.close()
        elif key == "enter":
            choice = self.rows.current
            if choice:
                await self.close()
                await self._then(choice.value)
        elif key in _MOVES:
            self.rows.step(_MOVES[key])
        else:
            before = self.field.value
            await type_into(self.field, event)
            if self.field.value != before:
                self._update()

    def on_rows_clicked(self, event: Rows.Clicked) -> None:
        """Choose the clicked row, as Enter would."""
        event.stop()
        if event.times == 1:
            self.app.post_message(events.Key("enter", None))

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

_MOVES = {"down": "down", "ctrl+n": "down", "tab": "down", "up": "up", "ctrl+p": "up", "shift+tab": "up"}
_MOVES |= {"pagedown": "page_down", "pageup": "page_up"}


class Choice(NamedTuple):
    value: Any
    label: str
    note: str = ""
    also: str = ""  # matched, but not shown


def fuzzy(choices: Sequence[Choice]) -> Callable[[str], list[Choice]]:
    """Letters in order, as in `dvs` for `dev-stack`; the exact word, then its start, come first."""
    search = FuzzySearch()

    def find(query: str) -> list[Choice]:
        query, ranked = fold(query.strip()), []
        for choice in choices if query else ():
            label = fold(choice.label)
            score = search.match(query, label)[0]
            inside = query in f"{label} {fold(choice.also)}"
            if score or inside:
                exact = query in (label, choice.also)
                ranked.append(((exact, label.startswith(query), inside, score), choice))
        return (
            [choice for _, choice in sorted(ranked, key=lambda pair: pair[0], reverse=True)]
            if query
            else [*choices]
        )

    return find


class Picker(Dialog):
    """`find` may raise Refusal, whose message then stands in place of the choices."""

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
        return styled.columns(styled.line(choice.label), styled.line(choice.note, "muted"), width)

    def opened(self) -> None:
        self.set_focus(self.field)
        self._update()
        if not self.box.has_class("-large"):
            self.rows.styles.height = max(3, min(12, len(self.rows.items) + 1))

    def _update(self) -> None:
        self.rows.cursor, self.rows.items, self.rows.empty = 0, [], say("app.no_match")
        try:
            self.rows.set_items(list(self._find(self.field.value)))
        except Refusal as refusal:
            self.rows.empty = str(refusal)
            self.rows.set_items([])

    async def press(self, key: str, event: events.Key | events.Paste) -> None:
        if key == "escape":
            await self.close()
        elif key == "enter":
            if choice := self.rows.current:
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
        event.stop()
        if event.times == 1:
            self.app.post_message(events.Key("enter", None))

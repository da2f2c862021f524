"""Typing text. A refusal leaves the form open, so that nothing typed is lost."""

from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import NamedTuple

from rich.text import Text
from textual import events
from textual.containers import VerticalScroll
from textual.widget import Widget
from textual.widgets import TextArea

from ustht_tui.messages import Message, say
from ustht_tui.text.display import displayable
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.base import Dialog
from ustht_tui.tui.widgets.lines import Bar
from ustht_tui.tui.widgets.typing import insert, type_into

_PRIVATE_USE = 0xF0000


class Field(NamedTuple):
    name: str
    label: str = ""  # a name, and after a tab what it is for
    value: str = ""
    hint: str = ""
    multiline: bool = False  # Enter starts a new line instead of saving


class Form(Dialog):
    def __init__(
        self, title: Message | str, fields: list[Field], then: Callable[[dict[str, str]], Awaitable[None]]
    ) -> None:
        super().__init__(title, large=len(fields) > 4 or any(field.value.count("\n") > 8 for field in fields))
        self.fields = fields
        # A text area would send escapes to the terminal, so each is a stand-in character while it is edited.
        unsafe = {c for field in fields for c in set(field.value) if c != "\t" and displayable(c) != c}
        self._hidden = {ord(character): _PRIVATE_USE + ord(character) for character in unsafe}
        self.areas = [self._area(field) for field in fields]
        self._save = Bar(self._draw_save, id="save")
        self._save.can_focus = True
        self._save.display = any(field.multiline for field in fields)
        self._then = then

    def _area(self, field: Field) -> TextArea:
        value = field.value.translate(self._hidden)
        area = TextArea(value, compact=True, placeholder=field.hint, highlight_cursor_line=False)
        area.cursor_blink = False
        return area

    def body(self) -> Iterable[Widget]:
        with VerticalScroll(can_focus=False):
            for field, area in zip(self.fields, self.areas, strict=True):
                if field.label:
                    yield Bar(partial(self._draw_label, field, area))
                yield area
        yield self._save

    def _draw_save(self, width: int) -> Text:
        return Text(f"[ {say('app.done')} ]", "reverse" if self.focused is self._save else "key")

    def hints(self) -> list[tuple[str, Message | str]]:
        save = ("Ctrl+S" if self._save.display else "Enter", Message("app.done"))
        onward = [("Tab", Message("app.next_field"))] if len(self.areas) > 1 or self._save.display else []
        return [save, *onward, ("Esc", Message("app.cancel"))]

    def opened(self) -> None:
        self.set_focus(self.areas[0])
        for field, area in zip(self.fields, self.areas, strict=True):
            if not field.multiline:
                area.move_cursor(area.document.end)

    def values(self) -> dict[str, str]:
        shown = {stand_in: point for point, stand_in in self._hidden.items()}
        return {
            field.name: area.text.translate(shown)
            for field, area in zip(self.fields, self.areas, strict=True)
        }

    async def press(self, key: str, event: events.Key | events.Paste) -> None:
        stops: list[Widget] = [*self.areas, *([self._save] if self._save.display else [])]
        at = stops.index(self.focused) if self.focused in stops else 0
        area = self.areas[at] if at < len(self.areas) else None
        if key == "escape":
            if self.may_leave():
                await self.close()
        elif key in ("tab", "shift+tab"):
            self.set_focus(stops[(at + (1 if key == "tab" else -1)) % len(stops)])
        elif area and (key == "ctrl+j" or (key == "enter" and self.fields[at].multiline)):
            insert(area, "\n")
        elif key in ("enter", "ctrl+s"):
            await self._then(self.values())
        elif area:
            await type_into(area, event)

    def has_unsaved(self) -> bool:
        return any(field.value != self.values()[field.name] for field in self.fields)

    def _draw_label(self, field: Field, area: TextArea, width: int) -> Text:
        name, _, about = field.label.partition("\t")
        pointer = Text("▌" if self.focused is area else " ", "accent")
        label = Text.assemble(pointer, styled.line(name, "heading"), styled.line(f"  {about}", "muted"))
        return styled.columns(label, Text(), width)

    def on_descendant_focus(self) -> None:
        self.query(Bar).refresh()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self._save:
            self.app.post_message(events.Key("ctrl+s", None))

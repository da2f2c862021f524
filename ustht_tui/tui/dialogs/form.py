"""Typing text. A refusal leaves the form open, so that nothing typed is lost."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple, Protocol

from rich.text import Text
from textual import events
from textual.containers import VerticalScroll
from textual.widget import Widget
from textual.widgets import Static, TextArea

from ustht_tui.messages import Message, say
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.base import Dialog
from ustht_tui.tui.widgets.lines import Bar, Bars
from ustht_tui.tui.widgets.stand_ins import StandIns
from ustht_tui.tui.widgets.typing import insert, type_into
from ustht_tui.tui.wrapping import wrap

_SMALL_FIELDS = 4  # with more fields, or more line breaks in one, the box is large
_SMALL_LINE_BREAKS = 8
_LABEL_LINES = 3
_BOX_WIDTH = 80  # as in app.tcss
_MARGINS = 7  # columns of the box that a field's text can't use


class Field(NamedTuple):
    name: str
    label: str = ""  # a name, and after a tab what it is for
    value: str = ""
    hint: str = ""
    multiline: bool = False  # Enter starts a new line instead of saving
    selected: bool = False  # typing replaces the value


def _starts_a_line(key: str, field: Field) -> bool:
    return key == "ctrl+j" or (key == "enter" and field.multiline)


class Keeper(Protocol):
    """Keeps a form's unsaved text on disk, in case the app ends before it is saved."""

    def earlier_values(self) -> dict[str, str]:
        """What was left in this form when the app last ended, by field."""

    def keep(self, values: dict[str, str] | None) -> None:
        """Store the fields' text. None says that nothing is unsaved."""

    def leave(self) -> None:
        """Called when the form goes without having been closed, as when the app ends."""


class Form(Dialog):
    """Text fields. Saving calls `then` with their text by name, and it is for `then` to close the form."""

    def __init__(
        self,
        title: Message | str,
        fields: list[Field],
        then: Callable[[dict[str, str]], Awaitable[None]],
        *,
        reveal: bool = False,
        about: object = None,
        lead: str | None = None,
        above: Sequence[Text] = (),
    ) -> None:
        """`about` is kept with unsaved text, as JSON, for whoever opens the form again.

        The form is headed by `above`, and then by `lead`.
        """
        has_long_value = any(field.value.count("\n") > _SMALL_LINE_BREAKS for field in fields)
        super().__init__(title, large=len(fields) > _SMALL_FIELDS or has_long_value)
        self.fields = fields
        self.heading = str(title).partition(" · Ctrl")[0]  # without its key hint
        self.about = about
        self._stand_ins = StandIns(reveal=reveal)
        self._keeper: Keeper | None = None
        self.areas = [self._area(field) for field in fields]
        self._save = Bar(self._draw_save, id="save")
        self._save.can_focus = True
        self._save.display = any(field.multiline for field in fields)
        self._then = then
        self._above = above
        self._lead = lead and styled.text(lead, "muted", reveal=reveal)

    def _area(self, field: Field) -> TextArea:
        """A field's text area, with placeholders for secrets and invisible text."""
        value = self._stand_ins.shown(field.value)
        area = TextArea(value, compact=True, placeholder=field.hint, highlight_cursor_line=False)
        area.cursor_blink = False
        return area

    def body(self) -> Iterable[Widget]:
        with VerticalScroll(can_focus=False):
            yield from map(Static, self._above)
            if self._lead:
                yield Static(self._lead)
            for field, area in zip(self.fields, self.areas, strict=True):
                if field.label:
                    yield Bars(partial(self._draw_label, field, area))
                yield area
        yield self._save

    def _draw_save(self, width: int) -> Text:
        return Text(f"[ {say('app.done')} ]", "reverse" if self.focused is self._save else "key")

    def hints(self) -> list[tuple[str, Message | str]]:
        save_key = "Ctrl+S" if self._save.display else "Enter"
        hints: list[tuple[str, Message | str]] = [(save_key, Message("app.done"))]
        if len(self._tab_stops()) > 1:
            hints.append(("Tab", Message("app.next_field")))
        hints.append(("Esc", Message("app.cancel")))
        return hints

    def _tab_stops(self) -> list[Widget]:
        """The fields, and the save button if there is one."""
        if self._save.display:
            return [*self.areas, self._save]
        return list(self.areas)

    def opened(self) -> None:
        """Focus the first field. Select each value that typing should replace, and go to the end of one-line fields."""
        self.set_focus(self.areas[0])
        for field, area in zip(self.fields, self.areas, strict=True):
            if field.selected:
                area.select_all()
            elif not field.multiline:
                area.move_cursor(area.document.end)

    def values(self) -> dict[str, str]:
        """Each field's text, with what was masked for display put back."""
        pairs = zip(self.fields, self.areas, strict=True)
        return {field.name: self._stand_ins.meant(area.text) for field, area in pairs}

    def keep_with(self, keeper: Keeper) -> None:
        """Fill in what was typed in this form when the app last ended, and hand over all that is typed now."""
        self._keeper = keeper
        earlier = keeper.earlier_values()
        for field, area in zip(self.fields, self.areas, strict=True):
            if field.name in earlier:
                area.load_text(self._stand_ins.shown(str(earlier[field.name])))
                area.move_cursor(area.document.end)
        if earlier:
            self.tell(styled.text(Message("kept.filled_in"), "muted"))

    async def close(self) -> None:
        """Close the form, and delete the copy of its text on disk."""
        if self._keeper:
            self._keeper.keep(None)
            self._keeper = None
        await super().close()

    def on_unmount(self) -> None:
        """If the form goes without having been closed, leave its text on disk for the next start."""
        if self._keeper:
            self._keeper.leave()

    async def press(self, key: str, event: events.Key | events.Paste) -> None:
        """Handle a key: cancel, change field, start a line, save, or type. Then keep any unsaved text on disk."""
        stops = self._tab_stops()
        index = stops.index(self.focused) if self.focused in stops else 0
        stop = stops[index]
        if key == "escape":
            if self.may_leave():
                await self.close()
        elif key == "tab":
            self.set_focus(stops[(index + 1) % len(stops)])
        elif key == "shift+tab":
            self.set_focus(stops[index - 1])
        elif isinstance(stop, TextArea) and _starts_a_line(key, self.fields[index]):
            insert(stop, "\n")
        elif key in ("enter", "ctrl+s"):
            await self._then(self.values())
        elif isinstance(stop, TextArea):
            await type_into(stop, event)
        if self._keeper:
            self._keeper.keep(self.values() if self.has_unsaved() else None)

    def has_unsaved(self) -> bool:
        values = self.values()
        return any(field.value != values[field.name] for field in self.fields)

    def _draw_label(self, field: Field, area: TextArea, width: int) -> list[Text]:
        name, _, about = field.label.partition("\t")
        pointer = Text("▌" if self.focused is area else " ", "accent")
        label = Text.assemble(styled.line(name, "heading"), styled.line(f"  {about}", "muted"))
        return [Text.assemble(pointer, line) for line in wrap(label, width - 1, most=_LABEL_LINES)]

    def on_resize(self) -> None:
        """Give each field the lines that its hint needs."""
        width = min(self.size.width, _BOX_WIDTH) - _MARGINS
        for field, area in zip(self.fields, self.areas, strict=True):
            area.styles.min_height = len(wrap(Text(field.hint), width))

    def on_descendant_focus(self) -> None:
        """Redraw the labels and the save button, which show where the focus is."""
        self.query("Bar, Bars").refresh()

    def on_click(self, event: events.Click) -> None:
        if event.widget is self._save:
            self.app.post_message(events.Key("ctrl+s", None))

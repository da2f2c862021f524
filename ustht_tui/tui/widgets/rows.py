"""The one list widget: a cursor and marks that stay on their items when the list is read again."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from rich.containers import Lines
from rich.text import Text
from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from ustht_tui.tui import styled
from ustht_tui.tui.widgets.lines import StyledOnce, appearance, strip_of

T = TypeVar("T")
_GUTTER = 2
_MAX_DRAWN = 400
_NEAR = 400
_MAX_STRIPS = 100


class Heading(NamedTuple):
    """A row that the cursor passes over."""

    title: str


class Rows(ScrollView, StyledOnce, Generic[T], can_focus=False):
    class Clicked(Message):
        def __init__(self, rows: "Rows[T]", times: int) -> None:
            super().__init__()
            self.rows = rows
            self.times = times  # 0 if it hit no item

    def __init__(
        self,
        draw: Callable[[T, int], Text],
        identity: Callable[[T], Hashable] = id,
        classes: str | None = None,
    ) -> None:
        super().__init__(classes=classes)
        self.items: Sequence[T | Heading] = []
        self.cursor = 0
        self.marked: set[T] = set()
        self.range_start: T | None = None  # where a range of marks starts
        self.active = True
        self.empty = ""
        self._draw = draw
        self._identity = identity
        self._drawn: dict[tuple[int, int, bool, bool], Strip] = {}
        self._strips: dict[Hashable, Strip] = {}

    @property
    def current(self) -> T | None:
        item = self.items[self.cursor] if self.cursor < len(self.items) else None
        return None if isinstance(item, Heading) else item

    def choices(self) -> list[T]:
        return [item for item in self.items if not isinstance(item, Heading)]

    def on_screen(self) -> list[T]:
        top = self.scroll_offset.y
        return [item for item in self.items[top : top + self.size.height] if not isinstance(item, Heading)]

    def chosen(self) -> list[T]:
        """The marked items that are shown; without marks, the one under the cursor."""
        if self.marked:
            return [item for item in self.choices() if item in self.marked]
        return [] if self.current is None else [self.current]

    def set_items(self, items: Sequence[T | Heading], *, reread: bool = True) -> bool:
        """Returns whether the cursor's item is still there. Unless `reread`, it would be the same object."""
        before, line = self.current, self.cursor - self.scroll_offset.y
        self.items = items
        self._fit_length()
        self._renew_marks()
        found = self.index_of(before) if before is not None and (reread or before in items) else None
        if found is not None and found != self.cursor and self.scroll_offset.y:
            self.scroll_to(y=found - line, animate=False, immediate=True)
        moved = found != self.cursor
        self.cursor = self._nearest(self.cursor if found is None else found, 1)
        if moved:
            self.reveal_cursor()
        self.redraw()
        return before is None or found is not None

    def _fit_length(self) -> None:
        """Textual lays the whole screen out for a new size, which is needed only if the scrollbar comes or goes."""
        size = Size(0, max(len(self.items), self.size.height))
        if self.show_vertical_scrollbar and size.height > self.size.height > 0:
            self.set_reactive(ScrollView.virtual_size, size)
            self.vertical_scrollbar.window_virtual_size = size.height
            self.scroll_y = self.validate_scroll_y(self.scroll_y)
        else:
            self.virtual_size = size

    def _renew_marks(self) -> None:
        """Marks on items that a filter hides are kept, for when they show again."""
        shown = set(self.choices()) if self.marked else set()
        stale: dict[Hashable, list[T]] = {}
        for item in self.marked - shown:
            stale.setdefault(self._identity(item), []).append(item)
        for item in shown - self.marked if stale else ():
            if earlier := stale.get(self._identity(item)):
                self.marked.remove(earlier.pop())
                self.marked.add(item)

    def index_of(self, wanted: T) -> int | None:
        """The item itself, else the nearest that is like it. It is nearly always close to the cursor."""
        if wanted is self.current:
            return self.cursor
        identity, cursor = self._identity, min(self.cursor, len(self.items))
        like, start = identity(wanted), max(0, cursor - _NEAR)
        for places in (enumerate(self.items[start : cursor + _NEAR], start), enumerate(self.items)):
            found = [
                (item is not wanted, abs(index - cursor), -index)
                for index, item in places
                if not isinstance(item, Heading) and identity(item) == like
            ]
            if found:
                return -min(found)[2]
        return None

    def _nearest(self, index: int, direction: int) -> int:
        index = max(0, min(index, len(self.items) - 1))
        for step in (direction, -direction):
            for found in range(index, len(self.items) if step > 0 else -1, step):
                if found < len(self.items) and not isinstance(self.items[found], Heading):
                    return found
        return 0

    def go_to(self, item: T) -> bool:
        if (index := self.index_of(item)) is not None:
            self.move_to(index)
        return index is not None

    def move_to(self, index: int, direction: int = 1) -> None:
        before, self.cursor = self.cursor, self._nearest(index, direction)
        start = None if self.range_start is None else self.index_of(self.range_start)
        if start is not None:
            self.marked -= self._between(start, before)
            self.marked |= self._between(start, self.cursor)
            self.refresh()
        self.reveal_cursor()
        self.refresh_line(before)
        self.refresh_line(self.cursor)

    def _between(self, one: int, other: int) -> set[T]:
        return {
            item
            for item in self.items[min(one, other) : max(one, other) + 1]
            if not isinstance(item, Heading)
        }

    def step(self, action: str) -> bool:
        """Carry out a movement action; false if it isn't one."""
        page, total = max(1, self.size.height - 1), len(self.items)
        steps = {"down": 1, "up": -1, "page_down": page, "page_up": -page, "top": -total, "bottom": total}
        if action in steps:
            self.move_to(self.cursor + steps[action], 1 if steps[action] > 0 else -1)
        return action in steps

    def reveal_cursor(self) -> None:
        height, top = self.size.height, self.scroll_offset.y
        first = self.cursor - (height > 2)  # with its heading, or the row before it
        wanted = max(0, min(max(top, self.cursor - height + 1), first))
        if height and wanted != top:
            self.scroll_to(y=wanted, animate=False, immediate=True, force=True)

    def on_resize(self) -> None:
        self._fit_length()
        self.reveal_cursor()

    def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        index = self.scroll_offset.y + offset.y if offset else len(self.items)
        on_item = index < len(self.items) and not isinstance(self.items[index], Heading)
        if on_item:
            self.move_to(index)
        event.stop()
        self.post_message(self.Clicked(self, event.chain if on_item else 0))

    @cached_property
    def line_width(self) -> int:
        return self.scrollable_content_region.width

    def redraw(self) -> None:
        self._drawn.clear()
        self.refresh()

    def render_line(self, y: int) -> Strip:
        index, width = self.scroll_offset.y + y, self.line_width
        if self.items and index >= len(self.items):
            return Strip.blank(width, self.base_style)
        if not self.items:
            advice: Lines = styled.text(self.empty, "muted").wrap(self.app.console, max(1, width - 2))
            return strip_of(self, Text.assemble(" ", advice[y] if y < len(advice) else ""), width)
        item, here = self.items[index], index == self.cursor
        if isinstance(item, Heading):
            return strip_of(self, styled.line(f" {item.title}", "muted"), width)
        marked = bool(self.marked) and item in self.marked
        key = (index, width, here, marked)
        if key not in self._drawn:
            if len(self._drawn) > _MAX_DRAWN:
                self._drawn.clear()
            pointer = ("▌" if self.active else "›") if here else " "
            row = Text.assemble((pointer, "accent"), ("✓" if marked else " ", "good"))
            row.append_text(self._draw(item, width - _GUTTER - 1))
            self._drawn[key] = self._strip(row, width, selected=here and self.active)
        return self._drawn[key]

    def _strip(self, row: Text, width: int, *, selected: bool) -> Strip:
        """After a verdict most rows have only moved, and a strip keeps what was worked out to paint it."""
        key = (appearance(row), width, selected, self.base_style, self.app.theme)
        if key not in self._strips:
            if len(self._strips) > _MAX_STRIPS:
                del self._strips[next(iter(self._strips))]
            self._strips[key] = strip_of(
                self, row, width, self.app.console.get_style("selected") if selected else None
            )
        self._strips[key] = self._strips.pop(key)  # the newest last
        return self._strips[key]

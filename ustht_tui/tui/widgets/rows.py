"""The one list widget: a cursor and marks that stay on their items when the list is read again."""

from collections.abc import Callable, Hashable, Sequence
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

from rich.text import Text
from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from ustht_tui.tui import styled
from ustht_tui.tui.widgets.lines import StyledOnce, set_virtual_size, strip_of
from ustht_tui.tui.wrapping import wrap

T = TypeVar("T")
_GUTTER = 2  # columns, for the cursor's pointer and the mark
_MAX_DRAWN = 400
_NEAR = 400  # rows on either side of the cursor, which are searched first
_MAX_STRIPS = 100


class Heading(NamedTuple):
    """A row that the cursor passes over."""

    title: str


class Rows(ScrollView, StyledOnce, Generic[T], can_focus=False):
    """A list of items and headings. `draw` gives an item's text, and `identity` recognises it after a reload.

    An item's text may have up to `max_lines` lines. The list scrolls by items, not by lines, so that only the items
    in view and the last few are ever measured.
    """

    class Clicked(Message):
        """Posted when the list is clicked."""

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
        self.active = True  # whether the keys go to it
        self.empty = ""  # what it says without items
        self.max_lines = 1
        self.view_changed: Callable[[], None] = lambda: None  # called when other rows may be in view
        self._fitted_to = Size()  # its size at the last `on_resize`
        self._view: list[tuple[int, int]] = []  # `_lines_in_view` at the last paint
        self._painted_items: object = None
        self._draw = draw
        self._identity = identity
        # Each item's lines, by row and width, until `redraw`.
        self._texts: dict[tuple[int, int], list[Text]] = {}
        self._drawn: dict[tuple[int, int, int, bool, bool], Strip] = {}  # by row and line, until `redraw`
        self._strips: dict[Hashable, Strip] = {}  # by the least recently used first

    @property
    def current(self) -> T | None:
        """The item under the cursor."""
        if self.cursor >= len(self.items):
            return None
        item = self.items[self.cursor]
        return None if isinstance(item, Heading) else item

    def choices(self) -> list[T]:
        """All items, without the headings."""
        return [item for item in self.items if not isinstance(item, Heading)]

    def on_screen(self, margin: int = 0) -> list[T]:
        """The items that are scrolled into view, and those in `margin` more rows on either side."""
        top = self.scroll_offset.y
        count = len({index for index, _ in self._lines_in_view()})
        shown = self.items[max(0, top - margin) : top + count + margin]
        return [item for item in shown if not isinstance(item, Heading)]

    def set_max_lines(self, lines: int) -> None:
        if lines != self.max_lines:
            self.max_lines = lines
            self.redraw()
            self.on_resize()

    def _text_of(self, index: int, item: T, width: int) -> list[Text]:
        """An item's lines, without the gutter."""
        if (index, width) not in self._texts:
            if len(self._texts) > _MAX_DRAWN:
                self._texts.clear()
            text = self._draw(item, width - _GUTTER - 1)
            self._texts[index, width] = list(text.split()) if "\n" in text.plain else [text]
        return self._texts[index, width]

    def _height_of(self, index: int, width: int) -> int:
        """How many lines a row takes."""
        if self.max_lines == 1 or not width:
            return 1
        item = self.items[index]
        if isinstance(item, Heading):
            return 1
        return min(self.max_lines, len(self._text_of(index, item, width)))

    def _lines_in_view(self) -> list[tuple[int, int]]:
        """For each line of the view, its row's index and which of that row's lines it is."""
        width, height = self.scrollable_content_region.size
        lines: list[tuple[int, int]] = []
        for index in range(self.scroll_offset.y, len(self.items)):
            if len(lines) >= height:
                break
            lines += [(index, line) for line in range(self._height_of(index, width))]
        return lines[:height]

    def _top_for(self, last: int) -> int:
        """The earliest row at the top of a view that still shows all of row `last`."""
        width, room = self.scrollable_content_region.size
        for index in reversed(range(min(last + 1, len(self.items)))):
            room -= self._height_of(index, width)
            if room < 0:
                return min(index + 1, last)
        return 0

    def chosen(self) -> list[T]:
        """The marked items that are shown; without marks, the one under the cursor."""
        if self.marked:
            return [item for item in self.choices() if item in self.marked]
        if self.current is None:
            return []
        return [self.current]

    def set_items(self, items: Sequence[T | Heading], *, reread: bool = True) -> bool:
        """Replace the items. Returns False if the item that was under the cursor is gone.

        The cursor stays on its item, at the same height on the screen. `reread=False` promises that the item is still
        the same object, which spares searching for one with its identity.
        """
        before = self.current
        height_on_screen = self.cursor - self.scroll_offset.y
        was_in_view = self.max_lines > 1 and (self.cursor, 0) in self._view  # rows above it may grow
        self.items = items
        self._forget_rows()
        self._fit_length()
        self._renew_marks()
        found = None
        if before is not None and (reread or before in items):
            found = self.index_of(before)
        moved = found != self.cursor
        if found is not None:
            if moved and self.scroll_offset.y:
                self.scroll_to(y=found - height_on_screen, animate=False, immediate=True)
            self.cursor = found
        self.cursor = self._nearest(self.cursor, 1)
        if moved or was_in_view:
            self.reveal_cursor()
        self.refresh()
        return before is None or found is not None

    def _fit_length(self) -> None:
        """Size the area that scrolls, so that it ends with the last item."""
        set_virtual_size(self, Size(0, self._top_for(len(self.items) - 1) + self.size.height))

    def _renew_marks(self) -> None:
        """Move each mark to its item's new object. Marks on items that a filter hides stay, for when they show."""
        if not self.marked:
            return
        shown = set(self.choices())
        stale: dict[Hashable, list[T]] = {}
        for item in self.marked - shown:
            stale.setdefault(self._identity(item), []).append(item)
        if not stale:
            return
        for item in shown - self.marked:
            earlier = stale.get(self._identity(item))
            if earlier:
                self.marked.remove(earlier.pop())
                self.marked.add(item)

    def index_of(self, wanted: T) -> int | None:
        """The index of this very item, or else of the nearest with its identity; of two as near, the later."""
        if wanted is self.current:
            return self.cursor
        cursor = min(self.cursor, len(self.items))
        start = max(0, cursor - _NEAR)
        alike = self._alike(wanted, self.items[start : cursor + _NEAR], start)  # it is nearly always here
        if not alike:
            alike = self._alike(wanted, self.items, 0)
        same = [index for index in alike if self.items[index] is wanted]
        return min(reversed(same or alike), key=lambda index: abs(index - cursor), default=None)

    def _alike(self, wanted: T, rows: Sequence[T | Heading], start: int) -> list[int]:
        """The indexes, counted from `start`, of the rows that have the wanted item's identity."""
        identity = self._identity(wanted)
        return [
            index
            for index, item in enumerate(rows, start)
            if not isinstance(item, Heading) and self._identity(item) == identity
        ]

    def _nearest(self, index: int, direction: int) -> int:
        """The first row from `index` on that is no heading, looking in `direction` (1 or -1) and then back."""
        index = max(0, min(index, len(self.items) - 1))
        for step in (direction, -direction):
            found = index
            while 0 <= found < len(self.items):
                if not isinstance(self.items[found], Heading):
                    return found
                found += step
        return 0

    def go_to(self, item: T) -> bool:
        """Put the cursor on an item. Returns whether it is listed."""
        index = self.index_of(item)
        if index is not None:
            self.move_to(index)
        return index is not None

    def move_to(self, index: int, direction: int = 1) -> None:
        """Put the cursor on a row, passing a heading in `direction`. A range that is being marked follows."""
        before = self.cursor
        self.cursor = self._nearest(index, direction)
        start = None if self.range_start is None else self.index_of(self.range_start)
        if start is not None:
            self.marked -= self._between(start, before)
            self.marked |= self._between(start, self.cursor)
            self.refresh()
        self.reveal_cursor()
        for y, (index, _) in enumerate(self._lines_in_view()):
            if index in (before, self.cursor):
                self.refresh_line(self.scroll_offset.y + y)

    def _between(self, one: int, other: int) -> set[T]:
        """The items from one row to another, both included."""
        return {
            item
            for item in self.items[min(one, other) : max(one, other) + 1]
            if not isinstance(item, Heading)
        }

    def step(self, action: str) -> bool:
        """Carry out a movement action. Returns whether it is one."""
        page = max(1, len({index for index, _ in self._lines_in_view()}) - 1)
        total = len(self.items)
        distances = {"down": 1, "up": -1, "page_down": page, "page_up": -page, "top": -total, "bottom": total}
        if action not in distances:
            return False
        distance = distances[action]
        self.move_to(self.cursor + distance, 1 if distance > 0 else -1)
        return True

    def reveal_cursor(self) -> None:
        """Scroll as little as brings the cursor into view."""
        height = self.size.height
        earliest = self._top_for(self.cursor)
        top = min(self.scroll_offset.y, self.cursor)
        if height > 2:  # there may be room for its heading, or the row before it
            top = min(top, self.cursor - 1)
        top = max(top, earliest)
        if height and top != self.scroll_offset.y:
            self.scroll_to(y=top, animate=False, immediate=True, force=True)

    def on_resize(self) -> None:
        self._fitted_to = self.outer_size
        self._fit_length()
        self.reveal_cursor()

    def on_click(self, event: events.Click) -> None:
        """Put the cursor on the clicked item, if any, and post `Clicked`."""
        event.stop()
        offset = event.get_content_offset(self)
        times = 0
        lines = self._lines_in_view()
        if offset and offset.y < len(lines):
            index, _ = lines[offset.y]
            if not isinstance(self.items[index], Heading):
                self.move_to(index)
                times = event.chain
        self.post_message(self.Clicked(self, times))

    @cached_property
    def line_width(self) -> int:
        return self.scrollable_content_region.width

    def _forget_rows(self) -> None:
        self._texts.clear()
        self._drawn.clear()

    def redraw(self) -> None:
        """Have every row drawn again."""
        self._forget_rows()
        if self.max_lines > 1:  # a row may now take more lines, or fewer
            self._fit_length()
            if (self.cursor, 0) in self._view:
                self.reveal_cursor()
        self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        """Paint, and catch up on a change of size that Textual didn't report."""
        # Textual sends no Resize if any widget's size was read between a change of style and the layout.
        if self.outer_size != self._fitted_to:
            self.call_later(self.on_resize)
        view = self._lines_in_view()
        if view != self._view or self.items is not self._painted_items:
            self.view_changed()
        self._view = view
        self._painted_items = self.items
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        """One line of the view: an item (cached until `redraw`), a heading, a blank, or the empty list's text."""
        width = self.line_width
        if not self.items:
            return self._advice_line(y, width)
        if y >= len(self._view):
            return Strip.blank(width, self.base_style)
        index, line = self._view[y]
        item = self.items[index]
        if isinstance(item, Heading):
            return self._strip(styled.line(f" {item.title}", "muted"), width, selected=False)
        has_cursor = index == self.cursor
        marked = bool(self.marked) and item in self.marked
        key = (index, line, width, has_cursor, marked)
        if key not in self._drawn:
            if len(self._drawn) > _MAX_DRAWN:
                self._drawn.clear()
            is_first = line == 0
            row = self._gutter(
                has_cursor=has_cursor and (self.active or is_first), marked=marked and is_first
            )
            row.append_text(self._text_of(index, item, width)[line])
            self._drawn[key] = self._strip(row, width, selected=has_cursor and self.active)
        return self._drawn[key]

    def _advice_line(self, y: int, width: int) -> Strip:
        """One line of what an empty list says."""
        parts = styled.text(self.empty, "muted").split()
        lines = [line for part in parts for line in wrap(part, width - 2)]
        line = lines[y] if y < len(lines) else ""
        return strip_of(self, Text.assemble(" ", line), width)

    def _gutter(self, *, has_cursor: bool, marked: bool) -> Text:
        """The two columns before a row: the cursor's pointer, and the mark."""
        pointer = " "
        if has_cursor:
            pointer = "▌" if self.active else "›"
        mark = "✓" if marked else " "
        return Text.assemble((pointer, "accent"), (mark, "good"))

    def _strip(self, row: Text, width: int, *, selected: bool) -> Strip:
        """Render a row, or reuse the strip of one that looked the same.

        After a verdict most rows have only moved, and a strip keeps what was worked out to paint it.
        """
        key = (row.plain, row.style, *row.spans, width, selected, self.base_style, self.app.theme)
        strip = self._strips.pop(key, None)
        if strip is None:
            if len(self._strips) > _MAX_STRIPS:
                oldest = next(iter(self._strips))
                del self._strips[oldest]
            style = self.app.console.get_style("selected") if selected else None
            strip = strip_of(self, row, width, style)
        self._strips[key] = strip
        return strip

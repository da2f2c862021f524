"""Showing Rich text: on one line, or as a page that scrolls."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import zip_longest

from rich.console import RenderableType
from rich.style import Style
from rich.text import Text
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget

from ustht_tui.tui.wrapping import wrap

_MIN_LAID_OUT = 40  # lines, since a page that sizes itself has no height yet


class StyledOnce(Widget):
    """A widget that caches its style and width for one paint. Textual derives them from every ancestor on each use."""

    @cached_property
    def base_style(self) -> Style:
        return self.rich_style

    @cached_property
    def line_width(self) -> int:
        return self.size.width

    def render_lines(self, crop: Region) -> list[Strip]:
        """Begin each paint with empty caches."""
        vars(self).pop("base_style", None)
        vars(self).pop("line_width", None)
        return super().render_lines(crop)


def strip_of(widget: StyledOnce, text: Text, width: int, style: Style | None = None) -> Strip:
    """Render text as one line of the widget, padded or cut to `width`."""
    base = widget.base_style + style
    segments = Text.assemble(text, end="").render(widget.app.console)
    return Strip(segments).apply_style(base).adjust_cell_length(width, base)


def set_virtual_size(view: ScrollView, size: Size) -> None:
    """Size the area that scrolls.

    Textual lays the whole screen out for a new size, which is needed only if the scrollbar comes or goes.
    """
    keeps_scrollbar = view.styles.overflow_y == "scroll" or size.height > view.size.height
    if view.show_vertical_scrollbar and keeps_scrollbar and view.size.height:
        view.set_reactive(ScrollView.virtual_size, size)
        view.vertical_scrollbar.window_virtual_size = size.height
        view.scroll_y = view.validate_scroll_y(view.scroll_y)
    else:
        view.virtual_size = size


class Bar(StyledOnce):
    """One line, drawn for the width that it has."""

    def __init__(self, draw: Callable[[int], Text], id: str | None = None) -> None:
        super().__init__(id=id)
        self._draw = draw

    def render_line(self, y: int) -> Strip:
        return strip_of(self, self._draw(self.line_width), self.line_width)


class Bars(StyledOnce):
    """A few lines, drawn for the width that it has. It is as tall as they are."""

    def __init__(self, draw: Callable[[int], list[Text]], id: str | None = None) -> None:
        super().__init__(id=id)
        self._draw = draw

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        return len(self._draw(width))

    def redraw(self) -> None:
        """Draw the lines again. The screen is laid out again only if their number has changed."""
        self.refresh(layout=len(self._draw(self.size.width)) != self.size.height)

    def render_line(self, y: int) -> Strip:
        lines = self._draw(self.line_width)
        return strip_of(self, lines[y] if y < len(lines) else Text(), self.line_width)


class Page(ScrollView, StyledOnce, can_focus=False):
    """Wrapped text. Only as much is laid out as has been scrolled to, so a huge diff opens at once."""

    def __init__(self, blocks: Sequence[RenderableType] = (), id: str | None = None) -> None:
        super().__init__(id=id)
        self.blocks = blocks
        self._strips: list[Strip] = []
        self._rest: Iterator[list[Strip]] = iter(())  # lays out one more block at each step
        self._laid_out = 0  # blocks
        self._width = 0

    def show(self, blocks: Sequence[RenderableType], *, keep_place: bool = False) -> None:
        """Replace the content. Unless `keep_place`, scroll to its top."""
        self.blocks = blocks
        if not keep_place:
            self.scroll_to_top()
        self._restart()

    def scroll_to_top(self) -> None:
        if self.scroll_y:
            self.scroll_to(y=0, animate=False, immediate=True)

    def on_resize(self) -> None:
        """Wrap the text again if the width has changed."""
        if self._width != self.scrollable_content_region.width:
            self._restart()

    def _restart(self) -> None:
        """Drop the layout, lay out enough to fill the view, and paint the lines that now differ."""
        earlier = self._strips
        earlier_width = self._width
        self._width = self.scrollable_content_region.width
        self._strips = []
        self._laid_out = 0
        if self._width > 0:
            self._rest = map(self._lay_out, self.blocks)
            self._extend(self.scroll_offset.y + max(self.size.height, _MIN_LAID_OUT) + 1)
        if self._width == earlier_width:
            self._paint_changes(earlier)
        else:
            self.refresh()

    def _paint_changes(self, earlier: list[Strip]) -> None:
        """Paint from the first line in view that differs from `earlier` to the last. Most of a page is often blank."""
        top = self.scroll_offset.y
        in_view = slice(top, top + self.size.height)
        pairs = zip_longest(earlier[in_view], self._strips[in_view])
        changed = [index for index, (old, new) in enumerate(pairs, top) if old != new]
        if changed:
            self.refresh_lines(changed[0], changed[-1] - changed[0] + 1)

    def _lay_out(self, block: RenderableType) -> list[Strip]:
        """Wrap one block into lines. Plain text skips Rich's slower layout."""
        console = self.app.console
        if isinstance(block, Text) and "\n" not in block.plain and block.cell_len <= self._width:
            return [Strip(Text.assemble(block, end="").render(console))]
        if isinstance(block, Text):
            lines = [line for part in block.split(allow_blank=True) for line in wrap(part, self._width)]
            return [Strip(Text.assemble(line, end="").render(console)) for line in lines]
        options = console.options.update(width=self._width, height=None, no_wrap=False, overflow="fold")
        return [Strip(line) for line in console.render_lines(block, options, pad=False)]

    def _extend(self, lines: int) -> None:
        """Lay out blocks until there are this many lines. Each remaining block counts as one, for the scrollbar."""
        while len(self._strips) < lines:
            strips = next(self._rest, None)
            if strips is None:
                break
            self._strips += strips
            self._laid_out += 1
        height = len(self._strips) + len(self.blocks) - self._laid_out
        if not self.styles.height or not self.styles.height.is_auto:
            set_virtual_size(self, Size(self._width, max(height, self.size.height)))
            return
        if height != self.virtual_size.height:
            # Textual keeps the old height if it changes while an earlier request for a layout is still waiting.
            self.call_after_refresh(self.refresh, layout=True)
        self.virtual_size = Size(self._width, height)

    def scroll_lines(self, lines: int) -> None:
        """Scroll down by this many lines, or up if negative."""
        self._extend(self.scroll_offset.y + lines + self.size.height + 1)
        self.scroll_to(y=self.scroll_offset.y + lines, animate=False, immediate=True)

    def scroll_to_block(self, block: int) -> None:
        """Scroll from the top to the block with this index."""
        self.scroll_lines(sum(len(self._lay_out(above)) for above in self.blocks[:block]))

    def render_line(self, y: int) -> Strip:
        """One line of the view. More blocks are laid out if it lies past those that have been."""
        index = self.scroll_offset.y + y
        if index >= len(self._strips) and self._laid_out < len(self.blocks):
            self._extend(index + self.size.height)
        strip = self._strips[index] if index < len(self._strips) else Strip([])
        return strip.apply_style(self.base_style).adjust_cell_length(self.line_width, self.base_style)

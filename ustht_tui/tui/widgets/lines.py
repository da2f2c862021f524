"""Showing Rich text: on one line, or as a page that scrolls."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cached_property

from rich.console import RenderableType
from rich.style import Style
from rich.text import Text
from textual.geometry import Region, Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.widget import Widget

_MAX_COMPARED = 30


class StyledOnce(Widget):
    """Textual works these out from every ancestor on each use. Once a paint is enough, if a line is drawn at all."""

    @cached_property
    def base_style(self) -> Style:
        return self.rich_style

    @cached_property
    def line_width(self) -> int:
        return self.size.width

    def render_lines(self, crop: Region) -> list[Strip]:
        vars(self).pop("base_style", None)
        vars(self).pop("line_width", None)
        return super().render_lines(crop)


def appearance(text: Text) -> Hashable:
    return (text.plain, text.style, *text.spans)


def strip_of(widget: StyledOnce, text: Text, width: int, style: Style | None = None) -> Strip:
    base = widget.base_style + style
    segments = Text.assemble(text, end="").render(widget.app.console)
    return Strip(segments).apply_style(base).adjust_cell_length(width, base)


class Bar(StyledOnce):
    """One line, drawn for the width that it has."""

    def __init__(self, draw: Callable[[int], Text], id: str | None = None) -> None:
        super().__init__(id=id)
        self._draw = draw

    def render_line(self, y: int) -> Strip:
        return strip_of(self, self._draw(self.line_width), self.line_width)


class Page(ScrollView, StyledOnce, can_focus=False):
    """Wrapped text. Only as much is laid out as has been scrolled to, so a huge diff opens at once."""

    def __init__(self, blocks: Sequence[RenderableType] = (), id: str | None = None) -> None:
        super().__init__(id=id)
        self.blocks = blocks
        self._strips: list[Strip] = []
        self._rest: Iterator[list[Strip]] = iter(())
        self._laid_out = 0
        self._width = 0
        self._shown: object = None

    def show(self, blocks: Sequence[RenderableType], *, keep_place: bool = False) -> None:
        self.blocks = blocks
        if not keep_place and self.scroll_y:
            self.scroll_to(y=0, animate=False, immediate=True)
        if self._shown != (shown := self._appearance()) or shown is None:
            self._restart()

    def _appearance(self) -> object:
        """None unless the page is short and all text, which is quick to compare."""
        texts = [block for block in self.blocks[:_MAX_COMPARED] if isinstance(block, Text)]
        if len(texts) < len(self.blocks):
            return None
        return (self.app.theme, self.scrollable_content_region.size, *map(appearance, texts))

    def on_resize(self) -> None:
        if self._width != self.scrollable_content_region.width:
            self._restart()

    def _restart(self) -> None:
        self._width = self.scrollable_content_region.width
        self._strips, self._laid_out, self._shown = [], 0, self._appearance()
        if self._width > 0:
            self._rest = map(self._lay_out, self.blocks)
            self._extend(self.scroll_offset.y + max(self.size.height, 40) + 1)
        self.refresh()

    def _lay_out(self, block: RenderableType) -> list[Strip]:
        console = self.app.console
        if isinstance(block, Text) and "\n" not in block.plain and block.cell_len <= self._width:
            return [Strip(Text.assemble(block, end="").render(console))]
        options = console.options.update(width=self._width, height=None, no_wrap=False, overflow="fold")
        return [Strip(line) for line in console.render_lines(block, options, pad=False)]

    def _extend(self, lines: int) -> None:
        while len(self._strips) < lines and (strips := next(self._rest, None)) is not None:
            self._strips += strips
            self._laid_out += 1
        height = len(self._strips) + len(self.blocks) - self._laid_out
        if not self.styles.height or not self.styles.height.is_auto:
            height = max(height, self.size.height)  # a changed size costs a layout of the whole screen
        elif height != self.virtual_size.height:
            # Textual keeps the old height if it changes while an earlier request for a layout is still waiting.
            self.call_after_refresh(self.refresh, layout=True)
        self.virtual_size = Size(self._width, height)

    def scroll_lines(self, lines: int) -> None:
        self._extend(self.scroll_offset.y + lines + self.size.height + 1)
        self.scroll_to(y=self.scroll_offset.y + lines, animate=False, immediate=True)

    def scroll_to_block(self, block: int) -> None:
        self.scroll_lines(sum(len(self._lay_out(above)) for above in self.blocks[:block]))

    def render_line(self, y: int) -> Strip:
        index, width = self.scroll_offset.y + y, self.line_width
        if index >= len(self._strips) and self._laid_out < len(self.blocks):
            self._extend(index + self.size.height)
        strip = self._strips[index] if index < len(self._strips) else Strip([])
        return strip.apply_style(self.base_style).adjust_cell_length(width, self.base_style)

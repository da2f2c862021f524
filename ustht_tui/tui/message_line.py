"""The line above the footer, which says what has just happened."""

from collections.abc import Callable

from rich.text import Text

from ustht_tui.tui.sizes import SLIM_BELOW
from ustht_tui.tui.widgets.lines import Page
from ustht_tui.tui.wrapping import wrap

_MARGIN = 3  # columns, for the padding and the scrollbar's gutter


class MessageLine(Page):
    """Shows the last message until it is cleared, and then what `advice` gives."""

    def __init__(self, advice: Callable[[], Text]) -> None:
        super().__init__(id="message")
        self._advice = advice
        self._message: Text | None = None

    def tell(self, text: Text) -> None:
        """Show a message, cut to fit."""
        width = self.app.size.width
        lines = wrap(text, width - _MARGIN, most=2 if width < SLIM_BELOW else 1)
        self._replace(Text("\n").join(lines), long=False)

    def warn(self, text: Text) -> None:
        """Show a message, and grow to fit it."""
        self._replace(text, long=text.cell_len > self.app.size.width - _MARGIN)

    def clear(self) -> None:
        if self._message:
            self._replace(None, long=False)

    def redraw(self) -> None:
        """Show the message, or else the advice as it is now."""
        self.show([self._message or self._advice()])

    def _replace(self, message: Text | None, *, long: bool) -> None:
        self._message = message
        self.set_class(long, "-long")
        self.redraw()

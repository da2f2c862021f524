"""Keeping a paste in one piece.

Textual's parser replays an escape sequence inside a paste as key presses, so a coloured log pasted
into the inbox would give verdicts. Escapes are made into visible text before it sees them.
"""

from typing import Any

_ESCAPE = "\x1b"
# The terminal's marks around a paste.
_START = "\x1b[200~"
_END = "\x1b[201~"


class PasteFilter:
    """Replaces the escapes inside pastes, in terminal input that arrives in pieces."""

    def __init__(self) -> None:
        self._pasting = False
        self._held = ""  # perhaps the first part of the end mark

    def filter(self, data: str) -> str:
        """The next piece of input, with each escape inside a paste turned into `␛`."""
        data = self._held + data
        self._held = ""
        passed = ""
        while data:
            if self._pasting:
                text, mark, data = data.partition(_END)
                if not mark:
                    text = self._hold_back_end(text)
                text = text.replace(_ESCAPE, "␛")
            else:
                text, mark, data = data.partition(_START)
            passed += text + mark
            if mark:
                self._pasting = not self._pasting
        return passed

    def _hold_back_end(self, text: str) -> str:
        """The text without a tail that may begin the end mark. That is kept for the next piece."""
        cut = text.rfind(_ESCAPE)
        if cut < 0 or not _END.startswith(text[cut:]):
            return text
        self._held = text[cut:]
        return text[:cut]


def guard_pastes() -> None:
    """Put a `PasteFilter` before Textual's input parser.

    The drivers offer no hook, so this wraps a private method. If that has changed, Textual is left as it is.
    """
    try:
        from textual._xterm_parser import XTermParser

        feed = XTermParser.feed
    except (ImportError, AttributeError):
        return
    pastes = PasteFilter()

    def filtered(*arguments: Any, **named: Any) -> Any:
        """Feed the parser the filtered input. A call of an unexpected shape is passed on unchanged."""
        if named or len(arguments) != 2 or not isinstance(arguments[1], str):
            return feed(*arguments, **named)
        parser, data = arguments
        passed = pastes.filter(data)
        if data and not passed:  # all is held back, and empty data would mean the end of input
            return ()
        return feed(parser, passed)

    XTermParser.feed = filtered  # type: ignore[method-assign]

"""Keeping a paste in one piece.

Textual's parser replays an escape sequence inside a paste as key presses, so a coloured log pasted
into the inbox would give verdicts. Escapes are made into visible text before it sees them.
"""

from typing import Any

_START, _END = "\x1b[200~", "\x1b[201~"


class PasteFilter:
    def __init__(self) -> None:
        self._pasting = False
        self._held = ""  # perhaps the first part of the end mark

    def filter(self, data: str) -> str:
        data, self._held, passed = self._held + data, "", ""
        while data:
            mark = _END if self._pasting else _START
            before, found, data = data.partition(mark)
            if (
                self._pasting
                and not found
                and (cut := before.rfind("\x1b")) >= 0
                and _END.startswith(before[cut:])
            ):
                before, self._held = before[:cut], before[cut:]
            passed += (before.replace("\x1b", "␛") if self._pasting else before) + found
            self._pasting ^= bool(found)
        return passed


def guard_pastes() -> None:
    """The drivers offer no hook, so this wraps a private method. If that has changed, Textual is left as it is."""
    try:
        from textual._xterm_parser import XTermParser

        feed = XTermParser.feed
    except (ImportError, AttributeError):
        return
    pastes = PasteFilter()

    def filtered(*arguments: Any, **named: Any) -> Any:
        if named or len(arguments) != 2 or not isinstance(data := arguments[1], str):
            return feed(*arguments, **named)
        passed = pastes.filter(data)
        return feed(arguments[0], passed) if passed or not data else ()  # empty data means the end of input

    XTermParser.feed = filtered  # type: ignore[method-assign]

"""Breaking text into lines. Rich breaks only at spaces, which leaves lines of Chinese half empty."""

from collections.abc import Iterator
from itertools import islice

from rich.cells import cell_len
from rich.text import Text

from ustht_tui.text.patterns import regex

_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uff60"
_OPENING = "（「『《【“‘"
_CLOSING = "，。、；：？！）」』》】”’…"
# What stays on one line: a word or one Chinese character, with the punctuation that clings to it.
_PIECE = regex(rf"\s*[{_OPENING}]*(?:[{_WIDE}]|[^\s{_WIDE}]+)[{_CLOSING}]*")


def _breaks(plain: str, first_width: int, width: int) -> Iterator[int]:
    """The offsets at which the second and later lines start."""
    if cell_len(plain) <= first_width:
        return
    room = first_width
    is_empty = True
    for piece in _PIECE.finditer(plain):
        word = piece[0].lstrip()
        start = piece.end() - len(word)
        needed = cell_len(piece[0])
        if needed <= room:
            room -= needed
        elif not is_empty and cell_len(word) <= width:
            yield start
            room = width - cell_len(word)
        else:  # it fits on no line, so it is cut wherever one ends
            start = piece.start()
            for character in piece[0]:
                if cell_len(character) > room:
                    yield start
                    room = width
                room -= cell_len(character)
                start += 1
        is_empty = False


def wrap(text: Text, width: int, *, first_width: int | None = None, most: int | None = None) -> list[Text]:
    """Break one line of text to fit `width`. With `most`, the last of that many lines ends in `…` if text is left."""
    widths = (max(2, first_width or width), max(2, width))
    offsets = list(islice(_breaks(text.plain, *widths), most and most - 1))
    lines = list(text.divide(offsets))
    for line in lines:
        line.rstrip()
    lines[-1].truncate(widths[len(lines) > 1], overflow="ellipsis")
    return lines

"""Finding where in its file a piece of a library item stands."""

from pathlib import Path

from ustht_tui.files.document import read_document


def line_holding(path: Path, piece: str, start: int) -> int:
    """The number of the first line from `start` on that holds this piece of text; `start` if none does."""
    piece = piece.strip()
    if not piece:
        return start
    lines = read_document(path).lines()[start - 1 :]
    whole = (number for number, line in enumerate(lines, start) if line.strip() == piece)
    in_part = (number for number, line in enumerate(lines, start) if piece in line)
    return next(whole, 0) or next(in_part, start)

"""One text beside another."""

from rich.text import Text

from ustht_tui.tui import styled


def compared(text: str, other: str, style: str = "", *, reveal: bool = False) -> Text:
    """`text`, with the words that `other` lacks picked out. Both are masked first."""
    shown = styled.text(text, style, reveal=reveal)
    if text == other:
        return shown
    from ustht_tui.text.judging.difference import differing  # after the first paint

    for start, end in differing(shown.plain, styled.text(other).plain):
        shown.stylize("accent", start, end)
        shown.stylize("underline", start, end)
    return shown

"""Text on its way to the screen. Styles are named by role; `theming.py` gives them the theme's colours."""

from collections.abc import Iterable

from rich.text import Text

from ustht_tui.messages import Message, Problem
from ustht_tui.text.display import bar, displayable, one_line
from ustht_tui.text.secrets import mask

_ROW_CHARACTERS = 400
_DIFF_STYLES = {"+": "good", "-": "error", "@": "muted"}


def text(value: object, style: str = "", *, reveal: bool = False) -> Text:
    """Make a value safe to show: no markup, no escapes, and unless `reveal`, no secrets.

    Every foreign string passes through here or `line`.
    """
    shown = str(value) if reveal else mask(str(value))
    return Text(displayable(shown), style)


def line(value: object, style: str = "", *, reveal: bool = False) -> Text:
    """Like `text`, but on one line, and no longer than a row could show."""
    shown = str(value) if reveal else mask(str(value))
    return Text(one_line(shown[:_ROW_CHARACTERS]), style)


def dotted(*parts: Message | str | None) -> str:
    """Join the parts that aren't empty with ` · `."""
    return " · ".join(str(part) for part in parts if part)


def heading(title: Message | str) -> Text:
    return text(f"\n{title}", "heading")


def columns(left: Text, right: Text, width: int) -> Text:
    """Lay out a row with a left and a right side. The left is cut short first."""
    right.truncate(max(0, width * 3 // 5), overflow="ellipsis")
    gap = 1 if right.plain else 0
    left.truncate(max(1, width - right.cell_len - gap), overflow="ellipsis", pad=True)
    return Text.assemble(left, " " * gap, right)


def hints(pairs: Iterable[tuple[str, Message | str]], width: int | None = None) -> Text:
    """A line of keys with their labels.

    To fit `width`, hints are dropped from the end, except the last, which is the way to help or out.
    """
    parts = [Text.assemble((key, "key"), " ", line(label)) for key, label in pairs]
    while width is not None and len(parts) > 1 and Text("  ").join(parts).cell_len > width:
        del parts[-2]
    return Text("  ").join(parts)


def problem(found: Problem, place: str = "") -> Text:
    """A problem's sign, place and message."""
    sign = "✗" if found.severity == "error" else "!"
    shown = Text.assemble((f"{sign} ", found.severity))
    if place:
        shown.append_text(text(f"{place} ", "muted"))
    return shown.append_text(text(found.message))


def progress(message: Message, done: int, total: int) -> str:
    """The message, after a progress bar if the total is known."""
    if not total:
        return str(message)
    return f"{bar(done, total)} {message}"


def diff(lines: Iterable[str], *, reveal: bool = False) -> list[Text]:
    """Colour the lines of a unified diff."""
    if not reveal:
        lines = masked(lines)
    return [text(row, _diff_style(row), reveal=True) for row in lines]


def _diff_style(row: str) -> str:
    if row.startswith(("--- ", "+++ ")):
        return "heading"
    return _DIFF_STYLES.get(row[:1], "")


def masked(lines: Iterable[object]) -> list[str]:
    """Mask the secrets in some lines, taken as one text because a private key spans lines."""
    rows = list(map(str, lines))
    if not rows:
        return []
    return mask("\n".join(rows)).split("\n")

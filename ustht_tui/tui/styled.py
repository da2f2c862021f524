"""Text on its way to the screen. Styles are named by role; `theming.py` gives them the theme's colours."""

from collections.abc import Iterable

from rich.text import Text

from ustht_tui.messages import Message, Problem
from ustht_tui.text.display import bar, displayable, one_line
from ustht_tui.text.secrets import mask
from ustht_tui.tui.clicks import pressing
from ustht_tui.tui.wrapping import wrap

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


def columns(left: Text, right: Text, width: int, *, lines: int = 1, indent: int = 0) -> Text:
    """Lay out a row with a left and a right side. The left is cut short first.

    With more `lines`, the left is wrapped, `indent` columns in, and the right stands on the last line.
    """
    right.truncate(max(0, width * 3 // 5), overflow="ellipsis")
    gap = 1 if right.plain else 0
    room = max(1, width - right.cell_len - gap)
    above: list[Text] = []
    if lines > 1 and left.cell_len > room:
        first, *rest = wrap(left, width - indent, first_width=width, most=lines)
        above = [first, *(Text.assemble(" " * indent, more) for more in rest)]
        left = Text()
        if len(above) == lines or above[-1].cell_len <= room:
            left = above.pop()
    left.truncate(room, overflow="ellipsis", pad=True)
    row = Text.assemble(left, " " * gap, right)
    if above:
        return Text("\n").join([*above, row])
    return row


def hint(key: str, label: Message | str) -> Text:
    """A key and what it does. A click on it presses the key."""
    return pressing(key, Text.assemble((key, "key"), " ", line(label)))


def hints(pairs: Iterable[tuple[str, Message | str]], width: int | None = None) -> Text:
    """A line of keys with their labels.

    To fit `width`, hints are dropped from the end, except the last, which is the way to help.
    """
    parts = [hint(key, label) for key, label in pairs]
    while width is not None and len(parts) > 1 and sum(part.cell_len + 2 for part in parts) - 2 > width:
        del parts[-2]
    return Text("  ").join(parts)


def hint_lines(pairs: Iterable[tuple[str, Message | str]], width: int) -> list[Text]:
    """All of the keys with their labels, on as many lines as they need."""
    lines: list[Text] = []
    for key, label in pairs:
        part = hint(key, label)
        if lines and lines[-1].cell_len + 2 + part.cell_len <= width:
            lines[-1].append("  ").append_text(part)
        else:
            lines.append(part)
    return lines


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

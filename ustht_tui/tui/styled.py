"""Text on its way to the screen. Styles are named by role; `styling.py` gives them the theme's colours."""

from collections.abc import Iterable

from rich.text import Text

from ustht_tui.messages import Message, Problem
from ustht_tui.text.display import bar, displayable, one_line
from ustht_tui.text.secrets import mask

_ROW_CHARACTERS = 400


def text(value: object, style: str = "", *, reveal: bool = False) -> Text:
    """Every foreign string passes through here or `line`: no markup, no escapes, no secrets."""
    return Text(displayable(str(value) if reveal else mask(str(value))), style)


def line(value: object, style: str = "", *, reveal: bool = False) -> Text:
    return Text(one_line((str(value) if reveal else mask(str(value)))[:_ROW_CHARACTERS]), style)


def heading(title: Message | str) -> Text:
    return text(f"\n{title}", "heading")


def columns(left: Text, right: Text, width: int) -> Text:
    """One row: the left side gives way."""
    right.truncate(max(0, width * 3 // 5), overflow="ellipsis")
    gap = 1 if right.plain else 0
    left.truncate(max(1, width - right.cell_len - gap), overflow="ellipsis", pad=True)
    return Text.assemble(left, " " * gap, right)


def hints(pairs: Iterable[tuple[str, Message | str]], width: int | None = None) -> Text:
    """Within `width`, the last one stays, which is the way to help or out, and those before it give way."""
    parts = [Text.assemble((key, "key"), " ", line(label)) for key, label in pairs]
    while width is not None and len(parts) > 1 and Text("  ").join(parts).cell_len > width:
        del parts[-2]
    return Text("  ").join(parts)


def problem(found: Problem, place: str = "") -> Text:
    sign = "✗" if found.severity == "error" else "!"
    return Text.assemble(
        (f"{sign} ", found.severity), text(f"{place} " if place else "", "muted"), text(found.message)
    )


def progress(message: Message, done: int, total: int) -> str:
    return f"{bar(done, total)} {message}" if total else str(message)


def diff(lines: Iterable[str], *, reveal: bool = False) -> list[Text]:
    styles = {"+": "good", "-": "error", "@": "muted"}
    return [
        text(row, "heading" if row[:4] in ("--- ", "+++ ") else styles.get(row[:1], ""), reveal=True)
        for row in (lines if reveal else masked(lines))
    ]


def masked(lines: Iterable[object]) -> list[str]:
    """Masked as one text, because a private key spans lines."""
    rows = list(map(str, lines))
    return mask("\n".join(rows)).split("\n") if rows else []

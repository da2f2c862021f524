"""Text on its way to the screen, and the theme's colours as named styles."""

from collections.abc import Iterable

from rich.text import Text
from rich.theme import Theme as RichTheme
from textual.theme import Theme as TextualTheme

from ustht_tui.config.themes import Theme
from ustht_tui.messages import Message, Problem
from ustht_tui.text.display import displayable, one_line
from ustht_tui.text.secrets import mask

_ROW_CHARACTERS = 400
_BAR_WIDTH = 16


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


def hints(pairs: Iterable[tuple[str, Message | str]]) -> Text:
    return Text("  ").join(Text.assemble((key, "key"), " ", line(label)) for key, label in pairs)


def problem(found: Problem, place: str = "") -> Text:
    sign = "✗" if found.severity == "error" else "!"
    return Text.assemble(
        (f"{sign} ", found.severity), text(f"{place} " if place else "", "muted"), text(found.message)
    )


def bar(used: int, limit: int) -> str:
    filled = min(_BAR_WIDTH, _BAR_WIDTH * used // limit)
    return "█" * filled + "░" * (_BAR_WIDTH - filled)


def progress(message: Message, done: int, total: int) -> str:
    return f"{bar(done, total)} {message}" if total else str(message)


def diff(lines: Iterable[str]) -> list[Text]:
    styles = {"+": "good", "-": "error", "@": "muted"}
    return [
        text(row, "heading" if row[:4] in ("--- ", "+++ ") else styles.get(row[:1], ""), reveal=True)
        for row in masked(lines)
    ]


def masked(lines: Iterable[object]) -> list[str]:
    """Masked as one text, because a private key spans lines."""
    rows = list(map(str, lines))
    return mask("\n".join(rows)).split("\n") if rows else []


def rich_theme(theme: Theme) -> RichTheme:
    colors = theme.colors
    muted = "dim" if colors["muted"] == "default" else colors["muted"]
    accent = colors["accent"]
    styles = {
        **{role: colors[role] for role in ("accent", "good", "warning", "error")},
        "muted": muted,
        "retired": f"strike {muted}",
        "heading": f"bold {accent}",
        "key": f"bold {accent}",
        "selected": "reverse" if colors["selection"] == "default" else f"on {colors['selection']}",
        **{f"markdown.h{level}": f"bold {accent}" for level in range(1, 7)},
        **{
            f"markdown.{part}": accent
            for part in ("code", "link", "item.bullet", "item.number", "table.header")
        },
        **{
            f"markdown.{part}": muted
            for part in ("block_quote", "hr", "link_url", "table.border", "code_block")
        },
        "markdown.list": "none",
    }
    return RichTheme(styles)


def textual_theme(theme: Theme, name: str) -> TextualTheme:
    color = {role: value if value[0] == "#" else f"ansi_{value}" for role, value in theme.colors.items()}
    ansi = any(value[0] != "#" for value in theme.colors.values())
    scrollbar = dict.fromkeys(("scrollbar", "scrollbar-hover", "scrollbar-active"), color["border"])
    track = dict.fromkeys(
        (f"scrollbar-background{state}" for state in ("", "-hover", "-active")), color["background"]
    )
    return TextualTheme(
        name=name,
        dark=theme.dark,
        ansi=ansi,
        primary=color["accent"],
        accent=color["accent"],
        foreground=color["text"],
        background=color["background"],
        surface=color["background"],
        panel=color["background"],
        success=color["good"],
        warning=color["warning"],
        error=color["error"],
        variables={
            "border-blurred": color["border"],
            "text-muted": color["muted"],
            "text-disabled": color["muted"],
            "ansi-background": "ansi_black" if theme.dark else "ansi_white",
            "ansi-foreground": "ansi_white" if theme.dark else "ansi_black",
            "input-cursor-background": color["background"],
            "input-cursor-foreground": color["text"],
            "input-cursor-text-style": "reverse",
            **scrollbar,
            **track,
        },
    )

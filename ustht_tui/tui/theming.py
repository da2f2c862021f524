"""Putting the chosen theme on the app, and again whenever its file changes."""

from collections.abc import Callable
from itertools import count

from rich.theme import Theme as RichTheme
from textual.app import App
from textual.theme import Theme as TextualTheme

from ustht_tui.config.settings import Settings
from ustht_tui.config.themes import Theme, chosen_theme, user_themes
from ustht_tui.files.watch import Watcher


class Theming:
    """Applies the chosen theme to Rich and to Textual, and calls `file_changed` when it is edited."""

    def __init__(self, app: App[None], settings: Settings, file_changed: Callable[[], None]) -> None:
        self.app = app
        self.settings = settings
        self._file_changed = file_changed
        self.theme = chosen_theme(settings)
        self.watcher = Watcher([user_themes()], self._files_changed, prompt=False)
        self._versions = count()
        self._apply()

    def _apply(self) -> None:
        self.app.console.push_theme(_rich_theme(self.theme))
        earlier = self.app.theme
        name = f"ustht-{next(self._versions)}"  # only a new name restyles
        self.app.register_theme(_textual_theme(self.theme, name))
        self.app.theme = name
        if earlier.startswith("ustht-"):
            self.app.unregister_theme(earlier)

    def renew(self) -> None:
        """Read the chosen theme again, and apply it."""
        self.theme = chosen_theme(self.settings)
        self.app.console.pop_theme()
        self._apply()

    def _files_changed(self) -> None:
        """Called in the watcher's thread."""
        self.app.call_later(self._follow_file)

    def _follow_file(self) -> None:
        if chosen_theme(self.settings) != self.theme:
            self._file_changed()


def _rich_theme(theme: Theme) -> RichTheme:
    """The named styles that our texts and Rich's markdown use."""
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


def _textual_color(value: str) -> str:
    """Spell a hex colour or one of the terminal's own as Textual does."""
    return value if value.startswith("#") else f"ansi_{value}"


def _textual_theme(theme: Theme, name: str) -> TextualTheme:
    """The colours that `app.tcss` and Textual's own widgets use."""
    color = {role: _textual_color(value) for role, value in theme.colors.items()}
    ansi = not all(value.startswith("#") for value in theme.colors.values())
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

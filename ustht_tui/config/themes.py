"""Themes: TOML files that ship with the package, and the user's own, which win."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from ustht_tui.config.places import bundled, config_folder
from ustht_tui.config.settings import Settings, read_toml
from ustht_tui.messages import Message, Problem
from ustht_tui.text.display import fold
from ustht_tui.text.nearest import nearest

ROLES = ("background", "text", "muted", "accent", "good", "warning", "error", "selection", "border")
_HUES = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")
TERMINAL_COLORS = ("default", *_HUES, *(f"bright_{hue}" for hue in _HUES))


class Theme(NamedTuple):
    name: str
    dark: bool
    colors: dict[str, str]
    problems: list[Problem]


def user_themes() -> Path:
    return config_folder() / "themes"


def theme_files() -> dict[str, Path]:
    """The file of each theme, by name."""
    files = {}
    for folder in (bundled("themes"), user_themes()):
        if not os.path.isdir(folder):  # also if it can't be read
            continue
        for path in sorted(folder.glob("*.toml")):
            if os.path.isfile(path):
                files[fold(path.stem)] = path
    return files


def chosen_theme(settings: Settings) -> Theme:
    """The theme that the settings name, or the dark one with a warning."""
    files = theme_files()
    if settings.theme in files:
        return load_theme(files[settings.theme])
    wrong = Message(
        "config.bad_value", key="theme", value=settings.theme, nearest=nearest(settings.theme, files)
    )
    return load_theme(files["dark"])._replace(
        problems=[Problem("warning", wrong, settings.origins.get("theme"))]
    )


def load_theme(path: Path) -> Theme:
    """Read a theme. What it leaves out, or gets wrong, comes from the dark or the light one."""
    problems = []

    def warn(code: str, **values: object) -> None:
        problems.append(Problem("warning", Message(code, **values), path))

    try:
        table = read_toml(path)
    except (OSError, ValueError) as error:
        table = {}
        warn("config.unreadable", cause=str(error))
    dark = table.get("dark", True) is not False
    base = bundled("themes/dark.toml" if dark else "themes/light.toml")
    colors = dict(read_toml(base)["colors"])
    given = table.get("colors")
    if not isinstance(given, dict):
        given = {}
    for key in sorted(table.keys() - {"dark", "colors"}):
        warn(
            "config.unknown_key",
            key=key,
            nearest=nearest(key, ["dark", *(f"colors.{role}" for role in ROLES)]),
        )
    for role, color in given.items():
        color = re.sub(r"^#(\w)(\w)(\w)$", r"#\1\1\2\2\3\3", str(color).lower())
        if role not in ROLES:
            warn("config.unknown_key", key=f"colors.{role}", nearest=f"colors.{nearest(role, ROLES)}")
        elif color in TERMINAL_COLORS or re.fullmatch("#[0-9a-f]{6}", color):
            colors[role] = color
        else:
            like = nearest(color, TERMINAL_COLORS, cutoff=0.6) or colors[role]
            warn("config.bad_value", key=f"colors.{role}", value=color, nearest=like)
    return Theme(path.stem, dark, colors, problems)

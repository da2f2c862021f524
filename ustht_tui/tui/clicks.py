"""Text that stands for a key: a click on it presses that key."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

from rich.style import Style
from rich.text import Text

from ustht_tui.commands.actions import key_named

if TYPE_CHECKING:
    from textual import events


@cache
def _style_for(label: str) -> Style:
    return Style.from_meta({"presses": key_named(label)})


def pressing(label: str, text: Text) -> Text:
    """Let a click on the text press the key with this label. A label of several keys, such as `↑ ↓`, presses none."""
    if " " not in label:
        text.stylize(_style_for(label))
    return text


def key_under(click: events.Click) -> events.Key | None:
    """The key that a click stands for. A double click presses it once, or it would decide a row that nobody read."""
    from textual import events  # `run.py` imports this module before it has chosen Textual's settings

    key = click.style.meta.get("presses")
    if not key or click.chain > 1 or click.button > 1:
        return None
    return events.Key(key, key if len(key) == 1 else None)

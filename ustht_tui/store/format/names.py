"""Dimension names. They become paths, so the rules are strict."""

from functools import lru_cache

from ustht_tui import system
from ustht_tui.messages import Refusal
from ustht_tui.text.display import fold
from ustht_tui.text.patterns import regex

BACKLOG = "backlog"
GENERAL = "general"
PLANS = "plans"
STANDARD = ("rules", PLANS, "dev-stack", "ui/outline", "ui/details", GENERAL, BACKLOG)
_RESERVED = {"raw", "ignored", "export", "define", "readme-ai", *system.DEVICE_NAMES}
_SEGMENT = regex(r"[a-z0-9]([a-z0-9-]*[a-z0-9])?")
_MAX_LENGTH = 64


def checked_name(typed: str) -> str:
    """The dimension that a typed name means, such as `dev-stack` for `Dev-Stack.md`. Refuses an invalid one."""
    name = fold(typed.strip()[: 4 * _MAX_LENGTH]).strip().strip("`").removesuffix(".md")
    if len(name) > _MAX_LENGTH:
        raise Refusal("thoughts.name_too_long", limit=_MAX_LENGTH)
    for segment in name.split("/"):
        if segment in _RESERVED:
            raise Refusal("thoughts.name_reserved", name=segment)
        if not _SEGMENT.fullmatch(segment):
            raise Refusal("thoughts.name_invalid", name=typed)
    return name


@lru_cache(maxsize=512)
def valid_name(typed: str) -> str | None:
    """Like `checked_name`, but None for an invalid name."""
    try:
        return checked_name(typed)
    except Refusal:
        return None

"""Walking folders no deeper than a limit. `os.walk` and `rglob` recurse, and fail at about 1,000 levels."""

import os
from collections.abc import Iterator
from pathlib import Path

from ustht_tui.files.diff import short_path
from ustht_tui.messages import Message, Problem

MAX_DEPTH = 32


def too_deep(top: Path) -> Problem:
    """The warning that folders below `top` were left unread."""
    return Problem("warning", Message("library.too_deep", path=short_path(top, None), limit=MAX_DEPTH), top)


def walk(
    top: Path, problems: list[Problem] | None = None, *, follow_links: bool = False
) -> Iterator[tuple[Path, list[str], list[str]]]:
    """Like `os.walk`, down to MAX_DEPTH folders below `top`. If there are deeper ones, `problems` gets one."""
    reported = False
    for current, folders, names in os.walk(top, followlinks=follow_links):
        here = Path(current)
        yield here, folders, names
        if folders and len(here.parts) - len(top.parts) >= MAX_DEPTH:
            folders.clear()
            if problems is not None and not reported:
                problems.append(too_deep(top))
                reported = True


def files_below(top: Path) -> list[Path]:
    """Every file down to MAX_DEPTH folders below `top`, sorted."""
    return sorted(here / name for here, _, names in walk(top) for name in names)

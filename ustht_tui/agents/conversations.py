"""Finding a running conversation where the agent doesn't tell its commands which it is."""

import os
import time
from contextlib import suppress
from pathlib import Path

from ustht_tui.agents.prompts.logs import read_bytes
from ustht_tui.agents.tools import GEMINI
from ustht_tui.files.disk import names_in

_RUNNING_SECONDS = 24 * 60 * 60  # a command can wait overnight for the person's approval


def gemini_origin(folder: Path) -> Path | None:
    """Where the Gemini CLI conversation began that runs a command in `folder`.

    Gemini logs the model's reply just before it runs the command. So of the conversations that began in
    this folder or above it, it is the one whose log was written last.
    """
    origin = None
    latest = time.time() - _RUNNING_SECONDS
    for name in names_in(GEMINI.home / "tmp"):
        logs = GEMINI.home / "tmp" / name
        began = _project_root(logs)
        if began and folder.is_relative_to(began):
            written = _last_written(logs / "chats")
            if written > latest:
                origin = began
                latest = written
    return origin


def _project_root(logs: Path) -> Path | None:
    with suppress(ValueError):
        root = os.fsdecode(read_bytes(logs / ".project_root")).strip()
        if os.path.isabs(root):
            return Path(os.path.realpath(root))
    return None


def _last_written(chats: Path) -> float:
    latest = 0.0
    for name in names_in(chats):
        with suppress(OSError):
            latest = max(latest, (chats / name).stat().st_mtime)
    return latest

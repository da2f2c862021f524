"""The agents' own folders, and their settings."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from ustht_tui.library.access import read_or_stand_in


def from_environment(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(os.path.abspath(os.path.expanduser(value))) if value else None


def claude_home() -> Path:
    return from_environment("CLAUDE_CONFIG_DIR") or Path.home() / ".claude"


def claude_plugins() -> Path:
    return from_environment("CLAUDE_CODE_PLUGIN_CACHE_DIR") or claude_home() / "plugins"


def codex_home() -> Path:
    return from_environment("CODEX_HOME") or Path.home() / ".codex"


def claude_settings(project: Path) -> tuple[Path, Path, Path]:
    """The one that wins first: local, checked in, the user's."""
    own = project / ".claude"
    return own / "settings.local.json", own / "settings.json", claude_home() / "settings.json"


def read_settings(path: Path) -> dict[str, Any]:
    """Empty unless the file holds a JSON object."""
    with suppress(ValueError, RecursionError):
        if isinstance(data := json.loads(read_or_stand_in(path).text), dict):
            return data
    return {}

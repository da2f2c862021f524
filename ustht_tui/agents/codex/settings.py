"""Codex's files of settings."""

import os
from pathlib import Path

from ustht_tui.agents.codex import CODEX
from ustht_tui.agents.loading.settings import Layers, strings

REQUIREMENTS = Path("/etc/codex/requirements.toml")  # the administrator's


def user_settings() -> Path:
    return CODEX.home / "config.toml"


def project_folders(start: Path) -> list[Path]:
    """The folders from the project's root down to `start`. The root is the nearest that has one of the markers."""
    markers = Layers([user_settings()]).get("project_root_markers")
    if not isinstance(markers, list):
        markers = [".git"]
    folders: list[Path] = []
    for folder in (start, *start.parents):
        folders.insert(0, folder)
        if any(os.path.lexists(folder / marker) for marker in strings(markers)):
            return folders
    return [start]


def settings_at(start: Path) -> Layers:
    """The settings in force when it is started in a folder."""
    in_project = [folder / CODEX.folder / "config.toml" for folder in reversed(project_folders(start))]
    return Layers([*in_project, user_settings()])

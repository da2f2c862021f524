"""Codex's files of settings."""

from pathlib import Path

from ustht_tui.agents.codex import CODEX
from ustht_tui.agents.loading.settings import Layers, down_to


def user_settings() -> Path:
    return CODEX.home / "config.toml"


def settings_at(start: Path) -> Layers:
    """The settings in force when it is started in a folder."""
    in_project = [folder / CODEX.folder / "config.toml" for folder in reversed(down_to(start))]
    return Layers([*in_project, user_settings()])

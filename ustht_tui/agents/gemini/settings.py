"""Gemini CLI's files of settings, which may hold comments."""

from pathlib import Path

from ustht_tui.agents.gemini import GEMINI, SETTINGS_FILE
from ustht_tui.agents.loading.settings import Layers


def user_settings() -> Path:
    return GEMINI.home / "settings.json"


def settings_at(start: Path) -> Layers:
    """The settings in force when it is started in a folder."""
    return Layers([start / SETTINGS_FILE, user_settings()], comments=True)

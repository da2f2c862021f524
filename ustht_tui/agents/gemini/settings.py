"""Gemini CLI's files of settings, which may hold comments."""

import sys
from pathlib import Path

from ustht_tui.agents.gemini import GEMINI, SETTINGS_FILE
from ustht_tui.agents.loading.settings import Layers, from_environment


def user_settings() -> Path:
    return GEMINI.home / "settings.json"


def _system_settings() -> Path:
    """The administrator's file, which wins over all others."""
    folder = Path("/etc/gemini-cli")
    if sys.platform == "darwin":
        folder = Path("/Library/Application Support/GeminiCli")
    return from_environment("GEMINI_CLI_SYSTEM_SETTINGS_PATH") or folder / "settings.json"


def settings_at(start: Path) -> Layers:
    """The settings in force when it is started in a folder."""
    return Layers([_system_settings(), start / SETTINGS_FILE, user_settings()], comments=True)

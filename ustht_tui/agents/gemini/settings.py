"""Gemini CLI's files of settings, which may hold comments."""

from pathlib import Path

from ustht_tui import system
from ustht_tui.agents.gemini import GEMINI, SETTINGS_FILE
from ustht_tui.agents.loading.settings import Layers, from_environment


def user_settings() -> Path:
    return GEMINI.home / "settings.json"


def _system_settings() -> Path:
    """The administrator's file, which wins over all others."""
    folder = system.administrators_folder(
        linux="gemini-cli", macos="GeminiCli", windows="%ProgramData%/gemini-cli"
    )
    return from_environment("GEMINI_CLI_SYSTEM_SETTINGS_PATH") or Path(folder, "settings.json")


def settings_at(start: Path) -> Layers:
    """The settings in force when it is started in a folder."""
    return Layers([_system_settings(), start / SETTINGS_FILE, user_settings()], comments=True)

"""Claude Code's files of settings."""

from pathlib import Path

from ustht_tui import system
from ustht_tui.agents.claude import CLAUDE, HOME_VARIABLE, PERSONAL_SETTINGS, SHARED_SETTINGS
from ustht_tui.agents.loading.settings import Layers, from_environment, main_worktree, repository_of


def settings_at(start: Path) -> Layers:
    """The settings in force when it is started in a folder.

    The personal file is one a repository, shared by its worktrees. The team's counts only in its own folder.
    """
    paths = [start / PERSONAL_SETTINGS, start / SHARED_SETTINGS, CLAUDE.home / "settings.json"]
    repository = repository_of(start)
    if repository:
        paths.insert(0, main_worktree(repository) / PERSONAL_SETTINGS)
    return Layers(paths)


def saved_state() -> Layers:
    """`.claude.json`, which holds the login and what the person has approved."""
    return Layers([(from_environment(HOME_VARIABLE) or Path.home()) / ".claude.json"])


def managed_settings() -> Path:
    """The administrator's file, which wins over all others."""
    folder = system.administrators_folder(
        linux="claude-code", macos="ClaudeCode", windows="%ProgramFiles%/ClaudeCode"
    )
    return Path(folder, "managed-settings.json")

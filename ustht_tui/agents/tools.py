"""The former home of what is now in `adapter`, `registry` and the adapters. Import from those."""

from pathlib import Path

from ustht_tui.agents.adapter import AGENTS_FILE, OWN_SKILL_MARK, Agent
from ustht_tui.agents.claude import CLAUDE, PLUGINS_VARIABLE
from ustht_tui.agents.codex import CODEX
from ustht_tui.agents.cursor import CURSOR
from ustht_tui.agents.fields import path_in_variable
from ustht_tui.agents.gemini import GEMINI
from ustht_tui.agents.registry import AGENTS, HOME_VARIABLES, INSTRUCTION_FILES, UNKNOWN_TOOL

__all__ = [
    "AGENTS",
    "AGENTS_FILE",
    "CLAUDE",
    "CODEX",
    "CURSOR",
    "GEMINI",
    "HOME_VARIABLES",
    "INSTRUCTION_FILES",
    "OWN_SKILL_MARK",
    "UNKNOWN_TOOL",
    "Agent",
]


def from_environment(variable: str) -> Path | None:
    path = path_in_variable(variable)
    return Path(path) if path else None


def claude_plugins() -> Path:
    return from_environment(PLUGINS_VARIABLE) or CLAUDE.home / "plugins"

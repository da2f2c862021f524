"""Which agent may be shown which file. What one tool remembers goes to no other until the person allows it.

The prompt hook imports this, so it imports next to nothing.
"""

import os
from itertools import pairwise
from pathlib import Path

from ustht_tui.agents.tools import AGENTS, CLAUDE
from ustht_tui.config.settings import EVERY_READER, Settings, user_config
from ustht_tui.messages import Message

PRIVATE_SOURCES = ("memory", "rules", "instructions")
_CLAUDES_MEMORY_FOLDERS = ("memory", "agent-memory", "agent-memory-local")  # in a project's `.claude/`
_CLAUDES_PERSONAL_FILE = "CLAUDE.local.md"


def may_show(settings: Settings, source: str, path: Path) -> bool:
    """Whether `settings.reader` may see a file or folder of this source. A refusal is noted in `settings`."""
    reader = settings.reader
    allowed = settings.values["memory.readers"]
    if reader is None or reader in allowed or EVERY_READER in allowed or source not in PRIVATE_SOURCES:
        return True
    if source == "memory":
        shown = reader == CLAUDE.name and _is_claudes_memory(path, settings.project)
    else:
        shown = _tool_of_personal_file(path, settings.project) in (None, reader)
    if not shown and os.path.exists(path):
        settings.withheld.add(path)
    return shown


def withheld_notices(settings: Settings) -> list[Message]:
    """Says that something was left out, and how to allow it. It names nothing, since a name can tell much."""
    if not settings.withheld:
        return []
    return [Message("library.withheld", tool=settings.reader, path=user_config())]


def _is_claudes_memory(path: Path, project: Path) -> bool:
    if _is_below(path, CLAUDE.home):
        return True
    for parent, name in pairwise(path.parts):
        if parent == CLAUDE.folder and name in _CLAUDES_MEMORY_FOLDERS:
            return True
    from ustht_tui.library.memory.claude import claude_folder

    return _is_below(path, claude_folder(project))


def _tool_of_personal_file(path: Path, project: Path) -> str | None:
    """Agents also save what they learn about the person in their personal instruction files and rules."""
    if path.name == _CLAUDES_PERSONAL_FILE:
        return CLAUDE.name
    for agent in AGENTS.values():
        # Some tools make their worktrees in their home folder.
        in_worktree = _is_below(project, agent.home) and _is_below(path, project)
        if _is_below(path, agent.home) and not in_worktree:
            return agent.name
    from ustht_tui.agents.loading.readers import copilot_home, opencode_home

    for tool, home in (("copilot", copilot_home()), ("opencode", opencode_home())):
        if path.parent == home:
            return tool
    return None


def _is_below(path: Path, folder: Path) -> bool:
    return path.is_relative_to(folder) or path.is_relative_to(os.path.realpath(folder))

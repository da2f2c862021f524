"""Which agent may be shown which file. What one tool remembers goes to no other until the person allows it.

The prompt hook imports this, so it imports next to nothing.

`settings.reader` is the agent that is asking, or None for the person.
"""

import os
from pathlib import Path

from ustht_tui.agents.registry import KNOWN_AGENTS, LIBRARY_AGENTS, PERSONAL_FILES
from ustht_tui.config.settings import EVERY_READER, Settings, user_config
from ustht_tui.messages import Message


def is_private(source: str) -> bool:
    """Whether a library kind has files that some agent may not see."""
    from ustht_tui.library.kinds import KINDS

    return KINDS[source].is_private


def may_read_all(settings: Settings, reader: str) -> bool:
    """Whether the person has allowed this agent what other tools keep."""
    allowed = settings.values["memory.readers"]
    return reader in allowed or EVERY_READER in allowed


def may_show(settings: Settings, source: str, path: Path) -> bool:
    """Whether the agent that is asking may see a file or folder of the library kind `source`.

    A path that exists and is refused is added to `settings.withheld`.
    """
    reader = settings.reader
    if reader is None or may_read_all(settings, reader) or not is_private(source):
        return True
    from ustht_tui.library.kinds import KINDS

    shown = KINDS[source].may_show(reader, path, settings.project)
    if not shown and os.path.exists(path):
        settings.withheld.add(path)
    return shown


def withheld_notices(settings: Settings) -> list[Message]:
    """A notice that something was left out, and how to allow it. It names nothing, since a name can tell much."""
    if not settings.withheld:
        return []
    return [Message("library.withheld", tool=settings.reader, path=user_config())]


def tool_of_personal_file(path: Path, project: Path) -> str | None:
    """The agent whose personal instruction file or rule this is, or None if it is shared.

    Agents also save what they learn about the person in those files.
    """
    if path.name in PERSONAL_FILES:
        return PERSONAL_FILES[path.name]
    for agent in LIBRARY_AGENTS.values():
        # Some tools make their worktrees in their home folder.
        in_worktree = is_below(project, agent.home) and is_below(path, project)
        if is_below(path, agent.home) and not in_worktree:
            return agent.name
    for agent in KNOWN_AGENTS.values():
        if agent.name not in LIBRARY_AGENTS and path.parent == agent.home:
            return agent.name
    return None


def is_below(path: Path, folder: Path) -> bool:
    """Whether the path is in the folder, or in the one that it links to."""
    if str(path).startswith(f"{folder}/"):  # the usual case, and much faster: a hook asks of every memory
        return True
    return path.is_relative_to(folder) or path.is_relative_to(os.path.realpath(folder))

"""Which logs may be of this project. Finding them opens none."""

import os
import unicodedata
from pathlib import Path

from ustht_tui.agents.registry import KNOWN_AGENTS
from ustht_tui.agents.transcripts.reader import LogReader
from ustht_tui.files.git import in_every_worktree
from ustht_tui.session.session import Session
from ustht_tui.store.locate import find_project
from ustht_tui.store.store import Store


class Territory:
    """The project's folder in each worktree, and what is below it without a store of its own."""

    def __init__(self, session: Session) -> None:
        self.roots = in_every_worktree(session.project)

    def holds(self, folder: str) -> bool:
        if not os.path.isabs(folder) or not folder.isprintable():
            return False
        path = Path(os.path.realpath(folder))
        own = _composed(find_project(path))
        inside = [root for root in map(_composed, self.roots) if _composed(path).is_relative_to(root)]
        has_store = Store(own).exists
        return any(not (has_store and root in own.parents) for root in inside)


def _composed(path: Path) -> Path:
    return Path(unicodedata.normalize("NFC", str(path)))


def find_logs(territory: Territory) -> dict[Path, LogReader]:
    """Every agent's logs that may be of this project, each with its reader."""
    found = {}
    for agent in KNOWN_AGENTS.values():
        reader = agent.logs
        if reader is None:
            continue
        for path in sorted(reader.find(territory.roots, territory.holds)):
            if os.path.isfile(path):
                found[path] = reader
    return found

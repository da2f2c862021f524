"""Which logs may be of this project. Finding them opens none."""

import os
import unicodedata
from pathlib import Path

from ustht_tui import system
from ustht_tui.agents.registry import KNOWN_AGENTS
from ustht_tui.agents.transcripts.reader import LogReader
from ustht_tui.files.git import in_every_worktree
from ustht_tui.session.location import Location
from ustht_tui.store.locate import find_project
from ustht_tui.store.store import Store


class Territory:
    """The project's folder in each worktree, and what is below it without a store of its own."""

    def __init__(self, location: Location) -> None:
        self.roots = in_every_worktree(location.project)

    def holds(self, folder: str) -> bool:
        """Whether a conversation in this folder, as a log names it, belongs to the project."""
        if not os.path.isabs(folder) or not folder.isprintable():
            return False
        path = Path(system.real_path(folder))
        nearest_project = _composed(find_project(path))
        has_store = Store(nearest_project).exists
        for root in map(_composed, self.roots):
            has_its_own_store = has_store and root in nearest_project.parents
            if _composed(path).is_relative_to(root) and not has_its_own_store:
                return True
        return False


def _composed(path: Path) -> Path:
    """The path in Unicode's composed form, so that two spellings of one name compare equal."""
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

"""Where ustht keeps what it knows about a project, outside the project."""

import zlib
from pathlib import Path

from ustht_tui.config.places import state_folder


def ledger_path(state: Path) -> Path:
    """The record of what was reviewed in the store of the project with this state folder."""
    return state / "reviewed" / "ledger.json"


def project_state(project: Path) -> Path:
    """The project's folder in the user's state directory."""
    return state_folder() / "projects" / f"{project.name[:40]}-{zlib.crc32(bytes(project)):08x}"

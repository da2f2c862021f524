"""Where a project's waiting store is, also from a linked worktree and after the project was moved."""

import os
from pathlib import Path
from typing import Any

from ustht_tui.agents.fields import as_record, parse_json, read_bytes
from ustht_tui.config.places import WAITING_PATH_FILE, waiting_folder, waiting_root
from ustht_tui.files import disk
from ustht_tui.files.git import find_checkout
from ustht_tui.files.identity import has_inode, identity_of, share_of_files_kept

_IDENTITY_FILE = "project-identity.json"  # in `.tui/`


def owner_of(project: Path) -> Path:
    """The folder for which a project's thoughts wait. For one in a linked worktree, that is the main checkout's."""
    checkout = find_checkout(project)
    if checkout and checkout.main and project.is_relative_to(checkout.top):
        return checkout.main / project.relative_to(checkout.top)
    return project


def find_waiting(project: Path) -> Path:
    """The folder of the project's waiting store, which may not exist, or may still have the project's old name."""
    owner = owner_of(project)
    root = waiting_root(owner)
    if root.is_dir():
        return root
    folder = waiting_folder()
    for name in disk.names_in(folder):
        if _was_moved_to(folder / name, owner):
            return folder / name
    return root


def named_project(root: Path) -> str:
    """The path that a waiting store has recorded for its project, or ""."""
    return os.fsdecode(read_bytes(root / ".tui" / WAITING_PATH_FILE))


def name_project(root: Path, project: Path) -> None:
    """Record in a waiting store whose it is. Raises OSError."""
    import json

    owner = owner_of(project)
    disk.write_state(root / ".tui" / _IDENTITY_FILE, json.dumps(identity_of(owner)).encode())
    disk.write_state(root / ".tui" / WAITING_PATH_FILE, os.fsencode(owner))


def is_up_to_date(root: Path, project: Path) -> bool:
    """Whether a waiting store's record fits its project, and isn't of an earlier folder in that place."""
    owner = owner_of(project)
    return named_project(root) == str(owner) and has_inode(owner, _identity_in(root))


def _identity_in(root: Path) -> dict[str, Any]:
    return as_record(parse_json(read_bytes(root / ".tui" / _IDENTITY_FILE)))


def _was_moved_to(root: Path, folder: Path) -> bool:
    """Whether this waiting store's project has left its place, and is now that folder."""
    former = named_project(root)
    if not former or os.path.isdir(former):
        return False
    identity = _identity_in(root)
    if has_inode(folder, identity):
        return True
    is_same_name = os.path.basename(former) == folder.name  # as after a move to another disk
    return is_same_name and share_of_files_kept(folder, identity) > 0.5

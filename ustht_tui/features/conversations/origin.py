"""The folder in which each conversation began. It stays with that project, wherever its agent goes."""

import os
import re
import time
import zlib
from contextlib import suppress
from pathlib import Path

from ustht_tui.config.places import state_folder
from ustht_tui.files import disk
from ustht_tui.store.locate import find_project

_KEPT_SECONDS = 90 * 24 * 60 * 60  # after the last event


def file_name(conversation: str) -> str:
    """A name for a conversation's file, whatever its id holds."""
    readable = re.sub(r"[^A-Za-z0-9-]", "_", conversation[:64])
    return f"{readable}-{zlib.crc32(conversation.encode(errors='replace')):08x}"


def _note(conversation: str) -> Path:
    return state_folder() / "origins" / file_name(conversation)


def origin_of(conversation: str) -> Path | None:
    """Where a hook saw the conversation begin, if that folder is still there. This only reads."""
    with suppress(OSError, ValueError):
        folder = Path(os.fsdecode(_note(conversation).read_bytes()))
        if folder.is_absolute() and folder.is_dir():
            return folder
    return None


def note_origin(conversation: str, folder: Path) -> None:
    """Record where a conversation began, or that it still goes on."""
    path = _note(conversation)
    with suppress(OSError):
        if origin_of(conversation) == folder:
            path.touch()
            return
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        disk.write_state(path, bytes(folder))
        _forget_old(path.parent)


def _forget_old(folder: Path) -> None:
    for name in disk.names_in(folder):
        if time.time() - (folder / name).stat().st_mtime > _KEPT_SECONDS:
            disk.remove(folder / name)


def staying_with(origin: Path, current: Path) -> Path:
    """The folder to work from: `current`, unless it belongs to another project than `origin`."""
    return current if find_project(current) == find_project(origin) else origin

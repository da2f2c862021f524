"""The folder in which each conversation began. It stays with that project, wherever its agent goes.

Every hook call imports this, so its paths are strings, and it imports what writes only to write.
"""

import os

from ustht_tui.agents.fields import read_bytes
from ustht_tui.config.user_folders import short_name, user_state

_KEPT_SECONDS = 90 * 24 * 60 * 60  # after the last event
_READABLE = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-"


def file_name(conversation: str) -> str:
    """A name for a conversation's file, whatever its id holds."""
    readable = "".join(each if each in _READABLE else "_" for each in conversation[:64])
    return f"{readable}-{short_name(conversation)}"


def _record_path(conversation: str) -> str:
    return os.path.join(user_state(), "origins", file_name(conversation))


def origin_of(conversation: str) -> str | None:
    """Where a hook saw the conversation begin, if that folder is still there. This only reads."""
    folder = os.fsdecode(read_bytes(_record_path(conversation)))
    if os.path.isabs(folder) and os.path.isdir(folder):
        return folder
    return None


def note_origin(conversation: str, folder: str) -> None:
    """Record where a conversation began, or that it still goes on."""
    from contextlib import suppress

    from ustht_tui.files.state import remove_older, write_state

    path = _record_path(conversation)
    with suppress(OSError):
        if origin_of(conversation) == folder:
            os.utime(path)
            return
        os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
        write_state(path, os.fsencode(folder))
        remove_older(os.path.dirname(path), _KEPT_SECONDS)

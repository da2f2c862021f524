"""The user's folders for ustht and names in them, as strings. Every hook call needs one, and can't spare `pathlib`."""

import os
import zlib

from ustht_tui import system

REQUESTS = "requests"  # in a project's state folder
LOG_FOLDER = "agents"  # likewise
PREPARED = "prepared"  # in the user's state folder: see `hook/prepared.py`
CONVERSATION_PREFIX = "conversation-"
SUBAGENT_PREFIX = "subagent-"
GLANCE = ".glance"  # ends the name of a small file beside a log
HAPPENINGS = ".events"  # likewise


def user_folder(variable: str, on_linux: str, elsewhere: str) -> str:
    """The folder that an XDG variable names, or else the system's usual one.

    `on_linux` is relative to the home folder, and `elsewhere` names a function of platformdirs.
    """
    if os.path.isabs(os.environ.get(variable, "")):
        return os.path.join(os.environ[variable], "ustht")
    if system.LINUX:  # importing platformdirs would double the time of `ustht add`
        return os.path.join(os.path.expanduser("~"), on_linux, "ustht")
    import platformdirs

    return str(getattr(platformdirs, elsewhere)("ustht", appauthor=False))


def user_state() -> str:
    return user_folder("XDG_STATE_HOME", ".local/state", "user_state_path")


def short_name(conversation_id: str) -> str:
    """The part of a file's name that stands for a conversation."""
    return f"{zlib.crc32(conversation_id.encode(errors='replace')):08x}"


def log_stem(state: str | os.PathLike[str], conversation_id: str, subagent: str = "") -> str:
    """The path, without an ending, of the files of a conversation or of one of its subagents."""
    name = CONVERSATION_PREFIX + short_name(conversation_id)
    if subagent:
        name = f"{SUBAGENT_PREFIX}{short_name(conversation_id)}-{short_name(subagent)}"
    return os.path.join(state, LOG_FOLDER, name)


def request_path(state: str | os.PathLike[str], tool: str, conversation_id: str) -> str:
    """The file that notes the `/ustht` commands of a conversation's last prompt."""
    return os.path.join(state, REQUESTS, f"{tool}-{short_name(conversation_id)}.json")

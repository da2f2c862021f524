"""Which conversation runs a command, for an agent that tells only its hooks.

The hook before a shell command that names ustht leaves a note, and the hook after it takes that away. A note holds the
conversation's id and short checksums of the command's words, by which the command finds it.
"""

import os
import time
import zlib
from collections.abc import Sequence
from contextlib import suppress

from ustht_tui.config.user_folders import short_name, user_state
from ustht_tui.files.state import newest_first, read_state, remove_file, remove_older, write_state

_KEPT_SECONDS = 24 * 60 * 60  # a command can wait overnight for the person's approval


def note_command(tool: str, conversation: str, command: str) -> None:
    os.makedirs(_folder(), mode=0o700, exist_ok=True)
    note = f"{' '.join(sorted(_checksums(command)))}\n{conversation}"
    name = f"{_prefix(tool, conversation, command)}{time.time_ns()}"
    write_state(os.path.join(_folder(), name), note.encode(errors="replace"))
    remove_older(_folder(), _KEPT_SECONDS)


def end_command(tool: str, conversation: str, command: str) -> None:
    """Remove one note, since the same command may be running twice."""
    for path in newest_first(_folder(), _prefix(tool, conversation, command))[-1:]:
        remove_file(path)


def end_commands(tool: str, conversation: str) -> None:
    """Remove all of a conversation's notes. A command that was refused or cancelled has no hook after it."""
    for path in newest_first(_folder(), f"{tool}-{short_name(conversation)}-"):
        remove_file(path)


def conversations_running(tool: str, words: Sequence[str]) -> set[str]:
    """The conversations that are running a command with all of these words in it."""
    wanted = _checksums(" ".join(words))
    found = set()
    for path in newest_first(_folder(), f"{tool}-"):
        checksums, _, conversation = read_state(path).decode(errors="replace").partition("\n")
        with suppress(OSError):
            is_recent = time.time() - os.stat(path).st_mtime < _KEPT_SECONDS
            if conversation and is_recent and wanted <= set(checksums.split()):
                found.add(conversation)
    return found


def _checksums(text: str) -> set[str]:
    """One for each run of letters and digits, so that quoting makes no difference."""
    words = "".join(character if character.isalnum() else " " for character in text).split()
    return {f"{zlib.crc32(word.encode()) & 0xFFFF:x}" for word in words}


def _prefix(tool: str, conversation: str, command: str) -> str:
    return f"{tool}-{short_name(conversation)}-{short_name(command)}-"


def _folder() -> str:
    return os.path.join(user_state(), "commands")

"""The process of the agent that runs a hook, by which a conversation is known to be over if it was killed.

This works where there is a `/proc`. Elsewhere no process is known.
"""

import os

from ustht_tui import system

_MAX_ANCESTORS = 6
_PROGRAM_WORDS = 4  # of a command line: an interpreter, its flags and the program
# In `/proc/PID/stat`, counting from after the program's name.
_STATE = 0
_PARENT = 1
_BEGAN = 19


def agent_process(tool: str) -> str:
    """What identifies the nearest ancestor of this process that is the agent, or "" if there is none."""
    if not system.LINUX:
        return ""
    pid = str(os.getppid())
    for _ in range(_MAX_ANCESTORS):
        status = _status(pid)
        if not status:
            break
        words = system.about_process(pid, "cmdline").split(b"\0")
        starts_the_hook = b"hook" in b" ".join(words[: _PROGRAM_WORDS + 2]).split()
        names = [os.path.basename(word) for word in words[:_PROGRAM_WORDS]]
        if not starts_the_hook and any(name.startswith(tool.encode()) for name in names):
            return f"{system.process_namespace()} {pid} {status[_BEGAN]}"
        pid = status[_PARENT]
    return ""


def is_running(process: str) -> bool | None:
    """Whether a process that `agent_process` named is still there. None if it can't be seen from here."""
    words = process.split()
    if len(words) != 3 or words[0] != system.process_namespace():
        return None
    _, pid, began = words
    status = _status(pid)
    return bool(status) and status[_BEGAN] == began and status[_STATE] != "Z"


def _status(pid: str) -> list[str]:
    return system.about_process(pid, "stat").rpartition(b")")[2].decode().split()

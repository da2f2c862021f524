"""The process of the agent that runs a hook, by which a conversation is known to be over if it was killed."""

import os

from ustht_tui import system

_MAX_ANCESTORS = 9  # on Windows, Python and Git Bash each start through launchers
_PROGRAM_WORDS = 4  # of a command line: an interpreter, its flags and the program


def agent_process(tool: str, known: str = "") -> str:
    """What identifies the nearest ancestor of this process that is the agent, or "" if there is none.

    Where looking is slow, the process that is `known` from an earlier event stands for as long as it exists.
    """
    number, _ = _number_and_start(known)
    if not system.LINUX and number and system.process_exists(number):
        return known
    pid = os.getpid()  # Wine has no `getppid`
    for _ in range(_MAX_ANCESTORS):
        status = system.process_status(pid)
        if not status:
            break
        starts_the_hook = "hook" in " ".join(status.words[: _PROGRAM_WORDS + 2]).split()
        names = [os.path.basename(system.comparable(word)) for word in status.words[:_PROGRAM_WORDS]]
        if not starts_the_hook and any(name.startswith(tool) for name in names):
            return f"{system.process_namespace()} {pid} {status.began}"
        pid = status.parent
    return ""


def is_running(process: str) -> bool | None:
    """Whether a process that `agent_process` named is still there. None if it can't be seen from here."""
    number, began = _number_and_start(process)
    if not number:
        return None
    status = system.process_status(number)
    return bool(status and status.began_at(began))


def _number_and_start(process: str) -> tuple[int, int]:
    """Both are 0 for a process in another container, or none."""
    namespace, *numbers = process.split(" ")
    if namespace != system.process_namespace() or len(numbers) != 2 or not all(map(str.isdecimal, numbers)):
        return 0, 0
    return int(numbers[0]), int(numbers[1])

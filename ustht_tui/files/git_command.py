"""Running git to read a repository. It never reaches a remote, asks a question or takes a lock."""

import os
import subprocess
from pathlib import Path
from typing import NamedTuple

SECONDS = 20
# Other GIT_ variables, such as those that git sets for its own hooks, can point at another repository or index.
_KEPT_VARIABLES = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_EXEC_PATH")
_READ_ONLY = {
    # A partial clone fetches each object that it lacks. Older gits don't know the first variable,
    # and are stopped by the second, which allows only a protocol that doesn't exist.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "no-protocol",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_OPTIONAL_LOCKS": "0",
}


class GitAnswer(NamedTuple):
    status: int | None  # None if git couldn't be started, or took too long
    output: bytes  # what it printed, also if it then failed

    @property
    def ok(self) -> bool:
        return self.status == 0


def read_git(folder: Path, *words: str, given: bytes = b"", seconds: float = SECONDS) -> GitAnswer:
    """Run `git WORDS` in a folder, with `given` as its input. Never raises.

    In a partial clone, a command that needs a missing object fails, and may stop at that object.
    """
    try:
        ran = subprocess.run(
            ["git", "-c", "core.fsmonitor=false", *words],
            cwd=folder,
            input=given,
            capture_output=True,
            timeout=seconds,
            env=_environment(),
        )
    except (OSError, ValueError, subprocess.TimeoutExpired):  # ValueError: a NUL in one of the words
        return GitAnswer(None, b"")
    return GitAnswer(ran.returncode, ran.stdout)


def _environment() -> dict[str, str]:
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name in _KEPT_VARIABLES
    }
    return kept | _READ_ONLY

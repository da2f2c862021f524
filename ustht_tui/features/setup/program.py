"""How an agent starts ustht, although its PATH may not have it and a teammate may have none at all."""

import os
import shlex
import sys
import sysconfig
from pathlib import Path


def _words() -> list[str]:
    script = Path(sysconfig.get_path("scripts"), "ustht")
    return [str(script)] if script.is_file() else [sys.executable, "-P", "-m", "ustht_tui"]


def by_path() -> str:
    """For a shell. Below the home folder it holds no user name, and is the same for most of a team."""
    program, *arguments = _words()
    if Path(program).is_relative_to(Path.home()):
        return " ".join(
            [f'"$HOME"/{shlex.quote(Path(program).relative_to(Path.home()).as_posix())}', *arguments]
        )
    return shlex.join([program, *arguments])


def as_typed() -> str:
    """For the commands that a hook teaches. Its PATH is the agent's."""
    folders = os.environ.get("PATH", "").split(os.pathsep)
    return (
        "ustht" if any(os.access(os.path.join(folder, "ustht"), os.X_OK) for folder in folders) else by_path()
    )


def hook_ending(tool: str) -> str:
    """It tells our hooks from others. Gemini CLI would block the prompt if the command weren't found."""
    return f" || ustht hook {tool} 2>/dev/null || true"


def hook_command(tool: str) -> str:
    return f"{by_path()} hook {tool} 2>/dev/null{hook_ending(tool)}"


SERVER_ENDING = " mcp; exec ustht mcp"


def server_command() -> dict[str, object]:
    path = by_path()
    return {
        "command": "sh",
        "args": ["-c", f"command -v {path.partition(' -P ')[0]} >/dev/null && exec {path}{SERVER_ENDING}"],
    }

"""How an agent starts ustht, although its PATH may not have it and a teammate may have none at all."""

from __future__ import annotations

import os
import re
import shlex
import sys
import sysconfig
from pathlib import Path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ustht_tui.agents.adapter import Agent

SERVER_ENDING = " mcp; exec ustht mcp"  # tells our MCP server from a namesake


def _words() -> list[str]:
    """The command that starts this installation: its script, or else its Python."""
    script = Path(sysconfig.get_path("scripts"), "ustht")
    if script.is_file():
        return [str(script)]
    return [sys.executable, "-P", "-m", "ustht_tui"]


def by_path(home: str = '"$HOME"') -> str:
    """The shell command for this installation.

    A path below the home folder starts with `home`, so it holds no user name and is the same for most of a team.
    """
    program, *arguments = _words()
    if not Path(program).is_relative_to(Path.home()):
        return shlex.join([program, *arguments])
    below_home = shlex.quote(Path(program).relative_to(Path.home()).as_posix())
    return " ".join([f"{home}/{below_home}", *arguments])


def typed_path(agent: Agent) -> str:
    """How an agent types this installation by its path, so that its allow rule matches. None matches `$HOME`."""
    from ustht_tui.agents.setup import setup_of  # most hooks find ustht on the PATH

    if setup_of(agent).rules_match_tilde:
        return by_path("~")
    return " ".join(map(_quoted_if_needed, _words()))


def _quoted_if_needed(word: str) -> str:
    """Unlike `shlex.quote`, leave letters beyond ASCII bare, since no rule matches a program in quotes."""
    if re.fullmatch(r"[\w@%+=:,./-]+", word):
        return word
    return shlex.quote(word)


def as_typed(agent: Agent) -> str:
    """How the agent that called this hook should type the command. A hook has the agent's PATH."""
    for folder in os.environ.get("PATH", "").split(os.pathsep):
        if os.access(os.path.join(folder, "ustht"), os.X_OK):
            return "ustht"
    return typed_path(agent)


def missing_program(command: str) -> str | None:
    """The program that one of our hooks needs and that is gone: ustht, or the Python in its first line."""
    try:
        program = os.path.expandvars(shlex.split(command)[0])
    except ValueError:  # the person's edit left a quote open
        return None
    if not os.path.isabs(program):
        return None
    if not os.access(program, os.X_OK):
        return program
    interpreter = re.match(rb"#!(/\S+)", _first_bytes(program))
    if interpreter and not os.path.exists(interpreter[1]):
        return os.fsdecode(interpreter[1])
    return None


def _first_bytes(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read(1024)
    except OSError:
        return b""


def hook_command(tool: str, arguments: tuple[str, ...] = ()) -> str:
    """The shell command of our hook: ustht by its path, then by name, then nothing.

    It never fails, or a prompt could be blocked.
    """
    words = shlex.join(["hook", tool, *arguments])
    return f"{by_path()} {words} 2>/dev/null || ustht {words} 2>/dev/null || true"


def hook_arguments(tool: str, command: str) -> tuple[str, ...] | None:
    """The arguments that `hook_command` made this command of, or None if the command isn't ours."""
    found = re.search(rf" \|\| ustht hook {tool}((?: [^ |]+)*) 2>/dev/null \|\| true\Z", command)
    if not found:
        return None
    return tuple(found[1].split())


def server_command() -> dict[str, object]:
    """The settings that start our MCP server: by its path if that exists, or else by name."""
    command = by_path()
    program = command.partition(" -P ")[0]
    return {
        "command": "sh",
        "args": ["-c", f"command -v {program} >/dev/null && exec {command}{SERVER_ENDING}"],
    }

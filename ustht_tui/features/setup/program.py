"""How an agent starts ustht, although its PATH may not have it and a teammate may have none at all."""

from __future__ import annotations

import os
import re
import shlex
import sys
import sysconfig
from functools import cache
from pathlib import Path

from ustht_tui import system
from ustht_tui.features.setup import shells

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ustht_tui.agents.adapter import Agent

_SERVER_ENDINGS = (" mcp; exec ustht mcp", " mcp 2>nul || ustht mcp")  # tell our MCP server from a namesake


def _words() -> list[str]:
    """The command that starts this installation: its script, or else its Python.

    Every shell on Windows takes slashes and adds `.exe`, so the path is spelled alike on all systems.
    """
    words = [sys.executable, "-P", "-m", "ustht_tui"]
    script = Path(sysconfig.get_path("scripts"), system.script_name("ustht"))
    if script.is_file():
        words = [str(script)]
    return [Path(words[0]).as_posix().removesuffix(".exe"), *words[1:]]


def _words_from_home() -> list[str]:
    """The same, with `~` for the home folder."""
    program, *arguments = _words()
    if Path(program).is_relative_to(Path.home()):
        program = f"~/{Path(program).relative_to(Path.home()).as_posix()}"
    return [program, *arguments]


def by_path(home: str = '"$HOME"') -> str:
    """The shell command for this installation.

    A path below the home folder starts with `home`, so it holds no user name and is the same for most of a team.
    """
    program, *arguments = _words_from_home()
    if not program.startswith("~/"):
        return shlex.join([program, *arguments])
    return " ".join([f"{home}/{shlex.quote(program[2:])}", *arguments])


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
        if os.access(os.path.join(folder, system.script_name("ustht")), os.X_OK):
            return "ustht"
    return typed_path(agent)


def missing_program(command: str) -> str | None:
    """The program that one of our hooks needs and that is gone: ustht, or the Python in its first line."""
    try:
        program = _first_word(shells.part_for_sh(command))
    except ValueError:  # the person's edit left a quote open
        return None
    program = system.script_name(os.path.expandvars(program.replace("$HOME", Path.home().as_posix())))
    if not os.path.isabs(program):
        return None
    if not os.access(program, os.X_OK):
        return program
    interpreter = re.match(rb"#!(/\S+)", _first_bytes(program))
    if interpreter and not os.path.exists(interpreter[1]):
        return os.fsdecode(interpreter[1])
    return None


@cache  # `shlex` is slow, and most hooks have the same command
def _first_word(command: str) -> str:
    return shlex.split(command)[0]


def _first_bytes(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read(1024)
    except OSError:
        return b""


def hook_command(tool: str, arguments: tuple[str, ...] = (), shell: str = "sh") -> str:
    """The command of our hook, for one of the shells that `Hooks.command_keys` names."""
    words = shlex.join(["hook", tool, *arguments])
    program = _words_from_home()
    sh = shells.for_sh(by_path(), words)
    return {
        "sh": sh,
        "powershell": shells.for_powershell(program, words),
        "sh or powershell": shells.for_sh_or_powershell(sh, program, words),
        "sh or pipeline": shells.for_sh_or_pipeline(sh, program, words),
        "powershell or cmd": shells.for_powershell_or_cmd(program, words),
    }[shell]


def hook_commands(agent: Agent, arguments: tuple[str, ...], *, is_shared: bool) -> dict[str, str]:
    """The keys that hold our hook's commands. A file for a team has them for every system."""
    keys = {"command": "sh"}
    if is_shared or system.WINDOWS:
        keys = dict(agent.hooks.command_keys)
    return {key: hook_command(agent.name, arguments, shell) for key, shell in keys.items()}


def hook_arguments(tool: str, command: str) -> tuple[str, ...] | None:
    """The arguments that `hook_command` made this command of, or None if the command isn't ours."""
    found = re.search(
        rf" \|\| ustht hook {tool}((?: [^ |]+)*) 2>/dev/null \|\| true\Z", shells.part_for_sh(command)
    )
    if not found:
        return None
    return tuple(found[1].split())


def server_command() -> dict[str, object]:
    """The settings that start our MCP server: by its path if that exists, or else by name."""
    if system.WINDOWS:
        return {
            "command": "cmd",
            "args": ["/d", "/c", "call", *_words_for_cmd(), *_SERVER_ENDINGS[1].split()],
        }
    command = by_path()
    program = command.partition(" -P ")[0]
    return {
        "command": "sh",
        "args": ["-c", f"command -v {program} >/dev/null && exec {command}{_SERVER_ENDINGS[0]}"],
    }


def _words_for_cmd() -> list[str]:
    """An agent quotes a word only if it sees a space in it, so a home folder that has one is spelled out."""
    program, *arguments = _words_from_home()
    home = "%USERPROFILE%"
    if " " in str(Path.home()):
        home = str(Path.home())
    if program.startswith("~/"):
        program = home + program[1:]
    return [program.replace("/", "\\"), *arguments]


def is_our_server(arguments: list[object]) -> bool:
    """Whether `server_command` made these arguments, on any system."""
    return " ".join(map(str, arguments)).endswith(_SERVER_ENDINGS)

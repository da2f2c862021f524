"""Programs that run another command here: shells, `sudo`, `env`, `npx` and the like.

One that runs it elsewhere, as `ssh` and `docker run` do, isn't among them.
"""

from __future__ import annotations

from ustht_tui.text.shell.invocation import Invocation
from ustht_tui.text.shell.options import Arguments

_SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "fish")
_UV_RUN = "--with --python -p --project --directory --package --extra --group --env-file --from"

# The words that begin each wrapper, and its options that take a value.
_WRAPPERS = {
    "sudo": "-u -g -h -p -C -D -R -T -U --user --group --chdir",
    "doas": "-u -C",
    "env": "-u -C --unset --chdir",
    "cross-env": "",
    "command": "",
    "builtin": "",
    "exec": "-a",
    "nohup": "",
    "setsid": "",
    "caffeinate": "-t -w",
    "time": "-f -o",
    "nice": "-n",
    "ionice": "-c -n",
    "stdbuf": "-i -o -e",
    "timeout": "-s -k --signal --kill-after",
    "flock": "-w -E",
    "watch": "-n --interval",
    "xargs": "-a -d -E -I -L -n -P -s",
    "corepack": "",
    "npx": "-p --package",
    "bunx": "-p --package",
    "uvx": _UV_RUN,
    "npm exec": "-p --package -w --workspace",
    "pnpm exec": "",
    "pnpm dlx": "--package",
    "yarn exec": "",
    "yarn dlx": "-p --package",
    "uv run": _UV_RUN,
    "poetry run": "",
    "pipenv run": "",
    "pdm run": "",
    "pipx run": "--spec",
    "conda run": "-n -p --name --prefix",
    "bundle exec": "",
}
_OWN_OPERAND = ("timeout", "flock")  # a duration or a file comes before the command
_PACKAGE_RUNNERS = ("npx", "bunx", "uvx", "pnpm", "yarn", "corepack")  # these take `name@version`
_FIND_ACTIONS = ("-exec", "-execdir", "-ok")


def script_of(invocation: Invocation) -> str:
    """The shell code that a command is given to run, as by `sh -c`, `eval` or a pipe into a shell."""
    if invocation.program == "eval":
        return " ".join(invocation.arguments)
    if invocation.program not in _SHELLS:
        return ""
    arguments = Arguments(invocation.arguments, "-o -O", stop=True)
    if arguments.has("-n"):  # it only checks the syntax
        return ""
    if not arguments.operands:
        return invocation.input
    if arguments.has("-c"):
        return arguments.operands[0]
    return ""


def wrapped_by(invocation: Invocation) -> list[Invocation]:
    """The commands that a wrapper starts. There are none for any other program."""
    if invocation.program == "find":
        commands = _run_by_find(invocation.arguments)
    elif invocation.program == "python":
        commands = [_module_run(invocation.arguments)]
    elif invocation.program in _SHELLS:
        commands = [_file_run(invocation.arguments)]
    else:
        commands = [_run_by_wrapper(invocation)]
    found = [Invocation(words, invocation.folder) for words in commands if words]
    for inner in found:
        inner.input = invocation.input
        inner.outputs = invocation.outputs
        inner.appends = invocation.appends
    return found


def _run_by_wrapper(invocation: Invocation) -> list[str]:
    program = invocation.program
    name = " ".join([program, *invocation.arguments[:1]])
    if name not in _WRAPPERS:
        name = program
    if name not in _WRAPPERS:
        return []
    arguments = Arguments(invocation.words[len(name.split()) :], _WRAPPERS[name], stop=True)
    if program == "command" and arguments.has("-v", "-V"):  # it only looks the program up
        return []
    words = arguments.operands
    if program in _OWN_OPERAND:
        words = words[1:]
    settings = 0
    while settings < len(words) and _is_assignment(words[settings]):
        settings += 1
    words = words[settings:]
    if words and program in _PACKAGE_RUNNERS:
        words[0] = words[0][:1] + words[0][1:].partition("@")[0]
    return words


def _is_assignment(word: str) -> bool:
    name, equals, _ = word.partition("=")
    return bool(equals) and name.isidentifier()


def _file_run(words: list[str]) -> list[str]:
    """`deploy.sh now`, of `bash deploy.sh now`."""
    arguments = Arguments(words, "-o -O", stop=True)
    if arguments.has("-c", "-n", "-s"):
        return []
    return arguments.operands


def _module_run(arguments: list[str]) -> list[str]:
    """`pip install x`, of `python -m pip install x`."""
    for place, word in enumerate(arguments):
        if word == "-m":
            return arguments[place + 1 :]
        if word == "-c" or not word.startswith("-"):
            break
    return []


def _run_by_find(arguments: list[str]) -> list[list[str]]:
    commands: list[list[str]] = []
    is_inside = False
    for word in arguments:
        if is_inside and word in (";", "+"):
            is_inside = False
        elif is_inside:
            commands[-1].append(word)
        elif word in _FIND_ACTIONS:
            is_inside = True
            commands.append([])
    return commands

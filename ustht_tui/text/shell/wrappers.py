"""Programs that run another command here: shells, `sudo`, `env`, `npx` and the like.

One that runs it elsewhere, as `ssh` and `docker run` do, isn't among them.
"""

from __future__ import annotations

from ustht_tui.text.shell.invocation import Invocation, joined
from ustht_tui.text.shell.options import Arguments

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container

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
    "nvm exec": "",
    "fnm exec": "--using",
    "volta run": "--node --npm --pnpm --yarn --env",
    "asdf exec": "",
    "pyenv exec": "",
    "rbenv exec": "",
    "direnv exec": "",
    "dotenv": "-e -c -v",
}
# Wrappers whose command is all that follows one of these words.
_COMMAND_AFTER = {
    "mise exec": ("--",),
    "mise x": ("--",),
    "nix develop": ("-c", "--command"),
    "nix shell": ("-c", "--command"),
}
# Programs that take shell code as the value of one of these options.
_SCRIPT_OPTIONS = {
    "su": "-c --command",
    "mise exec": "-c --command",
    "mise x": "-c --command",
    "nix-shell": "--run --command",
}
_OWN_OPERAND = ("timeout", "flock", "direnv")  # a duration or a path comes before the command
_ONLY_LOOKING = {"command": ("-v", "-V"), "sudo": ("-l", "--list")}
_FOLDER_OPTIONS = {"env": ("-C", "--chdir"), "sudo": ("-D", "--chdir"), "uv run": ("--directory",)}
_NODE_VERSIONS = ("stable", "default", "system", "lts/", "v1", "v2", *"0123456789")  # how each begins
_PACKAGE_RUNNERS = ("npx", "bunx", "uvx", "pnpm", "yarn", "corepack")  # these take `name@version`
_FIND_ACTIONS = ("-exec", "-execdir", "-ok")


def script_of(invocation: Invocation) -> str:
    """The shell code that a command is given to run, as by `sh -c`, `eval` or a pipe into a shell."""
    if invocation.program == "eval":
        return " ".join(invocation.arguments)
    options = _SCRIPT_OPTIONS.get(_name_in(_SCRIPT_OPTIONS, invocation))
    if options and "--" not in invocation.arguments:
        return Arguments(invocation.arguments, options).value_of(*options.split())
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
    folder = invocation.folder
    if invocation.program == "find":
        commands = run_by_find(invocation.arguments)
    elif invocation.program == "python":
        commands = [_module_run(invocation.arguments)]
    elif invocation.program in _SHELLS:
        commands = [_file_run(invocation.arguments)]
    elif _name_in(_COMMAND_AFTER, invocation):
        commands = [_run_after_mark(invocation)]
    elif _name_in(_WRAPPERS, invocation):
        name = _name_in(_WRAPPERS, invocation)
        arguments = Arguments(invocation.words[len(name.split()) :], _WRAPPERS[name], stop=True)
        folder = joined(folder, arguments.value_of(*_FOLDER_OPTIONS.get(name, ())))
        commands = [_run_by_wrapper(invocation.program, arguments)]
    else:
        return []
    found = [Invocation(words, folder) for words in commands if words]
    for inner in found:
        inner.input = invocation.input
        inner.outputs = invocation.outputs
        inner.appends = invocation.appends
    return found


def _name_in(table: Container[str], invocation: Invocation) -> str:
    """The key that a table has for a command: its program with its first argument, or alone. Otherwise ""."""
    names = (" ".join([invocation.program, *invocation.arguments[:1]]), invocation.program)
    return next((name for name in names if name in table), "")


def _run_after_mark(invocation: Invocation) -> list[str]:
    marks = _COMMAND_AFTER[_name_in(_COMMAND_AFTER, invocation)]
    for place, word in enumerate(invocation.words):
        if word in marks:
            return invocation.words[place + 1 :]
    return []


def _run_by_wrapper(program: str, arguments: Arguments) -> list[str]:
    if arguments.has(*_ONLY_LOOKING.get(program, ())):
        return []
    words = arguments.operands
    names_version = program == "nvm" and "".join(words[:1]).startswith(_NODE_VERSIONS)
    if program in _OWN_OPERAND or names_version:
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


def run_by_find(arguments: list[str]) -> list[list[str]]:
    """The command of each `-exec`."""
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

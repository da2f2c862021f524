"""The command table. A key, a script and the shell all end in one of its rows."""

import os
import re
from argparse import Namespace
from collections.abc import Callable, Iterable
from enum import Flag, auto
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from ustht_tui.commands.result import Result
from ustht_tui.session.session import Session

Handler = Callable[[Session, Namespace], Result]

_PACKAGE = Path(__file__).parent.parent
# The order of `--help`, by the code of each heading. A word that is in none comes last.
JOBS = {
    "jobs.everyday": "setup init agent add status brief recall search undo doctor demo",
    "jobs.triage": "raw show mdbase approve move edit ignore restore deprecate supersede split restate scope backlog",
    "jobs.in_bulk": "sortin resort import harvest assist purge",
    "jobs.agents": "why guard context changes instant skill propose hook mcp",
    "jobs.library": "drafts cards memory skills rules instructions promote tidy dismiss",
    "jobs.teams": "share reconcile projects",
    "jobs.more": "redo log watch run config model completion",
}


def _command_files() -> list[Path]:
    """The modules that declare commands: each feature's `*commands.py`, and the hook's. `glob` is too slow."""
    files = []
    for feature in sorted(entry.path for entry in os.scandir(_PACKAGE / "features") if entry.is_dir()):
        files += [Path(feature, name) for name in sorted(os.listdir(feature)) if name.endswith("commands.py")]
    return [*files, _PACKAGE / "hook/commands.py"]


_FILES = _command_files()


class Effect(Flag):
    """What a command may do besides reading."""

    NONE = 0
    STORE = auto()  # may change `.ustht/`
    FILES = auto()  # may change files outside it
    WAITS = auto()  # on the network or on large logs, so the app runs it in the background


class Argument(NamedTuple):
    """A command's positional argument or flag."""

    names: tuple[str, ...]
    help: str  # a message code
    options: dict[str, Any]  # for `add_argument`

    @property
    def name(self) -> str:
        """The attribute under which the handler finds its value."""
        return self.names[0].lstrip("-").replace("-", "_")

    @property
    def is_flag(self) -> bool:
        return self.names[0].startswith("-")

    @property
    def is_switch(self) -> bool:
        """Whether it is a flag that takes no value."""
        return self.options.get("action") == "store_true"

    @property
    def names_entries(self) -> bool:
        """Whether it takes ids of thoughts, by which the command finds its store."""
        return self.options.get("type") is entry_id

    @property
    def default(self) -> object:
        """Its value when it isn't given."""
        return self.options.get("default", False if self.is_switch else None)


class Command(NamedTuple):
    """One row of the table."""

    name: str  # one word, or a group's word and more: "cards list"
    help: str  # a message code
    arguments: tuple[Argument, ...]
    handler: Handler
    effects: Effect
    shell_only: bool  # it makes no sense in a script or in the app

    @property
    def writes(self) -> bool:
        """Whether it may change files. Then it takes `--dry`."""
        return bool(self.effects & (Effect.STORE | Effect.FILES))


_commands: dict[str, dict[str, Command]] = {}  # by first word, then by name
_app_commands: dict[str, Command] = {}  # by name


def arg(*names: str, help: str, **options: Any) -> Argument:
    """Declare an argument as for argparse's `add_argument`, but with a message code as its help."""
    return Argument(names, help, options)


def entry_id(typed: str) -> str:
    """An argument's type: the id of a thought, in either store."""
    return typed


def positive(typed: str) -> int:
    """An argument's type: a whole number from 1, in which commas may part the thousands."""
    number = int(typed.replace(",", ""))
    if number < 1:
        raise ValueError(typed)
    return number


def command(
    name: str, help: str, *arguments: Argument, effects: Effect = Effect.NONE, shell_only: bool = False
) -> Callable[[Handler], Handler]:
    """Register a handler. A group's commands share one module, and the first is what its bare word means."""

    def register(handler: Handler) -> Handler:
        row = Command(name, help, arguments, handler, effects, shell_only)
        _commands.setdefault(name.split()[0], {})[name] = row
        return handler

    return register


def app_command(name: str, *, effects: Effect) -> Callable[[Handler], Handler]:
    """Register a handler that only `invoke_for_app` reaches, since it takes values that can't be typed.

    The parser, `--help`, completion and scripts don't know it.
    """

    def register(handler: Handler) -> Handler:
        _app_commands[name] = Command(name, "", (), handler, effects, shell_only=False)
        return handler

    return register


def _import(files: Iterable[Path]) -> None:
    for file in files:
        import_module(".".join(file.relative_to(_PACKAGE.parent).with_suffix("").parts))


def commands_for(word: str) -> list[Command]:
    """The commands that start with a word.

    Only the module that declares it is imported, where that can be seen: all of them would triple `add`'s time.
    """
    _import(file for file in _FILES if file.stem == f"{word}_commands")
    declaration = re.compile(rf'@command\(\s*"{re.escape(word)}[" ]')
    for file in _FILES:
        if word not in _commands and declaration.search(file.read_text("utf-8")):
            _import([file])
    for file in _FILES:
        if word not in _commands:
            _import([file])
    return list(_commands.get(word, {}).values())


def find_app_command(name: str) -> Command:
    """The app command of this name. Imports just the module that declares it."""
    if name not in _app_commands:
        _import(file for file in _FILES if f'@app_command("{name}"' in file.read_text("utf-8"))
    return _app_commands[name]


def all_words() -> list[str]:
    """The first word of every command, in the order of `--help`."""
    _import(_FILES)
    listed = " ".join(JOBS.values()).split()
    return [word for word in dict.fromkeys([*listed, *sorted(_commands)]) if word in _commands]


def all_commands() -> list[Command]:
    return [found for word in all_words() for found in commands_for(word)]

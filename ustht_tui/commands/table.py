"""The command table. A command's module is imported only when that command is used."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Callable
from importlib import import_module
from typing import Any, NamedTuple

from ustht_tui.commands.result import Result
from ustht_tui.workspace.session import Session

Handler = Callable[[Session, Namespace], Result]

# Module → the first words that it handles, in the order of `--help`.
MODULES = {
    "store": ("init", "status", "skill", "instant", "add"),
    "listing": ("raw", "show", "mdbase"),
    "verdicts": (
        "approve",
        "move",
        "edit",
        "ignore",
        "restore",
        "deprecate",
        "supersede",
        "backlog",
        "sortin",
    ),
    "upkeep": ("resort", "import", "brief", "search"),
    "health": ("doctor", "purge"),
    "history": ("undo", "redo", "log", "watch"),
    "script": ("run",),
    "agent": ("agent",),
    "drafts": ("drafts",),
    "cards": ("cards",),
    "memory": ("memory",),
    "skills": ("skills", "rules"),
    "promote": ("promote",),
    "setup": ("config",),
}
WORDS = {word: module for module, words in MODULES.items() for word in words}


class Argument(NamedTuple):
    names: tuple[str, ...]
    help: str  # a message code
    options: dict[str, Any]  # for `add_argument`


class Command(NamedTuple):
    name: str  # one word, or a group's word and more: "cards list"
    help: str  # a message code
    arguments: tuple[Argument, ...]
    handler: Handler
    writes: bool  # takes --dry


_commands: dict[str, Command] = {}


def arg(*names: str, help: str, **options: Any) -> Argument:
    return Argument(names, help, options)


def command(name: str, help: str, *arguments: Argument, writes: bool = False) -> Callable[[Handler], Handler]:
    """Register a handler. A group's first command is what its bare word means."""

    def register(handler: Handler) -> Handler:
        _commands[name] = Command(name, help, arguments, handler, writes)
        return handler

    return register


def commands_for(word: str) -> list[Command]:
    import_module(f"ustht_tui.commands.{WORDS[word]}")
    return [found for name, found in _commands.items() if name.partition(" ")[0] == word]


def all_commands() -> list[Command]:
    return [found for word in WORDS for found in commands_for(word)]

"""What only the shell's `ustht` does: open the app or the demo, and describe itself."""

import argparse
import gc
from typing import Any

from ustht_tui.agents.registry import INSTRUCTION_FILES
from ustht_tui.cli import overview
from ustht_tui.cli.asking import can_ask
from ustht_tui.cli.output import Output
from ustht_tui.commands.parser import (
    HELP_FLAGS,
    LAUNCHERS,
    HelpWanted,
    Parser,
    add_arguments,
    add_common_arguments,
    find_command,
    parser_for,
)
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import all_commands
from ustht_tui.messages import Refusal, say
from ustht_tui.session.session import Session
from ustht_tui.store.locate import is_home, is_in_project

SHELLS = ("bash", "zsh", "fish", "tcsh")


def launch(session: Session, words: list[str], flags: list[str], output: Output) -> int:
    """Run `ustht` alone, `demo`, `completion` or `help`. `flags` are those that came before the words."""
    wants_help = any(flag in HELP_FLAGS for flag in (*flags, *words))
    if not words and wants_help:
        raise HelpWanted(overview.everyday_commands())
    if not words:
        if "--personal" in flags or is_outside_projects(session):
            session = session.on(session.personal)
        return _open(session, output, demo=False)
    if words[0] == "help":
        raise HelpWanted(_help_about(words[1:]))
    parser = _own_parser(words[0])
    if wants_help:
        raise HelpWanted(parser.format_help().rstrip())
    arguments = parser.parse_args(words[1:])
    if words[0] == "completion":
        import shtab

        script = shtab.complete(whole_parser(), arguments.shell)
        output.reveal = True
        output.show(Result(script.splitlines(), data={"script": script}))
        return 0
    session.readonly |= arguments.readonly
    return _open(session, output, demo=True)


def _help_about(words: list[str]) -> str:
    """The text of `ustht help`: every command, or what the one that is named does."""
    named = [word for word in words if not word.startswith("-")]
    if not named or named[0] == "help":
        return overview.every_command(_own_parser(None))
    if named[0] in LAUNCHERS:
        return _own_parser(named[0]).format_help().rstrip()
    command, _ = find_command([*named, "--help"], LAUNCHERS)
    return parser_for(command).format_help().rstrip()


def is_outside_projects(session: Session) -> bool:
    """Whether the app opens on the personal store. Before there is one, only in the home folder."""
    if session.store.exists or is_in_project(session.start, INSTRUCTION_FILES):
        return False
    return session.personal.exists or is_home(session.start)


def _open(session: Session, output: Output, *, demo: bool) -> int:
    """Open the app, and return its exit status."""
    if not can_ask(output):
        raise Refusal("cli.no_terminal")
    gc.disable()  # until the first paint: collecting among Textual's imports delays it by 15 ms
    from ustht_tui.tui import run

    if demo:
        return run.demo(session)
    return run.app(session)


def _own_parser(word: str | None) -> Parser:
    """The parser for `demo` or `completion`, or with None for `ustht` itself."""
    parser = Parser(prog=f"ustht {word or ''}".strip(), description=say(f"cli.{word or 'about'}"))
    if word == "completion":
        parser.add_argument("shell", choices=SHELLS, help=say("cli.shell"))
    elif word is None:
        parser.add_argument("--version", action="store_true", help=say("cli.version"))
    add_common_arguments(parser)
    return parser


def whole_parser() -> argparse.ArgumentParser:
    """Every command in one tree. A run builds only the parser that it needs; completion needs them all."""
    parsers: dict[tuple[str, ...], argparse.ArgumentParser] = {(): _own_parser(None)}
    branches: dict[tuple[str, ...], Any] = {}

    def parser_at(path: tuple[str, ...], description: str) -> argparse.ArgumentParser:
        """The parser for these words, created with its parents if need be."""
        if path not in parsers:
            parent = parser_at(path[:-1], path[0])
            if path[:-1] not in branches:
                branches[path[:-1]] = parent.add_subparsers()
            parsers[path] = branches[path[:-1]].add_parser(path[-1], help=description.replace("%", "%%"))
        return parsers[path]

    for command in all_commands():
        add_arguments(parser_at(tuple(command.name.split()), say(command.help)), command)
    parser_at(("demo",), say("cli.demo"))
    parser_at(("completion",), say("cli.completion")).add_argument("shell", choices=SHELLS)
    return parsers[()]

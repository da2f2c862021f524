"""Words in, a command and its arguments out. Mistakes are refused with the nearest match."""

import argparse
import re
from collections.abc import Iterable, Sequence
from typing import Any, NoReturn

from ustht_tui.commands.table import Command, all_words, commands_for
from ustht_tui.messages import Refusal, say
from ustht_tui.text.nearest import nearest

HELP_FLAGS = ("-h", "--help")
LAUNCHERS = ("demo", "completion")  # words that `cli` handles itself
_HELP_WIDTH = 100


class UsageError(Refusal):
    """The words are wrong, not the files."""


class HelpWanted(Exception):
    def __init__(self, text: str) -> None:
        self.text = text


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        # A fixed width also spares argparse from importing shutil.
        options["formatter_class"] = lambda prog: argparse.RawDescriptionHelpFormatter(
            prog, width=_HELP_WIDTH
        )
        super().__init__(**{**options, "add_help": False, "allow_abbrev": False})
        self.flags: list[str] = []

    def add_argument(self, *names: str, **options: Any) -> argparse.Action:
        self.flags += [name for name in names if name.startswith("-")]
        return super().add_argument(*names, **options)

    def format_help(self) -> str:
        text = super().format_help().replace("usage:", say("cli.usage_label"), 1)
        text = text.replace("\npositional arguments:", f"\n{say('cli.arguments')}:", 1)
        return text.replace("\noptions:", f"\n{say('cli.options')}:", 1)

    def error(self, message: str) -> NoReturn:
        if match := re.search(r"invalid choice: '?(.*?)'? \(choose from (.*)\)", message):
            choices = [choice.strip("' ") for choice in match[2].split(",")]
            best = nearest(match[1], choices)
            raise UsageError("cli.bad_choice", value=match[1], choices=", ".join(choices), nearest=best)
        if match := re.search(r"are required: (.*)|argument (\S+): expected", message):
            raise UsageError("cli.missing", names=match[1] or match[2], command=self.prog)
        if match := re.search(r"argument (\S+): invalid \w+ value: (.*)", message):
            raise UsageError("cli.bad_value", name=match[1], value=match[2])
        raise UsageError("cli.usage", cause=message, command=self.prog)


def add_arguments(parser: argparse.ArgumentParser, command: Command) -> None:
    for argument in command.arguments:
        parser.add_argument(*argument.names, help=say(argument.help).replace("%", "%%"), **argument.options)
    if command.writes:
        parser.add_argument("--dry", action="store_true", help=say("cli.dry"))
    add_common_arguments(parser)


def add_common_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help=say("cli.json"))
    parser.add_argument("--reveal", action="store_true", help=say("cli.reveal"))
    parser.add_argument("--readonly", action="store_true", help=say("cli.readonly"))
    parser.add_argument("-C", dest="directory", metavar="DIR", help=say("cli.directory"))
    parser.add_argument(*HELP_FLAGS, action="store_true", help=say("cli.help"))


def command_list(rows: Sequence[tuple[str, str]]) -> str:
    from textwrap import fill

    width = max(12, *(len(name) for name, _ in rows)) + 4
    lines = (f"  {name}".ljust(width) + description for name, description in rows)
    return "\n".join(fill(line, 80, subsequent_indent=" " * width, break_on_hyphens=False) for line in lines)


def find_command(words: Sequence[str], also: Iterable[str] = ()) -> tuple[Command, list[str]]:
    """`also` names words that the caller handles itself, to offer as near matches."""
    if not commands_for(words[0]):
        raise UsageError(
            "cli.unknown_command", word=words[0], nearest=nearest(words[0], [*all_words(), *also])
        )
    group, depth = commands_for(words[0]), 1
    while not (exact := [c for c in group if c.name.split() == list(words[:depth])]):
        word = words[depth] if depth < len(words) else None
        if word in HELP_FLAGS:
            raise HelpWanted(command_list([(found.name, say(found.help)) for found in group]))
        if word is None or word.startswith("-"):
            return group[0], list(words[depth:])
        choices = {found.name.split()[depth] for found in group}
        if word not in choices:
            typed = " ".join(words[:depth])
            raise UsageError(
                "cli.unknown_command", word=f"{typed} {word}", nearest=f"{typed} {nearest(word, choices)}"
            )
        group, depth = [found for found in group if found.name.split()[depth] == word], depth + 1
    return exact[0], list(words[depth:])


def parse(words: Sequence[str], also: Iterable[str] = ()) -> tuple[Command, argparse.Namespace]:
    command, rest = find_command(words, also)
    parser = Parser(prog=f"ustht {command.name}", description=say(command.help))
    add_arguments(parser, command)
    before_text = rest[: rest.index("--")] if "--" in rest else rest
    if any(flag in before_text for flag in HELP_FLAGS):
        raise HelpWanted(parser.format_help().rstrip())
    flags, parser.usage = parser.flags, ""  # no error shows it, and argparse would work it out
    if command.name.startswith("mdbase "):  # the skill names a dimension as a flag: `--rules`
        rest = [word[2:] if word.startswith("--") and word not in flags else word for word in rest]
    for word in (word.partition("=")[0] for word in rest[: len(before_text)]):
        if re.fullmatch(r"--?[a-zA-Z][\w-]*", word) and word not in flags and not word.startswith("-C"):
            raise UsageError("cli.unknown_flag", flag=word, command=parser.prog, nearest=nearest(word, flags))
    arguments, extra = (
        parser.parse_known_args(rest) if "--" in rest else parser.parse_known_intermixed_args(rest)
    )
    if extra:
        raise UsageError("cli.extra", words=" ".join(extra), command=parser.prog)
    return command, arguments

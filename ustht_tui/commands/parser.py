"""Words in, a command and its arguments out. Mistakes are refused with the nearest match."""

import argparse
import re
from collections.abc import Iterable, Sequence
from typing import Any, NoReturn

from ustht_tui.commands.table import Command, all_words, commands_for
from ustht_tui.messages import Refusal, say
from ustht_tui.text.nearest import nearest

HELP_FLAGS = ("-h", "--help")
LAUNCHERS = ("demo", "completion", "help")  # words that `cli` handles itself
_HELP_WIDTH = 100


class UsageError(Refusal):
    """The words are wrong, not the files."""


class HelpWanted(Exception):
    """The words ask for help, which is `text`."""

    def __init__(self, text: str) -> None:
        self.text = text


class Parser(argparse.ArgumentParser):
    """A parser that speaks the person's language, and raises UsageError instead of exiting."""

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
        """The help text, with argparse's English headings in the person's language."""
        text = super().format_help().replace("usage:", say("cli.usage_label"), 1)
        text = text.replace("\npositional arguments:", f"\n{say('cli.arguments')}:", 1)
        return text.replace("\noptions:", f"\n{say('cli.options')}:", 1)

    def error(self, message: str) -> NoReturn:
        """Raise argparse's English message as one of ours."""
        bad_choice = re.search(r"invalid choice: '?(.*?)'? \(choose from (.*)\)", message)
        if bad_choice:
            value = bad_choice[1]
            choices = [choice.strip("' ") for choice in bad_choice[2].split(",")]
            raise UsageError(
                "cli.bad_choice", value=value, choices=", ".join(choices), nearest=nearest(value, choices)
            )
        missing = re.search(r"are required: (.*)|argument (\S+): expected", message)
        if missing:
            raise UsageError("cli.missing", names=missing[1] or missing[2], command=self.prog)
        bad_value = re.search(r"argument (\S+): invalid \w+ value: (.*)", message)
        if bad_value:
            raise UsageError("cli.bad_value", name=bad_value[1], value=bad_value[2])
        raise UsageError("cli.usage", cause=message, command=self.prog)


def add_arguments(parser: argparse.ArgumentParser, command: Command) -> None:
    """Add a command's own arguments, `--dry` if it writes, and the flags that all commands take."""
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
    parser.add_argument("--personal", action="store_true", help=say("personal.flag"))
    parser.add_argument(*HELP_FLAGS, action="store_true", help=say("cli.help"))


def command_list(rows: Sequence[tuple[str, str]]) -> str:
    """Names and their descriptions in two columns, for help."""
    from textwrap import fill

    width = max(12, *(len(name) for name, _ in rows)) + 4
    lines = (f"  {name}".ljust(width) + description for name, description in rows)
    return "\n".join(fill(line, 80, subsequent_indent=" " * width, break_on_hyphens=False) for line in lines)


def before_text(words: Sequence[str]) -> list[str]:
    """The words before `--`. None after it is a flag."""
    if "--" in words:
        return list(words[: words.index("--")])
    return list(words)


def find_command(words: Sequence[str], also: Iterable[str] = ()) -> tuple[Command, list[str]]:
    """The command that the words begin with, and the words after its name.

    `also` names words that the caller handles itself, to offer as near matches.
    """
    group = commands_for(words[0])
    if not group:
        raise UsageError(
            "cli.unknown_command", word=words[0], nearest=nearest(words[0], [*all_words(), *also])
        )
    depth = 1
    while True:
        name = " ".join(words[:depth])
        rest = list(words[depth:])
        for command in group:
            if command.name == name:
                return command, rest
        if rest and rest[0] in HELP_FLAGS:
            raise HelpWanted(command_list([(command.name, say(command.help)) for command in group]))
        if not rest or rest[0].startswith("-"):
            return group[0], rest
        verb = rest[0]
        verbs = {command.name.split()[depth] for command in group}
        if verb not in verbs:
            raise UsageError(
                "cli.unknown_command", word=f"{name} {verb}", nearest=f"{name} {nearest(verb, verbs)}"
            )
        group = [command for command in group if command.name.split()[depth] == verb]
        depth += 1


def parser_for(command: Command) -> Parser:
    parser = Parser(prog=f"ustht {command.name}", description=say(command.help))
    add_arguments(parser, command)
    return parser


def parse(words: Sequence[str], also: Iterable[str] = ()) -> tuple[Command, argparse.Namespace]:
    """The command and its arguments. Raises UsageError or HelpWanted. `also` is as for `find_command`."""
    command, rest = find_command(words, also)
    parser = parser_for(command)
    option_count = len(before_text(rest))
    if any(flag in rest[:option_count] for flag in HELP_FLAGS):
        raise HelpWanted(parser.format_help().rstrip())
    parser.usage = ""  # no error shows it, and argparse would work it out
    if command.name.startswith("mdbase "):
        rest = [_as_dimension(word, parser.flags) for word in rest]
    _refuse_unknown_flags(parser, rest[:option_count])
    if "--" in rest:
        arguments, extra = parser.parse_known_args(rest)
    else:
        arguments, extra = parser.parse_known_intermixed_args(rest)
    if extra:
        raise UsageError("cli.extra", words=" ".join(extra), command=parser.prog)
    return command, arguments


def _as_dimension(word: str, flags: list[str]) -> str:
    """Turn `--rules` into `rules`: the skill names a dimension as a flag."""
    if word in flags:
        return word
    return word.removeprefix("--")


def _refuse_unknown_flags(parser: Parser, words: list[str]) -> None:
    """Refuse a word that looks like a flag but isn't one of the parser's, and name the nearest."""
    for word in words:
        flag = word.partition("=")[0]
        if (
            re.fullmatch(r"--?[a-zA-Z][\w-]*", flag)
            and flag not in parser.flags
            and not flag.startswith("-C")
        ):
            raise UsageError(
                "cli.unknown_flag", flag=flag, command=parser.prog, nearest=nearest(flag, parser.flags)
            )

"""Completing a half-typed line, from the command table and the store's dimensions."""

from collections.abc import Iterable
from itertools import pairwise

from ustht_tui.commands.table import Argument, Command, all_words, commands_for
from ustht_tui.features.scripts.words import PREFIXES, split_chain
from ustht_tui.session.location import Location
from ustht_tui.text.display import fold

_IGNORE_WORDS = ("show", "start", "end")


def complete(location: Location, text: str) -> list[str]:
    """Whole lines that `text` could become, by finishing its last word."""
    words = split_chain(text)[-1]
    head = text
    typed = ""
    if words and words[-1].end == len(text):
        partial = words.pop()
        head = text[: partial.start]
        typed = fold(partial.value)
    elif text and not text[-1].isspace():
        head += " "  # straight after `&&` or the prefix
    options: Iterable[str] = PREFIXES
    if words or not typed.startswith("/"):
        options = _next_words(location, [word.value for word in words], typed)
    return [
        head + option for option in dict.fromkeys(options) if option.startswith(typed) and option != typed
    ]


def _next_words(location: Location, words: list[str], typed: str) -> list[str]:
    """What can follow these whole words: a command, a subcommand or an argument. `typed` is the start of it."""
    if not words:
        return [word for word in all_words() if not commands_for(word)[0].shell_only]
    words = [fold(words[0]), *words[1:]]
    subcommands = []
    for command in commands_for(words[0]):
        name = command.name.split()
        if words[: len(name)] == name:
            return _next_arguments(location, command, words[len(name) :], typed)
        if name[: len(words)] == words:
            subcommands.append(name[len(words)])
    return subcommands


def _next_arguments(location: Location, command: Command, given: list[str], typed: str) -> list[str]:
    """What can follow the arguments that a command was given: a flag's value, a positional's value, or a flag."""
    flags = {name: argument for argument in command.arguments for name in argument.names if name[0] == "-"}
    taking_value = {name for name, argument in flags.items() if not argument.is_switch}
    if given and given[-1] in taking_value:
        return _values(location, flags[given[-1]])
    unused = [flag for flag in flags if flag not in given]
    if command.writes and "--dry" not in given:
        unused.append("--dry")
    if typed.startswith("-"):
        if command.name.startswith("mdbase "):  # it takes a dimension as a flag, too
            unused += [f"--{dimension}" for dimension in _dimensions(location)]
        return unused
    if command.name == "ignore" and not given:
        return [*_IGNORE_WORDS, *unused]
    positionals = [argument for argument in command.arguments if not argument.is_flag]
    filled = 0
    for previous, word in pairwise(["", *given]):
        if not word.startswith("-") and previous not in taking_value:
            filled += 1
    if filled < len(positionals):
        return _values(location, positionals[filled])
    return unused


def _values(location: Location, argument: Argument) -> list[str]:
    """The values that an argument can take, if they can be listed."""
    if argument.options.get("metavar") in ("D", "DIMENSION"):
        return _dimensions(location)
    return [str(choice) for choice in argument.options.get("choices", ())]


def _dimensions(location: Location) -> list[str]:
    """The store's dimensions. The store is read only if it never was."""
    if location.store.exists and not location.store.files:
        location.read_store()
    return location.store.dimensions()

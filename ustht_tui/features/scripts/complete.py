"""Completing a half-typed line, from the command table and the store's dimensions."""

from collections.abc import Iterable

from ustht_tui.commands.table import Argument, Command, all_words, commands_for
from ustht_tui.features.scripts.words import PREFIXES, split_chain
from ustht_tui.session.session import Session
from ustht_tui.text.display import fold

_IGNORE_WORDS = ("show", "start", "end")


def complete(session: Session, text: str) -> list[str]:
    """Whole lines that `text` could become, by finishing its last word."""
    words = split_chain(text)[-1]
    partial = words.pop() if words and words[-1].end == len(text) else None
    head, typed = (text[: partial.start], fold(partial.value)) if partial else (text, "")
    if not partial and text and not text[-1].isspace():
        head += " "  # straight after `&&` or the prefix
    options = (
        PREFIXES
        if typed.startswith("/") and not words
        else _options(session, [w.value for w in words], typed)
    )
    return [
        head + option for option in dict.fromkeys(options) if option.startswith(typed) and option != typed
    ]


def _options(session: Session, words: list[str], typed: str) -> Iterable[str]:
    if not words:
        return [word for word in all_words() if not commands_for(word)[0].shell_only]
    words = [fold(words[0]), *words[1:]]
    group = commands_for(words[0])
    for found in group:
        name = found.name.split()
        if words[: len(name)] == name:
            return _arguments(session, found, words[len(name) :], typed)
    return [found.name.split()[len(words)] for found in group if found.name.split()[: len(words)] == words]


def _arguments(session: Session, command: Command, given: list[str], typed: str) -> list[str]:
    flags = {name: argument for argument in command.arguments for name in argument.names if name[0] == "-"}
    valued = {name for name, argument in flags.items() if not argument.is_switch}
    if given and given[-1] in valued:
        return _values(session, flags[given[-1]])
    unused = [flag for flag in (*flags, *["--dry"] * command.writes) if flag not in given]
    if typed.startswith("-"):
        named = _dimensions(session) if command.name.startswith("mdbase ") else []
        return [*unused, *(f"--{dimension}" for dimension in named)]
    count = sum(
        word[:1] != "-" and before not in valued for before, word in zip(["", *given], given, strict=False)
    )
    if command.name == "ignore" and not given:
        return [*_IGNORE_WORDS, *unused]
    positionals = [argument for argument in command.arguments if not argument.is_flag]
    return _values(session, positionals[count]) if count < len(positionals) else unused


def _values(session: Session, argument: Argument) -> list[str]:
    if argument.options.get("metavar") in ("D", "DIMENSION"):
        return _dimensions(session)
    return [str(choice) for choice in argument.options.get("choices", ())]


def _dimensions(session: Session) -> list[str]:
    store = session.store
    return (store if store.files or not store.exists else session.read_store()).dimensions()

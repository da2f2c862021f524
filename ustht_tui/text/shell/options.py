"""Telling a program's options from its other arguments."""

from __future__ import annotations


class Arguments:
    """A command's arguments, sorted into options and operands.

    `valued` are the options that take a value. Any other is taken to have none, unless it is joined with `=`.
    With `stop`, the first operand ends the options, as it does for a program that runs another.
    """

    def __init__(self, words: list[str], valued: str = "", *, stop: bool = False) -> None:
        self.options: dict[str, str] = {}  # each with its value, or ""
        self.operands: list[str] = []
        self._valued = valued.split()
        remaining = iter(words)
        for word in remaining:
            if word == "--":
                self.operands += remaining
            elif word.startswith("-") and word != "-":
                waiting = self._add_option(word)
                if waiting:
                    self.options[waiting] = next(remaining, "")
            else:
                self.operands.append(word)
                if stop:
                    self.operands += remaining

    def _add_option(self, word: str) -> str | None:
        """Add the options in one word, such as `-rf`. Returns the last, if its value is the next word."""
        if word.startswith("--") or word in self._valued:
            name, equals, value = word.partition("=")
            self.options[name] = value
            if name in self._valued and not equals:
                return name
            return None
        for end, letter in enumerate(word[1:], start=2):
            name = f"-{letter}"
            if name in self._valued:
                self.options[name] = word[end:]
                return None if word[end:] else name
            self.options[name] = ""
        return None

    def has(self, *names: str) -> bool:
        return any(name in self.options for name in names)

    def value_of(self, *names: str) -> str:
        """The value of the first of these options that is given, or ""."""
        return next((self.options[name] for name in names if name in self.options), "")

"""One program with its arguments, as a shell would start it."""

from __future__ import annotations

import posixpath

_WINDOWS_ENDINGS = (".exe", ".cmd", ".bat")
_VERSIONED = ("python", "pip")  # as in `python3.12`


def program_name(word: str) -> str:
    """A program's name without its folder, its version or a Windows ending."""
    name = word.rpartition("/")[2]
    if name.lower().endswith(_WINDOWS_ENDINGS):
        name = name.rpartition("\\")[2].rpartition(".")[0]
    unversioned = name.rstrip("0123456789.")
    if unversioned in _VERSIONED:
        return unversioned
    return name


class Invocation:
    """A simple command. Its words are unquoted, and what only the shell could expand stands as it was typed."""

    def __init__(self, words: list[str], folder: str) -> None:
        self.words = words  # none for a bare `> file`
        self.folder = folder  # after each `cd` before it, relative to where the line starts
        self.outputs: list[str] = []  # the files that it is redirected to
        self.inputs: list[str] = []  # the files that it is redirected from
        self.appends = False  # to those files
        self.wrappers: list[Invocation] = []  # the commands that start it, as `sudo` and `sh -c` do
        self.input = ""  # what it reads from a heredoc or a pipe, as far as the line shows that

    @property
    def program(self) -> str:
        if not self.words:
            return ""
        return program_name(self.words[0])

    @property
    def arguments(self) -> list[str]:
        return self.words[1:]

    @property
    def printed(self) -> str:
        """What it prints, if the line shows that."""
        if self.program in ("echo", "printf"):
            return " ".join(self.arguments).replace("\\n", "\n")
        if self.program in ("cat", "tee"):
            return self.input
        return ""

    def path_of(self, word: str) -> str:
        """The path that a word names: absolute, below `~`, or relative to where the line starts."""
        return joined(self.folder, word)


def joined(folder: str, word: str) -> str:
    """The path that a word names in a folder."""
    if word.startswith("~"):
        return posixpath.normpath(word)
    return posixpath.normpath(posixpath.join(folder, word))

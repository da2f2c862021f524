"""A PowerShell line as the bash line that runs the same commands, so that guards can read it.

tree-sitter's PowerShell grammar rejects ordinary lines, such as `git checkout -- a` and `./gradlew build`. So this
only splits a line into commands and their words. It expands no variable, and doesn't look into a string.
"""

from __future__ import annotations

import re
import shlex

from ustht_tui.text.shell.cmdlets import as_path, bash_lines, script_in
from ustht_tui.text.shell.parse import MAX_LINE

_MAX_NESTING = 3  # of `cmd /c pwsh -Command …`
_BLOCK = "${…}"  # stands for a script block among a command's words
_RESULT = "$(…)"  # likewise for what brackets give
_SINGLE = "'‘’"  # PowerShell takes curly quotes for straight ones
_DOUBLE = '"“”'
_STRING = rf"""
    @'[ \t]*\r?\n (?P<here>.*?) (?:(?<=\n)'@|\Z)
  | @"[ \t]*\r?\n (?P<expanded_here>.*?) (?:(?<=\n)"@|\Z)
  | [{_SINGLE}] (?P<single>(?:[^{_SINGLE}]|[{_SINGLE}]{{2}})*+) [{_SINGLE}]?
  | [{_DOUBLE}] (?P<double>(?:`.|\$\((?:[^()]|\([^()]*+\))*+\)|[^{_DOUBLE}]|[{_DOUBLE}]{{2}})*+) [{_DOUBLE}]?
"""
_PIECE = re.compile(rf"{_STRING} | `(?P<escaped>.)", re.VERBOSE | re.DOTALL)
_UNNAMED_STRING = re.sub(r"\?P<\w+>", "?:", _STRING)
_TOKEN = re.compile(
    rf"""
    (?P<space>[^\S\n]+ | `\r?\n | ,\s* | <\#.*?(?:\#>|\Z) | \#[^\n]*)
  | (?P<end>[\n;] | && | \|\|)
  | (?P<pipe>\|\s*)
  | (?P<call>& | \.(?=\s+[$'"]))
  | (?P<opening>[$@]?\( | @?\{{)
  | (?P<closing>[)}}])
  | (?P<merging>[1-6*]>&[12])
  | (?P<redirection>[1-6*]?>>?)
  | (?P<string>{_UNNAMED_STRING})
  | (?P<word>(?:{_UNNAMED_STRING} | \$\{{[\w:]*\}} | `[^\r\n] | [^\s;|&(){{}},`])++)
    """,
    re.VERBOSE | re.DOTALL,
)
_ASSIGNMENT = re.compile(r"(?:\[[\w.\[\]]++)?\$?[\w:.]++[ \t]*+\+?=")  # also a key in a table
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


class _Command:
    """A command, as far as it has been read."""

    def __init__(self, piped: str = "") -> None:
        self.piped = piped  # the text that it reads from a pipe, if the line shows that
        self.words: list[str] = []
        self.is_called = False  # after `&`, a string names a program
        self.operator = ""  # of a redirection whose file comes next
        self.redirections = ""  # as bash spells them

    def add(self, word: str, *, is_string: bool = False) -> None:
        if self.operator:
            if word.lower() != "$null":
                self.redirections += f" {self.operator} {shlex.quote(as_path(word))}"
            self.operator = ""
        elif is_string and not (self.words or self.is_called):
            self.words = ["echo", word]
        elif is_string and self.words:
            self.words.append(word)
        else:
            self.words.append(as_path(word))

    @property
    def printed(self) -> str:
        if self.words and self.words[0].lower() in ("echo", "write-output"):
            return "\n".join(self.words[1:])
        return ""

    def lines(self, nesting: int) -> list[str]:
        if not self.words or self.words[1:2] == [_BLOCK]:  # `try {…}`, or a case of a `switch`
            return []
        lines = bash_lines(self.words, self.piped)
        lines[-1] += self.redirections
        if nesting < _MAX_NESTING:
            lines += _lines_of(script_in(self.words), nesting + 1)
        return lines


def as_bash(line: str) -> str:
    return "\n".join(_lines_of(line[:MAX_LINE], 0))


def _lines_of(line: str, nesting: int) -> list[str]:
    """A bash line for each command. Those in brackets come before the one that they stand in."""
    lines = []
    command = _Command()
    outer = []  # the commands whose brackets are open
    place = 0
    while place < len(line):
        assignment = not command.words and _ASSIGNMENT.match(line, place)
        if assignment:
            place = assignment.end()
        token = _TOKEN.match(line, place)
        if not token:
            place += 1
            continue
        place = token.end()
        kind = token.lastgroup
        if kind in ("string", "word"):
            command.add(_PIECE.sub(_value_of, token[0]), is_string=kind == "string")
        elif kind == "redirection":
            command.operator = token[0].lstrip("123456*")
        elif kind == "call" and not command.words:
            command.is_called = True
        elif kind == "opening":
            command.add(_BLOCK if token[0] == "{" else _RESULT)
            outer.append(command)
            command = _Command()
        elif kind == "pipe":
            lines += command.lines(nesting)
            command = _Command(command.printed)
        elif kind in ("end", "closing") or token[0] == "&":
            lines += command.lines(nesting)
            command = _Command()
            if kind == "closing" and outer:
                command = outer.pop()
    return lines + command.lines(nesting)


def _value_of(piece: re.Match[str]) -> str:
    """The text of a string, or of an escaped character."""
    text = piece[piece.lastgroup or 0]
    if piece.lastgroup == "single":
        return text.replace("''", "'")
    if piece.lastgroup == "double":
        text = text.replace('""', '"')
    if piece.lastgroup in ("double", "expanded_here"):
        return re.sub(r"(?s)`(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), text)
    return text

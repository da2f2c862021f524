"""The files that a shell command plainly reads or writes. It knows the usual programs, and runs nothing."""

from __future__ import annotations

import os

from ustht_tui.agents.tool_call import ToolCall, absolute

_READERS = (
    "cat",
    "bat",
    "nl",
    "head",
    "tail",
    "less",
    "more",
    "sed",
    "awk",
    "cut",
    "jq",
    "diff",
    "grep",
    "rg",
)
_SHELLS = ("sh", "bash", "zsh")
_LEADING = ("sudo", "env", "time", "command", "if", "then", "else", "do", "{", "!")  # a command follows
_OPERATORS = "();<>|&\n"
_MAX_CHARACTERS = 4000  # that are looked at, without here-documents
_MAX_MATCHES = 200  # of one wildcard


def shell_call(command: str, folder: str) -> ToolCall:
    call = ToolCall(folder)
    call.command = command
    if any(sign in command for sign in (*_READERS, "tee", "<", ">")):
        _add_files(call, command, folder)
    return call


def _add_files(call: ToolCall, command: str, folder: str) -> None:
    """Go through the simple commands, following `cd`."""
    words: list[str] = []
    redirection = ""
    for token in [*_tokens(command), ";"]:
        is_operator = bool(token) and not token.strip(_OPERATORS)
        if is_operator and token.rstrip("&").endswith(("<", ">")):
            redirection = token
        elif is_operator:
            folder = _add_operands(call, words, folder)
            words = []
            redirection = ""
        elif redirection:
            if redirection == "<":
                call.reads += _files(token, folder)
            elif redirection.endswith(">") and not token.startswith("/dev/"):
                call.add_write(absolute(token, folder))
            redirection = ""
        elif words or not ("=" in token or token in _LEADING):
            words.append(token)


def _add_operands(call: ToolCall, words: list[str], folder: str) -> str:
    """Add the files of one simple command. Returns the folder in which the next one runs."""
    if len(words) < 2:
        return folder
    program = os.path.basename(words[0])
    options = [word for word in words[1:] if word.startswith("-")]
    operands = [word for word in words[1:] if not word.startswith("-")]
    if program == "cd":
        return absolute(words[-1], folder)
    if program in _SHELLS and operands and any(option.endswith("c") for option in options):
        _add_files(call, operands[0], folder)
    elif program == "tee":
        for operand in operands:
            call.add_write(absolute(operand, folder))
    elif program in _READERS:
        paths = [path for operand in operands for path in _files(operand, folder)]
        if program == "sed" and any(option.startswith(("-i", "--in-place")) for option in options):
            for path in paths:
                call.add_write(path)
        else:
            call.reads += paths
    return folder


def _files(word: str, folder: str) -> list[str]:
    """The files that a word stands for. A pattern or a script is none, since no file has its name."""
    path = absolute(word, folder)
    if os.path.isfile(path):
        return [path]
    parent, pattern = os.path.split(path)
    if "*" not in pattern or not os.path.isdir(parent):
        return []
    from fnmatch import filter as matching

    names = sorted(matching(os.listdir(parent), pattern))[:_MAX_MATCHES]
    return [os.path.join(parent, name) for name in names if not name.startswith(".")]


def _tokens(command: str) -> list[str]:
    """The words and operators, up to a quotation that doesn't end."""
    import shlex

    text = _without_here_documents(command).replace("\\\n", " ")[:_MAX_CHARACTERS]
    lexer = shlex.shlex(text, posix=True, punctuation_chars=_OPERATORS)
    lexer.whitespace = " \t\r"
    lexer.whitespace_split = True
    lexer.commenters = ""  # or it would take the line break with the comment
    tokens = []
    try:
        for token in lexer:
            tokens.append(token)
    except ValueError:
        return tokens
    return tokens


def _without_here_documents(command: str) -> str:
    """The command's own lines, but for those that are only a comment."""
    kept = []
    ending = ""
    for line in command.split("\n"):
        if ending:
            if line.strip() == ending:
                ending = ""
        elif not line.lstrip().startswith("#"):
            kept.append(line)
            following = line.partition("<<")[2].lstrip("-").split()
            if following and not following[0].startswith("<"):
                ending = following[0].strip("'\"\\;)")
    return "\n".join(kept)

"""The files that a command plainly changes: by a redirection, or as `rm`, `mv` and `sed -i` do.

What a script or a build changes can't be seen in its line.
"""

from __future__ import annotations

import posixpath

from ustht_tui.text.shell.invocation import Invocation, joined
from ustht_tui.text.shell.options import Arguments

# Programs that change each operand, with their options that take a value.
_CHANGE_EACH = {
    "rm": "",
    "rmdir": "",
    "unlink": "",
    "shred": "-n -s",
    "touch": "-d -r -t",
    "truncate": "-s -r --size --reference",
    "tee": "",
}
_COPY = ("cp", "mv", "ln", "install", "rsync")
_COPY_VALUED = "-t --target-directory -S --suffix -m -o -g -e --exclude --include"
# Programs that save their result under one of these options.
_SAVE_AS = {"curl": "-o --output", "wget": "-O --output-document", "sort": "-o --output"}
_GIT_CHANGES = ("rm", "mv")


class Write:
    """A path that a command changes, with the text that it puts there if the line shows that."""

    def __init__(self, path: str, text: str = "", *, is_tree: bool = False, is_whole: bool = False) -> None:
        self.path = path  # absolute, below `~`, or relative to where the line starts. It may hold `*`
        self.text = text
        self.is_tree = is_tree  # if it is a folder, all that is in it goes too
        self.is_whole = is_whole  # the text replaces all that the file holds


def writes_of(invocation: Invocation) -> list[Write]:
    """What one command changes."""
    found = [Write(word, invocation.printed, is_whole=not invocation.appends) for word in invocation.outputs]
    found += _by_arguments(invocation)
    for write in found:
        write.path = invocation.path_of(write.path)
    return found


def _by_arguments(invocation: Invocation) -> list[Write]:
    program = invocation.program
    words = invocation.arguments
    if program in _CHANGE_EACH:
        return _each_operand(invocation)
    if program in _COPY:
        return _copied(program, words)
    if program in ("sed", "perl"):
        return _edited_in_place(words)
    if program in _SAVE_AS:
        valued = _SAVE_AS[program]
        return [Write(path) for path in [Arguments(words, valued).value_of(*valued.split())] if path]
    if program == "dd":
        return [Write(word.removeprefix("of=")) for word in words if word.startswith("of=")]
    if program == "find":
        return _deleted_by_find(words)
    if program == "git":
        return _changed_by_git(words)
    return []


def _each_operand(invocation: Invocation) -> list[Write]:
    arguments = Arguments(invocation.arguments, _CHANGE_EACH[invocation.program])
    is_tree = invocation.program == "rm" and arguments.has("-r", "-R", "--recursive")
    is_whole = not arguments.has("-a", "--append")
    return [
        Write(word, invocation.printed, is_tree=is_tree, is_whole=is_whole) for word in arguments.operands
    ]


def _copied(program: str, words: list[str]) -> list[Write]:
    """The target of a copy or a move, each source's place in it should it be a folder, and what is moved away."""
    arguments = Arguments(words, _COPY_VALUED)
    sources = arguments.operands
    target = arguments.value_of("-t", "--target-directory")
    if not target and len(sources) > 1:
        target = sources.pop()
    if not target:
        return []
    found = []
    has_extension = "." in posixpath.basename(target).strip(".")
    if len(sources) > 1 or not has_extension:
        found = [Write(posixpath.join(target, posixpath.basename(source))) for source in sources]
    found.append(Write(target))
    if program == "mv":
        found += [Write(source, is_tree=True) for source in sources]
    return found


def _edited_in_place(words: list[str]) -> list[Write]:
    """The files of `sed -i` or `perl -i`, with what the script puts into them."""
    words = [_without_backup_suffix(word) for word in words if word]  # macOS wants `-i ''`
    arguments = Arguments(words, "-e --expression -f --file")
    if not arguments.has("-i", "--in-place"):
        return []
    files = arguments.operands
    script = arguments.value_of("-e", "--expression")
    if not arguments.has("-e", "--expression", "-f", "--file") and files:
        script = files.pop(0)
    return [Write(file, _added_by(script)) for file in files]


def _without_backup_suffix(word: str) -> str:
    """`-i` for `-i.bak`, whose letters are no options."""
    if word.startswith("-") and "i." in word[:4]:
        return word.partition(".")[0]
    return word


def _added_by(script: str) -> str:
    """The replacement of a script such as `s/old/new/`, unless the old text holds it already."""
    if len(script) < 2 or script[0] != "s" or script[1].isalnum():
        return ""
    old, _, rest = script[2:].partition(script[1])
    new = rest.partition(script[1])[0]
    if new in old:
        return ""
    return new


def _deleted_by_find(words: list[str]) -> list[Write]:
    """The folders in which `find` deletes."""
    if "-delete" not in words and "rm" not in words:
        return []
    found = []
    for word in words:
        if word.startswith(("-", "(", "!")):
            break
        found.append(Write(word))
    return found


def _changed_by_git(words: list[str]) -> list[Write]:
    """The files of `git rm` and `git mv`."""
    arguments = Arguments(words, "-C -c")
    subcommand, *paths = arguments.operands or [""]
    if subcommand not in _GIT_CHANGES or arguments.has("--cached", "-n", "--dry-run"):
        return []
    return [Write(joined(arguments.value_of("-C"), path), is_tree=True) for path in paths]

"""The files that a command plainly changes: by a redirection, or as `rm`, `mv` and `sed -i` do.

What a script or a build changes can't be seen in its line.
"""

from __future__ import annotations

import posixpath

from ustht_tui.text.shell.invocation import Invocation, joined
from ustht_tui.text.shell.options import Arguments
from ustht_tui.text.shell.wrappers import run_by_find

# Programs that change each operand, with their options that take a value.
_CHANGE_EACH = {
    "rm": "",
    "rmdir": "",
    "unlink": "",
    "shred": "-n -s",
    "touch": "-d -r -t --date --reference",
    "truncate": "-s -r --size --reference",
    "tee": "",
}
_COPY = ("cp", "mv", "ln", "install", "rsync")
_COPY_VALUED = "-t --target-directory -S --suffix -m -o -g"
_RSYNC_VALUED = "-e -f --filter --exclude --include --exclude-from --include-from --files-from --link-dest"
_PERL_VALUED = "-e -E -I -M -m"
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
        self.old = ""  # otherwise, the part that it replaces
        self.source = ""  # of a copy: what is copied, spelled as `path` is


def writes_of(invocation: Invocation) -> list[Write]:
    """What one command changes."""
    found = [Write(word, invocation.printed, is_whole=not invocation.appends) for word in invocation.outputs]
    found += _by_arguments(invocation)
    for write in found:
        write.path = invocation.path_of(write.path)
        write.source = write.source and invocation.path_of(write.source)
    return found


def _by_arguments(invocation: Invocation) -> list[Write]:
    program = invocation.program
    words = invocation.arguments
    if "--help" in words:
        return []
    if program in _CHANGE_EACH:
        return _each_operand(invocation)
    if program in _COPY:
        return _copied(program, words)
    if program in ("sed", "gsed", "perl"):
        return _edited_in_place(program, words)
    if program in _SAVE_AS:
        valued = _SAVE_AS[program]
        return [Write(path) for path in [Arguments(words, valued).value_of(*valued.split())] if path]
    if program == "dd":
        return [Write(word.removeprefix("of=")) for word in words if word.startswith("of=")]
    if program == "find":
        return _changed_by_find(words)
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
    if program == "rsync":
        arguments = Arguments(words, _RSYNC_VALUED)
        if arguments.has("-n", "--dry-run", "--list-only") or ":" in "".join(arguments.operands[-1:]):
            return []  # it only lists, or writes on another machine
    sources = arguments.operands
    target = arguments.value_of("-t", "--target-directory")
    if not target and len(sources) > 1:
        target = sources.pop()
    if not target:
        return []
    found = []
    has_extension = "." in posixpath.basename(target).strip(".")
    if len(sources) > 1 or not has_extension:
        found = [_copy(source, posixpath.join(target, posixpath.basename(source))) for source in sources]
    found += [_copy(source, target) for source in sources]
    if program == "mv":
        found += [Write(source, is_tree=True) for source in sources]
    return found


def _copy(source: str, target: str) -> Write:
    write = Write(target)
    write.source = source
    return write


def _edited_in_place(program: str, words: list[str]) -> list[Write]:
    """The files of `sed -i` or `perl -i`, with what the script puts into them."""
    words = [_without_backup_suffix(word) for word in words if word]  # macOS wants `-i ''`
    arguments = Arguments(words, "-e --expression -f --file")
    if program == "perl":
        arguments = Arguments(words, _PERL_VALUED, stop=True)
    if not arguments.has("-i", "--in-place"):
        return []
    files = arguments.operands
    script = arguments.value_of("-e", "--expression")
    if not arguments.has("-e", "--expression", "-f", "--file") and files:
        script = files.pop(0)
    return [_substituted(file, script) for file in files]


def _without_backup_suffix(word: str) -> str:
    """`-i` for `-i.bak`, whose letters are no options."""
    if word.startswith("-") and "i." in word[:4]:
        return word.partition(".")[0]
    return word


def _substituted(file: str, script: str) -> Write:
    """The change that a script makes to a file, with both texts if it is like `s/old/new/`."""
    write = Write(file)
    if len(script) > 1 and script[0] == "s" and not script[1].isalnum():
        old, _, rest = script[2:].replace("\\", "").partition(script[1])
        write.old = old
        write.text = rest.partition(script[1])[0]
    return write


def _changed_by_find(words: list[str]) -> list[Write]:
    """The folders in which `find` deletes or edits what it finds."""
    actions = [Invocation(action, ".") for action in run_by_find(words)]
    changed = [write.path for one in actions if one.program != "find" for write in _by_arguments(one)]
    if "-delete" not in words and "{}" not in changed:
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

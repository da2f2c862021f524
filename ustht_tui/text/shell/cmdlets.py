"""PowerShell's commands for files and folders, as the bash commands that do the same."""

from __future__ import annotations

import posixpath
import re
import shlex

# Each cmdlet with its aliases, and the parameters that it takes without a name.
_CMDLETS = {
    "set-content clear-content clc": "path value",
    "add-content ac": "path value",
    "out-file": "path encoding",
    "tee-object tee": "path",
    "new-item ni": "path",
    "remove-item ri rm rmdir rd del erase": "path",
    "copy-item cpi cp copy": "path destination",
    "move-item mi mv move": "path destination",
    "rename-item rni ren": "path newname",
    "get-content gc cat type": "path",
    "set-location sl cd chdir": "path",
    "push-location pushd": "path",
    "pop-location popd": "path",
}
_BY_NAME = {
    name: (names.split()[0], order.split()) for names, order in _CMDLETS.items() for name in names.split()
}
_PROGRAMS = {"get-content": "cat", "set-location": "cd", "push-location": "pushd", "pop-location": "popd"}
_VALUELESS = "recurse force append whatif confirm verbose nonewline noclobber passthru raw wait asbytestream"
_VALUED = (
    "path literalpath filepath value inputobject destination name newname itemtype type encoding filter include"
    " exclude erroraction ea totalcount tail head first last width variable"
)
_SAME = {"literalpath": "path", "filepath": "path", "inputobject": "value", "type": "itemtype"}
_ALSO_PROGRAMS = ("rm", "cp", "mv", "cat", "tee", "rmdir")  # on Linux and macOS, with options such as `-rf`
_SCRIPT_OPTIONS = {"cmd": ("/c",), "pwsh": ("-c", "-command"), "powershell": ("-c", "-command")}


def as_path(word: str) -> str:
    """A path as Git Bash spells it: `/c/work` for `C:\\work`."""
    return re.sub(r"^([A-Za-z]):/", r"/\1/", word.replace("\\", "/"))


def script_in(words: list[str]) -> str:
    """The code that a command is given to run, as by `cmd /c` or `Invoke-Expression`."""
    name = words[0].lower().removesuffix(".exe")
    if name in ("invoke-expression", "iex"):
        return " ".join(words[1:])
    for place, word in enumerate(words, start=1):
        if word.lower() in _SCRIPT_OPTIONS.get(name, ()):
            return " ".join(words[place:])
    return ""


def bash_lines(words: list[str], piped: str) -> list[str]:
    """A command as it was typed, and what it does to files if it is one of our cmdlets."""
    name = words[0].lower()
    as_typed = " ".join(map(_quoted, words))
    if name == "write-output":
        return [shlex.join(["echo", *words[1:]])]
    if name not in _BY_NAME:
        return [as_typed]
    cmdlet, order = _BY_NAME[name]
    given = _parameters(words[1:], order)
    if name in _ALSO_PROGRAMS and "" in given:
        return [as_typed]
    lines = []
    if name not in (*_ALSO_PROGRAMS, *_PROGRAMS.values()):  # a guard may name the cmdlet itself
        lines.append(as_typed)
    if "whatif" in given:
        return ["true"]
    return [*lines, _equivalent(cmdlet, given, piped)]


def _quoted(word: str) -> str:
    """Unlike `shlex.quote`, quote every word, since a bare `if` or `==` would be bash's own."""
    return "'" + word.replace("'", "'\\''") + "'"


def _parameters(words: list[str], order: list[str]) -> dict[str, list[str]]:
    """The values by each parameter's full name. Those of one that we don't know are under ""."""
    given: dict[str, list[str]] = {}
    unnamed = []
    remaining = iter(words)
    for word in remaining:
        if not re.match("-[-A-Za-z]", word):
            unnamed.append(word)
            continue
        typed, _, value = word[1:].partition(":")
        known = f"{_VALUELESS} {_VALUED}".split()
        name = next((name for name in known if name.startswith(typed.lower())), "")
        if not value and name not in _VALUELESS.split():
            value = next(remaining, "")
        given.setdefault(_SAME.get(name, name), []).append(value)
    free = [name for name in order if name not in given]
    if unnamed and free[-1:] == ["destination"]:
        given[free.pop()] = [unnamed.pop()]
    for name in free[:-1]:
        given[name] = unnamed[:1]
        del unnamed[:1]
    given.setdefault((free or order)[-1], []).extend(unnamed)  # the rest of a list such as `a, b`
    return given


def _equivalent(cmdlet: str, given: dict[str, list[str]], piped: str) -> str:
    paths = _paths_in(given)
    if cmdlet in _PROGRAMS:
        return shlex.join([_PROGRAMS[cmdlet], *paths])
    if cmdlet == "remove-item":
        options = [f"-{name[0]}" for name in ("recurse", "force") if name in given]
        return shlex.join(["rm", *options, *paths])
    if cmdlet in ("copy-item", "move-item"):
        program = {"copy-item": "cp", "move-item": "mv"}[cmdlet]
        return shlex.join([program, *paths, *map(as_path, given.get("destination") or ["."])])
    if cmdlet == "rename-item" and paths:
        target = posixpath.join(posixpath.dirname(paths[0]), as_path("".join(given.get("newname", ()))))
        return shlex.join(["mv", paths[0], target])
    if "directory".startswith("".join(given.get("itemtype", ["file"])).lower()):
        return shlex.join(["mkdir", *paths])
    if cmdlet == "tee-object":
        return shlex.join(["tee", *paths])
    operator = ">"
    if cmdlet == "add-content" or "append" in given:
        operator = ">>"
    text = "\n".join(given.get("value", ())) or piped
    return " ".join(["echo", shlex.quote(text), *(f"{operator} {shlex.quote(path)}" for path in paths)])


def _paths_in(given: dict[str, list[str]]) -> list[str]:
    """The files that a cmdlet is given. `Env:CI` is none, and a filter leaves open which ones `*` stands for."""
    paths = [as_path(word) for word in given.get("path", ()) if not re.match(r"\w\w+:", word)]
    if "name" in given:
        return [posixpath.join(folder, as_path(given["name"][0])) for folder in paths or ["."]]
    if given.keys() & {"filter", "include", "exclude"}:
        return [path for path in paths if path.strip("./*")]
    return paths

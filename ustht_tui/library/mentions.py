"""Paths, scripts and package managers that a text names, and the project no longer has. In doubt, nothing is said."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from ustht_tui.library.access import read_or_stand_in, read_settings
from ustht_tui.library.tree import GENERATED, Tree
from ustht_tui.messages import Message, Problem
from ustht_tui.text.markdown import fences

Numbered = Iterable[tuple[int, str]]

_FOLDER = r"(?:[\w.-]{1,80}/)"
_PATH = re.compile(
    r"(?<![\w/.:@~$*{}<>\]\\-])(?:~?/)?"
    rf"{_FOLDER}{{1,12}}[\w.-]{{1,80}}\.[A-Za-z][A-Za-z0-9]{{0,5}}(?![\w/*{{<-]|\.[\w*{{])"
    rf"|(?<=`){_FOLDER}{{2,12}}(?=`)",
    re.ASCII,
)
_LINK_TARGET = re.compile(r"\]\([^()]*\)")
_USUAL_FOLDERS = frozenset({"src", "lib", "app", "docs", "scripts", "tests", "test", "config", "packages"})
_PLACEHOLDER = re.compile(
    r"YYYY|XX|NN|xxx|foo|(?<![a-z])(?:[Mm]y|[Yy]our)[-_A-Z]|[-_][Nn]ame\b|path/to|\b[xX]\."
    r"|specific|example|\.(?:gif|png|jpe?g|mp4|log|db|sqlite3?|zip)$"
)
_KNOWN_ABSENT = re.compile(
    r"\b(?:delet|remov|renam|mov|replac|dropp|retir|creat|generat|archiv)(?:e|ed|es|ing)\b"
    r"|ignored?\b|not (?:yet )?exist|n't exist|→|->"
    r"|\b(?:no longer|used to|formerly|gone|was|were|old|planned|will|would|examples?|e\.g|branch)\b"
    r"|\b(?:such as|like|optional(?:ly)?|if (?:present|it exists|available)|outputs?|writes|saved?)\b"
    r"|删|移除|移到|改名|重命名|不存在|废弃|生成|新建|创建|例如|比如|示例|如[ `：]",
    re.IGNORECASE,
)
_DENIED = re.compile(
    r"(?i)\b(?:never|not|no|avoid|instead|legacy)\b|n['’]t\b|❌|不要|不用|不再|不得|禁止|别用|勿|而非"
)
_TYPED = r"(?:^\s*(?:\$ )?|`|&& |\b[Rr]un |[行用跑] ?)"  # where a command starts
_MAKE = re.compile(rf"{_TYPED}make (?!(?:sure|it|a|an|the|to)\b)([a-z][\w-]*)(?![\w=/.*<{{:-])", re.ASCII)
_SCRIPT = re.compile(
    r"\b(?:(?:npm|pnpm|yarn|bun) run |(?:pnpm|yarn|bun) (?=[\w-]+:))([a-z][\w:-]*\w)(?![\w/*<{:-]|\.\w)",
    re.ASCII,
)
_LOCKS = (
    {"npm": "package-lock.json", "pnpm": "pnpm-lock.yaml", "yarn": "yarn.lock", "bun": "bun.lock bun.lockb"},
    {"uv": "uv.lock", "poetry": "poetry.lock", "pipenv": "Pipfile.lock", "pdm": "pdm.lock"},
)
_NAMES = "|".join(name for family in _LOCKS for name in family)
_MANAGER = re.compile(
    rf"(?:\b[Uu]se |用 ?)[`*]*({_NAMES})\b(?!:|[ `]*(?:run|pack|publish|view|link|registry)\b)"
    rf"|\b({_NAMES}) (?:install|ci|add|sync)\b(?!.* (?:-g|--global)\b)",
    re.ASCII,
)
_SHELLS = ("", "sh", "bash", "shell", "zsh", "console")


class Mentions:
    def __init__(self, tree: Tree, *, personal: bool = False) -> None:
        """A `personal` text is about no one project, so only its absolute paths can be checked."""
        self.tree = tree
        self.personal = personal

    def in_file(self, path: Path, lines: Sequence[str], start: int = 0) -> list[Problem]:
        """Of code blocks, only the commands in a shell's count: the rest are examples."""
        prose, shell = dict(enumerate(lines[start:], start)), {}
        for fence in fences(lines):
            for number in range(fence.start, fence.stop):
                if prose.pop(number, None) and fence.language in _SHELLS:
                    shell[number] = lines[number].partition("#")[0]
        linkless = [(number, _LINK_TARGET.sub("]", line)) for number, line in prose.items()]
        linkless += [
            (n, line) for n, line in shell.items() if re.match(r"\s*(\./|(ba)?sh |python3? |node )", line)
        ]
        gone = self.missing_paths(linkless, [path.parent])
        found = [(number, Message("context.missing_path", name=name)) for number, name in gone]
        found += self.stale_commands(sorted({**prose, **shell}.items()))
        return [Problem("warning", message, path, number + 1) for number, message in found]

    def missing_paths(self, lines: Numbered, nearby: Sequence[Path] = ()) -> list[tuple[int, str]]:
        first: dict[str, int] = {}
        for number, line in lines:
            names = _PATH.findall(line) if "/" in line else []
            if names and not _KNOWN_ABSENT.search(rest := _PATH.sub("", line)) and not _forbids(line, rest):
                for name in names:
                    first.setdefault(name, number)
        gone = [name for name in first if self._is_missing(name, nearby)]
        inside = [base for base in (self.tree.root, *nearby) if base.is_relative_to(self.tree.root)]
        spellings = {
            (base.relative_to(self.tree.root) / name).as_posix() + "/" * name.endswith("/"): name
            for name in gone
            for base in inside
            if name[0] not in "/~"
        }
        ignored = {spellings.get(spelling) for spelling in self.tree.ignored(spellings)}
        return [(first[name], name) for name in gone if name not in ignored]

    def _is_missing(self, written: str, nearby: Sequence[Path]) -> bool:
        name, root = written.removeprefix("./").rstrip("/"), self.tree.root
        *folders, _ = parts = name.split("/")
        if any(re.search(r"^\.\.|\w\.\w{1,4}$", folder) for folder in folders) or _PLACEHOLDER.search(name):
            return False  # `a.py/b.py`, a host, or a pattern
        if name.startswith(("/", "~")):
            path = Path(os.path.expanduser(name))
            ours = path.is_relative_to(Path.home()) and os.path.isdir(path.parent) and name[:3] != "~/."
            return (ours or path.is_relative_to(root)) and not os.path.lexists(path)
        bases = (root, *nearby)
        if self.personal or any(os.path.lexists(base / name) for base in bases) or GENERATED & set(parts):
            return False
        if name[0] == "." and not any(os.path.isdir((base / name).parent) for base in bases):
            return False  # a tool fills its hidden folder as it runs
        is_script = not folders and name.endswith(".sh")
        known = parts[0] in _USUAL_FOLDERS or any(os.path.isdir(base / parts[0]) for base in bases)
        return (is_script or known) and not self.tree.named(name)

    def stale_commands(self, lines: Numbered) -> Iterator[tuple[int, Message]]:
        first: dict[Message, int] = {}
        for number, line in lines:
            found = list(self._commands_in(line))
            for message in found if found and not _KNOWN_ABSENT.search(line.partition("`")[0]) else ():
                first.setdefault(message, number)
        return ((number, message) for message, number in first.items())

    def _commands_in(self, line: str) -> Iterator[Message]:
        for match in _MAKE.finditer(line) if "make " in line else ():
            if not _is_denied(line, match) and not self._has_target(match[1]):
                yield Message("context.missing_target", name=match[1])
        for match in _SCRIPT.finditer(line):
            runs_programs = match[0].startswith(("bun", "yarn")) and ":" not in match[1]
            if self._scripts is not None and match[1] not in self._scripts and not runs_programs:
                yield from [Message("context.missing_script", name=match[1])] * (not _is_denied(line, match))
        for match in _MANAGER.finditer(line):
            named = match[1] or match[2]
            locks = self._locks(named)
            if locks and named not in locks and not _is_denied(line, match):
                right, lock = next(iter(locks.items()))
                offered_too = re.search(rf"\b{right}\b", line) and not _DENIED.search(line)
                if not offered_too:
                    yield Message("context.wrong_manager", name=named, lock=lock, right=right)

    def _locks(self, manager: str) -> dict[str, str]:
        """Of the managers that could stand in for this one, those that have a lock file here."""
        family = next(family for family in _LOCKS if manager in family)
        return {
            name: lock
            for name, locks in family.items()
            for lock in locks.split()
            if os.path.exists(self.tree.root / lock) or self.tree.named(lock)
        }

    @cached_property
    def _scripts(self) -> set[str] | None:
        """Of every package; None where there is none."""
        tables = [read_settings(path).get("scripts") for path in self.tree.named("package.json")]
        return {name for table in tables if isinstance(table, dict) for name in table} if tables else None

    @cached_property
    def _makefiles(self) -> str:
        names = (name for name in self.tree.files if re.search(r"(?i)(^|/)(gnu)?makefile[^/]*$|\.mk$", name))
        return "\n".join(read_or_stand_in(self.tree.root / name).text for name in names)

    def _has_target(self, name: str) -> bool:
        """Without a makefile, one may be generated. A target that is computed may be anything that is named."""
        text, word = self._makefiles, rf"(?<![\w-]){re.escape(name)}(?![\w-])"
        heads = re.findall(r"^([^\s#:=][^#:=\n]*)::?(?!=)", text, re.MULTILINE)
        targets = [target for head in heads for target in head.split()]
        if not text or any(re.fullmatch(re.escape(t).replace("%", ".+"), name) for t in targets):
            return True
        return any(target.startswith("$") for target in targets) and bool(re.search(word, text))


def _is_denied(line: str, match: re.Match[str]) -> bool:
    """As in "use pnpm, never npm install"."""
    return bool(_DENIED.search(re.split(r"[.;。；，]\s|[。；，]", line[: match.end()])[-1]))


def _forbids(line: str, rest: str) -> bool:
    """What must not be there is rightly missing. What must not be edited should be there."""
    return bool(_DENIED.search(rest)) and not re.search(r"(?i)\b(edit|modify|touch|change)\b|改|动", line)

"""Finding the paths, scripts and package managers that a text names and the project lacks.

In doubt, nothing is reported.
"""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from ustht_tui.agents.registry import LIBRARY_AGENTS
from ustht_tui.library.access import read_or_stand_in, read_settings
from ustht_tui.library.asides import asides
from ustht_tui.library.tree import GENERATED, Tree
from ustht_tui.messages import Message, Problem
from ustht_tui.text.markdown import fences

Numbered = Iterable[tuple[int, str]]  # lines, each with its position in its file

_FOLDER = r"(?:[\w.-]{1,80}/)"
# A file's path with at least one folder, or a folder's path in backticks.
_PATH = re.compile(
    r"(?<![\w/.:@~$*{}<>\]\\-])(?:~?/)?"
    rf"{_FOLDER}{{1,12}}[\w.-]{{1,80}}\.[A-Za-z][A-Za-z0-9]{{0,5}}(?![\w/*{{<-]|\.[\w*{{])"
    rf"|(?<=`){_FOLDER}{{2,12}}(?=`)",
    re.ASCII,
)
_SOURCE = re.compile(
    r"\.(?:py|[cm]?[jt]sx?|vue|svelte|go|rs|java|kt|swift|rb|php|cs|c|cc|cpp|h|dart|exs?|sh|ps1)$"
)
_LINK_TARGET = re.compile(r"\]\([^()]*\)")
_USUAL_FOLDERS = frozenset({"src", "lib", "app", "docs", "scripts", "tests", "test", "config", "packages"})
# The hidden folders that people write themselves.
_WRITTEN_BY_HAND = {".github", ".agents", *(agent.folder for agent in LIBRARY_AGENTS.values())}
# A path that is only an example, or names a file that is made at run time.
_PLACEHOLDER = re.compile(
    r"YYYY|XX|NN|xxx|xyz|foo|(?<![a-z])(?:[Mm]y|[Yy]our)[-_A-Z]|[-_][Nn]ame\b|path[/_]to|\b[xX]\."
    r"|specific|example|file_?name|\.(?:gif|png|jpe?g|mp4|log|db|sqlite3?|zip)$"
)
# Words by which a line itself says that what it names may not exist.
_KNOWN_ABSENT = re.compile(
    r"\b(?:delet|remov|renam|mov|replac|dropp|retir|creat|generat|archiv)(?:e|ed|es|ing)\b"
    r"|ignored?\b|not (?:yet )?exist|n't exist|→|->"
    r"|\b(?:no longer|used to|formerly|gone|was|were|old|planned|will|would|examples?|e\.g|branch)\b"
    r"|\b(?:such as|like|optional(?:ly)?|if (?:present|it exists|available)|outputs?|writes|saved?)\b"
    r"|\bcheck (?:if|whether)\b|\bif (?:the|this|a|your) (?:project|repo)|\b(?:repo|repository)['’]s\b|\badd $"
    r"|删|移除|移到|改名|重命名|不存在|废弃|生成|新建|创建|例如|比如|示例|如[ `：]",
    re.IGNORECASE,
)
# Words that forbid what follows.
_DENIED = re.compile(
    r"(?i)\b(?:never|not|no|avoid|instead|legacy)\b|n['’]t\b|❌|不要|不用|不再|不得|禁止|别用|勿|而非"
)
_TYPED = r"(?:^\s*(?:\$ )?|`|&& |\b[Rr]un |[行用跑] ?)"  # where a command starts
_MAKE = re.compile(rf"{_TYPED}make (?!(?:sure|it|a|an|the|to)\b)([a-z][\w-]*)(?![\w=/.*<{{:-])", re.ASCII)
_SCRIPT = re.compile(
    r"\b(?:(?:npm|pnpm|yarn|bun) run |(?:pnpm|yarn|bun) (?=[\w-]+:))([a-z][\w:-]*\w)(?![\w/*<{:-]|\.\w)",
    re.ASCII,
)
# The package managers that can stand in for each other, with their lock files.
_LOCKS = (
    {"npm": "package-lock.json", "pnpm": "pnpm-lock.yaml", "yarn": "yarn.lock", "bun": "bun.lock bun.lockb"},
    {"uv": "uv.lock", "poetry": "poetry.lock", "pipenv": "Pipfile.lock", "pdm": "pdm.lock"},
)
_NAMES = "|".join(name for family in _LOCKS for name in family)
# What follows a manager's name where it is the one to use, unlike in "use npm scripts".
_AS_A_CHOICE = r"[,.;(，。；（]|(?:for|to|as|and|not|never|only|instead)\b|管理|安装|作为|而"
_MANAGER = re.compile(
    rf"(?:\b[Uu]se |用 ?)[`*]*({_NAMES})\b(?=[`* ]*(?:$|{_AS_A_CHOICE}))"
    rf"|\b({_NAMES}) (?:install|ci|sync)\b(?! [@\w]|` into |.* (?:-g|--global)\b)",
    re.ASCII,
)
_SHELLS = ("", "sh", "bash", "shell", "zsh", "console")
_RUNS_A_FILE = re.compile(r"\s*(\./|(ba)?sh |python3? |node )")
_NO_FOLDER_NAME = re.compile(r"^\.\.|\w\.\w{1,4}$")  # as in `a.py/b.py`, or a host
_MAKEFILE = re.compile(r"(?i)(^|/)(gnu)?makefile[^/]*$|\.mk$")


class Mentions:
    """Checks what texts name against one project's files."""

    def __init__(self, tree: Tree, *, personal: bool = False) -> None:
        """A `personal` text is about no one project, so only its absolute paths can be checked."""
        self.tree = tree
        self.personal = personal

    def in_file(self, path: Path, lines: Sequence[str], start: int = 0) -> list[Problem]:
        """Warn of missing paths and broken commands in a markdown file, from line `start` on.

        Only the code blocks of a shell are checked, since the rest are examples.
        """
        left_out = asides(lines)
        prose = {number: line for number, line in enumerate(lines[start:], start) if number not in left_out}
        shell = {}
        for fence in fences(lines):
            for number in range(fence.start, fence.stop):
                line = prose.pop(number, None)
                if line and fence.language in _SHELLS:
                    shell[number] = line.partition("#")[0]
        naming_paths = [(number, _LINK_TARGET.sub("]", line)) for number, line in prose.items()]
        naming_paths += [(number, line) for number, line in shell.items() if _RUNS_A_FILE.match(line)]
        gone = self.missing_code(naming_paths, [path.parent])
        found = [(number, Message("context.missing_path", name=name)) for number, name in gone]
        found += self.stale_commands(sorted({**prose, **shell}.items()))
        return [Problem("warning", message, path, number + 1) for number, message in found]

    def missing_code(self, lines: Numbered, nearby: Sequence[Path]) -> list[tuple[int, str]]:
        """Those `missing_paths` that are source files. Folders, data and documents are too often made later."""
        missing = [
            (number, name) for number, name in self.missing_paths(lines, nearby) if _SOURCE.search(name)
        ]
        if missing and not any(map(_SOURCE.search, self.tree.files)):
            return []  # instructions that are to be copied into a project, or code that is yet to be written
        return [(number, name) for number, name in missing if not self._is_import_name(name)]

    def _is_import_name(self, name: str) -> bool:
        """Whether it is the name by which TypeScript imports a file that exists: `a.js` for `a.ts`."""
        stem = name.removeprefix("./").removesuffix(".js")
        return name.endswith(".js") and bool(self.tree.named(f"{stem}.ts"))

    def missing_paths(self, lines: Numbered, nearby: Sequence[Path] = ()) -> list[tuple[int, str]]:
        """Each path that the lines name and that doesn't exist, with the first line that names it.

        A relative path may start at the project's root, or at a `nearby` folder.
        """
        first_line: dict[str, int] = {}
        for number, line in lines:
            for name in _paths_that_should_exist(line):
                first_line.setdefault(name, number)
        gone = [name for name in first_line if self._is_missing(name, nearby)]
        ignored = self._ignored_by_git(gone, nearby)
        return [(first_line[name], name) for name in gone if name not in ignored]

    def _ignored_by_git(self, names: list[str], nearby: Sequence[Path]) -> set[str | None]:
        """Those of the written paths that git ignores, which may rightly be absent from a checkout."""
        root = self.tree.root
        bases = [base.relative_to(root) for base in (root, *nearby) if base.is_relative_to(root)]
        written_as = {}  # by the path from the root
        for name in names:
            if name.startswith(("/", "~")):
                continue
            for base in bases:
                from_root = (base / name).as_posix()
                if name.endswith("/"):
                    from_root += "/"
                written_as[from_root] = name
        return {written_as.get(from_root) for from_root in self.tree.ignored(written_as)}

    def _is_missing(self, written: str, nearby: Sequence[Path]) -> bool:
        """Whether this is surely meant as a path of the project or the person, and nothing is there."""
        name = written.removeprefix("./").rstrip("/")
        root = self.tree.root
        parts = name.split("/")
        folders = parts[:-1]
        if any(map(_NO_FOLDER_NAME.search, folders)) or _PLACEHOLDER.search(name):
            return False
        if name.startswith(("/", "~")):
            path = Path(os.path.expanduser(name))
            is_hidden = name.startswith("~/.")
            is_persons = path.is_relative_to(Path.home()) and os.path.isdir(path.parent) and not is_hidden
            return (is_persons or path.is_relative_to(root)) and not os.path.lexists(path)
        bases = (root, *nearby)
        if self.personal or any(os.path.lexists(base / name) for base in bases) or GENERATED & set(parts):
            return False
        if name[0] == ".":  # a tool fills its hidden folder as it runs
            has_folder = any(os.path.isdir((base / name).parent) for base in bases)
            if parts[0] not in _WRITTEN_BY_HAND or not has_folder:
                return False
        is_script = not folders and name.endswith(".sh")
        in_known_folder = parts[0] in _USUAL_FOLDERS or any(os.path.isdir(base / parts[0]) for base in bases)
        return (is_script or in_known_folder) and not self.tree.named(name)

    def stale_commands(self, lines: Numbered) -> Iterator[tuple[int, Message]]:
        """A message for each command that can't work in this project, with the first line that has it."""
        first_line: dict[Message, int] = {}
        for number, line in lines:
            found = [*self._missing_targets(line), *self._missing_scripts(line), *self._wrong_managers(line)]
            if not found or _KNOWN_ABSENT.search(line.partition("`")[0]):
                continue
            for message in found:
                first_line.setdefault(message, number)
        return ((number, message) for message, number in first_line.items())

    def _missing_targets(self, line: str) -> Iterator[Message]:
        """A message for each `make TARGET` that no makefile has."""
        if "make " not in line:
            return
        for match in _MAKE.finditer(line):
            if not _is_denied(line, match) and not self._has_target(match[1]):
                yield Message("context.missing_target", name=match[1])

    def _missing_scripts(self, line: str) -> Iterator[Message]:
        """A message for each `npm run SCRIPT`, or the like, that no package.json has."""
        for match in _SCRIPT.finditer(line):
            script = match[1]
            if self._scripts is None or script in self._scripts:
                continue
            may_be_a_program = match[0].startswith(("bun", "yarn")) and ":" not in script
            if not may_be_a_program and not _is_denied(line, match):
                yield Message("context.missing_script", name=script)

    def _wrong_managers(self, line: str) -> Iterator[Message]:
        """A message for each package manager that the line recommends, where the lock file is another's."""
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
        found = {}
        for name, locks in family.items():
            for lock in locks.split():
                if os.path.exists(self.tree.root / lock) or self.tree.named(lock):
                    found[name] = lock
        return found

    @cached_property
    def _scripts(self) -> set[str] | None:
        """The names of the scripts in every package.json; None if there is no such file."""
        tables = [read_settings(path).get("scripts") for path in self.tree.named("package.json")]
        if not tables:
            return None
        return {name for table in tables if isinstance(table, dict) for name in table}

    @cached_property
    def _makefiles(self) -> str:
        """The text of all the project's makefiles."""
        names = filter(_MAKEFILE.search, self.tree.files)
        return "\n".join(read_or_stand_in(self.tree.root / name).text for name in names)

    def _has_target(self, name: str) -> bool:
        """Whether `make NAME` may work.

        It may if there is no makefile, since one could be generated. If some target is named by a variable, any word
        in the makefiles counts as a target.
        """
        text = self._makefiles
        if not text:
            return True
        rule_heads = re.findall(r"^([^\s#:=][^#:=\n]*)::?(?!=)", text, re.MULTILINE)
        targets = [target for head in rule_heads for target in head.split()]
        if any(re.fullmatch(re.escape(target).replace("%", ".+"), name) for target in targets):
            return True
        has_computed_target = any(target.startswith("$") for target in targets)
        return has_computed_target and bool(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", text))


def _paths_that_should_exist(line: str) -> list[str]:
    """The paths in a line, unless it says that they are gone, examples or forbidden."""
    if "/" not in line:
        return []
    names = _PATH.findall(line)
    if not names:
        return []
    rest = _PATH.sub("", line)
    if _KNOWN_ABSENT.search(rest):
        return []
    # What must not be there is rightly missing. What must not be edited should be there.
    if _DENIED.search(rest) and not re.search(r"(?i)\b(edit|modify|touch|change)\b|改|动", line):
        return []
    # Either will do in "`types/api.ts` or `types/api/`".
    return [name for name in names if f"{name.rpartition('.')[0]}/`" not in line or name.endswith("/")]


def _is_denied(line: str, match: re.Match[str]) -> bool:
    """Whether the match's own clause forbids it, as in "use pnpm, never npm install"."""
    clauses = re.split(r"[.;。；，]\s|[。；，]", line[: match.end()])
    return bool(_DENIED.search(clauses[-1]))

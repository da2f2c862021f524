"""A repository's mode, which decides the types of card that rank first in it, and the person's research profile.

The mode comes from a line in an instruction file (a "guide"), else from the skill's lock file, else from a guess.
"""

import fnmatch
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ustht_tui.agents.registry import INSTRUCTION_FILES
from ustht_tui.files import disk
from ustht_tui.files.diff import short_path
from ustht_tui.files.document import Document
from ustht_tui.files.plan import Plan
from ustht_tui.library import frontmatter
from ustht_tui.library.access import read_or_stand_in
from ustht_tui.library.cards.location import skill_folder
from ustht_tui.messages import Message, Problem, Refusal
from ustht_tui.text.display import fold
from ustht_tui.text.secrets import mask

MODES = ("engineering", "research", "general")
_GUIDE_LINE = re.compile(r"[-*>`\s]*lihan-cards mode[*`]*\s*[:：][*`\s]*(\w+)[*`.。\s]*(?:<!--.*)?", re.I)
_RESEARCH_SIGNS = ("*.tex", "*.bib", "*.ipynb", "paper", "papers", "experiments", "manuscript")
_ENGINEERING_SIGNS = (
    "pyproject.toml", "package.json", "Cargo.toml", "go.mod", "pom.xml", "build.gradle*", "CMakeLists.txt",
    "Makefile", "Gemfile", "composer.json", "setup.py", "*.sln", "src",
)  # fmt: skip
# Each mode, with names at the top of a repository that suggest it. The first match decides.
_SIGNS = (("engineering", (".specify",)), ("research", _RESEARCH_SIGNS), ("engineering", _ENGINEERING_SIGNS))


class Mode(NamedTuple):
    """A repository's mode, and where it came from."""

    name: str
    origin: Literal["guide", "lock", "guess"]
    inferred: bool  # guessed, now or when it was locked
    reason: Message | str
    path: Path | None  # of the file that says so

    def sentence(self) -> Message:
        """The line that tells a person the mode, and whether it was guessed or read from a file."""
        if self.origin == "guess":
            return Message("cards.mode_guessed", mode=self.name, reason=self.reason)
        code = "cards.mode_inferred" if self.inferred else "cards.mode_locked"
        return Message(code, mode=self.name, path=self.path and short_path(self.path, None))

    def to_json(self) -> dict[str, Any]:
        return {
            "mode": self.name,
            "origin": self.origin,
            "inferred": self.inferred,
            "reason": self.reason,
            "path": self.path and str(self.path),
        }


def chosen_mode(name: str) -> Mode:
    """A mode as it is once the person has chosen it, and it is stored in the lock file."""
    return Mode(name, "lock", False, Message("cards.mode_chosen"), lock_file())


def lock_file() -> Path:
    return skill_folder() / "repo-modes.yaml"


def profile_file() -> Path:
    return skill_folder() / "research_profile.yaml"


class _YamlFile:
    """A whole YAML file, wrapped in two `---` lines (as `fenced`) so that the frontmatter code can edit it."""

    def __init__(self, document: Document) -> None:
        self.document = document
        lines = document.lines()
        start = _content_start(lines)
        self.preamble = lines[:start]
        self.fenced = ["---", *lines[start:], "---"]
        self.head = frontmatter.parse(self.fenced, document.path)

    def problems(self) -> list[Problem]:
        """What is wrong with it, as warnings, on the lines of the real file."""
        shift = len(self.preamble) - 1  # our opening fence stands in the preamble's place
        problems = list(self.document.problems())
        for problem in self.head.problems:
            line = (problem.line or 1) + shift
            problems.append(problem._replace(line=max(1, line)))
        return [problem._replace(severity="warning") for problem in problems]


def _content_start(lines: list[str]) -> int:
    """The index after a YAML file's own `---`, which may follow comments and directives; 0 if it has none."""
    for index, line in enumerate(lines):
        if line.rstrip() == "---":
            return index + 1
        if line.strip() and not line.startswith(("#", "%")):
            break
    return 0


def _up_to_repository(project: Path) -> list[Path]:
    """The project and its parents, as far as the top of its repository. A home folder in git doesn't count."""
    folders = [project, *project.parents]
    for index, folder in enumerate(folders):
        if (folder / ".git").exists():
            if folder == Path.home():
                break
            return folders[: index + 1]
    return [project]


class Modes:
    """Finds a project's mode, as `current`, and plans changes to the lock file."""

    def __init__(self, project: Path) -> None:
        self.folders = _up_to_repository(project)
        self.locks = _YamlFile(read_or_stand_in(lock_file()))
        self.problems = self.locks.problems()
        self.key = self._key()
        self.current = self._from_guide() or self._from_lock() or self._guess()

    def _key(self) -> str:
        """The repository's key as the lock file spells it, or the one that it would get."""
        repos = self.locks.head.get("repos")
        spellings = {}
        if isinstance(repos, dict):
            for key in repos:
                is_absolute = key.startswith(("/", "~")) or os.path.isabs(key)
                if is_absolute and "\0" not in key:
                    spellings[os.path.realpath(os.path.expanduser(key))] = str(key)
        for folder in self.folders:
            if str(folder) in spellings:
                return spellings[str(folder)]
        return str(self.folders[-1])

    def _from_guide(self) -> Mode | None:
        """The mode that a line such as `lihan-cards mode: research` names, in the nearest instruction file."""
        paths = [folder / name for folder in self.folders for name in INSTRUCTION_FILES]
        for path in paths:
            for number, line in enumerate(read_or_stand_in(path).lines(), 1):
                match = "lihan-cards" in line.lower() and _GUIDE_LINE.fullmatch(line)
                if match and self._check_name(match[1].lower(), path, number):
                    return Mode(match[1].lower(), "guide", inferred=False, reason="", path=path)
        return None

    def _from_lock(self) -> Mode | None:
        """The mode in the lock file, where an entry is a map or just the mode's name."""
        head = self.locks.head
        name = fold(head.text("repos", self.key, "mode") or head.text("repos", self.key))
        if not name or not self._check_name(name, lock_file(), None):
            return None
        inferred = head.text("repos", self.key, "inferred").lower() in ("true", "yes")
        return Mode(name, "lock", inferred, head.text("repos", self.key, "reason"), lock_file())

    def _check_name(self, name: str, path: Path, line: int | None) -> bool:
        """Whether a name is a mode's. If it isn't, add a warning."""
        if name not in MODES:
            message = Message("cards.field_choice", field="mode", value=name, choices=", ".join(MODES))
            self.problems.append(Problem("warning", message, path, line))
        return name in MODES

    def _guess(self) -> Mode:
        """Guess the mode from the names at the top of the repository."""
        names = disk.names_in(Path(os.path.realpath(self.folders[-1])))
        for mode, patterns in _SIGNS:
            for pattern in patterns:
                found = fnmatch.filter(names, pattern)
                if found:
                    reason = Message("cards.mode_sign", name=found[0])
                    return Mode(mode, "guess", inferred=True, reason=reason, path=None)
        return Mode("general", "guess", inferred=True, reason=Message("cards.mode_no_sign"), path=None)

    def plan_remembering(self) -> Plan:
        """Plan to store a guessed mode in the lock file, so that it is guessed only once.

        An existing entry is left alone even if it is invalid: that is the person's to correct.
        """
        plan = Plan(Message("cards.mode_stored", mode=self.current.name, path=short_path(lock_file(), None)))
        if self.current.origin == "guess" and self.locks.head.get("repos", self.key) is None:
            self._store(plan, self.current.name, self.current.reason, inferred=True)
        return plan

    def plan_locking(self, name: str) -> Plan:
        """Plan to store the person's choice, with a notice if an instruction file overrides it."""
        plan = Plan(Message("cards.mode_set", mode=name, path=self.key))
        locked = self._from_lock()
        if not locked or locked.name != name or locked.inferred:
            self._store(plan, name, chosen_mode(name).reason, inferred=False)
        if self.current.origin == "guide" and self.current.name != name:
            plan.notices.append(
                Message("cards.mode_overridden", mode=self.current.name, path=self.current.path)
            )
        return plan

    def _store(self, plan: Plan, name: str, reason: Message | str, *, inferred: bool) -> None:
        """Add to a plan the edit of this repository's entry. Refuses a lock file that isn't one valid document."""
        locks = self.locks
        if not locks.head.strict or locks.head.end != len(locks.fenced):
            raise Refusal("cards.not_rewritten", path=lock_file(), cause=Message("cards.bad_yaml"))
        if isinstance(reason, Message):
            reason = reason.render("en")
        lines = locks.fenced
        if locks.head.get("repos") == {}:  # filling `{}` would put every entry on that one line
            lines = frontmatter.set_value(lines, ("repos",), None)
        elif isinstance(locks.head.get("repos", self.key), str):  # `path: mode`, with no map
            lines = frontmatter.set_value(lines, ("repos", self.key), {"mode": name})
        values = {"mode": name, "reason": reason, "inferred": inferred or None}  # None removes the key
        for key, value in values.items():
            lines = frontmatter.set_value(lines, ("repos", self.key, key), value)
        without_fences = lines[1:-1]
        plan.edit(locks.document).set_lines([*locks.preamble, *without_fences])


def research_profile() -> tuple[list[str], list[Problem]]:
    """The profile's values as `path.to.key: value`, and its problems. Secrets are masked, in case it has any."""
    profile = _YamlFile(read_or_stand_in(profile_file()))
    return [mask(line) for line in _flattened("", profile.head.data)], profile.problems()


def _flattened(path: str, value: Any) -> Iterator[str]:
    """One line for each text, or list of texts, in a YAML value."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from _flattened(f"{path}.{key}" if path else key, inner)
    elif isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        yield from _flattened(path, {str(index): item for index, item in enumerate(value)})
    elif isinstance(value, list):
        yield f"{path}: {', '.join(value)}"
    elif value:
        yield f"{path}: {' '.join(value.split())}"

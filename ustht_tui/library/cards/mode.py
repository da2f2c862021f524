"""The sticky mode lock of a repository, and the research profile that lies beside the locks."""

import fnmatch
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ustht_tui.agents.tools import INSTRUCTION_FILES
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


class Mode(NamedTuple):
    name: str
    origin: Literal["guide", "lock", "guess"]
    inferred: bool
    reason: Message | str
    path: Path | None

    def sentence(self) -> Message:
        if self.origin == "guess":
            return Message("cards.mode_guessed", mode=self.name, reason=self.reason)
        code = "cards.mode_inferred" if self.inferred else "cards.mode_locked"
        return Message(code, mode=self.name, path=self.path and short_path(self.path, None))

    def to_json(self) -> dict[str, Any]:
        fields = {"mode": self.name, "origin": self.origin, "inferred": self.inferred}
        return {**fields, "reason": self.reason, "path": self.path and str(self.path)}


def chosen_mode(name: str) -> Mode:
    return Mode(name, "lock", False, Message("cards.mode_chosen"), lock_file())


def lock_file() -> Path:
    return skill_folder() / "repo-modes.yaml"


def profile_file() -> Path:
    return skill_folder() / "research_profile.yaml"


class _Yaml:
    """A whole YAML file, read and edited as the frontmatter that it would be between two fences."""

    def __init__(self, document: Document) -> None:
        self.document = document
        lines = document.lines()
        first = next((i for i, line in enumerate(lines) if line.strip() and line[0] not in "#%"), 0)
        skipped = first + 1 if lines and lines[first].rstrip() == "---" else 0
        self.before, self.fenced = lines[:skipped], ["---", *lines[skipped:], "---"]
        self.head = frontmatter.parse(self.fenced, document.path)

    def problems(self) -> list[Problem]:
        shift = len(self.before) - 1
        moved = [p._replace(line=max(1, (p.line or 1) + shift)) for p in self.head.problems]
        return [problem._replace(severity="warning") for problem in (*self.document.problems(), *moved)]


def _up_to_repository(project: Path) -> list[Path]:
    """The project and its parents, as far as the top of its repository."""
    folders = [project, *project.parents]
    top = next((i for i, folder in enumerate(folders) if (folder / ".git").exists()), 0)
    return folders[: top + 1] if folders[top] != Path.home() else [project]


class Modes:
    def __init__(self, project: Path) -> None:
        self.folders = _up_to_repository(project)
        self.locks = _Yaml(read_or_stand_in(lock_file()))
        self.problems = self.locks.problems()
        self.key = self._key()
        self.current = self._from_guide() or self._from_lock() or self._guess()

    def _key(self) -> str:
        """The repository's entry as the lock file spells it, or the one that it would get."""
        repos = self.locks.head.get("repos")
        keys = [key for key in repos if "\0" not in key] if isinstance(repos, dict) else []
        spelt = {
            os.path.realpath(os.path.expanduser(key)): key
            for key in keys
            if key.startswith(("/", "~")) or os.path.isabs(key)
        }
        return next((spelt[str(f)] for f in self.folders if str(f) in spelt), str(self.folders[-1]))

    def _from_guide(self) -> Mode | None:
        for path in (folder / name for folder in self.folders for name in INSTRUCTION_FILES):
            for number, line in enumerate(read_or_stand_in(path).lines(), 1):
                match = "lihan-cards" in line.lower() and _GUIDE_LINE.fullmatch(line)
                if match and self._is_mode(match[1].lower(), path, number):
                    return Mode(match[1].lower(), "guide", False, "", path)
        return None

    def _from_lock(self) -> Mode | None:
        head = self.locks.head
        name = fold(head.text("repos", self.key, "mode") or head.text("repos", self.key))
        if not name or not self._is_mode(name, lock_file(), None):
            return None
        inferred = head.text("repos", self.key, "inferred").lower() in ("true", "yes")
        return Mode(name, "lock", inferred, head.text("repos", self.key, "reason"), lock_file())

    def _is_mode(self, name: str, path: Path, line: int | None) -> bool:
        if name not in MODES:
            message = Message("cards.field_choice", field="mode", value=name, choices=", ".join(MODES))
            self.problems.append(Problem("warning", message, path, line))
        return name in MODES

    def _guess(self) -> Mode:
        names = disk.names_in(Path(os.path.realpath(self.folders[-1])))
        signs = (
            ("engineering", (".specify",)),
            ("research", _RESEARCH_SIGNS),
            ("engineering", _ENGINEERING_SIGNS),
        )
        for mode, patterns in signs:
            if found := [name for pattern in patterns for name in fnmatch.filter(names, pattern)]:
                return Mode(mode, "guess", True, Message("cards.mode_sign", name=found[0]), None)
        return Mode("general", "guess", True, Message("cards.mode_no_sign"), None)

    def plan_remembering(self) -> Plan:
        """A mode is inferred only once. An entry that is there but wrong is the person's to correct."""
        plan = Plan(Message("cards.mode_stored", mode=self.current.name, path=short_path(lock_file(), None)))
        if self.current.origin == "guess" and self.locks.head.get("repos", self.key) is None:
            self._store(plan, self.current.name, self.current.reason, inferred=True)
        return plan

    def plan_locking(self, name: str) -> Plan:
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
        locks = self.locks
        if not locks.head.strict or locks.head.end != len(locks.fenced):
            raise Refusal("cards.not_rewritten", path=lock_file(), cause=Message("cards.bad_yaml"))
        english = reason.render("en") if isinstance(reason, Message) else reason
        lines = locks.fenced
        if locks.head.get("repos") == {}:  # filling `{}` would put every entry on that one line
            lines = frontmatter.set_value(lines, ("repos",), None)
        elif isinstance(locks.head.get("repos", self.key), str):  # `path: mode`, with no map
            lines = frontmatter.set_value(lines, ("repos", self.key), {"mode": name})
        for key, value in (("mode", name), ("reason", english), ("inferred", inferred or None)):
            lines = frontmatter.set_value(lines, ("repos", self.key, key), value)
        plan.edit(locks.document).set_lines([*locks.before, *lines[1:-1]])


def research_profile() -> tuple[list[str], list[Problem]]:
    """Its facts as `path.to.key: value`. They aren't meant to be secret, but are masked in case."""
    profile = _Yaml(read_or_stand_in(profile_file()))
    return [mask(line) for line in _facts("", profile.head.data)], profile.problems()


def _facts(name: str, value: Any) -> Iterator[str]:
    if isinstance(value, list) and not any(isinstance(item, dict | list) for item in value):
        yield f"{name}: {', '.join(map(str, value))}"
    elif isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _facts(f"{name}.{key}" if name else str(key), inner)
    elif value:
        yield f"{name}: {' '.join(str(value).split())}"

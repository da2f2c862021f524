"""Every instruction file that bears on a project, whichever agent reads it.

A file's *level* says where it is: at the project's top, nested in it, above it, in the user's home, or only imported
by another. A `Chain` has a `Row` for each file that one agent loads or passes over.
"""

import os
import re
from functools import cached_property
from pathlib import Path
from typing import Literal

from ustht_tui.agents.adapter import AGENTS_FILE
from ustht_tui.agents.loading.chain import Chain
from ustht_tui.agents.loading.readers import chain_of
from ustht_tui.agents.loading.row import Row
from ustht_tui.agents.loading.settings import down_to, repository_of
from ustht_tui.agents.registry import ALL_INSTRUCTION_FILES, KNOWN_AGENTS, LIBRARY_AGENTS
from ustht_tui.config.settings import Settings
from ustht_tui.files.diff import short_path
from ustht_tui.files.plan import Plan
from ustht_tui.library import privacy
from ustht_tui.library.access import require_inside
from ustht_tui.library.item import find_id
from ustht_tui.library.tree import Tree

Level = Literal["project", "nested", "import", "parent", "user"]
LEVELS: tuple[Level, ...] = ("project", "nested", "import", "parent", "user")

_RULE_FOLDERS = [
    agent.rules_folder
    for agent in KNOWN_AGENTS.values()
    if agent.rules_folder and not agent.rules_in_one_file
]
_ANY_FILE = "|".join(map(re.escape, ALL_INSTRUCTION_FILES))
_ANY_RULE_FOLDER = "|".join(map(re.escape, _RULE_FOLDERS))
# The folder that a file instructs.
_OWNER = re.compile(rf"(.*?)/(?:(?:{_ANY_FILE})$|(?:{_ANY_RULE_FOLDER})/)")
_ENDINGS = (".md", ".mdc", *(f"/{Path(name).name}" for name in ALL_INSTRUCTION_FILES))


def instructed_folders(tree: Tree) -> list[Path]:
    """The folders that have an instruction file or rules of their own."""
    owners = set()
    for name in tree.files:
        path = f"/{name}"
        if path.endswith(_ENDINGS):  # much quicker than the pattern
            match = _OWNER.match(path)
            if match:
                owners.add(match[1])
    return [tree.root / owner.lstrip("/") for owner in sorted(owners)]


def user_files() -> list[Path]:
    """Each agent's instruction files for every project, existing or not."""
    return [agent.home / name for agent in KNOWN_AGENTS.values() for name in agent.user_files]


def _names_above_repository() -> list[str]:
    """The instruction files that an agent reads in the folders above a repository."""
    names: list[str] = []
    for agent in KNOWN_AGENTS.values():
        if agent.reads_above_repository:
            names += [*agent.instruction_files, AGENTS_FILE]
    return names


class Instructions:
    """The instruction files of a project, or only those below `root` if the person named a folder."""

    def __init__(self, project: Path, root: Path | None = None) -> None:
        self.project = root or project
        self.root = root
        self.top = root or repository_of(project) or project
        self.tree = Tree(self.top)
        self.folders = list(dict.fromkeys([self.top, self.project, *instructed_folders(self.tree)]))

    @cached_property
    def chains(self) -> dict[str, Chain]:
        """What each agent loads if it is started at the top."""
        return {tool: chain_of(tool, self.top, self.folders) for tool in KNOWN_AGENTS}

    @cached_property
    def possible(self) -> dict[Path, Level]:
        """Every place where an agent looks for an instruction file, whether or not one is there."""
        found: dict[Path, Level] = {}
        folders = list(self.folders)
        if not self.root:
            found = dict.fromkeys(user_files(), "user")
            folders += self.top.parents
        for folder in folders:
            level = self._level(folder)
            names = _names_above_repository() if level == "parent" else ALL_INSTRUCTION_FILES
            for name in names:
                found.setdefault(folder / name, level)
        return found

    def _level(self, folder: Path) -> Level:
        """Whether a folder is above the repository, is its top or the project, or is nested in it."""
        if not folder.is_relative_to(self.top):
            return "parent"
        if folder in (self.top, self.project):
            return "project"
        return "nested"

    @cached_property
    def files(self) -> dict[Path, Level]:
        """The files that exist, in the order of the list."""
        found = {path: level for path, level in self.possible.items() if os.path.lexists(path)}
        for chain in self.chains.values():
            for row in chain.rows:
                if row.path in found or (self.root and not row.path.is_relative_to(self.root)):
                    continue
                level = self._level_of_row(row)
                if level:
                    found[row.path] = level
        ordered = sorted(found, key=lambda path: (LEVELS.index(found[path]), len(path.parts), path))
        return {path: found[path] for path in ordered}

    def _level_of_row(self, row: Row) -> Level | None:
        """The level of a file that an agent came upon, or None if it doesn't belong in this list."""
        owner = max((folder for folder in self.folders if row.path.is_relative_to(folder)), default=None)
        if row.kind == "import" and row.loaded != "never":
            return "import"
        if row.kind == "instructions":
            return self._level(owner) if owner else "user"
        if row.kind == "rule" and owner:
            is_listed_under_rules = row.path in self._library_rules and owner in self._own_folders
            if not is_listed_under_rules:
                return self._level(owner)
        return None

    @cached_property
    def _library_rules(self) -> set[Path]:
        """The rules of the agents that the library lists rules for. Another agent may load them too."""
        rows = (row for tool in LIBRARY_AGENTS for row in self.chains[tool].rows)
        return {row.path for row in rows if row.kind == "rule"}

    @cached_property
    def _own_folders(self) -> list[Path]:
        return down_to(self.project)

    def may_show(self, settings: Settings, path: Path) -> bool:
        """Whether the agent that is asking may see a file.

        For a file outside the project, it must also be allowed to see the files that import it.
        """
        files = [path]
        if settings.reader and not path.is_relative_to(self.top):
            for chain in self.chains.values():
                files += (row.imported_by for row in chain.rows if row.path == path and row.imported_by)
        return all(privacy.may_show(settings, "instructions", file) for file in files)

    def id_of(self, path: Path) -> str:
        """A file's id in lists and commands: its path, from the repository's top where possible."""
        if self.files.get(path) == "parent":
            return Path(os.path.relpath(path, self.top)).as_posix()
        return short_path(path, self.top)

    def find(self, typed: str, *, whole: bool = False) -> Path:
        """The file that the person named by its id, or unless `whole`, by a part of that."""
        by_id = {self.id_of(path): path for path in self.files}
        names = {id: str(path) for id, path in by_id.items()}
        return by_id[find_id(typed, names, whole=whole)]

    def fenced(self, plan: Plan) -> Plan:
        """Return the plan, or refuse it if a symbolic link would lead a write out of the project.

        A clone may bring links to anywhere. Nothing is checked if the person named a `root`, or if the project
        contains the home folder.
        """
        if not self.root and not Path.home().is_relative_to(self.top):
            for change in plan.changes:
                if change.path.is_relative_to(self.top):
                    require_inside(change.path, self.top)
        return plan

"""Every instruction file that bears on a project, whichever agent reads it."""

import os
import re
from functools import cached_property
from pathlib import Path
from typing import Literal

from ustht_tui.agents.loading import readers
from ustht_tui.agents.loading.chain import Chain
from ustht_tui.agents.loading.readers import READERS, chain_of
from ustht_tui.agents.loading.settings import down_to, repository_of
from ustht_tui.agents.tools import AGENTS_FILE, CLAUDE, CODEX, CURSOR, GEMINI, INSTRUCTION_FILES
from ustht_tui.config.settings import Settings
from ustht_tui.files.diff import short_path
from ustht_tui.files.plan import Plan
from ustht_tui.library import privacy
from ustht_tui.library.access import require_inside
from ustht_tui.library.item import find_id
from ustht_tui.library.tree import Tree

Level = Literal["project", "nested", "import", "parent", "user"]
LEVELS: tuple[Level, ...] = ("project", "nested", "import", "parent", "user")
NAMES = (*INSTRUCTION_FILES, readers.OVERRIDE_FILE, readers.COPILOT_FILE, readers.CURSOR_FILE)
_RULE_FOLDERS = (CLAUDE.rules_folder, CURSOR.rules_folder, readers.COPILOT_RULES)
_SIGNS = ("/" + Path(name).name for name in NAMES)
_OWNED = re.compile(
    rf"(.*?)/(?:(?:{'|'.join(re.escape(name) for name in NAMES)})$|(?:{'|'.join(map(str, _RULE_FOLDERS))})/)"
)
_ENDINGS = (*_SIGNS, ".md", ".mdc")


def instructed_folders(tree: Tree) -> list[Path]:
    """Those that have an instruction file or rules of their own."""
    found = (_OWNED.match(f"/{name}") for name in tree.files if f"/{name}".endswith(_ENDINGS))
    return [tree.root / name.lstrip("/") for name in sorted({match[1] for match in found if match})]


def user_files() -> list[Path]:
    return [
        CLAUDE.home / readers.CLAUDE_FILE,
        CODEX.home / readers.OVERRIDE_FILE,
        CODEX.home / AGENTS_FILE,
        GEMINI.home / readers.GEMINI_FILE,
        readers.copilot_home() / Path(readers.COPILOT_FILE).name,
        readers.opencode_home() / AGENTS_FILE,
    ]


class Instructions:
    def __init__(self, project: Path, root: Path | None = None) -> None:
        self.project, self.root = root or project, root
        self.top = root or repository_of(project) or project
        self.tree = Tree(self.top)
        self.folders = list(dict.fromkeys([self.top, self.project, *instructed_folders(self.tree)]))

    @cached_property
    def chains(self) -> dict[str, Chain]:
        """As if started at the top."""
        return {tool: chain_of(tool, self.top, self.folders) for tool in READERS}

    @cached_property
    def possible(self) -> dict[Path, Level]:
        """Existing or not."""
        found: dict[Path, Level] = {} if self.root else dict.fromkeys(user_files(), "user")
        for folder in (*self.folders, *(() if self.root else self.top.parents)):
            level = self._level(folder)
            for name in NAMES if level != "parent" else (*CLAUDE.instruction_files, AGENTS_FILE):
                found.setdefault(folder / name, level)
        return found

    def _level(self, folder: Path) -> Level:
        if not folder.is_relative_to(self.top):
            return "parent"
        return "project" if folder in (self.top, self.project) else "nested"

    @cached_property
    def files(self) -> dict[Path, Level]:
        """In the order of the list. The project's own rule folders are the source `rules`."""
        found = {path: level for path, level in self.possible.items() if os.path.lexists(path)}
        own = down_to(self.project)
        for tool, chain in self.chains.items():
            for row in chain.rows:
                if row.path in found or (self.root and not row.path.is_relative_to(self.root)):
                    continue
                home = max((f for f in self.folders if row.path.is_relative_to(f)), default=None)
                if row.kind == "import" and row.loaded != "never":
                    found[row.path] = "import"
                elif row.kind == "instructions":
                    found[row.path] = self._level(home) if home else "user"
                elif row.kind == "rule" and home and (tool == "copilot" or home not in own):
                    found[row.path] = self._level(home)
        return dict(
            sorted(found.items(), key=lambda pair: (LEVELS.index(pair[1]), len(pair[0].parts), pair[0]))
        )

    def may_show(self, settings: Settings, path: Path) -> bool:
        """A file outside the project that a personal file imports is as personal as that one."""
        files = [path]
        if settings.reader and not path.is_relative_to(self.top):
            rows = (row for chain in self.chains.values() for row in chain.rows if row.path == path)
            files += (row.imported_by for row in rows if row.imported_by)
        return all(privacy.may_show(settings, "instructions", file) for file in files)

    def id_of(self, path: Path) -> str:
        if self.files.get(path) == "parent":
            return Path(os.path.relpath(path, self.top)).as_posix()
        return short_path(path, self.top)

    def find(self, typed: str, *, whole: bool = False) -> Path:
        by_id = {self.id_of(path): path for path in self.files}
        return by_id[find_id(typed, {id: str(path) for id, path in by_id.items()}, whole=whole)]

    def fenced(self, plan: Plan) -> Plan:
        """A file that came with a clone may be a link to anywhere."""
        if not self.root and not Path.home().is_relative_to(self.top):
            for change in plan.changes:
                if change.path.is_relative_to(self.top):
                    require_inside(change.path, self.top)
        return plan

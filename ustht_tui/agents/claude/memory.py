"""Where Claude Code keeps its memories."""

import os
import re
import unicodedata
from itertools import pairwise
from pathlib import Path

from ustht_tui.agents.claude import CLAUDE, HOME_VARIABLE, SHARED_SETTINGS
from ustht_tui.agents.claude.projects import MAX_SLUG, NAME_VARIABLE, projects_folder, slug_of
from ustht_tui.agents.claude.settings import settings_at
from ustht_tui.agents.loading.settings import from_environment, main_worktree, repository_of, strings
from ustht_tui.agents.memory import AgentMemory
from ustht_tui.files.disk import names_in

_FOLDER_SETTING = "autoMemoryDirectory"
_SUBAGENT_FOLDERS = ("agent-memory", "agent-memory-local")  # in a project's `.claude/`
_BASE_36 = "0123456789abcdefghijklmnopqrstuvwxyz"


class ClaudeMemory(AgentMemory):
    committed_folder = ".claude/memory"

    def folder(self, project: Path) -> Path:
        """The folder of a project's memories: the one that the settings name, or else the usual one."""
        return _chosen_folder(project) or projects_folder() / _project_name(project) / "memory"

    def is_chosen_by_clone(self, project: Path) -> bool:
        """Whether that folder is named by the project's committed settings, which could name any folder."""
        choosers = list(settings_at(project).each(_FOLDER_SETTING))
        return choosers[:1] == [project / SHARED_SETTINGS] and _chosen_folder(project) is not None

    def is_switched_off(self, start: Path) -> bool:
        if os.environ.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY") in ("1", "true"):
            return True
        return settings_at(start).get("autoMemoryEnabled") is False

    def subagent_parents(self, project: Path) -> list[Path]:
        """The folders that hold a folder of memories for each subagent."""
        in_project = [project / CLAUDE.folder / name for name in _SUBAGENT_FOLDERS]
        return [*in_project, CLAUDE.home / "agent-memory"]

    def every_project(self) -> dict[Path, str]:
        """Map each project's memory folder to a label: the project's path in dashes, without the home folder."""
        projects = projects_folder()
        home = slug_of(Path.home()) + "-"
        return {projects / name / "memory": name.removeprefix(home) for name in sorted(names_in(projects))}

    def holds(self, path: Path, project: Path) -> bool:
        """Whether a path is among Claude Code's memories: in this project's folder, or in one below a `.claude/`."""
        for parent, name in pairwise(path.parts):
            if parent == CLAUDE.folder and name in ("memory", *_SUBAGENT_FOLDERS):
                return True
        folder = self.folder(project)
        return path.is_relative_to(folder) or path.is_relative_to(os.path.realpath(folder))


def _chosen_folder(project: Path) -> Path | None:
    """The folder that the settings name. It counts only if it is absolute or starts with `~/`."""
    for named in strings(list(settings_at(project).each(_FOLDER_SETTING).values())):
        if os.path.isabs(named) or named.startswith("~/"):
            folder = Path(os.path.realpath(os.path.expanduser(named)))
            if not (Path.home().is_relative_to(folder) or project.is_relative_to(folder)):
                return folder
    return None


def _project_name(project: Path) -> str:
    """The name of the project's folder in `projects/`. A repository's worktrees share one."""
    named = os.environ.get(NAME_VARIABLE, "")
    if from_environment(HOME_VARIABLE) and re.fullmatch(r"[A-Za-z0-9_-]{1,64}", named):
        return named
    main = main_worktree(repository_of(project) or project)
    slug = slug_of(main)
    if len(slug) <= MAX_SLUG:
        return slug
    stem = slug[:MAX_SLUG] + "-"
    existing = [name for name in names_in(projects_folder()) if name.startswith(stem)]
    if len(existing) == 1:  # builds of Claude Code differ in their hash
        return existing[0]
    return stem + _path_hash(unicodedata.normalize("NFC", str(main)))


def _path_hash(text: str) -> str:
    """The absolute value of Java's `String.hashCode`, in base 36."""
    value = 0
    utf16_units = memoryview(text.encode("utf-16", "surrogatepass")[2:]).cast("H")
    for unit in utf16_units:
        value = (value * 31 + unit) % 2**32
    value = min(value, 2**32 - value)
    digits = ""
    while value:
        value, digit = divmod(value, 36)
        digits = _BASE_36[digit] + digits
    return digits or "0"


MEMORY = ClaudeMemory()

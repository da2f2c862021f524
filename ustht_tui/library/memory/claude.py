"""Where Claude Code keeps its memories of a project."""

import os
import re
import unicodedata
from pathlib import Path

from ustht_tui.agents.loading.settings import claude_layers, main_worktree, repository_of, strings
from ustht_tui.agents.tools import CLAUDE, from_environment
from ustht_tui.files.disk import names_in

_MAX_SLUG = 200


def claude_slug(path: Path) -> str:
    """One dash for each UTF-16 unit, as JavaScript counts."""
    composed = unicodedata.normalize("NFC", str(path))
    return re.sub("[^A-Za-z0-9]", lambda found: "--" if found[0] > "\uffff" else "-", composed)


def claude_folder(project: Path) -> Path:
    if chosen := chosen_folder(project):
        return chosen
    projects, main = CLAUDE.home / "projects", main_worktree(repository_of(project) or project)
    named = os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME", "")
    if from_environment("CLAUDE_CONFIG_DIR") and re.fullmatch(r"[A-Za-z0-9_-]{1,64}", named):
        return projects / named / "memory"
    slug = claude_slug(main)
    if len(slug) > _MAX_SLUG:
        stem = slug[:_MAX_SLUG] + "-"
        slug = stem + _path_hash(unicodedata.normalize("NFC", str(main)))
        similar = [name for name in names_in(projects) if name.startswith(stem)]
        if len(similar) == 1:  # builds of Claude Code differ in their hash
            slug = similar[0]
    return projects / slug / "memory"


def _path_hash(text: str) -> str:
    value = 0
    for unit in memoryview(text.encode("utf-16", "surrogatepass")[2:]).cast("H"):
        value = (value * 31 + unit) % 2**32
    value, digits = min(value, 2**32 - value), ""
    while value:
        value, digit = divmod(value, 36)
        digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
    return digits or "0"


def chosen_folder(project: Path) -> Path | None:
    """`autoMemoryDirectory`, which counts only if it is absolute or starts with `~/`."""
    for named in strings(list(claude_layers(project).each("autoMemoryDirectory").values())):
        if os.path.isabs(named) or named.startswith("~/"):
            folder = Path(os.path.realpath(os.path.expanduser(named)))
            if not (Path.home().is_relative_to(folder) or project.is_relative_to(folder)):
                return folder
    return None

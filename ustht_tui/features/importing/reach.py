"""Which files the rules of a document are for: those that its frontmatter names, or those of its folder."""

import os
from pathlib import Path

from ustht_tui.agents.loading.readers import loaded_at_start
from ustht_tui.agents.loading.syntax import head_values
from ustht_tui.agents.registry import ALL_INSTRUCTION_FILES, KNOWN_AGENTS
from ustht_tui.store import scope

_KEYS = ("paths", "globs", "applyTo")
_EVERYTHING = {"*", "**", "**/*", "**/**"}


def globs_of(project: Path, file: Path, lines: list[str]) -> tuple[str, ...]:
    """The globs that limit a document's rules, from the project's top. Refuses one that can't be a scope."""
    written = []
    if [value.lower() for value in head_values(lines, "alwaysApply")] != ["true"]:
        written = [glob for key in _KEYS for glob in head_values(lines, key)]
    if written and written[0].startswith("!"):
        written.insert(0, "**")
    globs = scope.checked_globs(written, project)
    if _EVERYTHING.intersection(globs) and not any(glob.startswith("!") for glob in globs):
        globs = ()
    folder = _instructed_folder(project, file)
    if not folder:
        return globs
    return tuple(_below(scope.escaped(folder), glob) for glob in globs or ["**"])


def _below(folder: str, glob: str) -> str:
    """A glob that was written in a subfolder, as it reads from the top."""
    if glob.startswith("!"):
        return f"!{_below(folder, glob[1:])}"
    if "/" not in glob.rstrip("/") and glob != "**":
        return f"{folder}/**/{glob}"
    return f"{folder}/{glob.removeprefix('./').lstrip('/')}"


def _instructed_folder(project: Path, file: Path) -> str:
    """The subfolder whose instruction file or rule this is. Empty for any other document."""
    name = file.relative_to(project).as_posix()
    endings = [f"/{ending}" for ending in ALL_INSTRUCTION_FILES]
    folders = [name.removesuffix(ending) for ending in endings if name.endswith(ending)]
    for agent in KNOWN_AGENTS.values():
        if f"/{agent.rules_folder}/" in name:
            folders.append(name.partition(f"/{agent.rules_folder}/")[0])
    folder = min(folders, key=len, default="")
    if not folder or folder.startswith(".") or _is_loaded_at_top(project, file):
        return ""
    return folder


def _is_loaded_at_top(project: Path, file: Path) -> bool:
    """Whether an agent starts with this file all the same, through a link or an import."""
    rows = (row for tool in KNOWN_AGENTS for row in loaded_at_start(tool, project))
    return any(os.path.realpath(row.path) == str(file) for row in rows)

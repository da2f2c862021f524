"""The agents' own settings, as one that starts in a folder would see them. A broken file counts as empty."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ustht_tui.agents.tools import CLAUDE, CODEX, GEMINI, from_environment
from ustht_tui.files.document import Document, read_document
from ustht_tui.files.git import checkout_at
from ustht_tui.messages import Refusal
from ustht_tui.text.json_text import without_comments


def read(path: Path) -> Document:
    try:
        return read_document(path)
    except Refusal as refusal:
        return Document.unreadable(path, refusal)


def repository_of(path: Path) -> Path | None:
    return next((folder for folder in (path, *path.parents) if os.path.lexists(folder / ".git")), None)


def main_worktree(repository: Path) -> Path:
    checkout = checkout_at(repository)
    if not checkout or checkout.common_dir == checkout.git_dir:  # the main one, or a submodule
        return Path(os.path.realpath(repository))
    return checkout.common_dir.parent if checkout.common_dir.name == ".git" else checkout.common_dir


def down_to(start: Path) -> list[Path]:
    """The folders from the repository's root to `start`. Outside a repository, only `start`."""
    top = repository_of(start) or start
    return [folder for folder in (*reversed(start.parents), start) if folder.is_relative_to(top)]


def table_in(path: Path) -> dict[str, Any]:
    if not (text := read(path).text):
        return {}
    try:
        if path.suffix == ".toml":
            import tomllib

            return tomllib.loads(text)
        found = json.loads(without_comments(text) if path.parent.name == GEMINI.folder else text)
    except (ValueError, RecursionError):
        return {}
    return found if isinstance(found, dict) else {}


class Layers:
    """Several files of settings, the one that wins first."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self.tables = {path: table_in(path) for path in dict.fromkeys(paths)}

    def each(self, *keys: str) -> dict[Path, Any]:
        found = {}
        for path, table in self.tables.items():
            value: Any = table
            for key in keys:
                value = value.get(key) if isinstance(value, dict) else None
            if value is not None:
                found[path] = value
        return found

    def get(self, *keys: str) -> Any:
        return next(iter(self.each(*keys).values()), None)


def strings(value: object) -> list[str]:
    """A setting that takes one text or several."""
    listed = value if isinstance(value, list) else [value]
    return [text for text in listed if isinstance(text, str) and text.isprintable() and text]


def claude_layers(start: Path) -> Layers:
    """The personal file is one a repository, shared by its worktrees. The team's counts only in its own folder."""
    top = repository_of(start)
    personal = [*([main_worktree(top)] if top else []), start]
    return Layers(
        [
            *(folder / CLAUDE.folder / "settings.local.json" for folder in personal),
            start / CLAUDE.folder / "settings.json",
            CLAUDE.home / "settings.json",
        ]
    )


def claude_state() -> Layers:
    return Layers([(from_environment("CLAUDE_CONFIG_DIR") or Path.home()) / ".claude.json"])


def codex_layers(start: Path) -> Layers:
    folders = (*(folder / CODEX.folder for folder in reversed(down_to(start))), CODEX.home)
    return Layers(folder / "config.toml" for folder in folders)


def gemini_layers(start: Path) -> Layers:
    return Layers(folder / "settings.json" for folder in (start / GEMINI.folder, GEMINI.home))

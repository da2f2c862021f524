"""The agents' own settings, as one that starts in a folder would see them. A broken file counts as empty."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ustht_tui.agents.fields import Record, as_record, parse_json, path_in_variable
from ustht_tui.files.document import Document, read_document
from ustht_tui.files.git import checkout_at
from ustht_tui.messages import Refusal
from ustht_tui.text.json_text import without_comments


def from_environment(variable: str) -> Path | None:
    """The absolute path that an environment variable names, if it is set."""
    path = path_in_variable(variable)
    return Path(path) if path else None


def read(path: Path) -> Document:
    """Read a file. One that can't be read comes back empty, with the reason as its `refusal`."""
    try:
        return read_document(path)
    except Refusal as refusal:
        return Document.unreadable(path, refusal)


def repository_of(path: Path) -> Path | None:
    """The nearest folder, from `path` upward, that has a `.git`."""
    return next((folder for folder in (path, *path.parents) if os.path.lexists(folder / ".git")), None)


def main_worktree(repository: Path) -> Path:
    """The main checkout of the repository that this one is a worktree of, or itself."""
    checkout = checkout_at(repository)
    if not checkout or checkout.common_dir == checkout.git_dir:  # the main one, or a submodule
        return Path(os.path.realpath(repository))
    if checkout.common_dir.name == ".git":
        return checkout.common_dir.parent
    return checkout.common_dir  # a bare repository


def down_to(start: Path) -> list[Path]:
    """The folders from the repository's root to `start`. Outside a repository, only `start`."""
    top = repository_of(start) or start
    return [folder for folder in (*reversed(start.parents), start) if folder.is_relative_to(top)]


def table_in(path: Path, *, comments: bool = False) -> Record:
    """The settings in a TOML or JSON file. `comments` allows them in JSON."""
    text = read(path).text
    if not text:
        return {}
    if path.suffix == ".toml":
        import tomllib

        try:
            return tomllib.loads(text)
        except (ValueError, RecursionError):
            return {}
    if comments:
        text = without_comments(text)
    return as_record(parse_json(text))


class Layers:
    """Several files of settings, in order of precedence: the first that has a value wins."""

    def __init__(self, paths: Iterable[Path], *, comments: bool = False) -> None:
        self.tables = {path: table_in(path, comments=comments) for path in dict.fromkeys(paths)}

    def each(self, *keys: str) -> dict[Path, Any]:
        """The value under these nested keys in each file that has one."""
        found = {}
        for path, table in self.tables.items():
            value: Any = table
            for key in keys:
                value = as_record(value).get(key)
            if value is not None:
                found[path] = value
        return found

    def get(self, *keys: str) -> Any:
        """The value that wins, or None."""
        return next(iter(self.each(*keys).values()), None)


def strings(value: object) -> list[str]:
    """The texts of a setting that takes one or several."""
    listed = value if isinstance(value, list) else [value]
    return [text for text in listed if isinstance(text, str) and text.isprintable() and text]

"""Reading a file whatever it turns out to be, and the limits on changing one through a link."""

import json
import os
from pathlib import Path
from typing import Any

from ustht_tui.files.diff import short_path
from ustht_tui.files.document import MAX_FILE_BYTES, Document, read_document
from ustht_tui.messages import Refusal


def read_or_stand_in(path: Path, limit: int = MAX_FILE_BYTES) -> Document:
    """Read a file. For one that can't be read, return a document that holds the reason and can't be edited."""
    try:
        document = read_document(path, limit=limit)
    except Refusal as refusal:
        return Document.unreadable(path, refusal)
    if not document.exists and os.path.islink(path):
        return Document.unreadable(path, Refusal("library.broken_symlink", path=short_path(path, None)))
    return document


def as_document(path: Path, lines: list[str]) -> Document:
    """A document with these lines, which needn't be on disk."""
    return Document(path, "\n".join(lines).encode(errors="replace"))


def require_no_link(path: Path) -> None:
    """Refuse to delete a symbolic link. Plans follow links, so its target would go, which others may use."""
    if path.is_symlink():
        target = short_path(Path(os.path.realpath(path)), None)
        raise Refusal("library.is_symlink", path=short_path(path, None), target=target)


def require_inside(path: Path, project: Path) -> None:
    """Refuse a file that is really outside the project, or in `.git`. A clone's links could lead anywhere."""
    real = Path(os.path.realpath(path))
    top = os.path.realpath(project)
    if not real.is_relative_to(top) or ".git" in real.relative_to(top).parts:
        raise Refusal("library.leaves_project", path=short_path(path, project), target=short_path(real, None))


def json_or_none(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def read_settings(path: Path) -> dict[str, Any]:
    """Read a JSON object from a file. Anything else gives an empty one."""
    data = json_or_none(read_or_stand_in(path).text)
    return data if isinstance(data, dict) else {}

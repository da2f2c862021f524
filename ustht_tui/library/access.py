"""Reading a file whatever it turns out to be, and the limits on changing one through a link."""

import json
import os
from pathlib import Path
from typing import Any

from ustht_tui.files.diff import short_path
from ustht_tui.files.document import MAX_FILE_BYTES, Document, read_document
from ustht_tui.messages import Refusal


def read_or_stand_in(path: Path, limit: int = MAX_FILE_BYTES) -> Document:
    """Never fails: a file that can't be read is still listed, with the reason, and can't be planned on."""
    try:
        document = read_document(path, limit=limit)
    except Refusal as refusal:
        return Document.unreadable(path, refusal)
    if not document.exists and os.path.islink(path):
        return Document.unreadable(path, Refusal("library.broken_symlink", path=short_path(path, None)))
    return document


def as_document(path: Path, lines: list[str]) -> Document:
    return Document(path, "\n".join(lines).encode(errors="replace"))


def require_no_link(path: Path) -> None:
    """Before deleting. Plans write through links, so the original would go, which others may use."""
    if path.is_symlink():
        target = short_path(Path(os.path.realpath(path)), None)
        raise Refusal("library.is_symlink", path=short_path(path, None), target=target)


def require_inside(path: Path, project: Path) -> None:
    """Before writing a file that came with a clone, whose links could lead anywhere."""
    real, top = Path(os.path.realpath(path)), os.path.realpath(project)
    if not real.is_relative_to(top) or ".git" in real.relative_to(top).parts:
        raise Refusal("library.leaves_project", path=short_path(path, project), target=short_path(real, None))


def json_or_none(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return None


def read_settings(path: Path) -> dict[str, Any]:
    """Empty unless the file holds a JSON object."""
    return data if isinstance(data := json_or_none(read_or_stand_in(path).text), dict) else {}

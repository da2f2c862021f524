"""Finding files below a folder, whatever links and permissions it holds."""

import os
from fnmatch import fnmatchcase
from pathlib import Path

from ustht_tui.files.depth import MAX_DEPTH, too_deep
from ustht_tui.files.diff import short_path
from ustht_tui.files.document import cause_of
from ustht_tui.messages import Message, Problem

_SKIPPED = frozenset({".git", "node_modules"})


def markdown_files(root: Path, pattern: str = "*.md", problems: list[Problem] | None = None) -> list[Path]:
    """List whatever isn't a folder and has a matching name (in any case), down to MAX_DEPTH folders, sorted.

    Linked folders are followed, each real folder once, and under its own name where it has one below `root`.
    Broken links and FIFOs are listed too, so that reading them can say what is wrong.
    A folder that can't be read, or is too deep, is added to `problems`.
    """
    pattern = pattern.lower()
    found: list[Path] = []
    seen: set[tuple[int, int]] = set()
    folders = [root]
    linked: list[Path] = []  # entered last
    is_too_deep = False
    while folders or linked:
        folder = folders.pop() if folders else linked.pop(0)
        if len(folder.parts) - len(root.parts) > MAX_DEPTH:
            is_too_deep = True
            continue
        try:
            status = folder.stat()
            if (status.st_dev, status.st_ino) in seen:
                continue
            seen.add((status.st_dev, status.st_ino))
            with os.scandir(folder) as scan:
                entries = sorted(scan, key=lambda entry: entry.name)
        except OSError as error:
            if problems is not None and not isinstance(error, FileNotFoundError | NotADirectoryError):
                message = Message("files.unreadable", path=short_path(folder, None), cause=cause_of(error))
                problems.append(Problem("error", message, folder))
            continue
        for entry in entries:
            if not _is_folder(entry):
                if fnmatchcase(entry.name.lower(), pattern):
                    found.append(folder / entry.name)
            elif entry.name in _SKIPPED:
                continue
            elif entry.is_symlink():
                linked.append(folder / entry.name)
            else:
                folders.append(folder / entry.name)
    if is_too_deep and problems is not None:
        problems.append(too_deep(root))
    return sorted(found, key=lambda path: path.parts)


def _is_folder(entry: os.DirEntry[str]) -> bool:
    try:
        return entry.is_dir()
    except OSError:  # a link to itself
        return False

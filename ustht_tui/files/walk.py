"""Walking a whole tree without recursion, as removing and purging must. `depth.py` stops at a limit instead."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path


def walk(
    top: Path, on_error: Callable[[OSError], None] | None = None
) -> Iterator[tuple[Path, list[str], list[str]]]:
    """Yield each folder with the names of its folders and its files, as `os.walk` does from the top down.

    Remove a name from the folders to skip it. Links to folders are named, but not entered.
    """
    waiting = [top]
    while waiting:
        folder = waiting.pop()
        for _, folders, files in os.walk(folder, onerror=on_error):
            yield folder, folders, files
            inner = (folder / name for name in reversed(folders))
            waiting += (path for path in inner if not os.path.islink(path))
            break

"""The way in for git: `python -m ustht_tui.hook.clean_filter FILE` turns a dimension file into what git is to store."""

import sys
from pathlib import Path

from ustht_tui.review.mdbase import withheld
from ustht_tui.review.mdbase.reviewer import Reviewer
from ustht_tui.store.store import Store
from ustht_tui.store.store_files import FOLDER


def cleaned(path: Path, data: bytes) -> bytes:
    """The file's contents without the entries that are withheld from git."""
    root = next(folder for folder in path.parents if folder.name == FOLDER)
    store = Store(root.parent)
    name = store.name_of(path)
    store.imagine({name: data})
    return withheld.left_out_of(store, Reviewer(store, write=False).look(), name)


def main() -> None:
    data = sys.stdin.buffer.read()
    try:
        data = cleaned(Path.cwd() / sys.argv[1], data)
    finally:  # after a failure, the shell that started us decides whether git may store the whole file
        sys.stdout.buffer.write(data)


if __name__ == "__main__":
    main()

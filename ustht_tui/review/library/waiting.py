"""What the rest of ustht asks about unreviewed ("waiting") edits, without looking through the whole library."""

import os
from collections.abc import Callable
from pathlib import Path

from ustht_tui.files.document import checksum, read_bytes
from ustht_tui.messages import Refusal
from ustht_tui.review.library import copies
from ustht_tui.review.library.copies import Copy


def is_waiting(path: Path, project: Path | None = None) -> bool:
    """Whether a file differs from what was reviewed. It writes nothing, and asks git only if so.

    Give the `project`, so that a rename of its folder is noticed.
    """
    real = Path(os.path.realpath(path))
    try:
        data = read_bytes(real)[0]
    except Refusal:
        return False
    if (copies.load(copies.place_of(real)) or Copy()).checksum == checksum(data):
        return False
    from ustht_tui.files.git import find_checkout
    from ustht_tui.review.library.tables import Tables

    tables = Tables(project or real.parent, write=False)
    roots = tables.roots
    copy = copies.load(tables.place_of(real))
    if (copy or Copy()).checksum == checksum(data):
        return False
    root = copies.root_of(real, roots)
    if root is None:
        return copy is not None  # an agent wrote it from another project
    if roots[root].get("sparse") and copy is None and not tables.files.get(str(real), {}).get("source"):
        return False  # an ordinary file of the repository
    checkout = find_checkout(real.parent)
    if not checkout:
        return True
    from ustht_tui.review.library.git_moves import Moves

    moved = Moves(checkout).follow({real: (copy or Copy(), data)}, roots[root])
    return moved[real].checksum != checksum(data)


def forget_text(is_in: Callable[[bytes | None], bool]) -> None:
    """Erase the contents of every reviewed copy for which `is_in` holds. For a purge, which holds the lock.

    A copy keeps its checksum, so that an edit to its file still shows.
    """
    from ustht_tui.files import disk

    for subfolder in ("copies", "aside"):
        for name in disk.names_in(copies.folder() / subfolder):
            place = copies.folder() / subfolder / name
            if is_in(read_bytes(place)[0]):
                copy = copies.load(place) or Copy()
                data = None if is_in(copy.data) else copy.data
                copies.save(place, copy._replace(data=data, shelved_from=None, shelved=b"").to_bytes())

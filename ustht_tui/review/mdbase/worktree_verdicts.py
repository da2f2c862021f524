"""What the person decided in a repository's linked worktrees, which is needed once a worktree has been removed.

It is one file in the state folder: a line for each version that came (`+`) or went (`-`), with only a fingerprint.
"""

import os
import zlib
from contextlib import suppress
from pathlib import Path

from ustht_tui.config.places import state_folder
from ustht_tui.files.document import checksum
from ustht_tui.files.git import Checkout
from ustht_tui.review.mdbase.versions import Delta, Version


def note(checkout: Checkout | None, delta: Delta) -> None:
    """Record the person's change, if it was made in a linked worktree."""
    if not (checkout and checkout.is_linked and delta):
        return
    lines = [f"- {_fingerprint(version)}\n" for version in delta.gone]
    lines += [f"+ {_fingerprint(version)}\n" for version in delta.came]
    path = _path(checkout)
    with suppress(OSError):  # then the change waits where it is merged
        path.parent.mkdir(exist_ok=True, mode=0o700)
        with open(path, "a", encoding="ascii") as file:
            file.write("".join(lines))


def decided_part(checkout: Checkout, delta: Delta) -> Delta:
    """The part of a change that agrees with the last verdict on each version."""
    signs = {}
    with suppress(OSError):
        for line in os.fsdecode(_path(checkout).read_bytes()).splitlines():
            sign, _, fingerprint = line.partition(" ")
            signs[fingerprint] = sign
    gone = frozenset(version for version in delta.gone if signs.get(_fingerprint(version)) == "-")
    came = frozenset(version for version in delta.came if signs.get(_fingerprint(version)) == "+")
    return Delta(gone, came)


def _path(checkout: Checkout) -> Path:
    repository = os.fsencode(os.path.realpath(checkout.common_dir))
    return state_folder() / "worktree-verdicts" / f"{zlib.crc32(repository):08x}"


def _fingerprint(version: Version) -> str:
    return str(checksum(ascii(version.undated).encode()))

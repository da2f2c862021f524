"""The list of library kinds."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ustht_tui.library.interface import LibraryKind

# The folders whose `kind.py` has a `KINDS`, in the order in which the app lists them. They are imported by
# name because their code asks this list about the other kinds.
_FOLDERS = ("cards", "memory", "skills", "instructions")

KINDS: dict[str, LibraryKind] = {
    kind.name: kind for folder in _FOLDERS for kind in import_module(f"ustht_tui.library.{folder}.kind").KINDS
}


def _ordered(*first: str) -> list[LibraryKind]:
    """Every kind, beginning with those that are named."""
    return [KINDS[name] for name in dict.fromkeys([*first, *KINDS])]


# A file that several kinds find is watched as the first one's.
WATCH_ORDER = _ordered("memory", "instructions", "rules", "skills", "cards")
# The order of waiting edits and of stale items: what agents read at every start comes first.
REVIEW_ORDER = _ordered("instructions", "memory", "rules", "skills", "cards")
# The kinds that text can be promoted to, by the word after `--to`, in the order in which they are offered.
HOMES = {kind.promoted_as: kind for kind in _ordered("rules", "skills") if kind.promoted_as}
# What an edit counts as if no kind lists its file, as when an agent wrote it from another project.
KIND_OF_UNLISTED_FILES = KINDS["instructions"]

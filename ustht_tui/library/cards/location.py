"""Where drafts and cards are kept, and reading a folder of them.

A library's *registry* is a JSON file that lists its cards. A *snapshot* is its files as they are in a commit.
"""

from __future__ import annotations

import os
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ustht_tui.agents.registry import RESERVED_NAMES
from ustht_tui.config.places import data_folder
from ustht_tui.config.settings import Settings
from ustht_tui.files import disk
from ustht_tui.files.document import Document, Signature
from ustht_tui.library.access import json_or_none, read_or_stand_in
from ustht_tui.library.walk import markdown_files
from ustht_tui.messages import Problem

if TYPE_CHECKING:  # it loads YAML, which finding the libraries doesn't need
    from ustht_tui.library.cards.card import Card

_NOT_CARDS = {f"{name}.md" for name in ("readme", "_index", "index", "license", "changelog", *RESERVED_NAMES)}
_REMEMBERED_FOLDERS = 8
_last_read: dict[Path, dict[Path, Card]] = {}  # by folder, the least recently read first


def skill_folder() -> Path:
    """The lihan-cards skill's folder. It is this path on every platform, whatever XDG says."""
    return Path.home() / ".config" / "lihan-cards"


def drafts_folder(settings: Settings, root: Path | None = None) -> Path:
    """Where drafts are: in `root` if it is given, else where the settings say, else with the skill."""
    return root or settings.path("library.drafts") or skill_folder() / "drafts"


def read_folder(folder: Path, problems: list[Problem] | None = None) -> list[Card]:
    """The cards in a folder and below it. Files that haven't changed since the last call aren't parsed again."""
    before = _last_read.pop(folder, {})
    paths = markdown_files(folder, problems=problems)
    cards = {path: _read_if_changed(path, before.get(path)) for path in paths}
    for oldest in list(_last_read)[:-_REMEMBERED_FOLDERS]:
        _last_read.pop(oldest, None)
    _last_read[folder] = cards
    return [card for card in cards.values() if _is_meant_as_card(card)]


def _read_if_changed(path: Path, earlier: Card | None) -> Card:
    """Return the `earlier` card if its file is unchanged, and otherwise read the file."""
    from ustht_tui.library.cards.card import read_card

    with suppress(OSError):
        if earlier and earlier.document.signature == Signature.of(os.stat(earlier.path)):
            return earlier
    return read_card(path)


def _is_meant_as_card(card: Card) -> bool:
    """Whether a file is a card. A README or the like is one only if it has a card's type."""
    return card.path.name.lower() not in _NOT_CARDS or bool(card.type)


def unique_ids(cards: list[Card]) -> list[str]:
    """Each card's id; where one repeats, the later ones end in `~2`, `~3`."""
    seen: Counter[str] = Counter()
    ids = []
    for card in cards:
        seen[card.id] += 1
        if seen[card.id] == 1:
            ids.append(card.id)
        else:
            ids.append(f"{card.id}~{seen[card.id]}")
    return ids


@dataclass(frozen=True)
class CardLibrary:
    """A card library: a repository with `ai/cards/` and `static/ai/`, or one plain folder."""

    root: Path
    nested: bool  # it has a repository's layout
    confined: bool = False  # came with a clone, so no symlink may lead a write out of it
    snapshot: dict[Path, bytes] | None = field(default=None, compare=False)  # read in place of the disk

    @classmethod
    def at(cls, folder: Path) -> CardLibrary:
        """The library at a folder, in the layout that it has. A repository with no cards yet gets the nested one."""
        if folder.parts[-2:] == ("ai", "cards"):
            return cls(folder.parent.parent, nested=True)
        if (folder / "ai/cards").is_dir() or (folder / "static/ai").is_dir():
            return cls(folder, nested=True)
        new_repository = (folder / ".git").exists() and not (folder / "registry.json").exists()
        return cls(folder, nested=new_repository and not any(card.type for card in read_folder(folder)))

    @property
    def folder(self) -> Path:
        return self.root / "ai/cards" if self.nested else self.root

    @property
    def registry(self) -> Path:
        return self.root / ("static/ai/registry.json" if self.nested else "registry.json")

    @property
    def stats(self) -> Path:
        return self.registry.with_name("stats.json")

    @property
    def scripts(self) -> dict[str, object]:
        """The `scripts` of the repository's package.json."""
        if not self.nested:
            return {}
        package = json_or_none(self.read(self.root / "package.json").text)
        if isinstance(package, dict) and isinstance(package.get("scripts"), dict):
            return dict(package["scripts"])
        return {}

    @property
    def own_registry(self) -> list[Path]:
        """The files of a registry that the repository builds for itself."""
        folder = self.root / "ai/registry"
        paths = folder.glob("*.json") if self.snapshot is None else self.snapshot
        return sorted(path for path in paths if self.nested and path.parent == folder)

    @property
    def builds_registry(self) -> bool:
        """Whether the repository generates its own list of cards and has no `registry.json`, so none is written."""
        builds = self.own_registry or "build:registry" in self.scripts
        return bool(builds) and not self.read(self.registry).exists

    def belongs_in_snapshot(self, path: Path) -> bool:
        """Whether this is one of the files that are ever read from a library."""
        if path.suffix == ".md":
            return path.is_relative_to(self.folder)
        packages = (self.root / "package.json", self.root / "package-lock.json")
        in_registry = path.suffix == ".json" and path.parent == self.root / "ai/registry"
        return in_registry or path in (self.registry, self.stats, *packages)

    def read(self, path: Path) -> Document:
        """One file, from the snapshot if this is one, and otherwise from the disk."""
        if self.snapshot is None:
            return read_or_stand_in(path)
        return Document(path, self.snapshot.get(path))

    def cards(self, problems: list[Problem] | None = None) -> list[Card]:
        """Read its cards, from the snapshot or the disk. Folders that can't be read are added to `problems`."""
        from ustht_tui.library.cards.card import Card

        if self.snapshot is None:
            return read_folder(self.folder, problems)
        paths = sorted(path for path in self.snapshot if path.suffix == ".md")
        cards = (Card(self.read(path)) for path in paths)
        return [card for card in cards if _is_meant_as_card(card)]

    def guard(self, path: Path) -> None:
        """Refuse a path that a symlink leads out of a confined library. Call it before planning a write."""
        if self.confined:
            disk.confine(path, self.root)


def card_libraries(settings: Settings, root: Path | None = None) -> list[CardLibrary]:
    """The libraries to read: `root`, else the configured one, else the project's (if any) and the person's.

    Publishing goes to the last, so never to a project that wasn't named.
    """
    if root:
        return [CardLibrary.at(root)]
    configured = settings.path("library.cards")
    if configured:
        by_project = settings.origins.get("library.cards") == settings.project / ".ustht" / "config.toml"
        return [replace(CardLibrary.at(configured), confined=by_project)]
    local = CardLibrary.at(data_folder() / "cards")
    own = CardLibrary(settings.project, nested=True, confined=True)
    if own.folder.is_dir() and own.root != local.root:
        return [own, local]
    return [local]

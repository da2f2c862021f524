"""Where drafts and cards are kept, and reading a folder of them."""

from __future__ import annotations

import os
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from ustht_tui.config.places import data_folder
from ustht_tui.config.settings import Settings
from ustht_tui.files import disk
from ustht_tui.files.document import Document, Signature
from ustht_tui.library.access import json_or_none, read_or_stand_in
from ustht_tui.library.cards.card import Card, read_card
from ustht_tui.library.walk import markdown_files
from ustht_tui.messages import Problem

_NOT_CARDS = {"readme.md", "_index.md", "index.md", "agents.md", "claude.md", "license.md", "changelog.md"}
_REMEMBERED_FOLDERS = 8
_last_read: dict[Path, dict[Path, Card]] = {}


def skill_folder() -> Path:
    """The lihan-cards skill uses this path on every platform, whatever XDG says."""
    return Path.home() / ".config" / "lihan-cards"


def drafts_folder(settings: Settings, root: Path | None = None) -> Path:
    return root or settings.path("library.drafts") or skill_folder() / "drafts"


def read_folder(folder: Path, problems: list[Problem] | None = None) -> list[Card]:
    """Files that haven't changed since the last call aren't parsed again."""
    before = _last_read.pop(folder, {})
    paths = markdown_files(folder, problems=problems)
    cards = {path: _current(before.get(path)) or read_card(path) for path in paths}
    for oldest in list(_last_read)[:-_REMEMBERED_FOLDERS]:
        _last_read.pop(oldest, None)
    _last_read[folder] = cards
    return [card for card in cards.values() if _is_meant_as_card(card)]


def _current(card: Card | None) -> Card | None:
    try:
        return card if card and card.document.signature == Signature.of(os.stat(card.path)) else None
    except OSError:
        return None


def _is_meant_as_card(card: Card) -> bool:
    return card.path.name.lower() not in _NOT_CARDS or bool(card.type)


def unique_ids(cards: list[Card]) -> list[str]:
    """Each card's id; where one repeats, the later ones end in `~2`, `~3`."""
    seen: Counter[str] = Counter()
    ids = []
    for card in cards:
        seen[card.id] += 1
        ids.append(card.id if seen[card.id] == 1 else f"{card.id}~{seen[card.id]}")
    return ids


@dataclass(frozen=True)
class CardLibrary:
    """A card library: a repository with `ai/cards/` and `static/ai/`, or one plain folder."""

    root: Path
    nested: bool
    confined: bool = False  # came with a clone, so no symlink may lead a write out of it
    snapshot: dict[Path, bytes] | None = field(default=None, compare=False)  # read in place of the disk

    @classmethod
    def at(cls, folder: Path) -> CardLibrary:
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
        """Those of the repository's package.json."""
        package = json_or_none(self.read(self.root / "package.json").text) if self.nested else None
        scripts = package.get("scripts") if isinstance(package, dict) else None
        return scripts if isinstance(scripts, dict) else {}

    @property
    def own_registry(self) -> list[Path]:
        """The files of a registry that the repository builds for itself."""
        folder = self.root / "ai/registry"
        paths = folder.glob("*.json") if self.snapshot is None else self.snapshot
        return sorted(path for path in paths if self.nested and path.parent == folder)

    @property
    def builds_registry(self) -> bool:
        """Then it gets none of ours, unless it has one already."""
        builds = self.own_registry or "build:registry" in self.scripts
        return bool(builds) and not self.read(self.registry).exists

    def is_read(self, path: Path) -> bool:
        """Whether a snapshot needs this file."""
        if path.suffix == ".md":
            return path.is_relative_to(self.folder)
        packages = (self.root / "package.json", self.root / "package-lock.json")
        in_registry = path.suffix == ".json" and path.parent == self.root / "ai/registry"
        return in_registry or path in (self.registry, self.stats, *packages)

    def read(self, path: Path) -> Document:
        if self.snapshot is None:
            return read_or_stand_in(path)
        return Document(path, self.snapshot.get(path))

    def cards(self, problems: list[Problem] | None = None) -> list[Card]:
        if self.snapshot is None:
            return read_folder(self.folder, problems)
        paths = sorted(path for path in self.snapshot if path.suffix == ".md")
        return [card for path in paths if _is_meant_as_card(card := Card(self.read(path)))]

    def guard(self, path: Path) -> None:
        """Call before planning a write."""
        if self.confined:
            disk.confine(path, self.root)


def card_libraries(settings: Settings, root: Path | None = None) -> list[CardLibrary]:
    """The libraries to read. Publishing goes to the last, so never to a project that wasn't named."""
    if root:
        return [CardLibrary.at(root)]
    if configured := settings.path("library.cards"):
        by_project = settings.origins.get("library.cards") == settings.project / ".ustht" / "config.toml"
        return [replace(CardLibrary.at(configured), confined=by_project)]
    local = CardLibrary.at(data_folder() / "cards")
    own = CardLibrary(settings.project, nested=True, confined=True)
    return [own, local] if own.folder.is_dir() and own.root != local.root else [local]

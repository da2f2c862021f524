"""Which files are watched: those that the library finds, but for what a tool installs and updates itself."""

import os
import time
from pathlib import Path
from typing import NamedTuple

from ustht_tui.config.settings import Settings
from ustht_tui.library.cards.location import CardLibrary, card_libraries, drafts_folder
from ustht_tui.library.instructions.collection import Instructions
from ustht_tui.library.memory.folders import COMMITTED, INDEX, agent_parents, find_folders
from ustht_tui.library.skills.collection import Resources
from ustht_tui.library.skills.places import Kind
from ustht_tui.library.skills.resource import SYNCED
from ustht_tui.library.walk import markdown_files
from ustht_tui.review.library.copies import root_of

_TOOLS_OWN = (SYNCED, ".system")  # where Claude Code and Codex put the skills that they bring themselves
_LITTER = (".pyc", ".swp", ".tmp", "~", ".DS_Store")


class Watched(NamedTuple):
    path: str  # as the library names it, perhaps through a link
    source: str
    root: str
    owner: str = ""  # the index of a memory; the main file of a skill or rule that has a folder


class Survey:
    """A root is a folder or a single file. What is in it when it is first seen is taken as it is."""

    def __init__(self, settings: Settings) -> None:
        self.project, self.began = settings.project, time.time_ns()
        self.roots: dict[str, bool] = {}  # whether it is sparse: a repository, of which few files count
        self.files: dict[Path, Watched] = {}  # by real path
        self._memory(settings)
        self._instructions()
        self._resources("rules", settings)
        self._resources("skills", settings)
        self._cards(settings)

    def _watch(self, *paths: Path) -> None:
        self.roots.update((os.path.realpath(path), False) for path in paths)

    def _add(self, path: Path, source: str, owner: Path | None = None) -> None:
        real = Path(os.path.realpath(path))
        root = root_of(real, self.roots)
        if root is None or (self.roots[root] and (source != "instructions" or real.name != path.name)):
            # A link leads here. The file may be much older than the link, and so must not count as added.
            self._watch(real.parent if path == owner and source != "memory" else real)
            root = root_of(real, self.roots) or str(real)
        if real not in self.files or real == path != Path(self.files[real].path):
            self.files[real] = Watched(str(path), source, root, os.path.realpath(owner) if owner else "")

    def _memory(self, settings: Settings) -> None:
        folders = find_folders(settings, None)
        self._watch(*agent_parents(self.project), self.project / COMMITTED, self.project / INDEX)
        self._watch(self.project / "memory")  # or making it a workspace would be a first look
        for folder in folders:
            if folder.shared:
                self._watch(folder.path)
            if folder.index.parent != folder.path:
                self._watch(folder.index, folder.overflow)
            for path in (*filter(os.path.lexists, (folder.index, folder.overflow)), *folder.files):
                self._add(path, "memory", folder.index)

    def _instructions(self) -> None:
        found = Instructions(self.project)
        self.roots.setdefault(os.path.realpath(found.top), True)
        self._watch(*(path for path, level in found.possible.items() if level != "nested"))
        self._watch(*filter(_is_prose, (f.target for chain in found.chains.values() for f in chain.failed)))
        for path, level in found.files.items():
            if level == "import":
                if not _is_prose(path):
                    continue
                self._watch(path)  # being imported for the first time doesn't make a file new
            self._add(path, "instructions")

    def _resources(self, kind: Kind, settings: Settings) -> None:
        found = Resources(kind, settings, None)
        own = (place for place in found.places if place.layer not in ("plugin", "core"))
        self._watch(*found.named_folders, *(p.folder for p in own if (kind, p.tool) != ("rules", "codex")))
        for resource in found.resources:
            is_installed = any(resource.path.is_relative_to(resource.place.folder / f) for f in _TOOLS_OWN)
            if resource.read_only or is_installed or Path(os.path.realpath(resource.path)) in self.files:
                continue
            owner = resource.path if resource.has_folder else None
            for path in (resource.path, *resource.support_files):
                if not path.name.endswith(_LITTER):
                    self._add(path, kind, owner)

    def _cards(self, settings: Settings) -> None:
        """Drafts aren't watched, since each is reviewed before it is published."""
        folders = [library.folder for library in card_libraries(settings)]
        if not settings.path("library.cards"):
            self._watch(CardLibrary(self.project, nested=True).folder)  # before it exists, too
        drafts = drafts_folder(settings)
        for folder in folders:
            self._watch(folder)
            for path in markdown_files(folder):
                if not path.is_relative_to(drafts) and Path(os.path.realpath(path)) not in self.files:
                    self._add(path, "cards")


def _is_prose(path: Path) -> bool:
    """A README or a manifest is often imported too, and editing those is ordinary work."""
    return path.suffix == ".md" and path.stem != "README"

"""Every memory and index as they are now, with ids and the links between them.

An *index* is a folder's MEMORY.md, with the overflow file that continues it; each of the two is a *page*. A folder
that is `elsewhere` belongs to another project.
"""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ustht_tui.config.settings import Settings
from ustht_tui.files.document import Document
from ustht_tui.library.access import read_or_stand_in
from ustht_tui.library.item import find_id
from ustht_tui.library.memory import markdown
from ustht_tui.library.memory.folders import (
    TYPES,
    Folder,
    find_folders,
    other_projects,
    scanned,
    shown_to_reader,
)
from ustht_tui.library.memory.index import Page, Pages
from ustht_tui.library.memory.markdown import Link
from ustht_tui.library.memory.reading import Memory, memories_in
from ustht_tui.text.markdown import BULLET, prose

_TYPE_PREFIX = re.compile(f"^(?:{'|'.join(TYPES)})-")


class Reference(NamedTuple):
    """A link from one memory to another."""

    line: int  # from 0
    written: str
    target: Memory | None  # None if the link is dead


class Memories:
    """The memories and indexes of some folders, read once."""

    def __init__(self, folders: list[Folder], known: Mapping[Path, Document] | None = None) -> None:
        """Read the folders. Documents in `known` stand in for the disk, to see what a plan would lead to."""
        self.folders = folders
        self.documents = dict(known or {})
        self.in_file = {
            path: memories_in(folder, self.document(path)) for folder in folders for path in folder.files
        }
        self.memories = [memory for memories in self.in_file.values() for memory in memories]
        self.pages = {
            folder: Pages(Page(self.document(folder.index)), Page(self.document(folder.overflow)))
            for folder in folders
        }
        self._assign_ids()

    @classmethod
    def read(cls, settings: Settings, root: Path | None, typed: Sequence[str] = ()) -> Memories:
        """Read the usual folders, or those below `root`.

        Another project's folder is read too if one of the `typed` ids ends in its `@label`.
        """
        folders = find_folders(settings, root)
        labels = {id.rpartition("@")[2] for id in typed if "@" in id}
        if labels and not root:
            named = [scanned(folder) for folder in other_projects(folders) if folder.label in labels]
            folders += shown_to_reader(named, settings)
        return cls(folders)

    def document(self, path: Path) -> Document:
        """Read a file, at most once."""
        if path not in self.documents:
            self.documents[path] = read_or_stand_in(path)
        return self.documents[path]

    def _assign_ids(self) -> None:
        """Give each memory a unique id. One that another folder has taken gets its folder's label in front."""
        taken: dict[str, Folder] = {}
        for memory in self.memories:
            folder = memory.folder
            place = memory.path.name
            if memory.path.is_relative_to(folder.path):
                place = memory.path.relative_to(folder.path).as_posix()
            wanted = memory.base_id(place) or memory.path.name
            if wanted in taken and taken[wanted] is not folder and not folder.elsewhere:
                wanted = f"{folder.label}:{wanted}"
            memory.id = unique_id(wanted, folder, taken)
            taken[memory.id] = folder

    def find(self, typed: str, *, whole: bool = False) -> Memory:
        """Find a memory by its id, its name or, unless it must be `whole`, the start of its id."""
        by_id = {memory.id: memory for memory in self.memories}
        names = {id: memory.name for id, memory in by_id.items()}
        return by_id[find_id(typed, names, whole=whole)]

    def find_all(self, typed: Sequence[str], *, whole: bool = False) -> list[Memory]:
        """Find several memories as `find` does, each once."""
        return list(dict.fromkeys(self.find(one, whole=whole) for one in typed))

    def of(self, folder: Folder) -> list[Memory]:
        """List the memories of one folder."""
        return [memory for path in folder.files for memory in self.in_file[path]]

    @cached_property
    def _by_name(self) -> dict[tuple[Folder | None, str], Memory]:
        """The memory that each slug means in each folder and, under None, anywhere in this project."""
        names = [(memory.name, memory) for memory in self.memories]
        names += [(memory.path.stem, memory) for memory in self.memories]
        names += [(memory.id, memory) for memory in self.memories]
        # Links often leave out the type that a file's name starts with.
        names += [(_TYPE_PREFIX.sub("", markdown.slug(name)), memory) for name, memory in names]
        by_name: dict[tuple[Folder | None, str], Memory] = {}
        for name, memory in names:
            slug = markdown.slug(name)
            by_name.setdefault((memory.folder, slug), memory)
            if not memory.folder.elsewhere:
                by_name.setdefault((None, slug), memory)
        return by_name

    def resolve(self, name: str, folder: Folder) -> Memory | None:
        """Find the memory that `[[name]]` means in this folder: one of its own, else one of the same project."""
        slug = markdown.slug(name.removesuffix(".md"))
        memory = self._by_name.get((folder, slug))
        if memory or folder.elsewhere:
            return memory
        return self._by_name.get((None, slug))

    def wiki_links(self, lines: list[str], folder: Folder) -> Iterator[tuple[Link, Memory | None]]:
        """Find each `[[link]]` in an index, and the memory that it means. Some indexes have no other links."""
        for number, line in prose(lines):
            for match in markdown.wiki_links_in(line):
                memory = self.resolve(match[1], folder)
                target = memory.path if memory else Path()
                yield Link(number, match.start(), match.end(), match[1], match[0], target), memory

    def references(self, memory: Memory) -> Iterator[Reference]:
        """Find a memory's `[[links]]`, and its markdown links to other memories or to missing files beside it."""
        for number, line in memory.prose:
            for match in markdown.wiki_links_in(line):
                if any(character.isalpha() for character in match[1]):
                    yield Reference(number, match[0], self.resolve(match[1], memory.folder))
            for link in markdown.links_in(line, number, memory.path.parent):
                if link.target in self.in_file:
                    yield Reference(number, link.written, self.in_file[link.target][0])
                elif link.target.parent == memory.path.parent and not self.document(link.target).exists:
                    yield Reference(number, link.written, None)

    def unindexed(self, folder: Folder) -> list[Memory]:
        """List the memories that can't be reached from MEMORY.md, except logs, READMEs and unreadable files."""
        index = self.pages[folder].main.document
        if index.refusal or not index.encoding.certain:
            return []
        reached = self._reachable_files(folder)
        return [
            memory
            for memory in self.of(folder)
            if memory.path not in reached
            and not (memory.is_log or memory.is_readme or memory.document.refusal)
        ]

    def _reachable_files(self, folder: Folder) -> set[Path]:
        """Find the files that the index names, and those that they link from a list or a table."""
        main, overflow = self.pages[folder]
        named = self._files_named_by(main, folder)
        if overflow.path in named:
            named |= self._files_named_by(overflow, folder)
        reached = set(named)
        for path in named:
            for memory in self.in_file.get(path, ()):
                reached.update(_listed_files(memory))
        return reached

    def _files_named_by(self, page: Page, folder: Folder) -> set[Path]:
        return page.named_files() | {link.target for link, _ in self.wiki_links(page.lines, folder)}


def _listed_files(memory: Memory) -> Iterator[Path]:
    """Find the files that a memory links from its list items and table rows."""
    for number, line in memory.prose:
        if BULLET.match(line) or line.startswith("|"):
            for link in markdown.links_in(line, number, memory.path.parent):
                yield link.target


def unique_id(wanted: str, folder: Folder, taken: Container[str]) -> str:
    """Complete an id: with `~2`, `~3`… while it is taken, and with `@label` in another project's folder."""
    project = f"@{folder.label}" if folder.elsewhere else ""
    id = wanted + project
    count = 1
    while id in taken:
        count += 1
        id = f"{wanted}~{count}{project}"
    return id

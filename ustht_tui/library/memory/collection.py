"""Every memory and index as they are now, with ids and the links between them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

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
from ustht_tui.library.memory.index import Page
from ustht_tui.library.memory.markdown import Link
from ustht_tui.library.memory.reading import Memory, memories_in
from ustht_tui.text.markdown import BULLET, prose

_TYPE_PREFIX = re.compile(f"^(?:{'|'.join(TYPES)})-")


class Memories:
    def __init__(self, folders: list[Folder], known: Mapping[Path, Document] | None = None) -> None:
        """`known` stands in for the disk, to see what a plan would lead to."""
        self.folders = folders
        self.documents = dict(known or {})
        self.in_file = {
            path: memories_in(folder, self.document(path)) for folder in folders for path in folder.files
        }
        self.memories = [memory for memories in self.in_file.values() for memory in memories]
        self.pages = {
            folder: (Page(self.document(folder.index)), Page(self.document(folder.overflow)))
            for folder in folders
        }
        self._assign_ids()

    @classmethod
    def read(cls, settings: Settings, root: Path | None, typed: Sequence[str] = ()) -> Memories:
        """Another project's folder is read too if one of the `typed` ids names it."""
        folders, labels = find_folders(settings, root), {id.rpartition("@")[2] for id in typed if "@" in id}
        others = other_projects(folders) if labels and not root else []
        named = [scanned(folder) for folder in others if folder.label in labels]
        return cls([*folders, *shown_to_reader(named, settings)])

    def document(self, path: Path) -> Document:
        if path not in self.documents:
            self.documents[path] = read_or_stand_in(path)
        return self.documents[path]

    def _assign_ids(self) -> None:
        taken: dict[str, Folder] = {}
        for memory in self.memories:
            folder, path = memory.folder, memory.path
            place = path.relative_to(folder.path) if path.is_relative_to(folder.path) else Path(path.name)
            wanted = (
                (memory.is_block and markdown.slug(memory.name)[:60]) or place.as_posix()[:-3] or path.name
            )
            if taken.get(wanted, folder) is not folder and not folder.elsewhere:
                wanted = f"{folder.label}:{wanted}"
            project = f"@{folder.label}" if folder.elsewhere else ""
            memory.id, count = wanted + project, 1
            while memory.id in taken:
                memory.id = f"{wanted}~{(count := count + 1)}{project}"
            taken[memory.id] = folder

    def find(self, typed: str, *, whole: bool = False) -> Memory:
        by_id = {memory.id: memory for memory in self.memories}
        return by_id[find_id(typed, {id: memory.name for id, memory in by_id.items()}, whole=whole)]

    def find_all(self, typed: Sequence[str], *, whole: bool = False) -> list[Memory]:
        return list(dict.fromkeys(self.find(one, whole=whole) for one in typed))

    def of(self, folder: Folder) -> list[Memory]:
        return [memory for path in folder.files for memory in self.in_file[path]]

    @cached_property
    def _by_name(self) -> dict[tuple[Folder | None, str], Memory]:
        names = [(memory.name, memory) for memory in self.memories]
        names += [(memory.path.stem, memory) for memory in self.memories]
        names += [(memory.id, memory) for memory in self.memories]
        # Links often leave out the type that a file's name starts with.
        names += [(_TYPE_PREFIX.sub("", markdown.slug(name)), memory) for name, memory in names]
        return {
            (scope, markdown.slug(name)): memory
            for name, memory in reversed(names)
            for scope in ((memory.folder,) if memory.folder.elsewhere else (memory.folder, None))
        }

    def resolve(self, name: str, folder: Folder) -> Memory | None:
        """What `[[name]]` means in this folder."""
        key = markdown.slug(name.removesuffix(".md"))
        return self._by_name.get((folder, key)) or (
            None if folder.elsewhere else self._by_name.get((None, key))
        )

    def wiki_links(self, lines: list[str], folder: Folder) -> Iterator[tuple[Link, Memory | None]]:
        """Some indexes are made of these instead of markdown links."""
        for number, line in prose(lines):
            for match in markdown.WIKI_LINK.finditer(markdown.blanked(line)) if "[[" in line else ():
                meant = self.resolve(match[1], folder)
                yield Link(number, match.span(), match[1], match[0], meant.path if meant else Path()), meant

    def references(self, memory: Memory) -> Iterator[tuple[int, str, Memory | None]]:
        """Line, name and meaning of each `[[link]]`, and of each markdown link into the folder."""
        for number, line in memory.prose:
            for match in markdown.WIKI_LINK.finditer(markdown.blanked(line)) if "[[" in line else ():
                if any(map(str.isalpha, match[1])):
                    yield number, match[0], self.resolve(match[1], memory.folder)
            for link in markdown.links_in(line, number, memory.path.parent):
                if link.target in self.in_file:
                    yield number, link.written, self.in_file[link.target][0]
                elif link.target.parent == memory.path.parent and not self.document(link.target).exists:
                    yield number, link.written, None

    def unindexed(self, folder: Folder) -> list[Memory]:
        """Those that can't be reached from MEMORY.md, directly or through a topic file that it links."""
        index, overflow = self.pages[folder]
        if index.document.refusal or not index.document.encoding.certain:
            return []
        reached = index.named_files()
        pages = [index, overflow] if overflow.path in reached else [index]
        for page in pages:
            reached |= page.named_files() | {link.target for link, _ in self.wiki_links(page.lines, folder)}
        for memory in [memory for path in reached for memory in self.in_file.get(path, ())]:
            for number, line in memory.prose:
                if BULLET.match(line) or line.startswith("|"):
                    reached |= {link.target for link in markdown.links_in(line, number, memory.path.parent)}
        return [
            m for m in self.of(folder) if m.path not in reached and not m.is_log and not m.document.refusal
        ]

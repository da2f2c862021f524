"""Working copies of the files that one operation changes, which end as one plan."""

import re
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ustht_tui.files.document import Document
from ustht_tui.files.plan import Plan
from ustht_tui.library.access import require_inside, require_no_link
from ustht_tui.library.memory import entries, markdown
from ustht_tui.library.memory.collection import Memories, Reference
from ustht_tui.library.memory.folders import Folder
from ustht_tui.library.memory.index import links_of
from ustht_tui.library.memory.markdown import Link
from ustht_tui.library.memory.reading import Memory
from ustht_tui.messages import Message
from ustht_tui.text.markdown import prose


class PageLinks(NamedTuple):
    """The links to one memory in one file of the index, and that file's working copy."""

    path: Path
    lines: list[str]
    links: list[Link]


class WorkingCopies:
    """Lists of lines that an operation changes in place. `finish` turns the differences into a plan."""

    def __init__(self, collection: Memories) -> None:
        self.collection = collection
        self.removed: set[Memory] = set()
        self._file_lines: dict[Path, list[str]] = {}
        self._memory_lines: dict[Memory, list[str]] = {}
        self._folders: dict[Path, Folder] = {}

    def file_lines(self, folder: Folder, path: Path) -> list[str]:
        """Return the working copy of a file."""
        if path not in self._file_lines:
            self._file_lines[path] = self.collection.document(path).lines()
            self._folders[path] = folder
        return self._file_lines[path]

    def memory_lines(self, memory: Memory) -> list[str]:
        """Return the working copy of one memory, whose lines don't shift when its neighbours in the file change."""
        self.file_lines(memory.folder, memory.path)
        if memory not in self._memory_lines:
            self._memory_lines[memory] = memory.lines[memory.start : memory.stop]
        return self._memory_lines[memory]

    def remove(self, memory: Memory) -> None:
        """Take a memory out of its file. Its index entries stay."""
        self.memory_lines(memory).clear()
        self.removed.add(memory)

    def remaining_in(self, path: Path) -> list[Memory]:
        """List the memories of a file that haven't been removed."""
        return [memory for memory in self.collection.in_file[path] if memory not in self.removed]

    def pages(self, folder: Folder) -> list[tuple[Path, list[str]]]:
        """Return the paths and working copies of the folder's MEMORY.md and its overflow file."""
        return [(path, self.file_lines(folder, path)) for path in (folder.index, folder.overflow)]

    def index_links(self, memory: Memory) -> list[PageLinks]:
        """Find the index's links to a memory.

        In a file of several memories, a link's title says which one it means. Memories of the same name are
        matched with the links in order, and only if there are equally many.
        """
        title = markdown.slug(entries.title_of(memory.name))
        namesakes = [
            other
            for other in self.collection.in_file[memory.path]
            if other is memory or (other.name == memory.name and other not in self.removed)
        ]
        found = []
        for path, lines in self.pages(memory.folder):
            links = [link for link in links_of(lines, path) if link.target == memory.path]
            if not memory.alone:
                links = [link for link in links if markdown.slug(link.title) == title]
            if len(links) == len(namesakes):
                links = [links[namesakes.index(memory)]]
            elif len(namesakes) > 1:
                links = []
            found.append(PageLinks(path, lines, links))
        return found

    @cached_property
    def _references(self) -> dict[Memory, list[Reference]]:
        return {memory: list(self.collection.references(memory)) for memory in self.collection.memories}

    def still_linking(self) -> list[str]:
        """List the ids of the memories that stay, and link to one that was removed."""
        return [
            memory.id
            for memory, references in self._references.items()
            if memory not in self.removed and any(link.target in self.removed for link in references)
        ]

    def redirect(self, old: Memory, *, name: str | None = None, path: Path | None = None) -> None:
        """Point each `[[link]]` to `old` at another name, and other memories' markdown links at another path."""
        for memory, references in self._references.items():
            if memory is old or memory in self.removed:
                continue
            for number in {link.line for link in references if link.target is old}:
                lines = self.memory_lines(memory)
                line = lines[number - memory.start]
                if path and old.alone:
                    line = _retarget_links(line, memory.path.parent, old.path, path)
                if name:
                    line = self._rename_wiki_links(line, memory.folder, old, name)
                lines[number - memory.start] = line
        for _, lines in self.pages(old.folder):
            if name:
                for number, line in prose(lines):
                    lines[number] = self._rename_wiki_links(line, old.folder, old, name)

    def _rename_wiki_links(self, line: str, folder: Folder, old: Memory, name: str) -> str:
        """Put `name` in each `[[link]]` to `old` that is outside code, keeping any alias or anchor."""
        visible = markdown.blanked(line)

        def renamed(match: re.Match[str]) -> str:
            in_code = visible[match.start()] != "["
            if in_code or self.collection.resolve(match[1], folder) is not old:
                return match[0]
            after_name = line[match.end(1) : match.end()]
            return f"[[{name}{after_name}"

        return markdown.WIKI_LINK.sub(renamed, line)

    def finish(self, summary: Message) -> tuple[Plan, Memories]:
        """Return the plan of all changes, and the collection as it would be afterwards.

        Call it only once: it writes each memory's working copy back into that of its file.
        """
        for memory in sorted(self._memory_lines, key=lambda memory: memory.start, reverse=True):
            self._file_lines[memory.path][memory.start : memory.stop] = self._memory_lines[memory]
        emptied = {memory.path for memory in self.removed if not self.remaining_in(memory.path)}
        deleted = {path for path in emptied if not self._has_new_memory(path)}
        plan = Plan(summary)
        # Emptied files go last: whoever reads in between finds a memory twice rather than not at all.
        for path in sorted(self._file_lines, key=lambda path: path in emptied):
            self._plan_file(plan, path, delete=path in deleted)

        planned = {change.path: Document(change.path, change.result()) for change in plan.changes}
        folders = [self._folder_after(folder, planned, deleted) for folder in self.collection.folders]
        after = Memories(folders, {**self.collection.documents, **planned})
        for folder in folders:
            if folder.index in planned and after.pages[folder].main.past_cut:
                plan.notices.append(Message("memory.needs_trim"))
        return plan, after

    def _has_new_memory(self, path: Path) -> bool:
        """Whether another memory has moved into a file whose own were all removed."""
        first = self.collection.in_file[path][0]
        return any(self._file_lines[path][first.start :])

    def _plan_file(self, plan: Plan, path: Path, *, delete: bool) -> None:
        """Add to the plan that a file is deleted, or that it gets the lines of its working copy."""
        document = self.collection.document(path)
        lines = self._file_lines[path]
        folder = self._folders[path]
        if delete:
            require_no_link(path)
            plan.delete(document)
        elif lines != document.lines():
            is_index = path in (folder.index, folder.overflow)
            # An undo finds an index's list items one by one, but needs a memory's edited lines whole.
            plan.edit(document, "list" if is_index else "text").set_lines(lines)
        if folder.fence and plan.touches(path):  # no symbolic link may lead the write out of that folder
            require_inside(path, folder.fence)

    def _folder_after(self, folder: Folder, planned: dict[Path, Document], deleted: set[Path]) -> Folder:
        """Return a copy of the folder with the files that it will have after the plan."""
        files = set(folder.files)
        files.update(path for path in planned if self._folders[path] is folder)
        files -= {*deleted, folder.index, folder.overflow}
        return replace(folder, files=sorted(files, key=lambda path: path.parts))


def _retarget_links(line: str, base: Path, old: Path, new: Path) -> str:
    """Point a line's markdown links to the file `old` at `new`. They are relative to the folder `base`."""
    for link in reversed(list(markdown.links_in(line, 0, base))):
        if link.target == old:
            line = link.retargeted(line, new, base)
    return line

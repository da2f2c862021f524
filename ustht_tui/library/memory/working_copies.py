"""Working copies of the files that one operation changes, which end as one plan."""

import re
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from ustht_tui.files.document import Document
from ustht_tui.files.plan import Kind, Plan
from ustht_tui.library.access import require_inside, require_no_link
from ustht_tui.library.memory import entries, markdown
from ustht_tui.library.memory.collection import Memories
from ustht_tui.library.memory.folders import Folder
from ustht_tui.library.memory.index import links_of
from ustht_tui.library.memory.markdown import Link
from ustht_tui.library.memory.reading import Memory
from ustht_tui.messages import Message
from ustht_tui.text.markdown import prose


class WorkingCopies:
    def __init__(self, collection: Memories) -> None:
        self.collection = collection
        self._lines: dict[Path, list[str]] = {}
        self._folders: dict[Path, Folder] = {}
        self.removed: set[Memory] = set()
        self._deleted: set[Path] = set()
        self._spliced: list[tuple[Memory, list[str]]] = []

    def lines(self, folder: Folder, path: Path) -> list[str]:
        """To change in place."""
        if path not in self._lines:
            self._lines[path], self._folders[path] = self.collection.document(path).lines(), folder
        return self._lines[path]

    def own(self, memory: Memory) -> list[str]:
        """A memory's lines, to change in place whatever happens to its neighbours in the file."""
        self.lines(memory.folder, memory.path)
        if not any(known is memory for known, _ in self._spliced):
            self._spliced.append((memory, memory.lines[memory.start : memory.stop]))
        return next(lines for known, lines in self._spliced if known is memory)

    def remove(self, memory: Memory) -> None:
        self.own(memory).clear()
        self.removed.add(memory)

    def pages(self, folder: Folder) -> list[tuple[Path, list[str]]]:
        return [(path, self.lines(folder, path)) for path in (folder.index, folder.overflow)]

    def entries_of(self, memory: Memory) -> list[tuple[Path, list[str], list[Link]]]:
        """The index's links to it. In a file of several memories, a link's title says which one it means."""
        name = markdown.slug(entries.title_of(memory.name))
        left = (m for m in self.collection.in_file[memory.path] if m is memory or m not in self.removed)
        namesakes = [m for m in left if m.name == memory.name]
        found = []
        for path, lines in self.pages(memory.folder):
            links = [link for link in links_of(lines, path) if link.target == memory.path]
            if not memory.alone:
                links = [link for link in links if markdown.slug(link.title) == name]
            if len(namesakes) > 1:
                links = links[namesakes.index(memory) :][:1] if len(links) == len(namesakes) else []
            found.append((path, lines, links))
        return found

    @cached_property
    def _references(self) -> dict[Memory, list[tuple[int, str, Memory | None]]]:
        return {memory: list(self.collection.references(memory)) for memory in self.collection.memories}

    def still_linking(self) -> list[str]:
        """The memories that stay, and link to one that goes."""
        return [
            memory.id
            for memory, references in self._references.items()
            if memory not in self.removed and any(target in self.removed for _, _, target in references)
        ]

    def redirect(self, old: Memory, *, name: str | None = None, path: Path | None = None) -> None:
        """Point `[[links]]` to it at another name, and other memories' markdown links at another path."""

        def renamed(match: re.Match[str], folder: Folder, visible: str) -> str:
            if (
                not name
                or visible[match.start()] != "["
                or self.collection.resolve(match[1], folder) is not old
            ):
                return match[0]
            return f"[[{name}{match.string[match.end(1) : match.end()]}"

        for memory in self.collection.memories:
            numbers = {number for number, _, target in self._references[memory] if target is old}
            for number in sorted(numbers) if memory is not old and memory not in self.removed else ():
                line, base = self.own(memory)[number - memory.start], memory.path.parent
                for link in reversed(list(markdown.links_in(line, number, base))):
                    if path and old.alone and link.target == old.path:
                        line = entries.relinked(line, link, markdown.link_to(link.title, path, base))
                rename = partial(renamed, folder=memory.folder, visible=markdown.blanked(line))
                self.own(memory)[number - memory.start] = markdown.WIKI_LINK.sub(rename, line)
        for _, lines in self.pages(old.folder):
            for number, line in prose(lines):
                rename = partial(renamed, folder=old.folder, visible=markdown.blanked(line))
                lines[number] = markdown.WIKI_LINK.sub(rename, line)

    def finish(self, summary: Message) -> tuple[Plan, Memories]:
        """The plan, and the collection as it would be afterwards."""
        for memory, own in sorted(self._spliced, key=lambda pair: -pair[0].start):
            self._lines[memory.path][memory.start : memory.stop] = own
        for path in {memory.path for memory in self.removed}:
            if self.removed.issuperset(self.collection.in_file[path]):
                self._deleted.add(path)
        plan = Plan(summary)
        # Deleted files go last: whoever reads in between finds a memory twice rather than not at all.
        for path in sorted(self._lines, key=self._deleted.__contains__):
            document, lines, folder = self.collection.document(path), self._lines[path], self._folders[path]
            if path in self._deleted and any(lines[self.collection.in_file[path][0].start :]):
                self._deleted.remove(path)  # another memory has moved in
            if path in self._deleted:
                require_no_link(path)
                plan.delete(document)
            elif lines != document.lines():
                kind: Kind = "list" if path in (folder.index, folder.overflow) else "text"
                plan.edit(document, kind).set_lines(lines)
            if folder.fence and plan.touches(path):
                require_inside(path, folder.fence)
        planned = {change.path: Document(change.path, change.result()) for change in plan.changes}
        folders = [
            replace(folder, files=self._files_after(folder, planned)) for folder in self.collection.folders
        ]
        after = Memories(folders, {**self.collection.documents, **planned})
        for folder in folders:
            if folder.index in planned and after.pages[folder][0].past_cut:
                plan.notices.append(Message("memory.needs_trim"))
        return plan, after

    def _files_after(self, folder: Folder, planned: dict[Path, Document]) -> list[Path]:
        files = {*folder.files, *(path for path in planned if self._folders[path] is folder)}
        return sorted(files - self._deleted - {folder.index, folder.overflow}, key=lambda path: path.parts)

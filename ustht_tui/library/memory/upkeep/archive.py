"""Memories that are put away: in `.archive/` of their folder, under names that no agent takes for a memory."""

import os
import re
from itertools import count
from pathlib import Path

from ustht_tui.config.settings import Settings
from ustht_tui.files.diff import short_path
from ustht_tui.files.document import Document
from ustht_tui.files.plan import Plan
from ustht_tui.library.access import read_or_stand_in, require_inside, require_no_link
from ustht_tui.library.batch import for_all
from ustht_tui.library.item import find_id
from ustht_tui.library.memory import compose, entries, markdown
from ustht_tui.library.memory.collection import Memories
from ustht_tui.library.memory.filing import entry_of, plan_removal
from ustht_tui.library.memory.folders import Folder, is_dated_file
from ustht_tui.library.memory.index import links_of
from ustht_tui.library.memory.reading import Memory, memories_in
from ustht_tui.library.memory.working_copies import WorkingCopies
from ustht_tui.library.walk import markdown_files
from ustht_tui.messages import Message, Refusal

ARCHIVE = ".archive"
PREFIX = "archived:"
_ENTRIES = "index-lines.txt"  # the lines that MEMORY.md had for them
_ENDING = re.compile(r"(?:\.\d+)?\.txt$", re.IGNORECASE)


def archived(folders: list[Folder]) -> dict[Path, Memory]:
    """By its file in the archive. Each has the path that it would go back to."""
    found: dict[Path, Memory] = {}
    taken: set[str] = set()
    for folder in folders:
        for file in markdown_files(folder.path / ARCHIVE, "*.md.*txt"):
            place, stored = (
                _ENDING.sub("", file.relative_to(folder.path / ARCHIVE).as_posix()),
                read_or_stand_in(file),
            )
            document = stored if stored.refusal else Document(folder.path / place, stored.data)
            memory = found[file] = memories_in(folder, document)[0]
            name = PREFIX + ((memory.is_block and markdown.slug(memory.name)[:60]) or place[:-3])
            project = f"@{folder.label}" if folder.elsewhere else ""
            ids = (f"{name}{f'~{n}' if n > 1 else ''}{project}" for n in count(1))
            memory.id = next(id for id in ids if id not in taken)
            taken.add(memory.id)
    return found


def plan_archive(settings: Settings, root: Path | None, typed: list[str]) -> Plan:
    copies = WorkingCopies(Memories.read(settings, root, typed))
    memories = copies.collection.find_all(typed, whole=True)
    listed = {
        memory: [
            lines[k.line]
            for _, lines, links in copies.entries_of(memory)
            for k in links
            if entries.is_entry(lines, k)
        ]
        for memory in memories
    }
    plan = plan_removal(copies, memories, Message("memory.archived", id=memories[0].id))
    for memory, index_lines in listed.items():
        folder, path = memory.folder, memory.path
        if not path.is_relative_to(folder.path):
            raise Refusal(
                "memory.outside_folder", id=memory.id, path=short_path(folder.path, settings.project)
            )
        place = folder.path / ARCHIVE / path.relative_to(folder.path)
        names = (Path(f"{place}{f'.{n}' if n > 1 else ''}.txt") for n in count(1))
        file = next(name for name in names if not os.path.lexists(name) and not plan.touches(name))
        if memory.alone:
            plan.write_bytes(_writable(folder, file), memory.document.data, path.stat().st_mode & 0o777)
        else:
            lines: list[str] = []
            compose.append_block(lines, path, memory.lines[memory.start : memory.stop])
            plan.edit(_writable(folder, file)).append(lines)
        if index_lines:
            plan.edit(_writable(folder, folder.path / ARCHIVE / _ENTRIES), "list").append(index_lines[:1])
    ids = [memory.id for memory in memories]
    return for_all(plan, ids, Message("memory.archived_several", count=len(ids)))


def plan_restore(settings: Settings, root: Path | None, typed: list[str]) -> Plan:
    copies = WorkingCopies(Memories.read(settings, root, typed))
    stored = {memory.id: (file, memory) for file, memory in archived(copies.collection.folders).items()}
    names = {id.removeprefix(PREFIX): memory.name for id, (_, memory) in stored.items()}
    ids = list(dict.fromkeys(find_id(one.removeprefix(PREFIX), names) for one in typed))
    chosen, whole = dict(stored[PREFIX + id] for id in ids), dict[Path, Path]()
    kept_lines: dict[Folder, list[str]] = {}
    for file, memory in chosen.items():
        folder, path = memory.folder, memory.path
        if memory.document.refusal:
            raise memory.document.refusal
        shares = memory.head.present and (memory.start > 0 or is_dated_file(path))
        if not shares and (os.path.lexists(path) or path in whole.values()):
            raise Refusal("files.exists", path=short_path(path, settings.project))
        if shares and (os.path.lexists(path) or sum(other.path == path for other in chosen.values()) > 1):
            compose.append_block(copies.lines(folder, path), path, memory.lines[memory.start :])
        else:
            whole[file] = path
        if folder not in kept_lines:
            kept_lines[folder] = read_or_stand_in(folder.path / ARCHIVE / _ENTRIES).lines()
        written = _take_line(kept_lines[folder], memory)
        if written or not memory.is_log:
            entries.add(copies.lines(folder, folder.index), entry_of(memory), folder.index, written)
    plan, _ = copies.finish(Message("memory.restored", id=ids[0]))
    for file, memory in chosen.items():
        require_no_link(file)
        document = _writable(memory.folder, file)
        if file in whole:
            plan.rename(document, _writable(memory.folder, memory.path))
        plan.delete(document)
        plan.prune(memory.folder.path / ARCHIVE)
    for folder, lines in kept_lines.items():
        document = _writable(folder, folder.path / ARCHIVE / _ENTRIES)
        plan.edit(document, "list").set_lines(lines) if lines else plan.delete(document)
    plan.result = {"id": ids[0], "path": str(next(iter(chosen.values())).path)}
    return for_all(plan, ids, Message("memory.restored_several", count=len(ids)))


def _take_line(lines: list[str], memory: Memory) -> str | None:
    title = markdown.slug(entries.title_of(memory.name))
    for link in links_of(lines, memory.folder.index):
        if link.target == memory.path and (not memory.is_block or markdown.slug(link.title) == title):
            return lines.pop(link.line)
    return None


def _writable(folder: Folder, path: Path) -> Document:
    if folder.fence:
        require_inside(path, folder.fence)
    return read_or_stand_in(path)

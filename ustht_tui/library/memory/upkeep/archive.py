"""Archiving and restoring memories.

They are kept in `.archive/` of their folder, as `NAME.md.txt`, which no agent takes for a memory.
"""

import os
import re
from pathlib import Path

from ustht_tui.config.settings import Settings
from ustht_tui.files.diff import short_path
from ustht_tui.files.document import Document
from ustht_tui.files.plan import Plan
from ustht_tui.library.access import read_or_stand_in, require_inside, require_no_link
from ustht_tui.library.batch import for_all
from ustht_tui.library.item import find_id
from ustht_tui.library.memory import compose, entries, markdown
from ustht_tui.library.memory.collection import Memories, unique_id
from ustht_tui.library.memory.filing import entry_of, plan_removal
from ustht_tui.library.memory.folders import Folder, is_dated_file
from ustht_tui.library.memory.index import links_of
from ustht_tui.library.memory.reading import Memory, memories_in
from ustht_tui.library.memory.working_copies import WorkingCopies
from ustht_tui.library.walk import markdown_files
from ustht_tui.messages import Message, Refusal

ARCHIVE = ".archive"
PREFIX = "archived:"  # of an archived memory's id
_SAVED_ENTRIES = "index-lines.txt"  # the lines that MEMORY.md had for the archived memories
_ENDING = re.compile(r"(?:\.\d+)?\.txt$", re.IGNORECASE)


def archived(folders: list[Folder]) -> dict[Path, Memory]:
    """Read the archived memories, by their files in the archive. Each has the path that it would go back to."""
    found: dict[Path, Memory] = {}
    taken: set[str] = set()
    for folder in folders:
        archive = folder.path / ARCHIVE
        for file in markdown_files(archive, "*.md.*txt"):
            place = _ENDING.sub("", file.relative_to(archive).as_posix())
            document = read_or_stand_in(file)
            if not document.refusal:
                document = Document(folder.path / place, document.data)
            memory = memories_in(folder, document)[0]
            memory.id = unique_id(PREFIX + memory.base_id(place), folder, taken)
            taken.add(memory.id)
            found[file] = memory
    return found


def plan_archive(settings: Settings, root: Path | None, typed: list[str]) -> Plan:
    """Plan to move memories to the archive, and to save their index entries for when they are restored."""
    copies = WorkingCopies(Memories.read(settings, root, typed))
    memories = copies.collection.find_all(typed, whole=True)
    entry_lines = {memory: _entry_line(copies, memory) for memory in memories}
    plan = plan_removal(copies, memories, Message("memory.archived", id=memories[0].id))
    for memory, line in entry_lines.items():
        folder = memory.folder
        if not memory.path.is_relative_to(folder.path):
            shown = short_path(folder.path, settings.project)
            raise Refusal("memory.outside_folder", id=memory.id, path=shown)
        _copy_to_archive(plan, memory)
        if line:  # "list" makes an undo find the line by itself, wherever it is by then
            plan.edit(_writable(folder, folder.path / ARCHIVE / _SAVED_ENTRIES), "list").append([line])
    ids = [memory.id for memory in memories]
    return for_all(plan, ids, Message("memory.archived_several", count=len(ids)))


def _entry_line(copies: WorkingCopies, memory: Memory) -> str | None:
    """Return the line of the memory's first entry in the index."""
    for _, lines, links in copies.index_links(memory):
        for link in links:
            if entries.is_entry(lines, link):
                return lines[link.line]
    return None


def _copy_to_archive(plan: Plan, memory: Memory) -> None:
    """Add a memory's archived copy to the plan: its whole file, byte for byte, if it is alone there."""
    folder = memory.folder
    place = folder.path / ARCHIVE / memory.path.relative_to(folder.path)
    file = Path(f"{place}.txt")
    count = 1
    while os.path.lexists(file) or plan.touches(file):
        count += 1
        file = Path(f"{place}.{count}.txt")
    document = _writable(folder, file)
    if memory.alone:
        permissions = memory.path.stat().st_mode & 0o777
        plan.write_bytes(document, memory.document.data, permissions)
    else:
        lines: list[str] = []
        compose.append_block(lines, memory.path, memory.lines[memory.start : memory.stop])
        plan.edit(document).append(lines)


def plan_restore(settings: Settings, root: Path | None, typed: list[str]) -> Plan:
    """Plan to bring archived memories back, with the index entries that they had."""
    copies = WorkingCopies(Memories.read(settings, root, typed))
    chosen = _find_archived(copies.collection.folders, typed)
    memories = list(chosen.values())
    ids = [memory.id.removeprefix(PREFIX) for memory in memories]
    renamed: dict[Path, Path] = {}  # the archived files that go back whole, and where to
    saved_entries: dict[Folder, list[str]] = {}
    for file, memory in chosen.items():
        folder = memory.folder
        path = memory.path
        if memory.document.refusal:
            raise memory.document.refusal
        can_share_file = memory.head.present and (memory.start > 0 or is_dated_file(path))
        has_company = os.path.lexists(path) or sum(other.path == path for other in memories) > 1
        if can_share_file and has_company:
            compose.append_block(copies.file_lines(folder, path), path, memory.lines[memory.start :])
        elif os.path.lexists(path) or path in renamed.values():
            raise Refusal("files.exists", path=short_path(path, settings.project))
        else:
            renamed[file] = path
        if folder not in saved_entries:
            saved_entries[folder] = read_or_stand_in(folder.path / ARCHIVE / _SAVED_ENTRIES).lines()
        line = _pop_saved_entry(saved_entries[folder], memory)
        if line or not memory.is_log:
            entries.add(copies.file_lines(folder, folder.index), entry_of(memory), folder.index, line)

    plan, _ = copies.finish(Message("memory.restored", id=ids[0]))
    for file, memory in chosen.items():
        require_no_link(file)
        document = _writable(memory.folder, file)
        if file in renamed:
            plan.rename(document, _writable(memory.folder, memory.path))
        plan.delete(document)
        plan.prune(memory.folder.path / ARCHIVE)
    for folder, lines in saved_entries.items():
        document = _writable(folder, folder.path / ARCHIVE / _SAVED_ENTRIES)
        if lines:
            plan.edit(document, "list").set_lines(lines)
        else:
            plan.delete(document)
    plan.result = {"id": ids[0], "path": str(memories[0].path)}
    return for_all(plan, ids, Message("memory.restored_several", count=len(ids)))


def _find_archived(folders: list[Folder], typed: list[str]) -> dict[Path, Memory]:
    """Find archived memories by id or name, with or without the prefix. The keys are their files in the archive."""
    stored = archived(folders)
    files = {memory.id.removeprefix(PREFIX): file for file, memory in stored.items()}
    names = {id: stored[file].name for id, file in files.items()}
    chosen = [files[find_id(one.removeprefix(PREFIX), names)] for one in typed]
    return {file: stored[file] for file in chosen}


def _pop_saved_entry(lines: list[str], memory: Memory) -> str | None:
    """Take the memory's line out of the saved index entries."""
    title = markdown.slug(entries.title_of(memory.name))
    for link in links_of(lines, memory.folder.index):
        if link.target == memory.path and (not memory.is_block or markdown.slug(link.title) == title):
            return lines.pop(link.line)
    return None


def _writable(folder: Folder, path: Path) -> Document:
    """Read a file that is to be written. Refuses if a link leads it out of where the folder may write."""
    if folder.fence:
        require_inside(path, folder.fence)
    return read_or_stand_in(path)

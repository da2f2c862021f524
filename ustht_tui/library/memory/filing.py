"""Keeping the index in step when a memory is removed, or gets another file or type."""

from pathlib import Path

from ustht_tui.files.plan import Plan
from ustht_tui.library.memory import entries
from ustht_tui.library.memory.folders import Folder
from ustht_tui.library.memory.index import links_of
from ustht_tui.library.memory.reading import Memory
from ustht_tui.library.memory.working_copies import WorkingCopies
from ustht_tui.messages import Message


def entry_of(memory: Memory) -> entries.Entry:
    """Make a memory's index entry. Its first paragraph stands in for a missing description."""
    return entries.Entry(memory.name, memory.description or memory.lead, memory.type, memory.path)


def add_to_index(copies: WorkingCopies, folder: Folder, entry: entries.Entry) -> None:
    entries.add(copies.file_lines(folder, folder.index), entry, folder.index)


def is_linked(copies: WorkingCopies, memory: Memory) -> bool:
    """Whether the index has a markdown link to the memory."""
    return any(page.links for page in copies.index_links(memory))


def remove_with_entries(copies: WorkingCopies, memory: Memory) -> None:
    """Remove a memory, the index's markdown links to it, and the entries that are a `[[link]]` to it."""
    for _, lines, links in copies.index_links(memory):
        for link, target in copies.collection.wiki_links(lines, memory.folder):
            if target is memory and entries.is_entry(lines, link):
                links.append(link)
        entries.drop(lines, links)
    _index_those_left(copies, memory)
    copies.remove(memory)


def plan_removal(copies: WorkingCopies, memories: list[Memory], summary: Message) -> Plan:
    """Plan to remove memories and their index entries, with a notice of the memories that still link to them."""
    for memory in memories:
        remove_with_entries(copies, memory)
    plan, _ = copies.finish(summary)
    linking = copies.still_linking()
    if linking:
        plan.notices.append(Message("memory.still_linked", ids=", ".join(linking)))
    plan.result = {"id": memories[0].id, "path": str(memories[0].path)}
    return plan


def _index_those_left(copies: WorkingCopies, leaving: Memory) -> None:
    """Give the other memories of a file their own entries, if the one that leaves took the file's only link."""
    folder = leaving.folder
    linked_before = {link.target for page in copies.collection.pages[folder] for link in page.links}
    linked_now = {link.target for path, lines in copies.pages(folder) for link in links_of(lines, path)}
    if leaving.path not in linked_before or leaving.path in linked_now:
        return
    for memory in copies.remaining_in(leaving.path):
        if memory is not leaving:
            add_to_index(copies, folder, entry_of(memory))


def refile(copies: WorkingCopies, memory: Memory, kind: str, path: Path) -> None:
    """Update the index for a memory that gets the type `kind` and the file `path`.

    Its links point to that file, and its entries move from the heading of another type to that of the new one.
    """
    entry = entry_of(memory)._replace(type=kind, path=path)
    changes_file = path != memory.path
    was_linked = is_linked(copies, memory)
    for page, lines, links in copies.index_links(memory):
        moving = []
        for link in reversed(links):
            is_entry = entries.is_entry(lines, link)
            if changes_file:
                lines[link.line] = link.retargeted(lines[link.line], path, page.parent)
            if is_entry:
                lines[link.line] = lines[link.line].replace(f"| {memory.type} |", f"| {kind} |")
                if entries.section_types(lines)[link.line] not in (None, kind):
                    moving.append(lines.pop(link.line))
        for line in moving:
            entries.add(lines, entry, page, line)
    if changes_file:
        if not was_linked:
            add_to_index(copies, memory.folder, entry)
        _index_those_left(copies, memory)

"""Keeping the index in step when a memory leaves its file or its type."""

from pathlib import Path

from ustht_tui.files.plan import Plan
from ustht_tui.library.memory import entries, markdown
from ustht_tui.library.memory.index import links_of
from ustht_tui.library.memory.reading import Memory
from ustht_tui.library.memory.working_copies import WorkingCopies
from ustht_tui.messages import Message


def entry_of(memory: Memory) -> entries.Entry:
    return entries.Entry(memory.name, memory.description or memory.lead, memory.type, memory.path)


def is_linked(copies: WorkingCopies, memory: Memory) -> bool:
    return any(links for _, _, links in copies.entries_of(memory))


def remove_with_entries(copies: WorkingCopies, memory: Memory) -> None:
    for _, lines, links in copies.entries_of(memory):
        named = [
            link for link, meant in copies.collection.wiki_links(lines, memory.folder) if meant is memory
        ]
        entries.drop(lines, [*links, *(link for link in named if entries.is_entry(lines, link))])
    _index_those_left(copies, memory)
    copies.remove(memory)


def plan_removal(copies: WorkingCopies, memories: list[Memory], summary: Message) -> Plan:
    for memory in memories:
        remove_with_entries(copies, memory)
    plan, _ = copies.finish(summary)
    if linking := copies.still_linking():
        plan.notices.append(Message("memory.still_linked", ids=", ".join(linking)))
    plan.result = {"id": memories[0].id, "path": str(memories[0].path)}
    return plan


def _index_those_left(copies: WorkingCopies, leaving: Memory) -> None:
    """Its line may have been the only one for a file that holds other memories too."""
    folder = leaving.folder
    others = [memory for memory in copies.collection.in_file[leaving.path] if memory is not leaving]
    others = [memory for memory in others if memory not in copies.removed]
    was_linked = any(
        link.target == leaving.path for page in copies.collection.pages[folder] for link in page.links
    )
    still = any(
        link.target == leaving.path for path, lines in copies.pages(folder) for link in links_of(lines, path)
    )
    for memory in others if was_linked and not still else ():
        entries.add(copies.lines(folder, folder.index), entry_of(memory), folder.index)


def refile(copies: WorkingCopies, memory: Memory, kind: str, path: Path) -> None:
    """Its index lines follow it to another file, and from the heading of its old type to the new one's."""
    entry, folder = entry_of(memory)._replace(type=kind, path=path), memory.folder
    linked = is_linked(copies, memory)
    for page, lines, links in copies.entries_of(memory):
        moving = []
        for link in reversed(links):
            line, whole = lines[link.line], entries.is_entry(lines, link)
            if path != memory.path:
                line = entries.relinked(line, link, markdown.link_to(link.title, path, page.parent))
            lines[link.line] = line.replace(f"| {memory.type} |", f"| {kind} |") if whole else line
            if whole and entries.section_type(lines, link.line) not in (None, kind):
                moving.append(lines.pop(link.line))
        for line in moving:
            entries.add(lines, entry, page, line)
    if path != memory.path:
        if not linked:
            entries.add(copies.lines(folder, folder.index), entry, folder.index)
        _index_those_left(copies, memory)

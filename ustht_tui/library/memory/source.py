"""Memory as the library shows it: items, their problems, and how full each index is."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ustht_tui.config.settings import Settings
from ustht_tui.files.diff import short_path
from ustht_tui.library.access import read_or_stand_in
from ustht_tui.library.item import Detail, Gauge, Item, Listing
from ustht_tui.library.memory import overlap
from ustht_tui.library.memory.checks import own_problems, secrets_in, warning
from ustht_tui.library.memory.collection import Memories
from ustht_tui.library.memory.folders import (
    TYPES,
    Folder,
    agent_parents,
    find_folders,
    other_projects,
    scanned,
    shown_to_reader,
)
from ustht_tui.library.memory.index import MAX_LINE_LENGTH, MAX_LINES, MAX_UNITS, Page, is_dead, is_overlong
from ustht_tui.library.memory.reading import Memory
from ustht_tui.library.memory.upkeep.archive import archived
from ustht_tui.library.mentions import Mentions
from ustht_tui.library.tree import Tree
from ustht_tui.library.weight import not_loaded_in
from ustht_tui.messages import Message, Problem

_MAX_SHOWN = 200  # lines past the cut that the overview quotes


def load_memory(settings: Settings, root: Path | None) -> Listing:
    """Read and check the memories in the usual folders, or below `root`."""
    collection = Memories.read(settings, root)
    items = {memory: _item(memory) for memory in collection.memories}
    listing = Listing(sorted(items.values(), key=_type_order), fields={"indexes": []})
    listing.watched = [root] if root else agent_parents(settings.project)
    _add_links(collection, items)
    projects = {folder.project for folder in collection.folders if folder.project}
    project_mentions = {project: Mentions(Tree(project)) for project in projects}
    indexed = [folder for folder in collection.folders if collection.pages[folder].main.document.exists]
    for folder in collection.folders:
        pages = collection.pages[folder]
        listing.watched += [folder.path, folder.index, folder.overflow]
        listing.problems += folder.problems
        listing.problems += _page_problems(collection, pages.main, folder)
        listing.problems += _limit_problems(pages.main)
        listing.problems += _page_problems(collection, pages.overflow, folder)
        if folder in indexed:
            name = folder.index.name
            if len(indexed) > 1:
                name = f"{folder.label} {name}"
            _add_gauges(listing, pages.main, name)
            listing.overview.append(_overview(pages.main, name, settings.project))
        else:
            listing.problems += _missing_index(collection, folder)
        if folder.project:
            mentions = project_mentions[folder.project]
        else:
            mentions = Mentions(Tree(folder.path), personal=True)
        for memory, problem in _problems_in_context(collection, folder, mentions):
            items[memory].problems.append(problem)
    for memory, problem in overlap.against_rules(collection.memories, collection.folders, settings):
        items[memory].problems.append(problem)
    _reweigh_committed(listing, collection)
    return listing


def _reweigh_committed(listing: Listing, collection: Memories) -> None:
    """No agent loads a repository's memory folder or lone MEMORY.md by itself, so no limit or index hides a thing."""
    folders = [folder.path for folder in collection.folders if folder.is_committed]
    for folder in collection.folders:
        if folder.index.parent == folder.fence and not folder.files:
            folders.append(folder.index)
    for problems in (listing.problems, *(item.problems for item in listing.items)):
        problems[:] = not_loaded_in(folders, problems)


def items_aside(settings: Settings, root: Path | None, *, everywhere: bool) -> list[Item]:
    """List what is shown beside the memories: each index, and the archive.

    With `everywhere`, that includes the other projects' memories, each checked alone.
    """
    own = find_folders(settings, root)
    items = [*_index_items(own), *_archived_items(own)]
    if root or not everywhere:
        return items
    others = [scanned(folder) for folder in other_projects(own)]
    for folder in shown_to_reader(others, settings):
        theirs = [_item(memory) for memory in Memories([folder]).memories]
        theirs += _index_items([folder])
        theirs += _archived_items([folder])
        for item in theirs:
            item.fields["project"] = folder.label
        items += theirs
    return items


def _index_items(folders: list[Folder]) -> Iterator[Item]:
    """Make an item of each MEMORY.md and overflow file that exists."""
    taken = set()
    for folder in folders:
        for path in (folder.index, folder.overflow):
            page = Page(read_or_stand_in(path))
            if not page.document.exists:
                continue
            id = f"{folder.label}:{path.name}" if path.name in taken else path.name
            taken.add(id)
            if folder.elsewhere:
                id += f"@{folder.label}"
            item = Item("memory", id, id, "", "index", path, body="\n".join(page.lines))
            if path == folder.index:
                item.badge = f"{len(page.seen)}/{MAX_LINES}"
            yield item


def _archived_items(folders: list[Folder]) -> Iterator[Item]:
    for file, memory in archived(folders).items():
        item = Item("memory", memory.id, memory.name, memory.description, "archived", file, body=memory.body)
        item.read_only = Message("memory.is_archived")
        yield item


def _type_order(item: Item) -> tuple[int, str]:
    """A sort key: the known types in their order, then other types by name, then items without one."""
    if item.type is None:
        return len(TYPES) + 1, ""
    if item.type in TYPES:
        return TYPES.index(item.type), ""
    return len(TYPES), item.type


def _item(memory: Memory) -> Item:
    """Make a memory's item, with the problems that it has by itself."""
    item = Item("memory", memory.id, memory.name, memory.description, memory.type, memory.path)
    item.line = memory.start + 1
    item.body = memory.body
    item.problems = own_problems(memory)
    item.badge = str(memory.stated_date or "")
    if memory.document.refusal:
        item.read_only = memory.document.refusal.message
    layout = "dated" if memory.is_block or memory.is_log else "single"
    item.fields = {"layout": layout, "date": item.badge or None, "links": item.links}
    return item


def _add_links(collection: Memories, items: dict[Memory, Item]) -> None:
    """Give each item its links to and from other memories, and a warning for each dead one."""
    incoming: dict[Memory, list[str]] = {memory: [] for memory in items}
    for memory, item in items.items():
        for number, written, target in collection.references(memory):
            if target is None:
                item.problems.append(warning(memory, number, "memory.dead_link", link=written))
            elif target is not memory and target.id not in item.links:
                item.links.append(target.id)
                incoming[target].append(memory.id)
        item.details = partial(_link_details, item.links, incoming[memory])


def _link_details(outgoing: list[str], incoming: list[str]) -> list[Detail]:
    """The sections of a memory's detail that list the memories it links to, and those that link to it."""
    details = []
    if outgoing:
        details.append(Detail(Message("memory.links_to"), tuple(outgoing)))
    if incoming:
        details.append(Detail(Message("memory.linked_from"), tuple(incoming)))
    return details


def _problems_in_context(
    collection: Memories, folder: Folder, mentions: Mentions
) -> Iterator[tuple[Memory, Problem]]:
    """Check a folder's memories against its index, the project's files, each other and the instruction files."""
    memories = [
        memory for memory in collection.of(folder) if memory.document.encoding.certain and not memory.is_log
    ]
    if not memories:
        return
    if collection.pages[folder].main.document.exists:
        for memory in collection.unindexed(folder):
            yield memory, warning(memory, memory.start, "memory.not_indexed")
    for memory in memories:
        lines = [(memory.start, memory.description), *memory.prose]
        for number, name in mentions.missing_paths(lines, [memory.path.parent, folder.index.parent]):
            yield memory, warning(memory, number, "memory.missing_file", file=name)
        if folder.project:
            for number, message in mentions.stale_commands(lines):
                yield memory, Problem("warning", message, memory.path, number + 1)
    yield from overlap.between(memories)
    yield from overlap.with_instructions(folder, memories)


def _missing_index(collection: Memories, folder: Folder) -> Iterator[Problem]:
    """Report that a folder without a MEMORY.md has memories which need one."""
    missing = collection.unindexed(folder)
    if missing:
        yield Problem("warning", Message("memory.no_index", count=len(missing)), folder.index)


def _page_problems(collection: Memories, page: Page, folder: Folder) -> Iterator[Problem]:
    """Report an index file that can't be read, its secrets and its dead links."""
    yield from page.document.problems()
    yield from secrets_in(page.lines, page.path)
    for link in page.links:
        if is_dead(link, folder.project):
            message = Message("memory.dead_index_link", link=link.written)
            yield Problem("error", message, page.path, link.line + 1)
    for link, target in collection.wiki_links(page.lines, folder):
        if target is None:
            yield Problem("warning", Message("memory.dead_link", link=link.written), page.path, link.line + 1)


def _limit_problems(index: Page) -> Iterator[Problem]:
    """Report the overlong lines of a MEMORY.md, and those that an agent doesn't load."""
    for number, line in enumerate(index.lines, 1):
        if is_overlong(line):
            message = Message("memory.long_index_line", length=len(line), limit=MAX_LINE_LENGTH)
            yield Problem("warning", message, index.path, number)
    cut = index.past_cut
    if cut:
        yield Problem("error", Message("memory.past_cut", first=cut[0], last=cut[-1]), index.path, cut[0])


def _add_gauges(listing: Listing, index: Page, name: str) -> None:
    """Add how full a MEMORY.md is to the listing's gauges and JSON."""
    measured = {
        "path": str(index.path),
        "lines": len(index.seen),
        "bytes": len(index.document.data),
        "characters": index.size,
        "past_cut": index.past_cut,
    }
    listing.fields["indexes"].append(measured)
    listing.gauges += [
        Gauge(Message("memory.gauge_lines", index=name), len(index.seen), MAX_LINES),
        Gauge(Message("memory.gauge_bytes", index=name), index.size, MAX_UNITS),
    ]


def _overview(index: Page, name: str, project: Path) -> Detail:
    """Say that a MEMORY.md fits, or quote the lines that an agent doesn't load."""
    cut = index.past_cut
    if not cut:
        return Detail(Message("memory.index_fits", index=name), (short_path(index.path, project),))
    lost: list[Message | str] = [f"{n}: {index.lines[n - 1]}" for n in cut if index.lines[n - 1].strip()]
    if len(lost) > _MAX_SHOWN:
        lost[_MAX_SHOWN:] = [Message("memory.more_lines", count=len(lost) - _MAX_SHOWN)]
    return Detail(Message("memory.index_cut", index=name, first=cut[0], last=cut[-1]), tuple(lost))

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
from ustht_tui.messages import Message, Problem

_MAX_SHOWN = 200  # lines past the cut that the overview quotes


def load_memory(settings: Settings, root: Path | None) -> Listing:
    collection = Memories.read(settings, root)
    items = {memory: _item(memory) for memory in collection.memories}
    listing = Listing(sorted(items.values(), key=_type_order), fields={"indexes": []})
    listing.watched = [root] if root else agent_parents(settings.project)
    _link(collection, items)
    trees = {
        folder.project: Mentions(Tree(folder.project)) for folder in collection.folders if folder.project
    }
    indexed = [folder for folder in collection.folders if collection.pages[folder][0].document.exists]
    for folder in collection.folders:
        listing.watched += [folder.path, folder.index, folder.overflow]
        listing.problems += folder.problems
        for page in collection.pages[folder]:
            listing.problems += _page_problems(collection, page, folder)
        if folder in indexed:
            _measure(
                listing,
                collection.pages[folder][0],
                f"{folder.label} " if len(indexed) > 1 else "",
                settings.project,
            )
        elif missing := collection.unindexed(folder):
            message = Message("memory.no_index", count=len(missing))
            listing.problems.append(Problem("warning", message, folder.index))
        mentions = trees[folder.project] if folder.project else Mentions(Tree(folder.path), personal=True)
        for memory, problem in _problems_in_context(
            collection, folder, mentions, has_index=folder in indexed
        ):
            items[memory].problems.append(problem)
    for memory, problem in overlap.against_rules(collection.memories, collection.folders, settings):
        items[memory].problems.append(problem)
    return listing


def items_aside(settings: Settings, root: Path | None, *, everywhere: bool) -> list[Item]:
    """Each index and what is archived; `everywhere`, also the other projects' memories, each checked alone."""
    own = find_folders(settings, root)
    others = [scanned(folder) for folder in other_projects(own)] if everywhere and not root else []
    items = [*_indexes(own), *_archived(own)]
    for folder in shown_to_reader(others, settings):
        for item in (*map(_item, Memories([folder]).memories), *_indexes([folder]), *_archived([folder])):
            item.fields["project"] = folder.label
            items.append(item)
    return items


def _indexes(folders: list[Folder]) -> Iterator[Item]:
    taken = set()
    for folder, path in ((each, path) for each in folders for path in (each.index, each.overflow)):
        if (page := Page(read_or_stand_in(path))).document.exists:
            id = f"{folder.label}:{path.name}" if path.name in taken else path.name
            taken.add(id)
            id += f"@{folder.label}" if folder.elsewhere else ""
            badge = f"{len(page.seen)}/{MAX_LINES}" if path == folder.index else ""
            yield Item("memory", id, id, "", "index", path, body="\n".join(page.lines), badge=badge)


def _archived(folders: list[Folder]) -> Iterator[Item]:
    for file, memory in archived(folders).items():
        item = Item("memory", memory.id, memory.name, memory.description, "archived", file, body=memory.body)
        item.read_only = Message("memory.is_archived")
        yield item


def _type_order(item: Item) -> tuple[int, bool, str]:
    return TYPES.index(item.type) if item.type in TYPES else len(TYPES), item.type is None, item.type or ""


def _item(memory: Memory) -> Item:
    item = Item("memory", memory.id, memory.name, memory.description, memory.type, memory.path)
    item.line, item.body = memory.start + 1, memory.body
    item.problems = own_problems(memory)
    item.badge = str(memory.stated_date or "")
    item.read_only = memory.document.refusal.message if memory.document.refusal else None
    layout = "dated" if memory.is_block or memory.is_log else "single"
    item.fields = {"layout": layout, "date": item.badge or None, "links": item.links}
    return item


def _link(collection: Memories, items: dict[Memory, Item]) -> None:
    incoming: dict[Memory, list[str]] = {memory: [] for memory in items}
    for memory, item in items.items():
        for number, written, target in collection.references(memory):
            if target is None:
                item.problems.append(warning(memory, number, "memory.dead_link", link=written))
            elif target is not memory and target.id not in item.links:
                item.links.append(target.id)
                incoming[target].append(memory.id)
        item.details = partial(_details, item.links, incoming[memory])


def _details(outgoing: list[str], incoming: list[str]) -> list[Detail]:
    parts = (("memory.links_to", outgoing), ("memory.linked_from", incoming))
    return [Detail(Message(code), tuple(ids)) for code, ids in parts if ids]


def _problems_in_context(
    collection: Memories, folder: Folder, mentions: Mentions, *, has_index: bool
) -> Iterator[tuple[Memory, Problem]]:
    memories = [
        memory for memory in collection.of(folder) if memory.document.encoding.certain and not memory.is_log
    ]
    if not memories:
        return
    for memory in collection.unindexed(folder) if has_index else ():
        yield memory, warning(memory, memory.start, "memory.not_indexed")
    for memory in memories:
        lines = [(memory.start, memory.description), *memory.prose]
        for number, name in mentions.missing_paths(lines, [memory.path.parent, folder.index.parent]):
            yield memory, warning(memory, number, "memory.missing_file", file=name)
        for number, message in mentions.stale_commands(lines) if folder.project else ():
            yield memory, Problem("warning", message, memory.path, number + 1)
    yield from overlap.between(memories)
    yield from overlap.with_instructions(folder, memories)


def _page_problems(collection: Memories, page: Page, folder: Folder) -> Iterator[Problem]:
    yield from page.document.problems()
    yield from secrets_in(page.lines, page.path)
    for link in page.links:
        if is_dead(link, folder.project):
            yield Problem(
                "error", Message("memory.dead_index_link", link=link.written), page.path, link.line + 1
            )
    for link, meant in collection.wiki_links(page.lines, folder):
        if meant is None:
            yield Problem("warning", Message("memory.dead_link", link=link.written), page.path, link.line + 1)
    if page.path != folder.index:
        return
    for number, line in enumerate(page.lines, 1):
        if is_overlong(line):
            message = Message("memory.long_index_line", length=len(line), limit=MAX_LINE_LENGTH)
            yield Problem("warning", message, page.path, number)
    if cut := page.past_cut:
        yield Problem("error", Message("memory.past_cut", first=cut[0], last=cut[-1]), page.path, cut[0])


def _measure(listing: Listing, page: Page, owner: str, project: Path) -> None:
    cut, name = page.past_cut, owner + page.path.name
    measured = {"lines": len(page.seen), "bytes": len(page.document.data), "characters": page.size}
    listing.fields["indexes"].append({"path": str(page.path), **measured, "past_cut": cut})
    listing.gauges += [
        Gauge(Message("memory.gauge_lines", index=name), len(page.seen), MAX_LINES),
        Gauge(Message("memory.gauge_bytes", index=name), page.size, MAX_UNITS),
    ]
    if not cut:
        listing.overview.append(
            Detail(Message("memory.index_fits", index=name), (short_path(page.path, project),))
        )
        return
    lost: list[Message | str] = [f"{n}: {page.lines[n - 1]}" for n in cut if page.lines[n - 1].strip()]
    if len(lost) > _MAX_SHOWN:
        lost[_MAX_SHOWN:] = [Message("memory.more_lines", count=len(lost) - _MAX_SHOWN)]
    listing.overview.append(
        Detail(Message("memory.index_cut", index=name, first=cut[0], last=cut[-1]), tuple(lost))
    )

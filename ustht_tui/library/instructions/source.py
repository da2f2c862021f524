"""Instruction files as items of the library."""

import os
from collections import defaultdict
from functools import partial
from pathlib import Path

from ustht_tui.agents.loading.row import Row
from ustht_tui.agents.registry import KNOWN_AGENTS, LIBRARY_AGENTS
from ustht_tui.config.settings import Settings
from ustht_tui.files.diff import short_path
from ustht_tui.library.access import read_or_stand_in
from ustht_tui.library.instructions.checks import faults
from ustht_tui.library.instructions.collection import Instructions, Level
from ustht_tui.library.instructions.reach import absent
from ustht_tui.library.item import Detail, Item, Listing
from ustht_tui.library.mentions import Mentions
from ustht_tui.library.skills.checks import check_text
from ustht_tui.library.skills.places import OTHER, Place
from ustht_tui.library.skills.resource import Resource
from ustht_tui.library.tree import is_foreign
from ustht_tui.library.weight import not_loaded
from ustht_tui.messages import Message, Problem
from ustht_tui.text.tokens import estimate_tokens


def load_instructions(settings: Settings, root: Path | None = None) -> Listing:
    """List the instruction files, each with its problems and the agents that read it."""
    collection = Instructions(settings.project, root)
    mentions = Mentions(collection.tree)
    readers: dict[str, dict[str, Row]] = defaultdict(dict)  # by real path, then by agent
    for tool, chain in collection.chains.items():
        for row in chain.rows:
            readers[os.path.realpath(row.path)][tool] = row
    items = {
        path: _item(collection, mentions, path, level, readers[os.path.realpath(path)])
        for path, level in collection.files.items()
    }
    not_here = absent(collection.top)
    for item in items.values():
        tools = item.fields["tools"] or _agents_that_name(item.path)
        if tools and not_here.issuperset(tools):
            item.problems = not_loaded(item.problems)
    listing = Listing(list(items.values()))
    if root:
        listing.problems += collection.tree.problems
    listing.problems += collection.tree.limits
    for fault in faults(collection):
        if fault.problem.path in items:
            items[fault.problem.path].problems.append(fault.problem)
        else:
            listing.problems.append(fault.problem)
    listed_rows = [row for rows in readers.values() for row in rows.values() if row.path in items]
    for path, item in items.items():
        imported = [row.path for row in listed_rows if _is_imported_by(row, path, collection)]
        item.links += dict.fromkeys(items[target].id for target in imported)
    listing.watched = _watched(collection)
    listing.keep_only(partial(collection.may_show, settings))
    return listing


def _agents_that_name(path: Path) -> list[str]:
    """The agents that have an older instruction file of this name. No agent lists a file that it can't open."""
    return [tool for tool, agent in KNOWN_AGENTS.items() if path.name in agent.older_files]


def _is_imported_by(row: Row, path: Path, collection: Instructions) -> bool:
    """Whether the row's reason, which names the file and line of its import, names this file."""
    place: str = row.reason.values.get("place", "")
    top = next(iter(collection.chains.values())).top
    return bool(place) and place.startswith(f"{short_path(path, top)}:")


def _watched(collection: Instructions) -> list[Path]:
    """The paths whose change would change the list."""
    paths = [path for path, level in collection.possible.items() if level != "nested"]
    paths += collection.files
    for chain in collection.chains.values():
        paths += (failed.target for failed in chain.failed)
    for tool, agent in KNOWN_AGENTS.items():
        if agent.rules_folder and tool not in LIBRARY_AGENTS:  # the others' rules have a list of their own
            paths.append(collection.top / agent.rules_folder)
    return paths


def _is_worth_checking(collection: Instructions, path: Path, level: Level) -> bool:
    """Whether a file's text is this project's own instructions, and isn't checked under another name."""
    if os.path.islink(path) and Path(os.path.realpath(path)) in collection.files:
        return False
    if is_foreign(path, collection.top):
        return False
    # What is imported is often a README or a manifest, which tells of other people's projects too.
    return level != "import" or (path.suffix == ".md" and path.stem != "README")


def _is_private_link(collection: Instructions, problem: Problem) -> bool:
    """Whether the problem is a link to a file that git ignores, which only some checkouts have."""
    if problem.message.code != "skills.broken_reference" or not problem.path:
        return False
    target = Path(os.path.normpath(problem.path.parent / problem.message.values["target"]))
    if not target.is_relative_to(collection.top):
        return False
    return bool(collection.tree.ignored([target.relative_to(collection.top).as_posix()]))


def _item(
    collection: Instructions, mentions: Mentions, path: Path, level: Level, rows: dict[str, Row]
) -> Item:
    """The item for one file. `rows` has its row for each agent that comes upon it."""
    resource = Resource("rules", Place(OTHER, "folder", path.parent, "user"), read_or_stand_in(path))
    document = resource.document
    id = collection.id_of(path)
    problems: list[Problem] = document.problems()
    if not problems and _is_worth_checking(collection, path, level):
        problems += (
            found for found in check_text(resource, collection.top) if not _is_private_link(collection, found)
        )
        if path.is_relative_to(collection.top) and level != "user":
            problems += mentions.in_file(path, resource.lines, resource.body_start)
    tokens = estimate_tokens(resource.body)
    heading = next((line.lstrip("#").strip() for line in resource.lines if line.startswith("#")), "")
    tools = [
        tool for tool, row in rows.items() if row.loaded != "never" or row.reason.code == "context.elsewhere"
    ]
    if tools and document.encoding.certain and document.encoding.name != "utf-8":
        garbled = Message("skills.not_utf8", tool=KNOWN_AGENTS[tools[0]].title)
        problems.append(Problem("warning", garbled, path, 1))
    return Item(
        "instructions",
        id,
        id,
        resource.description or heading,
        level,
        path,
        body=resource.body,
        badge=Message("skills.badge", count=tokens),
        problems=problems,
        read_only=document.refusal.message if document.refusal else None,
        fields={"tools": tools, "tokens": tokens},
        details=partial(_details, rows),
    )


def _details(rows: dict[str, Row]) -> list[Detail]:
    """A checklist of the agents that read the file and those that don't, with the reasons."""
    if not rows:
        return []
    checks = []
    for tool, row in rows.items():
        message = Message("context.by_tool", tool=KNOWN_AGENTS[tool].title, reason=row.reason)
        checks.append((row.loaded != "never", message))
    return [Detail(Message("context.readers"), checks=tuple(checks))]

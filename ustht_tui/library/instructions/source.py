"""Instruction files as items of the library."""

import os
from collections import defaultdict
from functools import partial
from pathlib import Path

from ustht_tui.agents.loading.readers import COPILOT_RULES, READERS
from ustht_tui.agents.loading.row import Row
from ustht_tui.config.settings import Settings
from ustht_tui.library.access import read_or_stand_in
from ustht_tui.library.instructions.checks import faults
from ustht_tui.library.instructions.collection import Instructions, Level
from ustht_tui.library.item import Detail, Item, Listing
from ustht_tui.library.mentions import Mentions
from ustht_tui.library.skills.checks import check_text
from ustht_tui.library.skills.places import OTHER, Place
from ustht_tui.library.skills.resource import Resource
from ustht_tui.messages import Message, Problem
from ustht_tui.text.tokens import estimate_tokens

_OTHERS = frozenset({"vendor", "third_party", "fixtures", "testdata", "templates"})  # about another project


def load_instructions(settings: Settings, root: Path | None = None) -> Listing:
    collection = Instructions(settings.project, root)
    mentions = Mentions(collection.tree)
    readers: dict[str, dict[str, Row]] = defaultdict(dict)
    for tool, chain in collection.chains.items():
        for row in chain.rows:
            readers[os.path.realpath(row.path)][tool] = row
    items = {
        path: _item(collection, mentions, path, level, readers[os.path.realpath(path)])
        for path, level in collection.files.items()
    }
    listing = Listing(list(items.values()), collection.tree.problems if root else [])
    listing.problems += collection.tree.limits
    for fault in faults(collection):
        owner = items.get(fault.problem.path) if fault.problem.path else None
        (owner or listing).problems.append(fault.problem)
    for path, item in items.items():
        place = f"{collection.chains['claude'].short(path)}:"
        imported = (r for rows in readers.values() for r in rows.values() if r.path in items)
        links = (items[r.path].id for r in imported if r.reason.values.get("place", "").startswith(place))
        item.links += dict.fromkeys(links)
    wanted = [failed.target for chain in collection.chains.values() for failed in chain.failed]
    near = (path for path, level in collection.possible.items() if level != "nested")
    listing.watched = [*near, *items, *wanted, collection.top / COPILOT_RULES]
    listing.keep_only(partial(collection.may_show, settings))
    return listing


def _item(
    collection: Instructions, mentions: Mentions, path: Path, level: Level, rows: dict[str, Row]
) -> Item:
    resource = Resource("rules", Place(OTHER, "folder", path.parent, "user"), read_or_stand_in(path))
    document, id = resource.document, collection.id_of(path)
    problems: list[Problem] = document.problems()
    is_twin = os.path.islink(path) and Path(os.path.realpath(path)) in collection.files
    # What is imported is often a README or a manifest, which tells of other people's projects too.
    is_foreign = not _OTHERS.isdisjoint(id.split("/"))
    if not (problems or is_twin or is_foreign) and (
        level != "import" or (path.suffix == ".md" and path.stem != "README")
    ):
        problems += check_text(resource, collection.top)
        if path.is_relative_to(collection.top) and level != "user":
            problems += mentions.in_file(path, resource.lines, resource.body_start)
    tokens = estimate_tokens(resource.body)
    heading = next((line.lstrip("#").strip() for line in resource.lines if line.startswith("#")), "")
    tools = [
        tool for tool, row in rows.items() if row.loaded != "never" or row.reason.code == "context.elsewhere"
    ]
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
    checks = tuple(
        (row.loaded != "never", Message("context.by_tool", tool=READERS[tool].title, reason=row.reason))
        for tool, row in rows.items()
    )
    return [Detail(Message("context.readers"), checks=checks)] if checks else []

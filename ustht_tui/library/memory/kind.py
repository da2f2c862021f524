"""Memories as a kind of the library. An *index* is a MEMORY.md, which lists the memories of its folder."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ustht_tui.library.interface import LibraryKind, Watchlist
from ustht_tui.messages import Message, Refusal, say

if TYPE_CHECKING:
    from ustht_tui.config.settings import Settings
    from ustht_tui.files.plan import Plan
    from ustht_tui.library.item import Item, Listing, Promotion, Stale


class MemoryKind(LibraryKind):
    """Memories. Beside them it lists each index, with the type `index`, and the archive, as `archived`."""

    name = "memory"
    compared_with = ("rules", "instructions")
    has_items_aside = True
    is_private = True
    has_index = True
    file_name_is_topic = True
    promoted_as = "memory"
    contradiction_codes = ("memory.conflict",)
    duplicate_codes = ("memory.duplicate", "memory.repeats_instructions")
    can_merge = True
    actions = (
        "restore",
        "promote",
        "change_type",
        "trim_index",
        "repair",
        "merge",
        "still_true",
        "archive",
        "other_projects",
        "both_stand",
        "delete",
    )
    footer = ("trim_index", "repair", "archive", "delete", "edit", "resort")
    repair_verb = "index"
    row_shows_description = True

    def load(self, settings: Settings, root: Path | None) -> Listing:
        """Read and check the memories, in the usual folders or below `root`."""
        from ustht_tui.library.memory.source import load_memory

        return load_memory(settings, root)

    def items_aside(self, settings: Settings, root: Path | None, *, everywhere: bool) -> list[Item]:
        """List the indexes and archived memories, and with `everywhere` other projects' memories too."""
        from ustht_tui.library.memory.source import items_aside

        return items_aside(settings, root, everywhere=everywhere)

    def folders_of_other_projects(self) -> list[Path]:
        """The memory folders that agents keep for any project."""
        from ustht_tui.library.memory.folders import other_projects

        return [folder.path for folder in other_projects([])]

    def may_show(self, reader: str, path: Path, project: Path) -> bool:
        """An agent may read its own memories. Every other case needs the person's permission."""
        from ustht_tui.agents.registry import KNOWN_AGENTS
        from ustht_tui.library.privacy import is_below

        agent = KNOWN_AGENTS.get(reader)
        if not agent or "memory" not in agent.parts:
            return False
        if is_below(path, agent.home):  # the usual case, which spares a hook the import of the rest
            return True
        return agent.memory is not None and agent.memory.holds(path, project)

    def watch(self, watchlist: Watchlist, settings: Settings) -> None:
        """Register the memory folders, indexes and files, so that agents' edits to them are reviewed."""
        from ustht_tui.agents.registry import memories
        from ustht_tui.library.memory.folders import INDEX, agent_parents, find_folders

        project = settings.project
        committed = [project / memory.committed_folder for memory in memories().values()]
        watchlist.watch(*agent_parents(project), *committed, project / INDEX)
        # Even while it holds no memories, or the first that an agent writes there would count as already reviewed.
        watchlist.watch(project / "memory")
        for folder in find_folders(settings, None):
            if folder.shared:
                watchlist.watch(folder.path)
            if folder.index.parent != folder.path:
                watchlist.watch(folder.index, folder.overflow)
            indexes = filter(os.path.lexists, (folder.index, folder.overflow))
            for path in (*indexes, *folder.files):
                watchlist.add_file(self, path, owner=folder.index)

    def plan_promotion(self, settings: Settings, promotion: Promotion) -> Plan:
        """Plan a new memory that holds the given text, and says where that came from."""
        from ustht_tui.library.memory.operations import plan_from_thought

        return plan_from_thought(settings, promotion.name, promotion.text, promotion.origin)

    def stale_items(self, listing: Listing) -> Iterator[Stale]:
        """The memories that name something that is gone, then those that are old; each from the oldest."""
        from datetime import date

        from ustht_tui.library.item import Stale
        from ustht_tui.library.memory.upkeep.age import DEAD_NAMES, OLD_AFTER_DAYS, last_known

        # A day's log is meant to grow old.
        days = last_known(item for item in listing.items if item.type or item.fields["layout"] != "dated")
        old = []
        for item in sorted(days, key=days.__getitem__):
            dead_names = [problem.message for problem in item.problems if problem.message.code in DEAD_NAMES]
            age = (date.today() - days[item]).days
            if dead_names:
                yield Stale(item, dead_names[0])
            elif age > OLD_AFTER_DAYS:
                old.append(Stale(item, Message("tidy.old", date=str(days[item]), count=age)))
        yield from old

    def removal_command(self, item: Item, kept: Item | None) -> list[str]:
        """The command that takes a memory out of use: `archive`, whichever item is `kept`."""
        return ["archive", item.id]

    def group_title(self, item: Item) -> str | None:
        """The heading under which an item is listed: its type, translated for indexes and the archive."""
        if item.type == "index":
            return say("tidy.group_index")
        if item.type == "archived":
            return say("tidy.group_archived")
        return item.type

    def items_for(self, verb: str, items: list[Item]) -> list[Item]:
        """Keep the items that the command `verb` applies to, and refuse if there are none.

        `restore` takes archived memories, and every other command takes those in use. Marking everything in the app
        also marks the index and the archive, which is why they are dropped here.
        """
        if verb == "restore":
            archived = [item for item in items if item.type == "archived"]
            if not archived:
                raise Refusal("memory.not_archived")
            return archived
        memories = [item for item in items if item.type not in ("index", "archived")]
        if not memories:
            raise Refusal("memory.is_archived" if items[0].type == "archived" else "memory.is_index")
        return memories

    def editable_fields(self, item: Item) -> dict[str, str] | None:
        """A memory's name, description and text, for editing. None for an index, which is edited as a whole file.

        A memory isn't, since it may share its file with others, and its index entry must change with it.
        """
        if item.type == "index":
            return None
        return {"name": item.name, "description": item.description, "text": item.body.strip("\n")}


KINDS = (MemoryKind(),)

"""What happens to each entry in force when a conversation starts: it is told, loaded from a file, or left out.

The start hook sends the text that `plan_start` makes from the same fates, so what is said of an entry is what the
agent gets.
"""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from ustht_tui.agents.adapter import Agent
from ustht_tui.features.conversations.draft import Draft
from ustht_tui.features.conversations.fitting import (
    add_entries,
    add_left_out,
    add_retired,
    add_what_fits,
    that_fit,
    within_budget,
)
from ustht_tui.features.conversations.loaded import Loaded, find_loaded
from ustht_tui.features.conversations.room import Room, room_of
from ustht_tui.features.recall import queries
from ustht_tui.features.recall.index import Index
from ustht_tui.features.recall.queries import InForce
from ustht_tui.session.session import Session
from ustht_tui.store.merging.conflicts import is_unsound
from ustht_tui.store.store import Store

_MAX_FILE_LIST = 200  # characters


class Fate(NamedTuple):
    """How one entry reaches one agent."""

    entry: InForce
    delivery: Literal["start", "file", "on-demand"]
    path: Path | None = None  # the file that the agent loads it from


class Delivery(NamedTuple):
    """What a new conversation of one agent gets."""

    fates: list[Fate]  # one for each entry in force, in the files' order
    stale: dict[str, Path]  # what the agent's files say that no longer holds, with the file
    room: Room
    draft: Draft  # the text that the start hooks send, in its `parts`

    @property
    def told(self) -> list[InForce]:
        return [fate.entry for fate in self.fates if fate.delivery == "start"]

    @property
    def left_out(self) -> list[InForce]:
        return [fate.entry for fate in self.fates if fate.delivery == "on-demand"]


def plan_start(
    session: Session, agent: Agent, entries: Sequence[InForce] | None = None, role: str = ""
) -> Delivery:
    """Decide how each entry reaches the agent at a conversation's start, and write what its hooks send.

    `entries` are those of `queries.in_force`, for a caller that has them already. `role` is the type of a
    subagent, which gets the same room. What older hooks can't carry at once comes with the first prompts, which a
    subagent doesn't get.
    """
    if entries is None:
        entries = queries.in_force(Index.of(session))
    delivery = decide_fates(session, agent, entries, role)
    if delivery.room.goes_on:
        add_what_fits(delivery.draft, "hooks.in_force", delivery.told)
    else:
        add_entries(delivery.draft, "hooks.in_force", delivery.told)
    add_left_out(delivery.draft, delivery.left_out)
    return delivery


def decide_fates(session: Session, agent: Agent, entries: Sequence[InForce], role: str = "") -> Delivery:
    """The first half of `plan_start`, for a caller that sends nothing. The draft has only its preface."""
    room = room_of(session, agent)
    loaded = Loaded({}, {})
    if role not in agent.roles_without_files:
        loaded = find_loaded(session, agent, entries)
    draft = Draft(session.store.dialect.name, agent, room.carrier)
    add_preface(draft, session.store, loaded.stale, role)
    due = within_budget(draft, [entry for entry in entries if entry not in loaded.entries], room.budget)
    if role or not room.goes_on:
        due = that_fit(draft, due)
    told = set(due)
    fates = []
    for entry in entries:
        if entry in loaded.entries:
            fates.append(Fate(entry, "file", loaded.entries[entry]))
        elif entry in told:
            fates.append(Fate(entry, "start"))
        else:
            fates.append(Fate(entry, "on-demand"))
    return Delivery(fates, loaded.stale, room, draft)


def add_preface(draft: Draft, store: Store, stale: Iterable[str], role: str) -> None:
    """Add how to use ustht, which files can't be read, and what the agent's own files say that no longer holds."""
    draft.add("hooks.how_to_recall")
    if role:
        draft.add("events.to_subagent")
    elif store.define.instant:
        draft.add("hooks.how_to_capture")
    else:
        draft.add("hooks.how_to_capture_if_asked")
    draft.add_other_spelling()
    unreadable = unreadable_files(store)
    if unreadable:
        draft.add("hooks.unreadable", files=", ".join(unreadable)[:_MAX_FILE_LIST])
    add_retired(draft, list(stale))


def unreadable_files(store: Store) -> list[str]:
    """The dimension files that can't be trusted. Their entries are missing from the index, but may still hold."""
    return [name for name in store.dimension_names() if is_unsound(store.document(name))]

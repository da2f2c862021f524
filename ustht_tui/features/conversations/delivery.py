"""What happens to each entry in force when a conversation starts: it is told, loaded from a file, or left out.

The start hook sends the text that `plan_start` makes, so what is said of an entry is what the agent gets.
"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from ustht_tui.agents.adapter import Agent
from ustht_tui.features.conversations.draft import MAX_LINE, Draft, key_of, with_topic
from ustht_tui.features.conversations.loaded import find_loaded
from ustht_tui.features.conversations.room import Room, room_of
from ustht_tui.features.recall import queries
from ustht_tui.features.recall.index import Index
from ustht_tui.features.recall.queries import InForce
from ustht_tui.session.session import Session
from ustht_tui.store import brief
from ustht_tui.store.merging.conflicts import is_unsound
from ustht_tui.store.store import Store

_ROOM_FOR_TITLE = 200
_MAX_FILE_LIST = 200  # characters
_MAX_DIMENSION_LIST = 120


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
    draft: Draft  # the text that the start hook sends

    @property
    def left_out(self) -> list[InForce]:
        return [fate.entry for fate in self.fates if fate.delivery == "on-demand"]


def plan_start(session: Session, agent: Agent, entries: Sequence[InForce] | None = None) -> Delivery:
    """Decide how each entry reaches the agent at a conversation's start, provided that its hooks run.

    `entries` are those of `queries.in_force`, for a caller that has them already.
    """
    if entries is None:
        entries = queries.in_force(Index.of(session))
    room = room_of(session, agent)
    loaded = find_loaded(session, agent, entries)
    draft = Draft(session.store.dialect.name, agent)
    _add_preface(draft, session.store)
    add_retired(draft, list(loaded.stale))
    to_tell = [entry for entry in entries if entry not in loaded.entries]
    told = add_brief(draft, "hooks.in_force", to_tell, draft.room)
    fates = []
    for entry in entries:
        if entry in loaded.entries:
            fates.append(Fate(entry, "file", loaded.entries[entry]))
        elif entry in told:
            fates.append(Fate(entry, "start"))
        else:
            fates.append(Fate(entry, "on-demand"))
    return Delivery(fates, loaded.stale, room, draft)


def _add_preface(draft: Draft, store: Store) -> None:
    """Add how to use ustht, and which files can't be read."""
    draft.add("hooks.how_to_recall")
    if store.define.instant:
        draft.add("hooks.how_to_capture")
    else:
        draft.add("hooks.how_to_capture_if_asked")
    unreadable = unreadable_files(store)
    if unreadable:
        draft.add("hooks.unreadable", files=", ".join(unreadable)[:_MAX_FILE_LIST])


def add_brief(draft: Draft, title: str, entries: Sequence[InForce], room: int) -> set[InForce]:
    """Add the entries that fit in `room`, by dimension, and say how many didn't. Returns those that did."""
    arranged = brief.Arrangement(entries, draft.language)
    chosen = arranged.within(room - _ROOM_FOR_TITLE, draft.size)
    if chosen:
        draft.add(title)
        draft.lines += arranged.render(chosen)[1:]
        draft.told.update((key_of(entry.id), text_of(entry)) for entry in chosen)
    left_out = Counter(entry.dimension for entry in entries if entry not in chosen)
    if left_out:
        draft.lines.append("")
        dimensions = brief.spread(left_out)[:_MAX_DIMENSION_LIST]
        draft.add("hooks.left_out", count=left_out.total(), dimensions=dimensions)
    return chosen


def add_retired(draft: Draft, texts: Sequence[str]) -> None:
    """Add the texts that no longer hold, in up to a third of the room, and say how many didn't fit."""
    fitted = draft.add_list("hooks.retired", [text[:MAX_LINE] for text in texts], draft.room // 3)
    if fitted < len(texts):
        draft.add("hooks.more_retired", count=len(texts) - fitted)


def text_of(entry: InForce) -> str:
    return with_topic(entry.topic, entry.text)


def unreadable_files(store: Store) -> list[str]:
    """The dimension files that can't be trusted. Their entries are missing from the index, but may still hold."""
    return [name for name in store.dimension_names() if is_unsound(store.document(name))]

"""Fitting entries into a draft: within the person's budget, and in as many parts as the hooks carry."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import lru_cache

from ustht_tui.features.conversations.draft import MAX_LINE, Draft, key_of, with_topic
from ustht_tui.features.recall.queries import InForce
from ustht_tui.store.arrangement import Arrangement
from ustht_tui.store.brief import spread

_ROOM_FOR_TITLES = 300
_MAX_DIMENSION_LIST = 120  # characters
_MAX_CHARACTER_SIZE = 4  # as any agent counts
_STEP = 100  # by which the entries shrink until they can be cut into few enough parts


def within_budget(draft: Draft, entries: Sequence[InForce], budget: int) -> list[InForce]:
    """The entries that are within a budget of characters, and not too long for one of the agent's hooks."""
    arranged = _arranged(tuple(entries), draft.language)
    longest = _room_in(draft.new_part()) - _STEP  # so that it surely fits a part of its own
    if budget * _MAX_CHARACTER_SIZE <= longest:  # then only the budget limits, alike for all such agents
        return list(_within(arranged, tuple(entries), budget))

    def is_too_long(entry: InForce) -> bool:
        return draft.size(arranged.alone(entry)) > longest

    chosen = arranged.within(budget, _characters, unless=is_too_long)
    return [entry for entry in entries if entry in chosen]


@lru_cache(maxsize=1)  # `status` and the app ask for each agent in turn, mostly with the same entries
def _arranged(entries: tuple[InForce, ...], language: str) -> Arrangement[InForce]:
    return Arrangement(entries, language)


@lru_cache(maxsize=1)
def _within(arranged: Arrangement[InForce], entries: tuple[InForce, ...], budget: int) -> list[InForce]:
    chosen = arranged.within(budget, _characters)
    return [entry for entry in entries if entry in chosen]


def that_fit(draft: Draft, entries: Sequence[InForce]) -> list[InForce]:
    """The entries that the draft has room for, in all of its parts."""
    arranged = Arrangement(entries, draft.language)
    if _fits_whole(draft, arranged):
        return list(entries)
    first = _room_in(draft)
    later = _room_in(draft.new_part())
    total = first + later * (draft.carrier.parts - 1)
    chosen = arranged.within(total, draft.size)
    while len(arranged.cut(chosen, first, later, draft.size)) > draft.carrier.parts:
        total -= _STEP
        chosen = arranged.within(total, draft.size)
    return [entry for entry in entries if entry in chosen]


def add_entries(draft: Draft, title: str, entries: Sequence[InForce]) -> None:
    """Add entries that fit, by dimension, under the message `title`. Each part makes sense by itself."""
    if not entries:
        return
    arranged = Arrangement(entries, draft.language)
    groups = [set(entries)]
    if not _fits_whole(draft, arranged):
        groups = arranged.cut(set(entries), _room_in(draft), _room_in(draft.new_part()), draft.size)
    draft.add(title)
    draft.later = [draft.new_part() for _ in groups[1:]]
    for number, (part, group) in enumerate(zip(draft.parts, groups, strict=True), 1):
        if draft.later:
            part.add("room.part", number=number, count=len(groups))
        part.lines += arranged.render(group)[1:]
        part.told.update((key_of(entry.id), text_of(entry)) for entry in group)


def add_what_fits(draft: Draft, title: str, entries: Sequence[InForce]) -> None:
    """Add as many entries as the draft holds, and say that the rest will come with later prompts."""
    fitting = that_fit(draft, entries)
    add_entries(draft, title, fitting)
    if len(fitting) < len(entries):
        draft.lines.append("")
        draft.add("room.more_to_come", count=len(entries) - len(fitting))


def add_left_out(draft: Draft, entries: Collection[InForce]) -> None:
    """Say how many entries were left out, if any were, and how to get them."""
    if entries:
        dimensions = spread(Counter(entry.dimension for entry in entries))[:_MAX_DIMENSION_LIST]
        draft.lines.append("")
        draft.add("hooks.left_out", count=len(entries), dimensions=dimensions)


def add_retired(draft: Draft, texts: Sequence[str]) -> None:
    """Add the texts that no longer hold, in up to a third of the room, and say how many didn't fit."""
    fitted = draft.add_list("hooks.retired", [text[:MAX_LINE] for text in texts], draft.room // 3)
    if fitted < len(texts):
        draft.add("hooks.more_retired", count=len(texts) - fitted)


def text_of(entry: InForce) -> str:
    return with_topic(entry.topic, entry.text)


def _fits_whole(draft: Draft, arranged: Arrangement[InForce]) -> bool:
    """Whether all fits the draft's first part, which spares measuring entry by entry."""
    return draft.size(arranged.render(set(arranged.points()))) <= _room_in(draft)


def _room_in(part: Draft) -> int:
    return part.free - _ROOM_FOR_TITLES


def _characters(lines: list[str]) -> int:
    return sum(len(line) + 1 for line in lines)

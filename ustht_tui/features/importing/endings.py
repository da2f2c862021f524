"""What a plan does to imported entries: which end or change, and what takes the place of each."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ustht_tui.store.entry import Entry
from ustht_tui.store.store import Store


class Ending(NamedTuple):
    """An imported entry that no longer holds as its source says it."""

    entry: Entry  # as it was before the plan
    heir: Entry | None = None  # its new wording or scope, or its successor, as the plan files it
    is_done: bool = False


def find_endings(before: Store, after: Store, entries: Sequence[Entry]) -> Iterator[Ending]:
    """What becomes of each of these entries. One that only moves, is split, or has a twin in force doesn't end."""
    by_text: dict[str, list[Entry]] = defaultdict(list)
    made: dict[tuple[str | None, str | None], list[Entry]] = defaultdict(list)  # by source and date
    known = {entry.key for entry in before.filed()}
    for entry in after.filed():
        by_text[entry.text].append(entry)
        if entry.in_force and entry.key not in known:
            made[entry.marks.source, entry.date].append(entry)
    by_id: dict[str, Entry] = {}
    for entry in entries:
        in_force = [same for same in by_text[entry.text] if same.in_force]
        now = next((same for same in by_text[entry.text] if same.key == entry.key), None)
        if in_force:
            if now and in_force == [now] and now.shape.is_scoped and not has_same_scope(entry, now):
                yield Ending(entry, now)
        elif now and now.marks.superseded_by:
            by_id = by_id or {other.id: other for other in after.filed() if other.in_force}
            yield Ending(entry, by_id.get(now.marks.superseded_by))
        elif now:
            yield Ending(entry, is_done=now.marks.state == "done")
        elif len(made[entry.marks.source, entry.date]) <= 1:
            yield Ending(entry, next(iter(made[entry.marks.source, entry.date]), None))


def has_same_scope(one: Entry, other: Entry) -> bool:
    return (one.shape.paths, one.shape.until) == (other.shape.paths, other.shape.until)

"""How much a store holds, counted without parsing where that is safe.

That saves a third of `ustht status` with 10,000 thoughts pending.
"""

import re

from ustht_tui.files.document import MAX_FILE_BYTES
from ustht_tui.store.entry import MAX_THOUGHT_BYTES
from ustht_tui.store.format import raw
from ustht_tui.store.store import Store
from ustht_tui.store.store_files import MARKED_START

_UNUSUAL_LINE = r"\n(?!- \[(?:[01][0-9]|2[0-3]):[0-5][0-9]\] [^\s|｜])"


def census(store: Store, unusual: list[str] | None = None) -> dict[str, int]:
    """The days that had to be parsed are added to `unusual`. The others' files are sound."""
    pending = raw_files = unprocessed = 0
    for day in store.days():
        counts = _line_counts(store, day)
        if counts is None and unusual is not None:
            unusual.append(day)
        pending += len(store.day(day).pending) if counts is None else sum(counts)
        unprocessed += len(store.open_names(day) if counts is None else counts)
        raw_files += len(store.names_on(day, raw.AGENT, raw.OURS, raw.RECORD))
    return {
        "pending": pending,
        "raw_files": raw_files,
        "unprocessed_files": unprocessed,
        "dimensions": len(store.dimension_names()),
    }


def _line_counts(store: Store, day: str) -> list[int] | None:
    """The entries in each of the day's open files. None if one is unusual, or a line may be a leftover or late."""
    names, counts = [], []
    for name in store.names_on(day, raw.AGENT, raw.OURS):
        try:
            with open(f"{store.root}/{name}", "rb", buffering=0) as file:
                if (start := file.read(len(MARKED_START))) == MARKED_START:
                    continue
                fits = store.files[name].size <= MAX_FILE_BYTES
                count = count_usual_lines(start + file.read()) if fits else None
        except OSError:
            return None
        if count is None:
            return None
        names.append(name)
        counts.append(count)
    decided = names and store.names_on(day, raw.RECORD, raw.IGNORED)
    doubled = names and store.is_merged_by_union and _has_twins(store, names)
    return None if decided or doubled or store.unsettled.may_affect(names) else counts


def _has_twins(store: Store, names: list[str]) -> bool:
    lines = [line for name in names for line in store.document(name).data.splitlines()]
    return len(set(lines)) < len(lines)


def count_usual_lines(data: bytes) -> int | None:
    """None unless every line is an entry as the skill's scripts write it."""
    if b"\r" in data or b"\0" in data:
        return None
    if len(data) > MAX_THOUGHT_BYTES and max(map(len, data.split(b"\n"))) > MAX_THOUGHT_BYTES:
        return None
    data = b"\n" + data.removesuffix(b"\n")
    try:
        return None if re.search(_UNUSUAL_LINE, data.decode()) else data.count(b"\n")
    except UnicodeDecodeError:
        return None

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
    """Count the pending thoughts, raw files and dimensions.

    The days that had to be parsed are added to `unusual`. The others' files are sound.
    """
    pending = raw_files = unprocessed = 0
    for day in store.days():
        counts = _line_counts(store, day)
        if counts is None:
            pending += len(store.day(day).pending)
            unprocessed += len(store.open_names(day))
            if unusual is not None:
                unusual.append(day)
        else:
            pending += sum(counts)
            unprocessed += len(counts)
        raw_files += len(store.names_on(day, raw.AGENT, raw.OURS, raw.RECORD))
    return {
        "pending": pending,
        "raw_files": raw_files,
        "unprocessed_files": unprocessed,
        "dimensions": len(store.dimension_names()),
    }


def _line_counts(store: Store, day: str) -> list[int] | None:
    """The number of entries in each of the day's unprocessed inbox files, found by counting lines.

    None if only parsing can tell: a line is unusual, or may be one that was decided or doubled and is to be hidden.
    """
    counts: dict[str, int] = {}
    for name in store.names_on(day, raw.AGENT, raw.OURS):
        try:
            with open(f"{store.root}/{name}", "rb", buffering=0) as file:
                start = file.read(len(MARKED_START))
                if start == MARKED_START:
                    continue
                if store.files[name].size > MAX_FILE_BYTES:
                    return None
                count = count_usual_lines(start + file.read())
        except OSError:
            return None
        if count is None:
            return None
        counts[name] = count
    names = list(counts)
    may_have_leftovers = names and store.names_on(day, raw.RECORD, raw.IGNORED)
    may_be_doubled = names and store.is_merged_by_union and _has_twins(store, names)
    if may_have_leftovers or may_be_doubled or store.unsettled.may_affect(names):
        return None
    return list(counts.values())


def _has_twins(store: Store, names: list[str]) -> bool:
    """Whether any line occurs twice in these files."""
    lines = [line for name in names for line in store.document(name).data.splitlines()]
    return len(set(lines)) < len(lines)


def count_usual_lines(data: bytes) -> int | None:
    """The number of lines, if every one is an entry as the skill's scripts write it. Otherwise None."""
    if b"\r" in data or b"\0" in data:
        return None
    if len(data) > MAX_THOUGHT_BYTES and max(map(len, data.split(b"\n"))) > MAX_THOUGHT_BYTES:
        return None
    data = b"\n" + data.removesuffix(b"\n")
    try:
        text = data.decode()
    except UnicodeDecodeError:
        return None
    if re.search(_UNUSUAL_LINE, text):
        return None
    return data.count(b"\n")

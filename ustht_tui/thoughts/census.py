"""How much a store holds, counted without parsing where that is safe."""

from ustht_tui.files.document import MAX_FILE_BYTES
from ustht_tui.thoughts.format import raw
from ustht_tui.thoughts.format.dialect import PROCESSED
from ustht_tui.thoughts.format.exact_raw import count_tidy
from ustht_tui.thoughts.store import Store

_MARKER = f"{PROCESSED}\n".encode()


def census(store: Store) -> dict[str, int]:
    pending = raw_files = unprocessed = 0
    for day in store.days():
        counts = _tidy_counts(store, day)
        pending += len(store.day(day).pending) if counts is None else sum(counts)
        unprocessed += len(store.open_names(day) if counts is None else counts)
        raw_files += len(store.names_on(day, raw.AGENT, raw.OURS, raw.RECORD))
    return {
        "pending": pending,
        "raw_files": raw_files,
        "unprocessed_files": unprocessed,
        "dimensions": len(store.dimension_names()),
    }


def _tidy_counts(store: Store, day: str) -> list[int] | None:
    """The entries in each of the day's open files. None if one is untidy, or a line may be a leftover or late."""
    names, counts = [], []
    for name in store.names_on(day, raw.AGENT, raw.OURS):
        try:
            with open(f"{store.root}/{name}", "rb", buffering=0) as file:
                if (start := file.read(len(_MARKER))) == _MARKER:
                    continue
                count = count_tidy(start + file.read()) if store.files[name].size <= MAX_FILE_BYTES else None
        except OSError:
            return None
        if count is None:
            return None
        names.append(name)
        counts.append(count)
    decided = names and store.names_on(day, raw.RECORD, raw.IGNORED)
    return None if decided or store.unsettled.may_affect(names) else counts

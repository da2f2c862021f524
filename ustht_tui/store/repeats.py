"""Thoughts with the same date and wording. They are numbered as they were captured, wherever each is now."""

from collections import Counter, defaultdict

from ustht_tui.store.entry import Entry, Key
from ustht_tui.store.store_files import StoreFiles


def in_capture_order(store: StoreFiles, entries: list[Entry]) -> list[Entry]:
    """The same list, with the members of each set of repeats changing places among themselves."""
    repeated = {text for text, count in Counter(entry.text for entry in entries).items() if count > 1}
    places: dict[Key, list[int]] = defaultdict(list)
    for index, entry in enumerate(entries) if repeated else ():
        if entry.text in repeated:
            places[entry.key].append(index)
    recorded: dict[str | None, dict[Key, list[Entry]]] = {}
    for key, indexes in places.items():
        if len(indexes) > 1:
            if key[0] not in recorded:
                recorded[key[0]] = defaultdict(list)
                for record in store.records(key[0]):
                    recorded[key[0]][record.key].append(record)
            repeats = [entries[index] for index in indexes]
            times = _capture_times(repeats, recorded[key[0]][key])
            for index, entry in zip(indexes, sorted(repeats, key=times.__getitem__), strict=True):
                entries[index] = entry
    return entries


def _capture_times(repeats: list[Entry], records: list[Entry]) -> dict[Entry, str]:
    """Mdbase keeps no times, but the raw record of each entry does."""
    times = {}
    for entry in repeats:
        if entry.in_mdbase and records and not entry.time:
            at = next(
                (at for at, record in enumerate(records[:50]) if record.dimension == entry.dimension), 0
            )
            times[entry] = records.pop(at).time or ""
        else:
            times[entry] = entry.time or ""
    return times

"""Thoughts with the same date and wording. They are numbered as they were captured, wherever each is now."""

from collections import Counter, defaultdict

from ustht_tui.store.entry import Entry, Key
from ustht_tui.store.store_files import StoreFiles

_MAX_RECORDS_TRIED = 50  # keeps thousands of repeats linear


def in_capture_order(store: StoreFiles, entries: list[Entry]) -> list[Entry]:
    """Reorder the list in place, so that each set of repeats stands in the order of capture. Returns it."""
    repeated = {text for text, count in Counter(entry.text for entry in entries).items() if count > 1}
    places: dict[Key, list[int]] = defaultdict(list)
    for index, entry in enumerate(entries):
        if entry.text in repeated:
            places[entry.key].append(index)
    places = {key: indexes for key, indexes in places.items() if len(indexes) > 1}
    records: dict[Key, list[Entry]] = defaultdict(list)
    for date in {date for date, _ in places}:
        for record in store.records(date):
            if record.date == date:
                records[record.key].append(record)
    for key, indexes in places.items():
        repeats = [entries[index] for index in indexes]
        times = _capture_times(repeats, records[key])
        for index, entry in zip(indexes, sorted(repeats, key=times.__getitem__), strict=True):
            entries[index] = entry
    return entries


def _capture_times(repeats: list[Entry], records: list[Entry]) -> dict[Entry, str]:
    """When each repeat was captured.

    Mdbase keeps no times, so each of its entries takes the time of one of `records`, the day's filed inbox lines,
    preferring one of its own dimension. That record is removed from the list.
    """
    times = {}
    for entry in repeats:
        if entry.in_mdbase and records and not entry.time:
            nearest = records[:_MAX_RECORDS_TRIED]
            matching = (at for at, record in enumerate(nearest) if record.dimension == entry.dimension)
            times[entry] = records.pop(next(matching, 0)).time or ""
        else:
            times[entry] = entry.time or ""
    return times

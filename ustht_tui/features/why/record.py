"""How often each rule was told to an agent, broken by one, and let through."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from ustht_tui.features.conversations.usage import LET_THROUGH, STOPPED, TOLD, read_counts


class Record(NamedTuple):
    told: int = 0  # by a hook
    broken: int = 0  # calls that one of its guards stopped
    let_through: int = 0  # calls that breached one and ran: by the person's leave, or after a reminder


Records = dict[str, Record]  # by `source:id`


def records_in(folder: Path) -> Records:
    """The record of each entry that has one, for all agents together. `folder` holds the logs."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for (how, _, key), count in read_counts(folder).items():
        counts[key][how] += count
    return {key: Record(count[TOLD], count[STOPPED], count[LET_THROUGH]) for key, count in counts.items()}

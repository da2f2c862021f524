"""One thing that the doctor found."""

from typing import NamedTuple

from ustht_tui.messages import Message, Problem
from ustht_tui.store.entry import Entry
from ustht_tui.text.secrets import mask

_EXCERPT_LENGTH = 200


class Finding(NamedTuple):
    problem: Problem
    fixable: bool = False  # `plan_fixes` mends it
    entry: Entry | None = None  # the thought to restore, purge or jump to


def warning_about(entry: Entry, message: Message, *, fixable: bool = False) -> Finding:
    """A warning on an entry's own line."""
    return Finding(Problem("warning", message, entry.path, entry.line), fixable, entry)


def excerpt(entry: Entry) -> str:
    """An entry's start, on one line. It is masked before it is cut, since half a secret may not be recognised."""
    return " ".join(mask(entry.text).split())[:_EXCERPT_LENGTH]

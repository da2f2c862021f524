"""One thing that the doctor found."""

from typing import NamedTuple

from ustht_tui.messages import Problem
from ustht_tui.store.entry import Entry


class Finding(NamedTuple):
    problem: Problem
    fixable: bool = False  # `plan_fixes` mends it
    entry: Entry | None = None  # the thought to restore, purge or jump to

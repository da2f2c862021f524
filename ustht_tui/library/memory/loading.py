"""What an agent loads of its memory at the start."""

import os
from pathlib import Path

from ustht_tui.agents.loading.row import Row
from ustht_tui.agents.loading.settings import repository_of
from ustht_tui.agents.memory import AgentMemory
from ustht_tui.library.access import read_or_stand_in
from ustht_tui.library.memory.folders import INDEX
from ustht_tui.library.memory.index import MAX_LINES, MAX_UNITS, Page
from ustht_tui.messages import Message


def index_rows(memory: AgentMemory, start: Path) -> list[Row]:
    """The rows for the agent's own MEMORY.md, and for a team's committed one, which it passes over."""
    own = memory.folder(start) / INDEX
    committed = (repository_of(start) or start) / memory.committed_folder / INDEX
    rows = []
    if os.path.isfile(own):
        if memory.is_switched_off(start):
            rows.append(_skipped_row(own, Message("context.memory_off")))
        else:
            rows.append(_loaded_row(own))
    if committed != own and os.path.isfile(committed):
        rows.append(_skipped_row(committed, Message("context.not_memory_folder")))
    return rows


def _skipped_row(path: Path, reason: Message) -> Row:
    page = Page(read_or_stand_in(path))
    return Row(path, "memory", "never", reason, "\n".join(page.seen.values()))


def _loaded_row(path: Path) -> Row:
    page = Page(read_or_stand_in(path))
    cut = page.fitting()
    text = "\n".join(line for number, line in page.seen.items() if number < cut)
    lost = "".join(f"\n{line}" for number, line in page.seen.items() if number >= cut)
    reason = Message("context.memory_index", lines=MAX_LINES, count=MAX_UNITS)
    return Row(path, "memory", "start", reason, text, lost, cut + 1 if lost else None)

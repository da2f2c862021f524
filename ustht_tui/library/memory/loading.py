"""What Claude Code loads of its memory at the start."""

import os
from pathlib import Path

from ustht_tui.agents.loading.row import Row
from ustht_tui.agents.loading.settings import claude_layers, repository_of
from ustht_tui.library.access import read_or_stand_in
from ustht_tui.library.memory.claude import claude_folder
from ustht_tui.library.memory.folders import COMMITTED, INDEX
from ustht_tui.library.memory.index import MAX_LINES, MAX_UNITS, Page
from ustht_tui.messages import Message


def index_rows(start: Path) -> list[Row]:
    own, committed = claude_folder(start) / INDEX, (repository_of(start) or start) / COMMITTED / INDEX
    switched_off = os.environ.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY") in ("1", "true")
    switched_off = switched_off or claude_layers(start).get("autoMemoryEnabled") is False
    rows = []
    for path in filter(os.path.isfile, dict.fromkeys([own, committed])):
        page = Page(read_or_stand_in(path))
        if path != own or switched_off:
            reason = Message("context.memory_off" if path == own else "context.not_memory_folder")
            rows.append(Row(path, "memory", "never", reason, "\n".join(page.seen.values())))
            continue
        cut = page.fitting()
        text = "\n".join(line for number, line in page.seen.items() if number < cut)
        lost = "".join(f"\n{line}" for number, line in page.seen.items() if number >= cut)
        reason = Message("context.memory_index", lines=MAX_LINES, count=MAX_UNITS)
        rows.append(Row(path, "memory", "start", reason, text, lost, cut + 1 if lost else None))
    return rows

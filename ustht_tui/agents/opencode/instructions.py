"""The instruction files that OpenCode loads, according to its docs."""

from pathlib import Path

from ustht_tui.agents.adapter import AGENTS_FILE
from ustht_tui.agents.claude import CLAUDE, MAIN_FILE
from ustht_tui.agents.loading.chain import YOURS, Chain
from ustht_tui.agents.loading.row import When
from ustht_tui.agents.opencode import OPENCODE
from ustht_tui.messages import Message


def load(chain: Chain) -> None:
    """Add to `chain` the person's AGENTS.md and each folder's. Where one is missing, CLAUDE.md is used instead."""

    def add(shared: Path, fallback: Path, reason: Message, when: When) -> None:
        if chain.has(shared):
            chain.add(shared, reason, when)
            chain.skip(fallback, Message("context.hidden", file=AGENTS_FILE))
        else:
            chain.add(fallback, reason, when)

    add(OPENCODE.home / AGENTS_FILE, CLAUDE.home / MAIN_FILE, YOURS, "start")
    for folder in chain.folders:
        add(folder / AGENTS_FILE, folder / MAIN_FILE, chain.place(folder), chain.when(folder))

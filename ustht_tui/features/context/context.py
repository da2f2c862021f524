"""All that an agent gets when it is started in a folder, in its order, and all that it passes over."""

import os
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from ustht_tui.agents.loading.readers import READERS, chain_of
from ustht_tui.agents.loading.row import Row
from ustht_tui.agents.loading.settings import down_to, repository_of
from ustht_tui.agents.tools import AGENTS, CLAUDE, CODEX
from ustht_tui.features.setup.install import hook_files
from ustht_tui.files.diff import short_path
from ustht_tui.library.instructions.collection import NAMES, instructed_folders
from ustht_tui.library.memory.loading import index_rows
from ustht_tui.library.skills.listing import skill_rows
from ustht_tui.library.tree import Tree
from ustht_tui.messages import Message
from ustht_tui.session.session import Session

_ORDER = ("start", "on-demand", "never")


class Context:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.start = Path(os.path.realpath(session.start))
        self.top = repository_of(self.start) or self.start

    @cached_property
    def _below(self) -> list[Path]:
        return [folder for folder in instructed_folders(Tree(self.top)) if folder.is_relative_to(self.start)]

    def rows(self, tool: str, *, by_cost: bool = False) -> list[Row]:
        """What is loaded at the start comes first."""
        chain = chain_of(tool, self.start, self._below)
        for folder in dict.fromkeys([*down_to(self.start), *self._below]):
            for name in NAMES:
                chain.skip(folder / name, Message("context.foreign"))
        memory = index_rows(self.start) if tool == CLAUDE.name else []
        for row in memory:
            chain.put(row)
        rows = [*chain.rows, *skill_rows(tool, self.start), *self._brief(tool)]
        return sorted(rows, key=lambda row: (_ORDER.index(row.loaded), -row.tokens if by_cost else 0))

    def _brief(self, tool: str) -> Iterator[Row]:
        """What our start hook adds. A brief that was written to a file is part of that file's row."""
        session, agent = self.session, AGENTS.get(tool)
        if not (agent and session.store.exists):
            return
        path, name = session.store.root, "ustht brief"
        files = hook_files(session.folder, agent)
        # Started further down, only Codex, and Claude Code's personal settings, still run a project's hooks.
        personal = any(file.name == Path(agent.hooks.personal_file or "").name for file in files)
        reach = self.start == session.folder or agent is CODEX or personal
        if files and reach:
            from ustht_tui.features.conversations.inject import start_text  # loads the index

            yield Row(
                path, "brief", "start", Message("context.by_hook"), start_text(session, agent), name=name
            )
        else:
            reason = Message("context.hook_above") if files else Message("context.no_hook", tool=tool)
            yield Row(path, "brief", "never", reason, name=name)

    def label(self, row: Row) -> str:
        return row.name or short_path(row.path, self.top)


def title_of(tool: str) -> Message | str:
    reader = READERS[tool]
    return Message("context.from_docs", tool=reader.title) if reader.from_docs else reader.title


def cost(rows: list[Row]) -> int:
    return sum(row.tokens for row in rows if row.loaded == "start")


def when(row: Row) -> Message:
    if row.loaded == "start":
        return Message("context.at_start")
    return Message("context.on_demand" if row.loaded == "on-demand" else "context.never")


def why(row: Row) -> Message:
    return Message("context.cut_at", line=row.cut_line, reason=row.reason) if row.cut_line else row.reason

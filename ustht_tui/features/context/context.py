"""All that an agent gets when it is started in a folder, in its order, and all that it passes over."""

import os
from functools import cached_property
from pathlib import Path

from ustht_tui.agents.adapter import Agent
from ustht_tui.agents.loading.readers import chain_of
from ustht_tui.agents.loading.row import EARLIEST_FIRST, Row
from ustht_tui.agents.loading.settings import down_to, repository_of
from ustht_tui.agents.registry import AGENTS, ALL_INSTRUCTION_FILES, KNOWN_AGENTS
from ustht_tui.features.setup.obstacles import obstacles
from ustht_tui.files.diff import short_path
from ustht_tui.library.instructions.collection import instructed_folders
from ustht_tui.library.memory.loading import index_rows
from ustht_tui.library.skills.listing import skill_rows
from ustht_tui.library.tree import Tree
from ustht_tui.messages import Message
from ustht_tui.session.session import Session

_BRIEF_NAME = "ustht brief"


class Context:
    """What each agent would load if it were started where the session was."""

    def __init__(self, session: Session) -> None:
        self.session = session
        self.start = Path(os.path.realpath(session.start))
        self.top = repository_of(self.start) or self.start

    @cached_property
    def _below(self) -> list[Path]:
        return [folder for folder in instructed_folders(Tree(self.top)) if folder.is_relative_to(self.start)]

    def rows(self, tool: str, *, by_cost: bool = False) -> list[Row]:
        """One agent's instructions, memory, skills and brief. What is loaded at the start comes first."""
        chain = chain_of(tool, self.start, self._below)
        for folder in dict.fromkeys([*down_to(self.start), *self._below]):
            for name in ALL_INSTRUCTION_FILES:
                chain.skip(folder / name, Message("context.foreign"))
        memory = KNOWN_AGENTS[tool].memory
        if memory:
            for row in index_rows(memory, self.start):
                chain.put(row)
        rows = [*chain.rows, *skill_rows(tool, self.start)]
        if tool in AGENTS and self.session.has_store:
            rows.append(self._brief(AGENTS[tool]))
        if by_cost:
            rows.sort(key=lambda row: -row.tokens)
        return sorted(rows, key=lambda row: EARLIEST_FIRST.index(row.loaded))

    def _brief(self, agent: Agent) -> Row:
        """The row of what our start hook adds. A brief that was written to a file is part of that file's row."""
        path = self.session.store.root
        for obstacle in obstacles(self.session, agent):
            if obstacle.blocks_all:
                return Row(path, "brief", "never", obstacle.message, name=_BRIEF_NAME)
        from ustht_tui.features.conversations.inject import start_text  # loads the index

        text = start_text(self.session, agent)
        return Row(path, "brief", "start", Message("context.by_hook"), text, name=_BRIEF_NAME)

    def label(self, row: Row) -> str:
        return row.name or short_path(row.path, self.top)


def title_of(tool: str) -> Message | str:
    """An agent's name for people, with a remark if what it loads is known only from its docs."""
    agent = KNOWN_AGENTS[tool]
    if agent.from_docs:
        return Message("context.from_docs", tool=agent.title)
    return agent.title


def cost(rows: list[Row]) -> int:
    """The tokens that every conversation starts with."""
    return sum(row.tokens for row in rows if row.loaded == "start")


def when(row: Row) -> Message:
    """When the row is loaded, in words."""
    if row.loaded == "start":
        return Message("context.at_start")
    if row.loaded == "on-demand":
        return Message("context.on_demand")
    return Message("context.never")


def why(row: Row) -> Message:
    """Why the row is loaded or not, and where it is cut."""
    if row.cut_line:
        return Message("context.cut_at", line=row.cut_line, reason=row.reason)
    return row.reason

"""What each agent loads of the instruction files and rules, as its adapter works it out."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from ustht_tui.agents.loading.chain import Chain
from ustht_tui.agents.loading.row import Row
from ustht_tui.agents.registry import KNOWN_AGENTS
from ustht_tui.messages import Message, Problem


def chain_of(
    tool: str, start: Path, below: Sequence[Path] = (), planned: Mapping[Path, bytes] | None = None
) -> Chain:
    """What an agent that is started in `start` loads and passes over. The arguments are those of `Chain`."""
    chain = Chain(start, below, planned)
    KNOWN_AGENTS[tool].load_instructions(chain)
    return chain


def loaded_at_start(tool: str, start: Path) -> list[Row]:
    """The instruction files, imports and rules that an agent starts with. A row's `text` is what arrives of it."""
    return [row for row in chain_of(tool, start).rows if row.loaded == "start"]


def cut_warning(path: Path) -> Problem | None:
    """A warning if an agent that is started beside this instruction file cuts it short."""
    for agent in KNOWN_AGENTS.values():
        if agent.cuts_instructions and path.name in (*agent.instruction_files, agent.override_file):
            for row in chain_of(agent.name, path.parent).rows:
                if row.path == path and row.cut_line:
                    message = Message("skills.agents_file_cut", **row.reason.values)
                    return Problem("warning", message, path, row.cut_line)
    return None

"""Whether an agent started this process, going by the variables that each sets for its commands."""

import os
from typing import NamedTuple

from ustht_tui import system
from ustht_tui.agents.registry import KNOWN_AGENTS, agent_in_environment

OTHER = "other"  # an agent that doesn't say which it is
_ANY_AGENT = "AI_AGENT"


class RunningAgent(NamedTuple):
    tool: str
    conversation: str | None = None  # as its hooks name it, if it tells its commands

    @property
    def is_doubtful(self) -> bool:
        """Whether this may be the person: the only evidence is a variable that the editor's terminal has too."""
        agent = KNOWN_AGENTS.get(self.tool)
        return bool(agent and agent.signs.doubtful and not self.conversation)


def _variables() -> tuple[str, ...]:
    names = [_ANY_AGENT]
    for agent in KNOWN_AGENTS.values():
        names += [*agent.signs.variables, agent.signs.conversation, agent.signs.doubtful]
    return tuple(name for name in names if name)


VARIABLES = _variables()  # all that `running_agent` looks at


def running_agent() -> RunningAgent | None:
    """The agent that started this process, or None in a person's own shell."""
    marked = agent_in_environment()
    if marked:
        return RunningAgent(marked.name, marked.signs.conversation_id())
    for agent in KNOWN_AGENTS.values():
        # The person's own shell has a terminal, and an agent's commands get none.
        if os.environ.get(agent.signs.doubtful) and not system.is_terminal(0):
            return RunningAgent(agent.name)
    if os.environ.get(_ANY_AGENT):
        return RunningAgent(OTHER)
    return None

"""Every adapter by name, and what follows from all of them together. Cheap to import, since hooks do."""

from __future__ import annotations

from ustht_tui.agents import NAMES
from ustht_tui.agents.adapter import AGENTS_FILE, Agent, load_adapter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ustht_tui.agents.memory import AgentMemory

UNKNOWN_TOOL = "unknown"  # in the log, for a hook that named no agent that we know

KNOWN_AGENTS = {name: load_adapter(name) for name in NAMES}
# Those that ustht installs itself into.
AGENTS = {name: agent for name, agent in KNOWN_AGENTS.items() if agent.hooks.shared_file}
# Those whose skills and rules the library lists and makes.
LIBRARY_AGENTS = {name: agent for name, agent in KNOWN_AGENTS.items() if agent.in_library}


def _instruction_files() -> tuple[str, ...]:
    names = [AGENTS_FILE]
    for agent in LIBRARY_AGENTS.values():
        names += agent.instruction_files
    return tuple(dict.fromkeys(names))


def _all_instruction_files() -> tuple[str, ...]:
    names = [*_instruction_files(), *OVERRIDE_FILES]
    for agent in KNOWN_AGENTS.values():
        names += agent.instruction_files
    for agent in KNOWN_AGENTS.values():
        names += agent.older_files
    return tuple(dict.fromkeys(names))


def _home_variables() -> tuple[str, ...]:
    names = ["MEMORY_WORKSPACE", "DETERMINFLOW_DATA_DIR", "DETERMINFLOW_CONFIG_DIR"]
    for agent in KNOWN_AGENTS.values():
        if agent.home_variable:
            names.append(agent.home_variable)
        names += agent.other_variables
    return tuple(names)


# The instruction files of `LIBRARY_AGENTS`. Where only one counts, it is the first: the file that they share.
INSTRUCTION_FILES = _instruction_files()
OVERRIDE_FILES = tuple(agent.override_file for agent in KNOWN_AGENTS.values() if agent.override_file)
# The instruction files that aren't for the team, each with its agent's name.
PERSONAL_FILES = {agent.personal_file: agent.name for agent in KNOWN_AGENTS.values() if agent.personal_file}
# Every instruction file that any agent reads.
ALL_INSTRUCTION_FILES = _all_instruction_files()
# Names, without `.md`, that no memory or card may have, since it would pass for an instruction file.
RESERVED_NAMES = ("agents", *(name for agent in KNOWN_AGENTS.values() for name in agent.reserved_names))
# Every variable that leads out of the home folder to something that the library reads.
HOME_VARIABLES = _home_variables()


def title_of(tool: str) -> str:
    """An agent's name for people. An unknown one keeps its name."""
    if tool in KNOWN_AGENTS:
        return KNOWN_AGENTS[tool].title
    return tool


def memories() -> dict[str, AgentMemory]:
    """Where each agent that has memories keeps them, by its name."""
    return {name: agent.memory for name, agent in KNOWN_AGENTS.items() if agent.memory}


def agent_in_environment() -> Agent | None:
    """The agent whose environment variables are set in this process, if any.

    One that also sets them for its hooks is tried last.
    """
    agents = sorted(KNOWN_AGENTS.values(), key=lambda agent: bool(agent.signs.seen_in_hooks))
    return next((agent for agent in agents if agent.signs.are_set()), None)

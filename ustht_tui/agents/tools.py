"""The former home of these names. Import them from `adapter` and `registry`."""

from ustht_tui.agents.adapter import Agent
from ustht_tui.agents.registry import AGENTS, INSTRUCTION_FILES

__all__ = ["AGENTS", "INSTRUCTION_FILES", "Agent"]

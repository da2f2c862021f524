"""The person's message behind the `prompt` that a tool gives its hook."""

from pathlib import Path

from ustht_tui.agents.adapter import Agent
from ustht_tui.agents.event import is_run_by_another_agent


def persons_message(
    agent: Agent, prompt: str, conversation: str, transcript: str | None, folder: Path
) -> str:
    """The same as `HookEvent.persons_message`, which replaces it."""
    if is_run_by_another_agent(agent):
        return ""
    return agent.typed_message(prompt, conversation, transcript, str(folder))

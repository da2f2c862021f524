"""The person's message behind the `prompt` that a tool gives its hook."""

from pathlib import Path

from ustht_tui.agents.prompts import claude, gemini
from ustht_tui.agents.running import running_agent
from ustht_tui.agents.tools import CLAUDE, CODEX, GEMINI, Agent
from ustht_tui.agents.transcripts import codex


def persons_message(
    agent: Agent, prompt: str, conversation: str, transcript: str | None, folder: Path
) -> str:
    """The prompt without what the tool added to it, or "" if no person sent it."""
    if _is_run_by_another_agent(agent):
        return ""
    if agent is CLAUDE and claude.is_scheduled(prompt, transcript, folder):
        return ""
    if agent is CODEX:
        return codex.without_additions(prompt)
    if agent is GEMINI:
        return gemini.typed_message(prompt, conversation, transcript, folder)
    return prompt


def _is_run_by_another_agent(agent: Agent) -> bool:
    """Whether an agent's command started this one. Claude Code sets its variables for its own hooks too."""
    parent = running_agent()
    if parent is None:
        return False
    if parent.tool == CLAUDE.name:
        return parent.conversation is not None and agent in (CODEX, GEMINI)
    return parent.tool in (CODEX.name, GEMINI.name)

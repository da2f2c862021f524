"""Whether an agent started this process, going by the variables that each sets for its commands."""

import os
from typing import NamedTuple

OTHER = "other"  # an agent that doesn't say which it is


class RunningAgent(NamedTuple):
    tool: str
    conversation: str | None = None  # as its hooks name it, if it tells its commands


class _Signs(NamedTuple):
    tool: str
    variables: tuple[str, ...]
    conversation: str = ""


_SIGNS = (
    _Signs("codex", ("CODEX_THREAD_ID", "CODEX_SESSION_ID", "CODEX_CI"), "CODEX_SESSION_ID"),
    _Signs("gemini", ("GEMINI_CLI",)),
    _Signs("cursor", ("CURSOR_AGENT",)),
    _Signs("copilot", ("COPILOT_CLI",), "COPILOT_AGENT_SESSION_ID"),
    _Signs("opencode", ("OPENCODE",)),
    _Signs("claude", ("CLAUDE_CODE_SESSION_ID", "CLAUDE_CODE_CHILD_SESSION"), "CLAUDE_CODE_SESSION_ID"),
)
_CLAUDE_OR_ITS_EDITOR = "CLAUDECODE"
_ANY_AGENT = "AI_AGENT"
VARIABLES = (
    *(name for signs in _SIGNS for name in signs.variables),
    *(signs.conversation for signs in _SIGNS if signs.conversation),
    _CLAUDE_OR_ITS_EDITOR,
    _ANY_AGENT,
)


def running_agent() -> RunningAgent | None:
    """The agent that started this process, or None in a person's own shell."""
    for signs in _SIGNS:
        if any(os.environ.get(name) for name in signs.variables):
            return RunningAgent(signs.tool, os.environ.get(signs.conversation) or None)
    # Claude Code's editor extensions set this in the person's terminal too. Its own commands get no terminal.
    if os.environ.get(_CLAUDE_OR_ITS_EDITOR) and not os.isatty(0):
        return RunningAgent("claude")
    if os.environ.get(_ANY_AGENT):
        return RunningAgent(OTHER)
    return None

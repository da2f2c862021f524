"""The coding agents, with one adapter for each. No code outside this package names an agent.

An adapter is a folder here, and `adapter.py` says what it holds. To add an agent, write one and list it below.
"""

NAMES = (
    "claude",
    "codex",
    "gemini",
    "cursor",
    "copilot",
    "opencode",
)

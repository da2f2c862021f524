"""The coding agents, with one adapter for each. No code outside this package names an agent.

An adapter is a folder here, and `adapter.py` says what it holds. To add an agent, write one and list it below.
"""

JUDGE_VARIABLE = "USTHT_JUDGE"  # set for a program that `assist` asks; our hooks then do nothing

NAMES = (
    "claude",
    "codex",
    "gemini",
    "cursor",
    "copilot",
    "opencode",
)

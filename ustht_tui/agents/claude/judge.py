"""Asking Claude Code a question."""

from pathlib import Path

from ustht_tui.agents.judge import JudgeCall


def judge_call(scratch: Path, role: str) -> JudgeCall:
    """`--safe-mode` leaves out hooks and instruction files. `--bare` would too, but also a subscription's login."""
    arguments = ["--print", "--safe-mode", "--strict-mcp-config", "--no-session-persistence", "--tools="]
    return JudgeCall([*arguments, "--system-prompt", role], {}, {})

"""Asking Gemini CLI a question. It keeps the user's GEMINI.md, and writes a log."""

import json
from pathlib import Path

from ustht_tui.agents.gemini import SETTINGS_FILE
from ustht_tui.agents.judge import JudgeCall

_NO_TOOLS = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n'
_SETTINGS = {"hooksConfig": {"enabled": False}, "skills": {"enabled": False}}


def judge_call(scratch: Path, role: str) -> JudgeCall:
    """No flag switches hooks off, so the scratch folder has settings that do, which count once it is trusted."""
    arguments = [
        "--extensions=none",
        "--allowed-mcp-server-names=none",
        f"--policy={scratch / 'policy.toml'}",
    ]
    variables = {"GEMINI_SYSTEM_MD": str(scratch / "role.md"), "GEMINI_CLI_TRUST_WORKSPACE": "true"}
    files = {"role.md": role, "policy.toml": _NO_TOOLS, SETTINGS_FILE: json.dumps(_SETTINGS)}
    return JudgeCall([*arguments, "--output-format=text"], variables, files)

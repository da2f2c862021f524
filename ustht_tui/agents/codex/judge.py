"""Asking Codex a question. It keeps a tool for patches, which the read-only sandbox stops, and the user's AGENTS.md."""

import json
from pathlib import Path

from ustht_tui.agents.codex import CODEX
from ustht_tui.agents.codex.settings import user_settings
from ustht_tui.agents.judge import JudgeCall
from ustht_tui.agents.loading.settings import Layers

_FEATURES = (
    "hooks shell_tool unified_exec multi_agent apps plugins view_image sleep_tool goals image_generation"
    " browser_use computer_use tool_suggest memories"
)
_SETTINGS = (
    "agents.enabled=false",
    'web_search="disabled"',
    "project_doc_max_bytes=0",
    "skills.include_instructions=false",
    "notify=[]",
)


def judge_call(scratch: Path, role: str) -> JudgeCall:
    """Features are switched off as settings, since `--disable` refuses a name that its version doesn't know."""
    settings = [*_SETTINGS, *(f"features.{name}=false" for name in _FEATURES.split())]
    settings.append(f"model_instructions_file={json.dumps(str(scratch / 'role.md'), ensure_ascii=False)}")
    settings += [f"mcp_servers.{name}.enabled=false" for name in _servers()]
    arguments = ["exec", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only", "--color", "never"]
    for setting in settings:
        arguments += ["-c", setting]
    return JudgeCall([*arguments, "-"], {}, {"role.md": role})


def _servers() -> list[str]:
    """The person's MCP servers. No one setting turns them all off."""
    servers = Layers([user_settings()]).get(CODEX.mcp_servers_key)
    if not isinstance(servers, dict):
        return []
    return list(servers)

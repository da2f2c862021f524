"""Codex."""

from ustht_tui.agents.adapter import AGENTS_FILE, Agent, Hooks, Signs

OVERRIDE_FILE = "AGENTS.override.md"


class CodexHooks(Hooks):
    shared_file = ".codex/hooks.json"
    runs_from_subfolders = (shared_file,)
    counts_bytes = True
    trusted_one_by_one = True


class Codex(Agent):
    name = "codex"
    title = "Codex"
    folder = ".codex"
    home_variable = "CODEX_HOME"
    signs = Signs(
        "CODEX_THREAD_ID",
        "CODEX_SESSION_ID",
        "CODEX_CI",
        conversation="CODEX_SESSION_ID",
        seen_in_hooks=False,
    )
    hooks = CodexHooks()
    mcp_file = ".codex/config.toml"
    mcp_servers_key = "mcp_servers"
    call = "$ustht"
    override_file = OVERRIDE_FILE
    user_files = (OVERRIDE_FILE, AGENTS_FILE)
    cuts_instructions = True
    skills_folder = ".agents/skills"
    rules_folder = "."
    user_rules = "."
    log_folders = ("sessions", "archived_sessions")
    parts = ("prompts", "logs")


CODEX = Codex()

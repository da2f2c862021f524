"""Claude Code."""

from ustht_tui.agents.adapter import Agent, Hooks, Signs

PLUGINS_VARIABLE = "CLAUDE_CODE_PLUGIN_CACHE_DIR"
MAIN_FILE = "CLAUDE.md"
INNER_FILE = ".claude/CLAUDE.md"
PERSONAL_FILE = "CLAUDE.local.md"


class ClaudeHooks(Hooks):
    shared_file = ".claude/settings.json"
    personal_file = ".claude/settings.local.json"
    runs_from_subfolders = (personal_file,)


class Claude(Agent):
    name = "claude"
    title = "Claude Code"
    folder = ".claude"
    home_variable = "CLAUDE_CONFIG_DIR"
    other_variables = (PLUGINS_VARIABLE,)
    signs = Signs(
        "CLAUDE_CODE_SESSION_ID",
        "CLAUDE_CODE_CHILD_SESSION",
        conversation="CLAUDE_CODE_SESSION_ID",
        doubtful="CLAUDECODE",
        seen_in_hooks=True,
    )
    hooks = ClaudeHooks()
    mcp_file = ".mcp.json"
    instruction_files = (MAIN_FILE, INNER_FILE, PERSONAL_FILE)
    skills_folder = ".claude/skills"
    rules_folder = ".claude/rules"
    user_rules = "rules"
    log_folders = ("projects",)
    parts = ("prompts", "logs")


CLAUDE = Claude()

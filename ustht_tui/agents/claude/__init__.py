"""Claude Code."""

from __future__ import annotations

from ustht_tui.agents.adapter import Agent, Handler, Hooks, Signs
from ustht_tui.agents.fields import Record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ustht_tui.config.settings import Settings

HOME_VARIABLE = "CLAUDE_CONFIG_DIR"
PLUGINS_VARIABLE = "CLAUDE_CODE_PLUGIN_CACHE_DIR"
MAIN_FILE = "CLAUDE.md"
INNER_FILE = ".claude/CLAUDE.md"
PERSONAL_FILE = "CLAUDE.local.md"
SHARED_SETTINGS = ".claude/settings.json"
PERSONAL_SETTINGS = ".claude/settings.local.json"


class ClaudeHooks(Hooks):
    shared_file = SHARED_SETTINGS
    personal_file = PERSONAL_SETTINGS
    project_variable = "CLAUDE_PROJECT_DIR"
    also_run_by = ("cursor", "copilot")
    after_tool_event = "PostToolUseFailure"

    def handlers(self, settings: Settings) -> list[Handler]:
        """The hooks that installing writes. No setting raises the cap, so a long brief takes several."""
        return [
            *super().handlers(settings),
            *self.in_parts(self.start_event, settings),
            Handler(self.subagent_event),
            *self.in_parts(self.subagent_event, settings),
            Handler(self.before_tool_event, matcher="Bash|PowerShell|Read|Write|Edit|NotebookEdit"),
            Handler(self.after_tool_event, matcher="Bash|PowerShell"),
        ]

    def tells_of_failure(self, event: Record) -> bool:
        return True


class Claude(Agent):
    name = "claude"
    title = "Claude Code"
    folder = ".claude"
    home_variable = HOME_VARIABLE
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
    personal_file = PERSONAL_FILE
    reserved_names = ("claude",)
    user_files = (MAIN_FILE,)
    roles_without_files = ("Explore", "Plan")
    reads_above_repository = True
    skills_folder = ".claude/skills"
    rules_folder = ".claude/rules"
    user_rules = "rules"
    log_folders = ("projects",)
    parts = ("prompts", "logs", "memory", "calls", "judge")


CLAUDE = Claude()

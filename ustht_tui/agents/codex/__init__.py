"""Codex."""

from __future__ import annotations

from ustht_tui.agents.adapter import AGENTS_FILE, NO_CAP, Agent, Handler, Hooks, Signs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ustht_tui.config.settings import Settings

OVERRIDE_FILE = "AGENTS.override.md"
LIMIT_KEY = "additionalContextLimit"  # of a hook, in tokens; 0 for no limit
_BYTES_PER_TOKEN = 4


class CodexHooks(Hooks):
    shared_file = ".codex/hooks.json"
    runs_from_subfolders = (shared_file,)
    counts_bytes = True
    trusted_one_by_one = True

    def handlers(self, settings: Settings) -> list[Handler]:
        """The hooks that installing writes. They have no limit, so that a new budget needs no new approval."""
        return [Handler(event, keys={LIMIT_KEY: 0}) for event in (self.start_event, self.prompt_event)]

    def cap_of(self, handler: Handler) -> int:
        """How many bytes an installed hook may tell before Codex cuts out the middle."""
        limit = handler.keys.get(LIMIT_KEY)
        if not isinstance(limit, int) or limit < 0:
            return self.cap
        return min(limit * _BYTES_PER_TOKEN, NO_CAP) or NO_CAP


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

"""Codex."""

from __future__ import annotations

from ustht_tui.agents.adapter import AGENTS_FILE, NO_CAP, Agent, Handler, Hooks, Signs
from ustht_tui.agents.fields import first_record, record_at, records_from_end, string_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ustht_tui.config.settings import Settings

OVERRIDE_FILE = "AGENTS.override.md"
LIMIT_KEY = "additionalContextLimit"  # of a hook, in tokens; 0 for no limit
_BYTES_PER_TOKEN = 4


class CodexHooks(Hooks):
    shared_file = ".codex/hooks.json"
    command_keys = (("command", "sh"), ("commandWindows", "powershell or cmd"))
    counts_bytes = True
    trusted_one_by_one = True
    logs_failures = True
    pauses = (*Hooks.pauses, ("Interrupt", "turn_end"))

    def handlers(self, settings: Settings) -> list[Handler]:
        """The hooks that installing writes. They have no limit, so that a new budget needs no new approval."""
        unlimited = {LIMIT_KEY: 0}
        return [
            Handler(self.start_event, keys=unlimited),
            Handler(self.prompt_event, keys=unlimited),
            Handler(self.subagent_event, keys=unlimited),
            Handler(self.before_tool_event, matcher="Bash|apply_patch"),
            *self.pause_handlers(),
        ]

    def parent_of(self, transcript: str | None) -> tuple[str, bool]:
        """What started a subagent, and whether it is a fork of that. Its event doesn't say, but its log does."""
        header = record_at(first_record(transcript or ""), "payload")
        return string_at(header, "parent_thread_id"), bool(string_at(header, "forked_from_id"))

    def logged_failure(self, transcript: str, call_id: str) -> bool | None:
        for record in records_from_end(transcript, holding=f'"{call_id}"'.encode(errors="replace")):
            item = record_at(record_at(record, "payload"), "item")
            if item.get("id") == call_id and item.get("status") in ("completed", "failed", "declined"):
                return item["status"] != "completed" or bool(item.get("exit_code"))
        return None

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
    parts = ("prompts", "logs", "calls", "judge")


CODEX = Codex()

"""Gemini CLI."""

from __future__ import annotations

import os

from ustht_tui.agents.adapter import NO_CAP, Agent, Handler, Hooks, Signs
from ustht_tui.agents.fields import Record, path_in_variable, record_at, string_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ustht_tui.config.settings import Settings

MAIN_FILE = "GEMINI.md"
SETTINGS_FILE = ".gemini/settings.json"


class GeminiHooks(Hooks):
    shared_file = SETTINGS_FILE
    prompt_event = "BeforeAgent"
    subagent_event = ""
    before_tool_event = "BeforeTool"
    after_tool_event = "AfterTool"
    pauses = (("AfterAgent", "turn_end"), ("Notification", "asking"), ("SessionEnd", "end"))
    before_tool_can_tell = False
    project_variable = "CLAUDE_PROJECT_DIR"
    resume_keeps_context = False
    compaction_mark = b"</state_snapshot>"
    reason_mark = "(Sent by a hook.)"

    def handlers(self, settings: Settings) -> list[Handler]:
        """The hooks that installing writes. Only reading needs no hook before it."""
        followed = "run_shell_command|invoke_agent|write_file|replace"
        return [
            *super().handlers(settings),
            Handler(self.before_tool_event, matcher=f"^({followed})$"),
            Handler(self.after_tool_event, matcher=f"^({followed}|read_file)$"),
        ]

    def tells_of_failure(self, event: Record) -> bool:
        """Only a failed command's result has an exit code, among its last lines."""
        lines = string_at(record_at(event, "tool_response"), "llmContent").splitlines()
        return any(line.startswith("Exit Code: ") and line != "Exit Code: 0" for line in lines[-4:])

    def reply_in_task(self, event_name: str, arguments: Record, text: str) -> Record:
        """The JSON object that puts a text before a subagent's prompt. It replaces all arguments, so it has all."""
        prompt = f"{text}\n\n{string_at(arguments, 'prompt')}"
        return {
            "hookSpecificOutput": {"hookEventName": event_name, "tool_input": {**arguments, "prompt": prompt}}
        }

    def cap_of(self, handler: Handler) -> int:
        """Gemini CLI cuts no hook's text."""
        return NO_CAP


class Gemini(Agent):
    name = "gemini"
    title = "Gemini CLI"
    folder = ".gemini"
    home_variable = "GEMINI_CLI_HOME"
    signs = Signs("GEMINI_CLI", seen_in_hooks=False)
    hooks = GeminiHooks()
    mcp_file = SETTINGS_FILE
    settings_syntax = "jsonc"
    instruction_files = (MAIN_FILE,)
    user_files = (MAIN_FILE,)
    skills_folder = ".gemini/skills"
    parts = ("prompts", "logs", "calls", "judge")

    @property
    def home_path(self) -> str:
        """Its variable stands for the user's home folder, and not for its own folder in that."""
        home = path_in_variable(self.home_variable) or os.path.expanduser("~")
        return os.path.join(home, self.folder)


GEMINI = Gemini()

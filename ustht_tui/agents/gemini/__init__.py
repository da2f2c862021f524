"""Gemini CLI."""

from ustht_tui.agents.adapter import NO_CAP, Agent, Handler, Hooks, Signs

MAIN_FILE = "GEMINI.md"
SETTINGS_FILE = ".gemini/settings.json"


class GeminiHooks(Hooks):
    shared_file = SETTINGS_FILE
    prompt_event = "BeforeAgent"
    project_variable = "CLAUDE_PROJECT_DIR"
    resume_keeps_context = False
    compaction_mark = b"</state_snapshot>"

    def cap_of(self, handler: Handler) -> int:
        """Gemini CLI cuts no hook's text."""
        return NO_CAP


class Gemini(Agent):
    name = "gemini"
    title = "Gemini CLI"
    folder = ".gemini"
    signs = Signs("GEMINI_CLI", seen_in_hooks=False)
    hooks = GeminiHooks()
    mcp_file = SETTINGS_FILE
    settings_syntax = "jsonc"
    instruction_files = (MAIN_FILE,)
    user_files = (MAIN_FILE,)
    skills_folder = ".gemini/skills"
    parts = ("prompts", "logs")


GEMINI = Gemini()

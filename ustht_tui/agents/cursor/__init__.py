"""Cursor."""

from ustht_tui.agents.adapter import Agent, Handler, Hooks, Signs
from ustht_tui.agents.fields import Record


class CursorHooks(Hooks):
    shared_file = ".cursor/hooks.json"
    command_keys = (("command", "sh or pipeline"),)
    start_event = "sessionStart"
    prompt_event = "beforeSubmitPrompt"
    subagent_event = ""
    before_tool_event = ""
    pauses = (("stop", "turn_end"), ("sessionEnd", "end"))
    project_variable = "CLAUDE_PROJECT_DIR"
    prompt_can_tell = False

    def is_sender(self, event: Record) -> bool:
        """Whether an event came from Cursor, which also runs the hooks in Claude Code's settings."""
        return "cursor_version" in event

    def reply(self, event_name: str, for_agent: str, for_person: str) -> Record:
        """The JSON object that gives one text to the model, and shows another to the person."""
        reply = {"additional_context": for_agent}
        if for_person:
            reply["user_message"] = for_person
        return reply

    def entry(self, handler: Handler, command: str) -> Record:
        """What goes into an event's list in `hooks.json`, to run a shell command."""
        entry: Record = {"command": command, **handler.keys}
        if handler.matcher:
            entry["matcher"] = handler.matcher
        return entry

    def required_settings(self) -> Record:
        """Top-level settings without which Cursor ignores `hooks.json`."""
        return {"version": 1}


class Cursor(Agent):
    name = "cursor"
    title = "Cursor"
    folder = ".cursor"
    signs = Signs("CURSOR_AGENT")
    hooks = CursorHooks()
    mcp_file = ".cursor/mcp.json"
    older_files = (".cursorrules",)
    borrowed_files = ("CLAUDE.md",)
    from_docs = True
    skills_folder = ".cursor/skills"
    rules_folder = ".cursor/rules"


CURSOR = Cursor()

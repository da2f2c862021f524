"""GitHub's Copilot CLI. Its hooks are installed under Claude Code's names, for which it sends Claude Code's fields."""

from __future__ import annotations

import os

from ustht_tui.agents.adapter import NO_CAP, Agent, Handler, Hooks, Signs
from ustht_tui.agents.fields import Record, read_bytes, record_at, string_at

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ustht_tui.config.settings import Settings

MAIN_FILE = ".github/copilot-instructions.md"
RULES_FOLDER = ".github/instructions"
LOGS_FOLDER = "session-state"
LOG_NAME = "events.jsonl"
_ROOT_VARIABLE = "COPILOT_PROJECT_DIR"  # only its hooks get it
_TOOLS = "Bash|Read|Write|Edit|powershell|apply_patch|str_replace_editor"


class CopilotHooks(Hooks):
    shared_file = ".github/hooks/ustht.json"
    personal_file = ".github/hooks/ustht.local.json"
    user_file = "hooks/ustht.json"
    after_tool_event = "PostToolUse"
    sent_event = "userPromptTransformed"  # of several prompt hooks' texts, it keeps only the last
    pauses = (
        ("Stop", "turn_end"),
        ("Notification", "asking"),  # its `PermissionRequest` comes also where nobody is asked
        ("SubagentStop", "subagent_end"),
        ("SessionEnd", "end"),
    )
    command_keys = (("command", "sh"), ("powershell", "powershell"))
    cap = NO_CAP
    resume_keeps_context = False
    starts_beside_prompt = True
    compaction_mark = b'"type":"session.compaction_complete"'

    def handlers(self, settings: Settings) -> list[Handler]:
        handlers = super().handlers(settings)
        for handler in handlers:
            if handler.event == "Notification":
                handler.matcher = "permission_prompt|elicitation_dialog"
        return [
            *handlers,
            Handler(self.sent_event),
            Handler(self.subagent_event),
            Handler(self.before_tool_event, matcher=_TOOLS),
            Handler(self.after_tool_event, matcher="Bash|powershell"),
        ]

    def tells_of_failure(self, event: Record) -> bool:
        """A command's result ends with a line such as `<shellId: 0 completed with exit code 1>`."""
        result = string_at(record_at(event, "tool_result"), "text_result_for_llm")
        _, found, code = result.rstrip().rpartition("\n")[2].partition(" with exit code ")
        return bool(found) and code != "0>"

    def is_sender(self, event: Record) -> bool:
        """Whether an event came from Copilot CLI, which also runs the hooks in a project's Claude Code settings."""
        return "timestamp" in event and _ROOT_VARIABLE in os.environ

    def has_own(self) -> bool:
        root = os.environ.get(_ROOT_VARIABLE, "")
        paths = [os.path.join(root, name) for name in self.files]
        paths.append(os.path.join(COPILOT.home_path, self.user_file))
        return any(b"ustht hook copilot" in read_bytes(path) for path in paths)

    def usual_fields(self, event: Record) -> Record:
        """The event as Claude Code would send it."""
        fields = dict(event)
        conversation = string_at(event, "session_id") or string_at(event, "sessionId")
        if conversation == event.get("agent_id"):  # a subagent is a session of its own
            conversation = string_at(event, "parent_agent_id") or conversation
        fields["session_id"] = conversation
        fields.setdefault("transcript_path", log_path(conversation))
        fields.setdefault("prompt", event.get("initial_prompt"))
        if "agentName" in event:  # this event and the next don't name themselves
            fields.setdefault("hook_event_name", self.subagent_event)
        if "transformedPrompt" in event:
            fields.update(hook_event_name=self.sent_event, sent_prompt=event["transformedPrompt"])
        if event.get("source") == "new":
            fields["source"] = "startup"
        if isinstance(event.get("tool_input"), str):
            fields["tool_input"] = {"input": event["tool_input"]}
        return fields

    def reply(self, event_name: str, for_agent: str, for_person: str) -> Record:
        reply = super().reply(event_name, "", for_person)
        if for_agent and event_name == self.sent_event:
            reply["modifiedTransformedPrompt"] = for_agent
        elif for_agent:
            reply["additionalContext"] = for_agent
        return reply

    def reply_to_stop(self, event_name: str, reason: str, for_person: str) -> Record:
        reply = self.reply(event_name, "", for_person)
        return {"permissionDecision": "deny", "permissionDecisionReason": reason, **reply}

    def entry(self, handler: Handler, command: str) -> Record:
        entry = {"type": "command", "command": command, **handler.keys}
        if handler.matcher:
            entry["matcher"] = handler.matcher
        return entry

    def required_settings(self) -> Record:
        return {"version": 1}


class Copilot(Agent):
    name = "copilot"
    title = "Copilot CLI"
    folder = ".copilot"
    project_folder = ".github"
    home_variable = "COPILOT_HOME"
    signs = Signs(
        "COPILOT_CLI", conversation="COPILOT_AGENT_SESSION_ID", seen_in_hooks=True, subagents_differ=True
    )
    hooks = CopilotHooks()
    mcp_file = ".github/mcp.json"
    instruction_files = (MAIN_FILE,)
    borrowed_files = ("CLAUDE.md", "GEMINI.md")
    user_files = ("copilot-instructions.md",)
    in_library = False
    skills_folder = ".github/skills"
    rules_folder = RULES_FOLDER
    parts = ("prompts", "logs", "calls")


COPILOT = Copilot()


def log_path(conversation: str) -> str:
    return os.path.join(COPILOT.home_path, LOGS_FOLDER, os.path.basename(conversation), LOG_NAME)

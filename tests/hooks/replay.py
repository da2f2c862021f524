"""An agent that sends the hooks what the real ones were seen to send. Cursor's events are from its docs."""

import copy
import json
from pathlib import Path

from ustht_tui.agents.registry import AGENTS
from ustht_tui.features.conversations.conversation import ConversationLog
from ustht_tui.features.conversations.log import HookLog
from ustht_tui.hook.answer import answer

SHAPES = json.loads(Path(__file__).with_name("events.json").read_text())
TELLING = ("claude", "codex", "gemini")


class Agent:
    def __init__(self, project, tool="claude", conversation="one"):
        self.project, self.tool, self.conversation = project, tool, conversation
        self.transcript = project.path.parent / f"{conversation}.jsonl"
        self.folder = project.path  # where it is now
        self.shown = ""  # to the person, by the last hook
        self.subagent = {}  # the field that names it, if it is one

    def event(self, kind, **values):
        folder, shape = str(self.folder), SHAPES[self.tool][kind]
        known = {
            "cwd": folder,
            "workspace_roots": [folder],
            "transcript_path": str(self.transcript),
            **values,
        }
        known |= dict.fromkeys(("session_id", "conversation_id"), self.conversation)
        fields = {name: known.get(name, value) for name, value in shape.items()}
        return json.dumps(fields | self.subagent).encode()

    def _told(self, kind, **values):
        printed = answer([self.tool], lambda: self.event(kind, **values))
        assert printed.isascii()
        reply = json.loads(printed or "{}")
        self.shown = reply.pop("user_message" if self.tool == "cursor" else "systemMessage", "")
        if not reply:
            return ""
        if self.tool == "cursor":
            return reply["additional_context"]
        output = reply["hookSpecificOutput"]
        assert output["hookEventName"] == SHAPES[self.tool][kind]["hook_event_name"]
        assert list(reply) == ["hookSpecificOutput"] and len(output) == 2  # so it grants nothing
        return output.get("tool_input") or output["additionalContext"]

    def start(self, source="startup"):
        return self._told("start", source=source)

    def hears(self, prompt):
        return self._told("prompt", prompt=prompt)

    def before(self, name, arguments):
        return self._told("before_tool", tool_name=name, tool_input=arguments)

    def after(self, name, arguments):
        return self._told("after_tool", tool_name=name, tool_input=arguments)

    def calls(self, name, arguments):
        """What the model is told with the result of a call."""
        told = self.before(name, arguments)
        if self.tool != "gemini":
            return told
        assert not told
        shown = self.shown
        told = self.after(name, arguments)
        self.shown += shown
        return told

    def runs(self, command):
        return self.calls("run_shell_command" if self.tool == "gemini" else "Bash", {"command": command})

    def reads(self, path):
        if self.tool == "codex":
            return self.runs(f"sed -n '1,200p' {path}")
        if self.tool == "claude":
            return self.calls("Read", {"file_path": str(self.folder / path)})
        return self.calls("read_file", {"file_path": str(path)})

    def writes(self, path, text="new"):
        if self.tool == "codex":
            patch = f"*** Begin Patch\n*** Add File: {path}\n+{text}\n*** End Patch"
            return self.calls("apply_patch", {"command": patch})
        if self.tool == "claude":
            return self.calls("Write", {"file_path": str(self.folder / path), "content": text})
        return self.calls("write_file", {"file_path": str(path), "content": text})

    def delegates(self, name="helper", **header):
        """Start a subagent, whose `brief` is what it was told. `header` is the first line of Codex's log of it."""
        subagent = copy.copy(self)
        if self.tool == "gemini":
            arguments = {"agent_name": "generalist", "prompt": name}
            subagent.arguments = self.before("invoke_agent", arguments) or arguments
            subagent.brief = subagent.arguments["prompt"].removesuffix(name)
            return subagent
        subagent.subagent = {"agent_id": name}
        subagent.transcript = self.transcript.with_name(f"{name}.jsonl")
        subagent.transcript.write_text(json.dumps({"type": "session_meta", "payload": header}) + "\n")
        subagent.brief = subagent._told("subagent")
        return subagent

    def ends(self):
        """As a subagent."""
        if self.tool == "gemini":
            self.after("invoke_agent", self.arguments)
        else:
            self.pauses("subagent_end")

    def pauses(self, kind):
        """Send `turn_end`, `asking`, `subagent_end` or `end`, which tell and stop nothing."""
        name = next(event for event, ours in AGENTS[self.tool].hooks.pauses if ours == kind)
        fields = json.loads(self.event("start")) | {"hook_event_name": name, "source": ""}
        reply = json.loads(answer([self.tool], json.dumps(fields).encode) or "{}")
        reason = reply.pop("reason", "")
        assert not reply
        return reason


def started(project, tool="claude", conversation="one"):
    agent = Agent(project, tool, conversation)
    assert agent.start()
    return agent


def subagents(project):
    """The subagents that the hooks have heard of."""
    logs = HookLog(project.session().state).folder.glob("subagent-*.jsonl")
    return [ConversationLog(str(log.with_suffix(""))).conversation for log in logs]

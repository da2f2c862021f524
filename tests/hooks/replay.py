"""An agent that sends the hooks what the real ones were seen to send. Cursor's events are from its docs."""

import json
from pathlib import Path

from ustht_tui.hook.answer import answer

SHAPES = json.loads(Path(__file__).with_name("events.json").read_text())
TELLING = ("claude", "codex", "gemini")


class Agent:
    def __init__(self, project, tool="claude", conversation="one"):
        self.project, self.tool, self.conversation = project, tool, conversation
        self.transcript = project.path.parent / f"{conversation}.jsonl"
        self.folder = project.path  # where it is now
        self.shown = ""  # to the person, by the last hook

    def event(self, kind, **values):
        folder, shape = str(self.folder), SHAPES[self.tool][kind]
        known = {
            "cwd": folder,
            "workspace_roots": [folder],
            "transcript_path": str(self.transcript),
            **values,
        }
        known |= dict.fromkeys(("session_id", "conversation_id"), self.conversation)
        return json.dumps({name: known.get(name, value) for name, value in shape.items()}).encode()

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
        return output["additionalContext"]

    def start(self, source="startup"):
        return self._told("start", source=source)

    def hears(self, prompt):
        return self._told("prompt", prompt=prompt)


def started(project, tool="claude", conversation="one"):
    agent = Agent(project, tool, conversation)
    assert agent.start()
    return agent

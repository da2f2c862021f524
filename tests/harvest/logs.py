"""Logs in the shapes that the real programs write; tests/agents/test_real_harvest.py holds us to the originals."""

import json
from pathlib import Path
from uuid import uuid4

from ustht_tui.agents.claude.projects import slug_of


class Log:
    """Each record is appended at once, a minute after the last."""

    def __init__(self, folder, day="2026-06-01", hour=9):
        self.folder, self.day, self.hour, self.id, self.count = str(folder), day, hour, str(uuid4()), 0
        self.path = Path.home() / self.place()
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.begin()

    def write(self, **record):
        self.count += 1
        stamp = f"{self.day}T{self.hour:02}:{self.count % 60:02}:00.{self.count:06}Z"
        return self.raw(json.dumps({"timestamp": stamp, **record}).encode() + b"\n")

    def raw(self, data):
        with self.path.open("ab") as file:
            file.write(data)
        return self

    def say(self, *texts):
        for text in texts:
            self.typed(text)
        return self


class Claude(Log):
    def place(self):
        return f".claude/projects/{slug_of(self.folder)}/{self.id}.jsonl"

    def begin(self):
        self.last = None
        self.write(type="queue-operation", operation="enqueue", content="Never count the queue.")

    def entry(self, **fields):
        parent, self.last = self.last, str(uuid4())
        return self.write(parentUuid=parent, uuid=self.last, cwd=self.folder, sessionId=self.id, **fields)

    def typed(self, content, **fields):
        self.entry(type="user", message={"role": "user", "content": content}, **fields)
        self.entry(
            type="assistant", message={"content": [{"type": "text", "text": "Never quote the model."}]}
        )
        return self.write(type="last-prompt", lastPrompt=content)

    def tell(self, text):
        return self.entry(
            type="attachment", attachment={"type": "hook_additional_context", "content": [text]}
        )

    def compact(self):
        return self.entry(type="system", subtype="compact_boundary")


class Codex(Log):
    def place(self):
        return f".codex/sessions/{self.day.replace('-', '/')}/rollout-{self.id}.jsonl"

    def begin(self):
        self.write(type="session_meta", payload={"id": self.id, "cwd": self.folder, "source": "cli"})

    def item(self, role, text):
        payload = {"type": "message", "role": role, "content": [{"type": "input_text", "text": text}]}
        return self.write(type="response_item", payload=payload)

    def typed(self, text):
        item = {"type": "UserMessage", "id": str(uuid4()), "content": [{"type": "text", "text": text}]}
        self.item("user", text).write(type="event_msg", payload={"type": "item_completed", "item": item})

    def tell(self, text):
        return self.item("developer", text)

    def compact(self):
        return self.write(type="compacted", payload={"message": "Never quote a summary."})


class OlderCodex(Codex):
    def typed(self, text):
        self.item("user", text).write(type="event_msg", payload={"type": "user_message", "message": text})


class Gemini(Log):
    def place(self):
        return f".gemini/tmp/{Path(self.folder).name}/chats/session-{self.id}.jsonl"

    def begin(self):
        self.ids, self.context = [], ""
        (self.path.parent.parent / ".project_root").write_text(self.folder)
        self.write(sessionId=self.id, projectHash="f5f0", kind="main")
        self.typed("<session_context>\nNever count the context.\n</session_context>")

    def typed(self, text, **fields):
        self.ids.append(str(uuid4()))
        self.write(id=self.ids[-1], type="user", content=[{"text": self.context + text}], **fields)
        self.context = ""
        self.write(id=str(uuid4()), type="gemini", content="Never quote the model.")
        return self.write(**{"$set": {"lastUpdated": self.day}})

    def tell(self, text):
        self.context = f"<hook_context>{text.replace('<', '&lt;').replace('>', '&gt;')}</hook_context>\n\n"
        return self

    def compact(self):
        return self.typed("<state_snapshot>\nNever quote a summary.\n</state_snapshot>")


def found(project, *flags):
    """How often each decision was said."""
    return {item["text"]: item["times"] for item in project.ok("harvest", *flags)["items"]}


def item_of(project, text, *flags):
    return next(item for item in project.ok("harvest", *flags)["items"] if item["text"] == text)

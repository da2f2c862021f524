"""The demo's two simulated agents. They call the real hooks, and write logs as the real programs do."""

import json
import os
import threading
from datetime import UTC, datetime, timedelta
from pathlib import Path
from uuid import uuid4

from ustht_tui.agents.claude import CLAUDE
from ustht_tui.agents.claude.projects import projects_folder, slug_of
from ustht_tui.agents.codex import CODEX
from ustht_tui.config.places import template
from ustht_tui.files import disk
from ustht_tui.hook.answer import answer
from ustht_tui.store.format import stamps
from ustht_tui.store.store import Store

STEP_SECONDS = 2.0
AGENTS = (CLAUDE, CODEX)
_SUBAGENT = "demo-subagent"


class _Simulated:
    """One conversation. Its public methods are the steps that the script can name."""

    tool: str

    def __init__(self, project: Path, branch: str, days_ago: int = 0) -> None:
        self._project = project
        self._branch = branch
        self._days_ago = days_ago  # then it is from before the hooks were installed
        self._id = str(uuid4())
        self._log = self._log_path()
        disk.make_folders(self._log.parent)
        self._begin()
        self._hook("SessionStart", source="startup")

    def hears(self, text: str) -> None:
        """The person types a message."""
        self._write_typed(text)
        self._hook("UserPromptSubmit", prompt=text)

    def replies(self, text: str) -> None:
        self._write_reply(text)
        self._hook("Stop")

    def records(self, thought: str) -> None:
        """Append to the inbox, as an agent with the skill does."""
        store = Store(self._project)
        store.refresh()
        if store.exists and store.define.skill and store.define.instant:
            with _open_inbox_file(store).open("a", encoding="utf-8") as file:
                file.write(f"- [{stamps.clock()}] {thought}\n")

    def delegates(self, role: str) -> None:
        self._hook("SubagentStart", agent_id=_SUBAGENT, agent_type=role)

    def collects(self, role: str) -> None:
        self._hook("SubagentStop", agent_id=_SUBAGENT, agent_type=role)

    def compacts(self, text: str) -> None:
        self._hook("SessionStart", source="compact")

    def ends(self, text: str) -> None:
        self._hook("SessionEnd")

    def _hook(self, name: str, **fields: str) -> None:
        if self._days_ago:
            return
        event = {"hook_event_name": name, "session_id": self._id, "cwd": str(self._project), **fields}
        event["transcript_path"] = str(self._log)
        answer([self.tool], json.dumps(event).encode, str(self._project))

    def _write(self, **record: object) -> None:
        now = datetime.now(UTC) - timedelta(days=self._days_ago)
        with self._log.open("a", encoding="utf-8") as file:
            file.write(json.dumps({"timestamp": now.isoformat(), **record}) + "\n")
        if self._days_ago:
            os.utime(self._log, (now.timestamp(), now.timestamp()))

    def _log_path(self) -> Path:
        raise NotImplementedError

    def _begin(self) -> None:
        raise NotImplementedError

    def _write_typed(self, text: str) -> None:
        raise NotImplementedError

    def _write_reply(self, text: str) -> None:
        raise NotImplementedError


class _Claude(_Simulated):
    tool = CLAUDE.name

    def instructs(self, line: str) -> None:
        """Add a line to the project's instructions, unasked."""
        path = self._project / "AGENTS.md"
        edit = {"file_path": str(path), "old_string": "", "new_string": line}
        self._entry("assistant", message={"content": [{"type": "tool_use", "name": "Edit", "input": edit}]})
        with path.open("a", encoding="utf-8") as file:
            file.write(f"{line}\n")

    def _log_path(self) -> Path:
        return projects_folder() / slug_of(self._project) / f"{self._id}.jsonl"

    def _begin(self) -> None:
        self._entry("system")

    def _write_typed(self, text: str) -> None:
        self._entry("user", message={"content": text})

    def _write_reply(self, text: str) -> None:
        self._entry("assistant", message={"content": text, "stop_reason": "end_turn"})

    def _entry(self, kind: str, **fields: object) -> None:
        where = {"cwd": str(self._project), "gitBranch": self._branch}
        self._write(type=kind, uuid=str(uuid4()), sessionId=self._id, **where, **fields)


class _Codex(_Simulated):
    tool = CODEX.name

    def _log_path(self) -> Path:
        return CODEX.home / f"sessions/{stamps.now():%Y/%m/%d}/rollout-{self._id}.jsonl"

    def _begin(self) -> None:
        header = {"id": self._id, "cwd": str(self._project), "git": {"branch": self._branch}}
        self._write(type="session_meta", payload=header)

    def _write_typed(self, text: str) -> None:
        self._write(type="event_msg", payload={"type": "user_message", "message": text})

    def _write_reply(self, text: str) -> None:
        self._write(type="response_item", payload={"type": "message", "role": "assistant", "content": text})
        self._write(type="event_msg", payload={"type": "task_complete"})


def act(project: Path, stop: threading.Event) -> None:
    """Play the script, whose lines are `WHO STEP TEXT`. At a blank line it pauses."""
    cast: dict[str, _Simulated] = {
        "earlier": _Claude(project, "pickup-times", days_ago=6),
        "claude": _Claude(project, "checkout-page"),
        "codex": _Codex(project, "order-export"),
    }
    for line in template("demo/agent.txt").splitlines():
        if line:
            who, _, rest = line.partition(" ")
            step, _, text = rest.partition(" ")
            getattr(cast[who], step)(text)
        elif stop.wait(STEP_SECONDS):
            return


def _open_inbox_file(store: Store) -> Path:
    """Today's first raw file that no sortin has marked as processed."""
    name = f"raw/{stamps.today()}.md"
    number = 1
    while name in store.files and store.is_processed(name):
        number += 1
        name = f"raw/{stamps.today()}-{number}.md"
    return store.root / name

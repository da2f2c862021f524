"""Telling a typed prompt from a scheduled one or a parent's, which Claude Code sends to the hook in the same way."""

import os

from ustht_tui import system
from ustht_tui.agents.fields import (
    Record,
    as_record,
    parse_json,
    read_bytes,
    record_at,
    records_from_end,
    records_in,
    string_at,
)

_SCHEDULING_TOOLS = ("CronCreate", "ScheduleWakeup")
_PROJECT_TASKS = ".claude/scheduled_tasks.json"


def typed_message(prompt: str, conversation: str, transcript: str | None, origin: str) -> str:
    """The prompt, or "" if Claude Code sent it: by `claude -p`, or as a task of the conversation or the project."""
    if _is_run_by_claude():
        return ""
    tasks = _project_tasks(origin)
    if transcript:
        tasks += _conversation_tasks(transcript)
    if any(string_at(task, "prompt").strip() == prompt.strip() for task in tasks):
        return ""
    return prompt


def _is_run_by_claude() -> bool:
    """Whether this is an unattended Claude Code that another one's command started.

    It gives its hooks the same variables either way, but the environment that it started with names the parent.
    """
    process = os.environ.get("CLAUDE_PID", "")
    if os.environ.get("CLAUDE_CODE_SESSION_ATTENDED") != "0" or not process.isdecimal():
        return False
    return system.process_started_with(int(process), "CLAUDE_CODE_CHILD_SESSION", "1")


def _project_tasks(project: str) -> list[Record]:
    stored = parse_json(read_bytes(os.path.join(project, _PROJECT_TASKS)))
    return records_in(as_record(stored).get("tasks"))


def _conversation_tasks(transcript: str) -> list[Record]:
    """The arguments of each call of a scheduling tool."""
    tasks = []
    for tool in _SCHEDULING_TOOLS:
        for record in records_from_end(transcript, holding=f'"{tool}"'.encode()):
            for part in records_in(record_at(record, "message").get("content")):
                if part.get("name") == tool:
                    tasks.append(record_at(part, "input"))
    return tasks

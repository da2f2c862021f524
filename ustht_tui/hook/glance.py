"""Seeing cheaply that a call of a tool needs no reply, as most don't. It takes no lock and writes nothing."""

from __future__ import annotations

import os

from ustht_tui.agents.fields import Record, as_record, parse_json, read_bytes
from ustht_tui.config.user_folders import GLANCE, log_stem
from ustht_tui.hook.call import Call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ustht_tui.features.guards.armed import Armed
    from ustht_tui.features.guards.findings import Findings

_MAX_UNREAD_BYTES = 500_000  # of a transcript; past it, the handler notes how far it has read


def is_idle(call: Call) -> bool:
    """Whether it is certain that `tool.handle` would do nothing."""
    if not call.is_prepared or call.event.needs_naming:
        return False
    if not call.saved:
        return True
    if call.event.tool_call.task or _guards_have_work(call):
        return False
    glance = _glance_at(call, call.subagent)
    if not call.subagent and glance.get("waiting", {}) != call.saved.waiting:
        return False
    marks = marks_for_files(call)
    if not marks:
        return True
    running = glance.get("subagents", [])
    if len(running) > 1:
        return False
    if running:
        glance = _glance_at(call, running[0])
    elif _may_be_compacted(call, glance.get("transcript_read", 0)):
        return False
    return bool(marks.items() <= glance.get("marks", {}).items())


def marks_for_files(call: Call) -> dict[str, str]:
    """The marks of the rules that are for one of the call's files, if this event can tell any."""
    scoped = call.prepared.scoped
    if not (scoped and call.event.can_tell and call.event.tool_call.paths):
        return {}
    from ustht_tui.text.globs import applies

    found = {}
    for path in filter(None, map(call.places.in_project, call.event.tool_call.paths)):
        for globs, marks in scoped.items():
            if applies(globs.split("\n"), path):
                found.update(marks)
    return found


def _guards_have_work(call: Call) -> bool:
    """Whether the call breaches a guard, or changes whether a step is done."""
    if not armed_for(call):
        return False
    glance = _glance_at(call, "")
    steps = glance.get("steps", {})
    findings = findings_for(call, steps)
    if call.event.agent.hooks.logs_failures and (findings.at_stake or glance.get("awaits_result")):
        return True
    return bool(findings.breaches) or findings.steps != steps


def armed_for(call: Call) -> list[Armed]:
    """The guards that a call concerns, if it has yet to run or has failed."""
    if not call.prepared.guards or not (call.event.kind == "before_tool" or call.event.has_failed):
        return []
    from ustht_tui.features.guards.armed import concerned

    return concerned(call.prepared.guards, call.event.tool_call)


def findings_for(call: Call, steps: dict[str, bool]) -> Findings:
    from ustht_tui.features.guards.attempt import Attempt, text_on_disk
    from ustht_tui.features.guards.findings import Findings

    attempt = Attempt(call.event.tool_call, call.places.in_project, text_on_disk)
    return Findings(armed_for(call), attempt, steps, has_failed=call.event.has_failed)


def _glance_at(call: Call, subagent: str) -> Record:
    """The little of a log that `Conversation.glance` keeps beside it."""
    stem = log_stem(call.places.state, call.event.conversation, subagent)
    return as_record(parse_json(read_bytes(stem + GLANCE)))


def _may_be_compacted(call: Call, read_before: int) -> bool:
    transcript = call.transcript_with_marks
    if not transcript:
        return False
    return os.path.getsize(transcript) - read_before > _MAX_UNREAD_BYTES or call.has_mark_after(read_before)

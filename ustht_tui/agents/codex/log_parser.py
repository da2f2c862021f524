"""What the records of Codex's logs mean.

A message is logged both as an event and as an item for the model. Only the event tells what the person typed
from what Codex added.
"""

import shlex
from collections.abc import Iterator

from ustht_tui.agents.codex import CODEX
from ustht_tui.agents.codex.calls import read_call
from ustht_tui.agents.codex.prompts import without_additions
from ustht_tui.agents.fields import Record, as_record, parse_json, record_at, string_at, text_of, time_at
from ustht_tui.agents.tool_call import ToolCall, absolute
from ustht_tui.agents.transcripts.events import (
    Assigned,
    Began,
    Branched,
    Called,
    Event,
    Forgot,
    Forked,
    Injected,
    Replied,
    Rewound,
    TurnEnded,
    Typed,
    Unknown,
)
from ustht_tui.agents.transcripts.reader import LogParser

_BOOKKEEPING = ("turn_context", "world_state", "inter_agent_communication_metadata")
_CALLS = ("function_call", "custom_tool_call", "local_shell_call")
_SHELLS = ("shell", "shell_command", "exec_command", "local_shell_call", "CommandExecution")


class CodexParser(LogParser):
    def __init__(self) -> None:
        self._ancestor: str | None = None
        self._is_subagent = False
        self._folder = ""
        self._turns = 0
        self._calls: set[str] = set()  # their ids

    def read(self, record: Record) -> Iterator[Event]:
        kind = string_at(record, "type")
        payload = record_at(record, "payload")
        at = time_at(record)
        if kind == "session_meta":
            if self._ancestor is None:
                yield from self._begin(payload, at)
            self._ancestor = string_at(payload, "forked_from_id") or string_at(payload, "id")
        elif kind == "event_msg":
            yield from self._event(payload, at)
        elif kind == "response_item":
            yield from self._item(payload, at)
        elif kind == "compacted":
            yield Forgot(at)
        elif kind not in _BOOKKEEPING:
            yield Unknown()

    def _begin(self, meta: Record, at: float | None) -> Iterator[Event]:
        self._folder = string_at(meta, "cwd")
        source = record_at(meta, "source")
        self._is_subagent = "subagent" in source
        spawn = record_at(record_at(source, "subagent"), "thread_spawn")
        parent = ""
        if self._is_subagent:  # a review has no parent on record
            parent = string_at(spawn, "parent_thread_id") or string_at(meta, "parent_thread_id") or "?"
        role = string_at(spawn, "agent_role") or string_at(spawn, "agent_nickname")
        yield Began(string_at(meta, "id"), self._folder, parent, role, at)
        base = record_at(meta, "history_base")
        shared = base.get("end_ordinal_exclusive")
        if isinstance(shared, int):
            yield Forked(CODEX.name, string_at(base, "thread_id"), shared)
        branch = string_at(record_at(meta, "git"), "branch")
        if branch:
            yield Branched(branch)

    def _event(self, event: Record, at: float | None) -> Iterator[Event]:
        kind = event.get("type")
        item = record_at(event, "item")
        if kind == "user_message":
            yield self._message(text_of(event.get("message")), "", at)
        elif kind == "item_completed" and item.get("type") == "UserMessage":
            yield self._message(text_of(item.get("content")), string_at(item, "id"), at)
        elif kind == "item_completed" and item.get("type") in ("CommandExecution", "FileChange"):
            if string_at(item, "id") not in self._calls:  # then a script of the model's made the call
                yield Called(item["type"], _without_output(item), self._folder, at, _read_logged_call)
        elif kind in ("task_complete", "turn_aborted"):
            yield TurnEnded(at)
        elif kind == "thread_rolled_back" and isinstance(event.get("num_turns"), int):
            yield Rewound(event["num_turns"])

    def _message(self, text: str, turn: str, at: float | None) -> Event:
        if self._is_subagent:
            return Assigned(text, at)
        self._turns += 1
        if self._ancestor and not turn:  # an older fork copies its ancestors' records, with no ids
            turn = f"{self._ancestor}:{self._turns}"
        return Typed(without_additions(text), at, turn)

    def _item(self, item: Record, at: float | None) -> Iterator[Event]:
        if item.get("role") == "developer":
            yield Injected(text_of(item.get("content")), at)
        elif item.get("role") == "assistant":
            yield Replied(text_of(item.get("content")), at)
        elif item.get("type") in _CALLS:
            self._calls.add(string_at(item, "call_id"))
            name = string_at(item, "name") or item["type"]
            yield Called(name, _arguments_of(item), self._folder, at, _read_logged_call)


def _without_output(item: Record) -> Record:
    return {name: item[name] for name in ("command", "changes") if name in item}


def _arguments_of(item: Record) -> Record:
    arguments = item.get("arguments") or item.get("action") or item.get("input")
    if isinstance(arguments, str):  # usually JSON in a string
        arguments = parse_json(arguments) or arguments
    return as_record(arguments) or {"input": arguments}


def _read_logged_call(name: str, arguments: Record, folder: str) -> ToolCall:
    """What a call does. The log has other names for the tools than the hooks do."""
    if name in _SHELLS:
        command = _command_line(arguments.get("command") or arguments.get("cmd"))
        return read_call("Bash", {"command": command}, absolute(string_at(arguments, "workdir"), folder))
    call = read_call(name, {"command": string_at(arguments, "input")}, folder)
    if name == "FileChange":
        for path, change in record_at(arguments, "changes").items():
            _add_change(call, path, as_record(change))
    return call


def _command_line(command: object) -> str:
    if not isinstance(command, list):
        return text_of(command)
    words = [str(word) for word in command]
    if len(words) == 3 and words[1] in ("-c", "-lc"):
        return words[2]
    return shlex.join(words)


def _add_change(call: ToolCall, path: str, change: Record) -> None:
    if change.get("type") == "add":
        call.add_write(path, new=string_at(change, "content"))
    elif change.get("type") == "delete":
        call.add_write(path, new="")
    else:
        patch = f"*** Begin Patch\n*** Update File: {path}\n{string_at(change, 'unified_diff')}"
        call.writes += read_call("apply_patch", {"command": patch}, call.folder).writes

"""One conversation's log: what its agent knows, and what it was told when. It holds no prompt.

Each line is a JSON object with the fields that an event changed, and the tellings that it added. Only the
conversation's own hooks take its lock. Every prompt imports this, so it leaves `typing` and `pathlib` alone.

A telling is one text that a hook gave to the agent. Each subagent has a log too, and those are kept and counted apart.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ustht_tui.config.user_folders import (
    CONVERSATION_PREFIX,
    GLANCE,
    HAPPENINGS,
    LOG_FOLDER,
    SUBAGENT_PREFIX,
    log_stem,
)
from ustht_tui.files.state import (
    AnyPath,
    append_line,
    locked,
    make_private_folder,
    newest_first,
    read_state,
    remove_file,
    write_state,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# A conversation's state after its last event. `presence.py` says what it is now.
WORKING = "working"
WAITING = "waiting"  # for the person's next message
ASKING = "asking"  # for their permission
ENDED = "ended"
NAMED = "named"  # in place of a source in `knows`: the entry was told for one of its files
_LOG = ".jsonl"
_EARLIER_LOG = ".json"  # release 1 kept all fields in one object, which reads as a log of one line
_LOCK = ".lock"
_MAX_CONVERSATIONS = 40  # and as many subagents
_MAX_TELLINGS = 60  # of one conversation
_MAX_LINES = 100  # after which a log is rewritten as one line
_MAX_APPENDED_BYTES = 256 * 1024  # likewise

Part = tuple[str, dict[str, str]]  # a text, and the entries in it by `source:id`


class Telling:
    """One text that a hook gave to an agent."""

    def __init__(
        self, at: float, occasion: str, tokens: int, keys: list[str], text: str, progress: int = 0
    ) -> None:
        self.at = at
        self.occasion = occasion  # "prompt", "tool", "subagent", or the source of a start
        self.tokens = tokens
        self.keys = keys  # `source:id` of all that it named as in force
        self.text = text
        self.progress = progress  # of the conversation by then

    def to_json(self) -> list[object]:
        return [self.at, self.occasion, self.tokens, self.keys, self.text, self.progress]


class Conversation:
    """The state that a log's lines add up to."""

    def __init__(self, stored: dict[str, Any]) -> None:
        self.tool = str(stored.get("tool", ""))
        self.id = str(stored.get("id", ""))
        self.parent = str(stored.get("parent", ""))  # of a subagent: the id of what started it
        self.role = str(stored.get("role", ""))  # of a subagent: its type, such as "Explore"
        self.subagents = list[str](stored.get("subagents", ()))  # those running whose events don't name them
        self.waiting = dict[str, int](stored.get("waiting", {}))  # for review, as of its last event
        self.seen = float(stored.get("seen", 0))
        self.last_event = str(stored.get("last_event", ""))
        self.state = str(stored.get("state", ""))
        self.transcript = str(stored.get("transcript", ""))  # the path of the agent's own log
        self.folder = str(stored.get("folder", ""))  # where the agent works
        self.process = str(stored.get("process", ""))  # the agent's, as `process.py` spells it
        self.ignoring = bool(stored.get("ignoring"))  # an interval that an earlier release recorded
        self.just_heard = list[str](stored.get("just_heard", ()))  # ids, for a bare `/ustht ignore`
        self.knows = dict[str, str](stored.get("knows", {}))  # texts by `source:id`, since its context began
        # The version of the entries that it was told; "" if it needs the brief.
        self.version = str(stored.get("version", ""))
        self.in_force = str(stored.get("in_force", ""))  # their ids, between spaces
        self.owed = list[str](stored.get("owed", ()))  # the keys of those that it has yet to be sent
        self.parts = list[Part](stored.get("parts", ()))  # of a brief, for the last event's other hooks
        self.answered = list[int](stored.get("answered", ()))  # the numbers of the hooks that ran for it
        self.cap = int(stored.get("cap", 0))  # of our hooks when the agent loaded them; 0 if unknown
        self.transcript_read = int(stored.get("transcript_read", 0))  # bytes
        self.steps = dict[str, bool](stored.get("steps", {}))  # see `features/guards/findings.py`
        # The transcript and the id of the call that ran a step, until its result has been looked up there.
        self.step_calls = dict[str, list[str]](stored.get("step_calls", {}))
        self.reminded = list[str](stored.get("reminded", ()))  # the guards that now let a call go
        self.stop: list[Any] = list(stored.get("stop", ()))  # a `features.guards.stops.Stop`, or nothing
        self.guarded_calls = dict[str, bool](stored.get("guarded_calls", {}))  # whether each was stopped
        self.prompts = int(stored.get("prompts", 0))
        self.progress = int(stored.get("progress", 0))  # its prompts, and the work that is worth as many
        self.briefed_at = int(stored.get("briefed_at", 0))  # its progress when its context began
        self.tokens = int(stored.get("tokens", 0))
        self.tellings = [Telling(*telling) for telling in stored.get("tellings", ())[-_MAX_TELLINGS:]]

    def glance(self) -> dict[str, object]:
        """What each call of a tool needs to know. It has a file of its own, since the log is long."""
        marks = {key: mark for key, mark in self.knows.items() if key.startswith(f"{NAMED}:")}
        return {
            "marks": marks,
            "waiting": self.waiting,
            "steps": self.steps,
            "awaits_result": bool(self.step_calls),
            "subagents": self.subagents,
            "transcript_read": self.transcript_read,
        }

    def fields(self) -> dict[str, object]:
        """A copy of all that is stored, except the tellings."""
        fields = dict(vars(self), just_heard=list(self.just_heard), knows=dict(self.knows))
        fields["subagents"] = list(self.subagents)
        del fields["tellings"]
        return fields


class ConversationLog:
    """A log that is locked for writing. Change its `conversation`, and then `save`."""

    def __init__(self, stem: str) -> None:
        self._stem = stem
        lines = _lines_of(stem)
        self.conversation = _replay(lines)
        self._saved = self.conversation.fields()
        is_long = len(lines) > _MAX_LINES or sum(map(len, lines[1:])) > _MAX_APPENDED_BYTES
        self._can_append = os.path.exists(stem + _LOG) and bool(self.conversation.tool) and not is_long

    def save(self, telling: Telling | None = None) -> None:
        """Append what has changed since the last save, with any new telling. A new or long log is written whole."""
        conversation = self.conversation
        if telling:
            conversation.tokens += telling.tokens
            conversation.tellings.append(telling)
        fields = conversation.fields()
        if self._can_append and not self._saved["parts"]:  # or every later prompt would read the parts again
            changes = {name: value for name, value in fields.items() if value != self._saved[name]}
            if telling:
                changes["tellings"] = [telling.to_json()]
            if changes:
                append_line(self._stem + _LOG, json.dumps(changes))
        else:
            tellings = [each.to_json() for each in conversation.tellings]
            write_state(self._stem + _LOG, json.dumps({**fields, "tellings": tellings}).encode())
            remove_file(self._stem + _EARLIER_LOG)
            self._can_append = True
        self._saved = fields
        glance = json.dumps(conversation.glance()).encode()
        if glance != read_state(self._stem + GLANCE):
            write_state(self._stem + GLANCE, glance)
        if telling:
            self._note_usage(telling)

    def _note_usage(self, telling: Telling) -> None:
        """Record what was told, and what the agent loaded from its own files at the start."""
        from ustht_tui.features.conversations.usage import TOLD, note_usage

        conversation = self.conversation
        keys = telling.keys
        if len(conversation.tellings) == 1:
            keys = list(dict.fromkeys([*keys, *conversation.knows]))
        note_usage(os.path.dirname(self._stem), TOLD, conversation.tool, keys)


@contextmanager
def open_log(
    state: AnyPath, conversation_id: str, wait: float | None = None, subagent: str = ""
) -> Iterator[ConversationLog]:
    """Lock and read a conversation's log, or its `subagent`'s. The lock makes two calls for one event act once."""
    folder = os.path.join(state, LOG_FOLDER)
    make_private_folder(folder)
    stem = log_stem(state, conversation_id, subagent)
    with locked(stem + _LOCK, seconds=wait):
        log = ConversationLog(stem)
        if not log.conversation.id:
            log.conversation.id = (subagent or conversation_id)[:64]
            if subagent:
                log.conversation.parent = conversation_id[:64]
            _drop_oldest(folder, SUBAGENT_PREFIX if subagent else CONVERSATION_PREFIX)
        yield log


def peek_log(state: AnyPath, conversation_id: str, subagent: str = "") -> Conversation:
    """Read a log without its lock."""
    return _replay(_lines_of(log_stem(state, conversation_id, subagent)))


def read_conversations(folder: AnyPath) -> list[Conversation]:
    """The most recently active first."""
    found = (_replay(_lines_of(stem)) for stem in _stems(folder, CONVERSATION_PREFIX))
    return [conversation for conversation in found if conversation.tool]


def clear_conversations(folder: AnyPath) -> None:
    """Delete every log. One that was ignoring prompts keeps just that flag, or capture would start again unasked."""
    for stem in (*_stems(folder, CONVERSATION_PREFIX), *_stems(folder, SUBAGENT_PREFIX)):
        if _replay(_lines_of(stem)).ignoring:
            write_state(stem + _LOG, b'{"ignoring": true}')
        else:
            remove_file(stem + _LOG)
        remove_file(stem + _EARLIER_LOG)
        remove_file(stem + GLANCE)
        remove_file(stem + HAPPENINGS)


def _stems(folder: AnyPath, prefix: str) -> list[str]:
    """The path of each conversation's files without their ending, the most recently active first."""
    stems = (os.path.splitext(path)[0] for path in newest_first(folder, prefix))
    return list(dict.fromkeys(stems))


def _drop_oldest(folder: str, prefix: str) -> None:
    """Delete the files of all but the most recently active conversations."""
    for stem in _stems(folder, prefix)[_MAX_CONVERSATIONS:]:
        for ending in (_LOG, _EARLIER_LOG, GLANCE, HAPPENINGS, _LOCK):
            with suppress(OSError):
                os.unlink(stem + ending)


def _lines_of(stem: str) -> list[bytes]:
    data = read_state(stem + _LOG) or read_state(stem + _EARLIER_LOG)
    return data.splitlines()


def _replay(lines: list[bytes]) -> Conversation:
    """Add the lines up. A damaged line is skipped, which only means that something is told again."""
    stored: dict[str, Any] = {}
    tellings = []
    for line in lines:
        with suppress(ValueError, RecursionError, AttributeError, TypeError):
            changes = json.loads(line)
            tellings += changes.pop("tellings", ())
            stored.update(changes)
    with suppress(TypeError, ValueError):
        return Conversation({**stored, "tellings": tellings})
    return Conversation({})

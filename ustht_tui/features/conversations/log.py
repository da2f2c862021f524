"""What the hooks did in one project, as the app and the commands read it: bounded, private, and holding no prompt."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ustht_tui.config.user_folders import LOG_FOLDER, short_name
from ustht_tui.features.conversations.conversation import (
    Conversation,
    clear_conversations,
    read_conversations,
)
from ustht_tui.features.conversations.runs import run_path
from ustht_tui.features.conversations.usage import TOLD, Usage, clear_usage, read_usage
from ustht_tui.files.state import append_line, make_private_folder, newest_first, read_state, remove_file
from ustht_tui.messages import Message

_HEARD = "heard-"  # and a conversation's short name. It outlasts the conversation's log, and `add` reads it
_EARLIER_HEARD = "heard.json"  # release 1 kept one list for all conversations
_MAX_HEARD_FILES = 200


class Heard(NamedTuple):
    """A thought that the prompt hook put in the inbox."""

    id: str
    date: str
    tool: str
    at: float
    gist: int  # a checksum, by which the agent's own `add` of the same words is known


class Run(NamedTuple):
    """A tool's last call, and its last failure."""

    at: float
    failed_at: float | None = None
    failure: Message | None = None


class HookLog:
    """The logs of all conversations of the project with this state folder."""

    def __init__(self, state: Path) -> None:
        self._state = state
        self.folder = state / LOG_FOLDER

    def conversations(self) -> list[Conversation]:
        """The most recently active first."""
        return read_conversations(self.folder)

    def usage(self, conversations: list[Conversation]) -> Usage:
        """When each entry was last told and recalled. The conversations' logs may know of earlier tellings."""
        usage = read_usage(self.folder)
        for conversation in conversations:
            for telling in reversed(conversation.tellings):
                for key in telling.keys:
                    usage.setdefault((TOLD, conversation.tool, key), telling.at)
        return usage

    def heard(self) -> list[Heard]:
        """What hooks captured, the oldest first. A damaged record is skipped."""
        found: list[Heard] = []
        with suppress(TypeError, ValueError, RecursionError):
            found += [Heard(*row) for row in json.loads(read_state(self.folder / _EARLIER_HEARD))]
        for path in newest_first(self.folder, _HEARD):
            for line in read_state(path).strip().splitlines():
                with suppress(TypeError, ValueError, RecursionError):
                    found.append(Heard(*json.loads(line)))
        return sorted(
            (heard for heard in found if isinstance(heard.at, int | float)), key=lambda heard: heard.at
        )

    def note_heard(self, conversation_id: str, heard: Heard) -> None:
        """Append to the conversation's own list of captures."""
        make_private_folder(self.folder)
        append_line(self.folder / f"{_HEARD}{short_name(conversation_id)}.jsonl", json.dumps(heard))
        for path in newest_first(self.folder, _HEARD)[_MAX_HEARD_FILES:]:
            remove_file(path)

    def last_run(self, tool: str) -> Run | None:
        """None if the tool's hooks never ran here."""
        with suppress(TypeError, ValueError, RecursionError):
            at, failed_at, failure = json.loads(read_state(run_path(self._state, tool)))
            if not failure:
                return Run(float(at))
            return Run(float(at), float(failed_at), Message.from_json(failure))
        return None

    def clear(self) -> None:
        """Delete all that may quote a thought. When each tool last ran stays, or it would seem never to have."""
        remove_file(self.folder / _EARLIER_HEARD)
        for path in newest_first(self.folder, _HEARD):
            remove_file(path)
        clear_conversations(self.folder)
        clear_usage(self.folder)

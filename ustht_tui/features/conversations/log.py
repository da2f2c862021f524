"""What the hooks did, in the user's state folder: bounded, private, and holding no prompt."""

import json
import os
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from ustht_tui.files import disk
from ustht_tui.messages import Message

LIVE_SECONDS = (
    15 * 60
)  # no agent says when it has ended, so a conversation is live for this long after an event
_MAX_CONVERSATIONS = 40
_MAX_TELLINGS = 60  # of one conversation
_MAX_HEARD = 1000


class Telling(NamedTuple):
    at: float
    occasion: str  # "prompt", or the source of a start
    tokens: int
    keys: list[str]  # `source:id` of all that it named as in force
    text: str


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


class Conversation:
    def __init__(self, stored: dict[str, Any]) -> None:
        self.tool, self.id = str(stored.get("tool", "")), str(stored.get("id", ""))
        self.seen = float(stored.get("seen", 0))
        self.last_event = str(stored.get("last_event", ""))
        self.ignoring = bool(stored.get("ignoring"))  # an interval that an earlier release recorded
        self.just_heard = list[str](stored.get("just_heard", ()))  # ids, for a bare `/ustht ignore`
        self.knows = dict[str, str](stored.get("knows", {}))  # texts by `source:id`, since its context began
        self.version = str(
            stored.get("version", "")
        )  # of what was in force when it was last told; "" if never
        self.in_force = str(stored.get("in_force", ""))  # the ids then, between spaces
        self.transcript_read = int(stored.get("transcript_read", 0))
        self.tokens = int(stored.get("tokens", 0))
        self.tellings = [Telling(*telling) for telling in stored.get("tellings", ())]

    @property
    def is_live(self) -> bool:
        return time.time() - self.seen < LIVE_SECONDS

    def note(self, telling: Telling) -> None:
        self.tokens += telling.tokens
        self.tellings = [*self.tellings, telling][-_MAX_TELLINGS:]


def _load(path: Path) -> Any:
    with suppress(OSError, ValueError, RecursionError):
        return json.loads(path.read_bytes())
    return None


def read_conversation(path: Path) -> Conversation:
    """A damaged record is a conversation that was told nothing."""
    with suppress(AttributeError, TypeError, ValueError):
        return Conversation(_load(path))
    return Conversation({})


class HookLog:
    def __init__(self, state: Path) -> None:
        self.folder = state / "agents"

    def _write(self, name: str, value: object) -> None:
        disk.write_state(self.folder / name, json.dumps(value).encode())

    def _prepare(self) -> None:
        self.folder.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        self.folder.mkdir(exist_ok=True, mode=0o700)

    @contextmanager
    def conversation(self, conversation_id: str) -> Iterator[Conversation]:
        """Saved on leaving, unless something failed. One hook at a time, so that two calls for one event act once."""
        self._prepare()
        name = f"conversation-{zlib.crc32(conversation_id.encode(errors='replace')):08x}.json"
        with disk.locked(self.folder / "lock"):
            conversation = read_conversation(self.folder / name)
            is_new, conversation.id = not conversation.id, conversation_id[:64]
            yield conversation
            self._write(name, vars(conversation))
            for path in self.conversation_files()[_MAX_CONVERSATIONS:] if is_new else ():
                disk.remove(path)

    def conversation_files(self) -> list[Path]:
        """The most recently active first."""
        ages = {}
        for name in disk.names_in(self.folder):
            with suppress(OSError):
                if name.startswith("conversation-"):
                    ages[self.folder / name] = os.stat(self.folder / name).st_mtime_ns
        return sorted(ages, key=ages.__getitem__, reverse=True)

    def conversations(self) -> list[Conversation]:
        return [found for found in map(read_conversation, self.conversation_files()) if found.tool]

    def heard(self) -> list[Heard]:
        with suppress(TypeError):
            return [Heard(*row) for row in _load(self.folder / "heard.json")]
        return []

    def note_heard(self, heard: list[Heard]) -> None:
        self._write("heard.json", [*self.heard(), *heard][-_MAX_HEARD:])

    def last_run(self, tool: str) -> Run | None:
        with suppress(TypeError, ValueError):
            at, failed_at, failure = _load(self.folder / f"{tool}.json")
            return Run(float(at), failure and float(failed_at), failure and Message.from_json(failure))
        return None

    def note_run(self, tool: str, failure: Message | None = None) -> None:
        now = time.time()
        _, failed_at, failure = Run(now, now, failure) if failure else self.last_run(tool) or Run(now)
        self._prepare()
        self._write(f"{tool}.json", [now, failed_at, failure and failure.to_json()])

    def clear(self) -> None:
        """All that may quote a thought. When each tool last ran stays, or its hooks would seem never to have run."""
        disk.remove(self.folder / "heard.json")
        for path in self.conversation_files():
            if read_conversation(path).ignoring:  # or capture would start again unasked
                self._write(path.name, {"ignoring": True})
            else:
                disk.remove(path)

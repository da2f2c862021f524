"""The `/ustht` commands that the person typed to an agent. Running one is the person's doing, not the agent's.

The prompt hook notes them, a file a conversation, until that conversation's next prompt. Only fingerprints are stored.
"""

from __future__ import annotations

import json
import re
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from ustht_tui.agents.running import OTHER, RunningAgent
from ustht_tui.config.user_folders import REQUESTS, request_path
from ustht_tui.files import disk
from ustht_tui.files.document import checksum
from ustht_tui.store.entry import Entry
from ustht_tui.text.display import fold
from ustht_tui.text.markdown import prose

if TYPE_CHECKING:
    from ustht_tui.review.mdbase.versions import Version

_RUN_WITHIN_SECONDS = 60 * 60
_KEPT_SECONDS = 7 * 24 * 60 * 60  # for a conversation that ended with the command
_MAX_LINE = 4000
# Patterns compile on first use, since most prompts name no command.
_COMMAND = r"(?<![a-zA-Z0-9`'\"“‘/.-])[/$](?:ustht|user-thoughts)[ \t]+(\S.*)"
_ONLY_MENTIONED = (
    r"(?i)\b(?:not|never|dont|without|avoid|stop|before|until|unless|if|when|what|how|why)\b|n['’]t\b"
    r"|不|别|勿|禁止|如果|什么|怎么|之前"
)


class Request(NamedTuple):
    """The `/ustht` commands in one message."""

    tool: str
    conversation: str
    at: float
    commands: list[str]  # the `command_fingerprint` of each
    sorts_in: bool
    pending: list[str]  # a fingerprint for each thought that was in the inbox, until it is approved

    @classmethod
    def of(cls, tool: str, conversation: str, commands: list[str], pending: Iterable[Entry]) -> Request:
        """Make a request of the typed commands and the thoughts now in the inbox, noting if one is a real `sortin`."""
        sorts_in = any(re.match(r"(?i)sortin\b(?!.*\s(?:--dry|--help|-h)\b)", typed) for typed in commands)
        fingerprints = sorted(set(map(_thought_fingerprint, pending)))
        typed = list(map(command_fingerprint, commands))
        return cls(tool, conversation, time.time(), typed, sorts_in, fingerprints)

    def unknown_among(self, thoughts: Iterable[Entry]) -> list[Entry]:
        """The thoughts that were neither pending when the person typed the command, nor added by it."""
        known = {*self.pending, *self.commands}
        return [
            thought
            for thought in thoughts
            if _thought_fingerprint(thought) not in known
            and command_fingerprint(f"add {thought.text}") not in known
            and command_fingerprint(f"add {thought.text} --dim {thought.dimension}") not in known
        ]


def typed_commands(message: str) -> list[str]:
    """The `/ustht` commands in a message. One that is quoted, asked about or forbidden is only mentioned."""
    if "ustht" not in message and "user-thoughts" not in message:
        return []
    found = []
    for _, line in prose(message.splitlines()):
        command = re.search(_COMMAND, line[:_MAX_LINE])
        if not command or line.lstrip().startswith(">"):
            continue
        lead = re.split(r"[.!?。！？]", line[: command.start()])[-1].strip()
        is_question = bool(lead) and command[1].rstrip().endswith(("?", "？", "吗"))
        if not (is_question or re.search(_ONLY_MENTIONED, lead)):
            chain = re.split(r"(?:&&|＆＆)\s*(?:[/$]?(?:ustht|user-thoughts)\s)?", command[1])
            found += [typed.strip() for typed in chain]
    return found


def command_fingerprint(command: str) -> str:
    """The same for a command however its words are quoted or ordered."""
    words = sorted(re.findall(r"[^\W_]+", fold(command)))
    return str(checksum(ascii(words).encode()))


def _thought_fingerprint(thought: Entry | Version) -> str:
    shape = thought.shape
    decided = (thought.text, shape.paths, shape.until, shape.pinned, *shape.guards, *shape.keywords)
    return str(checksum(ascii(decided).encode()))


class Requests:
    """The open requests of one project."""

    def __init__(self, state: Path) -> None:
        self.folder = state / REQUESTS

    def path_of(self, tool: str, conversation: str) -> Path:
        return Path(request_path(self.folder.parent, tool, conversation))

    def all(self) -> list[Request]:
        """The saved requests, but for those that are unreadable or over a week old."""
        found = []
        for name in disk.names_in(self.folder):
            with suppress(OSError, ValueError, TypeError, RecursionError):
                request = Request(**json.loads((self.folder / name).read_bytes()))
                if request.at > time.time() - _KEPT_SECONDS:
                    found.append(request)
        return found

    def save(self, request: Request) -> None:
        """Write one, and remove those that are too old to count."""
        path = self.path_of(request.tool, request.conversation)
        disk.write_state(path, json.dumps(request._asdict()).encode())
        for name in disk.names_in(self.folder):
            with suppress(OSError):
                if (self.folder / name).stat().st_mtime < time.time() - _KEPT_SECONDS:
                    disk.remove(self.folder / name)

    def find(self, agent: RunningAgent, command: str) -> Request | None:
        """The newest request of the last hour in which the person typed this command to this agent.

        An agent that doesn't name its conversation matches any conversation.
        """
        for request in sorted(self.all(), key=lambda request: -request.at):
            is_its_own = agent.tool in (request.tool, OTHER) and agent.conversation in (
                request.conversation,
                None,
            )
            is_recent = request.at > time.time() - _RUN_WITHIN_SECONDS
            if is_its_own and is_recent and command_fingerprint(command) in request.commands:
                return request
        return None

    def asked_for(self, command: str) -> bool:
        """Whether the person typed this command in any conversation. The skill's scripts may have carried it out."""
        return any(command_fingerprint(command) in request.commands for request in self.all())

    def asked_to_sort_in(self, versions: Iterable[Version]) -> set[Version]:
        """The versions that a typed `sortin` asked for. The skill's scripts may have filed them, unseen by us."""
        pending = {thought for request in self.all() if request.sorts_in for thought in request.pending}
        return {
            v for v in versions if pending and v.standing == "active" and _thought_fingerprint(v) in pending
        }

    def use_up(self, approved: Iterable[Version]) -> None:
        """Take approved thoughts off the requests, so that an agent can't bring one back once the person drops it."""
        requests = self.all()
        if not requests:
            return
        used = set(map(_thought_fingerprint, approved))
        for request in requests:
            if not used.isdisjoint(request.pending):
                with suppress(OSError):
                    self.save(request._replace(pending=sorted(set(request.pending) - used)))

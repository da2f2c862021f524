"""Counting the conversations that opened each card, from Claude Code's and Codex's logs.

Only the inputs of tool calls count: one look at the registry names every card in its output.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from ustht_tui.agents.tools import AGENTS
from ustht_tui.agents.transcripts.records import PACKED, Logs, Record
from ustht_tui.files.depth import files_below
from ustht_tui.files.plan import Plan
from ustht_tui.library.access import json_or_none
from ustht_tui.library.cards.location import CardLibrary
from ustht_tui.library.cards.source import LibraryCard
from ustht_tui.library.cards.stats import Stats
from ustht_tui.messages import Message

_WORTH_PARSING = (b'"tool_use"', b'_call"', b'"session_meta"')
_BY_PATH = re.compile(r"(?<![\w-])cards/((?:[\w.-]{1,100}/){0,6}[\w.-]{1,100})\.md(?![\w-])")
_BY_ID = re.compile(r"(?<![\w-])(?:get|cards show)(?: +--json)? +[\"']?([a-z0-9][a-z0-9-]*)(?![\w/-]|\.\w)")
_EDITING_TOOLS = ("Write", "Edit", "MultiEdit", "apply_patch")  # writing a card isn't consulting it


def log_files() -> list[Path]:
    folders = (agent.home / name for agent in AGENTS.values() for name in agent.log_folders)
    found = (path for folder in folders for path in files_below(folder) if ".jsonl" in path.name)
    return sorted(path for path in found if path.suffix in (".jsonl", PACKED) and path.is_file())


class Miner:
    """Keeps ids of conversations, and nothing of what was said in them."""

    def __init__(self, cards: list[LibraryCard], progress: Callable[[Message, int, int], None]) -> None:
        self.conversations: dict[str, set[str]] = defaultdict(set)
        self.notices: list[Message] = []
        self._progress = progress
        self._ids = {entry.card.id for entry in cards}
        self._paths = {id: id for id in self._ids}
        for entry in cards:
            self._paths[entry.card.path.relative_to(entry.library.folder).with_suffix("").as_posix()] = (
                entry.card.id
            )

    def read(self, paths: list[Path]) -> None:
        logs = Logs(paths, lambda done, total: self._progress(Message("cards.mining"), done, total))
        for path in logs:
            self._read_log(logs.records(path, _WORTH_PARSING), path.stem)
        self.notices += logs.notices

    def _read_log(self, records: Iterable[Record], conversation: str) -> None:
        named = False
        for record in records:
            payload = record.get("payload")
            if record.get("type") == "session_meta" and isinstance(payload, dict) and not named:
                conversation, named = str(payload.get("id") or conversation), True
            for text in _inputs(record):
                for id in self._cards_in(text):
                    self.conversations[id].add(str(record.get("sessionId") or conversation))

    def _cards_in(self, text: str) -> set[str]:
        paths = _BY_PATH.findall(re.sub(r"\\+", "/", text)) if ".md" in text else []
        found = {self._paths.get(path) or self._paths.get(path.rpartition("cards/")[2]) for path in paths}
        return self._ids & (found | set(_BY_ID.findall(text)))

    def plan(self, libraries: list[CardLibrary]) -> Plan:
        """Logs expire, so a count never goes down."""
        plan, raised = Plan(Message("cards.mined", count=0)), 0
        for library in libraries:
            stats = Stats(library)
            found = {card.id: len(self.conversations.get(card.id, ())) for card in library.cards()}
            new = {
                id: stats.of(id)._replace(consulted=n)
                for id, n in found.items()
                if n > stats.of(id).consulted
            }
            if new:
                stats.set(plan, new)
            raised += len(new)
        plan.summary, plan.notices = Message("cards.mined", count=raised), list(self.notices)
        return plan


def _inputs(record: dict[str, Any]) -> Iterator[str]:
    message, payload = record.get("message"), record.get("payload")
    if record.get("type") == "assistant" and isinstance(message, dict):
        content = message.get("content")
        for block in content if isinstance(content, list) else ():
            if (
                isinstance(block, dict)
                and block.get("type") == "tool_use"
                and block.get("name") not in _EDITING_TOOLS
            ):
                yield from _strings(block.get("input"))
    elif record.get("type") == "response_item" and isinstance(payload, dict):
        if payload.get("name") in _EDITING_TOOLS:
            return
        if payload.get("type") == "function_call":
            arguments = payload.get("arguments")
            yield from _strings((isinstance(arguments, str) and json_or_none(arguments)) or arguments)
        elif payload.get("type") in ("custom_tool_call", "local_shell_call"):
            yield from _strings([payload.get("input"), payload.get("action")])


def _strings(value: Any) -> Iterator[str]:
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            yield item
        elif isinstance(item, list) and all(isinstance(word, str) for word in item):
            yield " ".join(item)  # a command line
        elif isinstance(item, dict | list):
            pending += item.values() if isinstance(item, dict) else item

"""Counting the conversations that opened each card, from the agents' logs.

Only the inputs of tool calls count: one look at the registry names every card in its output.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from ustht_tui.agents.fields import Record
from ustht_tui.agents.registry import AGENTS
from ustht_tui.agents.transcripts.events import Began, Called
from ustht_tui.agents.transcripts.reader import LogReader
from ustht_tui.agents.transcripts.records import PACKED, Logs
from ustht_tui.files.depth import files_below
from ustht_tui.files.plan import Plan
from ustht_tui.library.cards.location import CardLibrary
from ustht_tui.library.cards.lookup import LibraryCard
from ustht_tui.library.cards.stats import Stats
from ustht_tui.messages import Message

# How a tool call names a card: by its file, as `cards/NAME.md`, or by its id, after `get` or `cards show`.
_BY_PATH = re.compile(r"(?<![\w-])cards/((?:[\w.-]{1,100}/){0,6}[\w.-]{1,100})\.md(?![\w-])")
_BY_ID = re.compile(r"(?<![\w-])(?:get|cards show)(?: +--json)? +[\"']?([a-z0-9][a-z0-9-]*)(?![\w/-]|\.\w)")


def log_files() -> dict[Path, LogReader]:
    """Every agent's conversation logs, plain or compressed, each with its reader."""
    found = {}
    for agent in AGENTS.values():
        for folder in agent.log_folders:
            for path in sorted(files_below(agent.home / folder)):
                if agent.logs and path.name.endswith((".jsonl", f".jsonl{PACKED}")) and path.is_file():
                    found[path] = agent.logs
    return found


class Miner:
    """Finds the conversations that opened each card. It keeps their ids, and nothing of what was said in them."""

    def __init__(self, cards: list[LibraryCard], progress: Callable[[Message, int, int], None]) -> None:
        self.conversations: dict[str, set[str]] = defaultdict(set)  # by the card's id
        self.notices: list[Message] = []
        self._progress = progress
        self._ids = {entry.card.id for entry in cards}
        self._id_by_path = {id: id for id in self._ids}  # paths are below the library's folder, without `.md`
        for entry in cards:
            path = entry.card.path.relative_to(entry.library.folder).with_suffix("")
            self._id_by_path[path.as_posix()] = entry.card.id

    def read(self, readers: dict[Path, LogReader]) -> None:
        """Add what these logs show to `conversations`."""
        logs = Logs(list(readers), lambda done, total: self._progress(Message("cards.mining"), done, total))
        for path in logs:
            reader = readers[path]
            self._read_log(reader, logs.records(path, reader.call_marks), path.stem)
        self.notices += logs.notices

    def _read_log(self, reader: LogReader, records: Iterable[Record], file_name: str) -> None:
        """Read one log. A conversation's id is in each call, else at the log's beginning, else its file name."""
        conversation = file_name
        for event in reader.events(records):
            if isinstance(event, Began):
                conversation = event.conversation or file_name
            elif isinstance(event, Called) and event.name not in reader.editing_tools:
                # Writing isn't consulting.
                self._count(event, event.conversation or conversation)

    def _count(self, call: Called, conversation: str) -> None:
        for text in _strings(call.arguments):
            for id in self._cards_in(text):
                self.conversations[id].add(conversation)

    def _cards_in(self, text: str) -> set[str]:
        """The ids of the cards that a tool's input names."""
        named = set(_BY_ID.findall(text))
        if ".md" in text:
            with_slashes = re.sub(r"\\+", "/", text)
            for path in _BY_PATH.findall(with_slashes):
                _, _, below_last_cards_folder = path.rpartition("cards/")
                named.add(self._id_by_path.get(path) or self._id_by_path.get(below_last_cards_folder))
        return self._ids & named

    def plan(self, libraries: list[CardLibrary]) -> Plan:
        """Plan to raise each card's `consulted` count to what was found. Logs expire, so a count never goes down."""
        plan = Plan(Message("cards.mined", count=0))
        raised = 0
        for library in libraries:
            stats = Stats(library)
            new_counts = {}
            for card in library.cards():
                counts = stats.of(card.id)
                found = len(self.conversations.get(card.id, ()))
                if found > counts.consulted:
                    new_counts[card.id] = counts._replace(consulted=found)
            if new_counts:
                stats.set(plan, new_counts)
            raised += len(new_counts)
        plan.summary = Message("cards.mined", count=raised)
        plan.notices = list(self.notices)
        return plan


def _strings(value: Any) -> Iterator[str]:
    """Every string in a JSON value, at any depth. A list of strings is a command line, and is joined."""
    pending = [value]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            yield item
        elif isinstance(item, list) and all(isinstance(word, str) for word in item):
            yield " ".join(item)
        elif isinstance(item, list):
            pending += item
        elif isinstance(item, dict):
            pending += item.values()

"""What an adapter's `logs` module provides, as its `READER`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from ustht_tui.agents.fields import Record
from ustht_tui.agents.transcripts.events import Event, Forked


class LogParser(ABC):
    """Turns one log's records into events, in order. A subagent's log gives nothing that was typed."""

    has_gap = False  # set when records are skipped, after the log's beginning was read

    @abstractmethod
    def read(self, record: Record) -> Iterator[Event]:
        """What the next record tells."""

    def queued(self) -> list[str]:
        """Messages that the person has sent, and that no event has told of yet."""
        return []


class LogReader(ABC):
    """Finds one agent's conversation logs, and turns their records into events."""

    tool: str
    found_by_project = False  # otherwise a log that `find` gives counts only once it names one of our folders
    call_marks: tuple[bytes, ...] = ()  # a line has one if it begins the log or holds a tool call
    editing_tools: tuple[str, ...] = ()

    @abstractmethod
    def find(self, roots: Sequence[Path], is_ours: Callable[[str], bool]) -> Iterator[Path]:
        """The logs that may be of conversations in or below `roots`. `is_ours` judges a folder that a log names."""

    @abstractmethod
    def parser(self, log: Path | None = None) -> LogParser:
        """A parser for one log. Some agents tell a subagent's parent only by where its `log` is."""

    def events(self, records: Iterable[Record]) -> Iterator[Event]:
        """What happened, in order."""
        parser = self.parser()
        for record in records:
            yield from parser.read(record)

    def subagent_logs(self, log: Path, conversation: str) -> Iterable[Path]:
        """The logs of a conversation's subagents, where `find` doesn't give them."""
        return ()

    @abstractmethod
    def log_of(self, conversation: str) -> Path | None:
        """The log of the conversation with this id, in whichever project."""

    def records_before(self, fork: Forked) -> Iterable[Record] | None:
        """The records that a fork shares with its parent, or None if the parent's log is gone."""
        return None

    def origins_around(self, folder: Path) -> list[Path]:
        """Where each conversation began that may be running a command in `folder`, if the agent doesn't say."""
        return []

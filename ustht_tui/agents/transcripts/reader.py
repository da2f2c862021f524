"""What an adapter's `logs` module provides, as its `READER`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from ustht_tui.agents.fields import Record
from ustht_tui.agents.transcripts.events import Event, Forked


class LogReader(ABC):
    """Finds one agent's conversation logs, and turns their records into events."""

    tool: str
    found_by_project = False  # otherwise a log that `find` gives counts only once it names one of our folders

    @abstractmethod
    def find(self, roots: Sequence[Path], is_ours: Callable[[str], bool]) -> Iterator[Path]:
        """The logs that may be of conversations in or below `roots`. `is_ours` judges a folder that a log names."""

    @abstractmethod
    def events(self, records: Iterable[Record]) -> Iterator[Event]:
        """What happened, in order. A subagent's log gives nothing that was typed."""

    def records_before(self, fork: Forked) -> Iterable[Record] | None:
        """The records that a fork shares with its parent, or None if the parent's log is gone."""
        return None

    def origin_of_command(self, folder: Path) -> Path | None:
        """Where the conversation began that runs a command in `folder`, if the agent doesn't tell its commands."""
        return None

"""What an adapter's `logs` module provides, as its `READER`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ustht_tui.agents.fields import Record
from ustht_tui.agents.transcripts.events import Event, Forked


class ToolCall(NamedTuple):
    arguments: object  # any JSON value
    conversation: str = ""  # its id, if the call's record has it


class LogReader(ABC):
    """Finds one agent's conversation logs, and turns their records into events."""

    tool: str
    found_by_project = False  # otherwise a log that `find` gives counts only once it names one of our folders
    call_marks: tuple[bytes, ...] = ()  # a line has one if it matters to `reading_calls` or `id_in_header`

    @abstractmethod
    def find(self, roots: Sequence[Path], is_ours: Callable[[str], bool]) -> Iterator[Path]:
        """The logs that may be of conversations in or below `roots`. `is_ours` judges a folder that a log names."""

    @abstractmethod
    def events(self, records: Iterable[Record]) -> Iterator[Event]:
        """What happened, in order. A subagent's log gives nothing that was typed."""

    def reading_calls(self, record: Record) -> Iterable[ToolCall]:
        """The tool calls in a record, except those that edit files. Another agent's record has none."""
        return ()

    def id_in_header(self, record: Record) -> str | None:
        """The conversation's id, or "" if it is missing, where this record is the header of a log."""
        return None

    def records_before(self, fork: Forked) -> Iterable[Record] | None:
        """The records that a fork shares with its parent, or None if the parent's log is gone."""
        return None

    def origins_around(self, folder: Path) -> list[Path]:
        """Where each conversation began that may be running a command in `folder`, if the agent doesn't say."""
        return []

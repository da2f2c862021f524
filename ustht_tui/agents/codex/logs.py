"""Codex's `rollout-*.jsonl`, which are filed by date."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path

from ustht_tui.agents.codex import CODEX
from ustht_tui.agents.codex.log_parser import CodexParser
from ustht_tui.agents.fields import Record
from ustht_tui.agents.transcripts.events import Forked
from ustht_tui.agents.transcripts.reader import LogParser, LogReader
from ustht_tui.agents.transcripts.records import PACKED, read_records
from ustht_tui.files.depth import files_below


class CodexLogs(LogReader):
    tool = CODEX.name
    call_marks = (b'_call"', b'"session_meta"')
    editing_tools = ("apply_patch", "FileChange")

    def find(self, roots: Sequence[Path], is_ours: Callable[[str], bool]) -> Iterator[Path]:
        """Yield every log, whatever its project: they are filed by date, and only their first record names it."""
        return _all_logs()

    def parser(self, log: Path | None = None) -> LogParser:
        return CodexParser()

    def log_of(self, conversation: str) -> Path | None:
        return next((log for log in _all_logs() if f"-{conversation}." in log.name), None)

    def records_before(self, fork: Forked) -> Iterable[Record] | None:
        """The parent conversation's records up to the fork, or None if its log is gone."""

        def is_shared(record: Record) -> bool:
            ordinal = record.get("ordinal")
            return not isinstance(ordinal, int) or ordinal < fork.records

        log = self.log_of(fork.parent)
        if log is None:
            return None
        return takewhile(is_shared, read_records(log))


def _all_logs() -> Iterator[Path]:
    for folder in CODEX.log_folders:
        for path in files_below(CODEX.home / folder):
            if path.name.endswith((".jsonl", f".jsonl{PACKED}")):
                yield path


READER = CodexLogs()

"""Gemini CLI's `chats/session-*.jsonl`, and the single document of the older `.json`."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ustht_tui import system
from ustht_tui.agents.fields import first_record, read_bytes
from ustht_tui.agents.gemini import GEMINI
from ustht_tui.agents.gemini.log_parser import GeminiParser
from ustht_tui.agents.transcripts.reader import LogParser, LogReader
from ustht_tui.files.disk import names_in

_RUNNING_SECONDS = 24 * 60 * 60  # a command can wait overnight for the person's approval


class GeminiLogs(LogReader):
    tool = GEMINI.name
    found_by_project = True

    def find(self, roots: Sequence[Path], is_ours: Callable[[str], bool]) -> Iterator[Path]:
        """Yield the logs of the projects at `roots`, and of those whose folder `is_ours` accepts."""
        from hashlib import sha256

        older_names = {sha256(bytes(root)).hexdigest() for root in roots}
        for folder in _project_folders():
            if folder.name in older_names or is_ours(_project_root(folder)):
                for path in folder.glob("chats/session-*.json*"):
                    is_converted = path.with_suffix(".jsonl").exists()
                    if path.suffix == ".jsonl" or (path.suffix == ".json" and not is_converted):
                        yield path

    def parser(self, log: Path | None = None) -> LogParser:
        if log is None:
            return GeminiParser(folder="", parent="?")
        if log.parent.name == "chats":
            return GeminiParser(_project_root(log.parent.parent), parent="?")
        return GeminiParser(_project_root(log.parent.parent.parent), parent=log.parent.name)

    def subagent_logs(self, log: Path, conversation: str) -> Iterable[Path]:
        folder = log.parent / os.path.basename(conversation)
        if folder == log.parent:
            return []
        return [folder / name for name in names_in(folder) if name.endswith(".jsonl")]

    def log_of(self, conversation: str) -> Path | None:
        """The latest of a conversation's logs: each resume may begin another, named for the same id."""
        logs = []
        for folder in _project_folders():
            for name in names_in(folder / "chats"):
                if name.endswith(".jsonl") and f"-{conversation[:8]}" in name:
                    logs.append(folder / "chats" / name)
        ours = [log for log in logs if first_record(str(log)).get("sessionId") == conversation]
        return max(ours, key=os.path.getmtime, default=None)

    def origins_around(self, folder: Path) -> list[Path]:
        """The folders, at `folder` or above, in which a conversation began whose log was written within a day."""
        origins = []
        for logs in _project_folders():
            root = _project_root(logs)
            if not os.path.isabs(root) or "\0" in root:
                continue
            began = Path(system.real_path(root))
            if (
                folder.is_relative_to(began)
                and _last_written(logs / "chats") > time.time() - _RUNNING_SECONDS
            ):
                origins.append(began)
        return origins


def _project_folders() -> list[Path]:
    """The folders that each hold one project's logs."""
    parent = GEMINI.home / "tmp"
    return [parent / name for name in names_in(parent)]


def _project_root(logs: Path) -> str:
    """The path of the project whose logs are in this folder, or "" if it doesn't say."""
    return os.fsdecode(read_bytes(logs / ".project_root")).strip()


def _last_written(chats: Path) -> float:
    """The latest modification time of the files in a folder, or 0."""
    latest = 0.0
    for name in names_in(chats):
        with suppress(OSError):
            latest = max(latest, (chats / name).stat().st_mtime)
    return latest


READER = GeminiLogs()

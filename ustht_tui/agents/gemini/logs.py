"""Gemini CLI's `chats/session-*.jsonl`, and the single document of the older `.json`.

A message is written again whenever it changes. `$patch` and `$set` trim the model's history, as on resuming, but
the person did say those things: only `$rewindTo` takes anything back.
"""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ustht_tui.agents.fields import Record, read_bytes, record_at, records_in, string_at, text_of, time_at
from ustht_tui.agents.gemini import GEMINI
from ustht_tui.agents.gemini.prompts import BEFORE_FILES, without_additions
from ustht_tui.agents.transcripts.events import Began, Event, Forgot, Injected, Rewound, Typed, Unknown
from ustht_tui.agents.transcripts.reader import LogReader
from ustht_tui.files.disk import names_in

_MESSAGE_TYPES = ("user", "gemini", "info", "warning", "error")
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

    def events(self, records: Iterable[Record]) -> Iterator[Event]:
        """Turn a log's records into the events of its conversation, taking each message only once."""
        typed_before: dict[str, int] = {}  # how many messages the person had typed, by each message's id
        typed = 0
        last_text = ""
        for record in _with_messages(records):
            id = string_at(record, "id")
            kind = string_at(record, "type")
            if "$rewindTo" in record:
                kept = min(typed, typed_before.get(string_at(record, "$rewindTo"), typed))
                yield Rewound(typed - kept)
                typed = kept
            elif kind in _MESSAGE_TYPES:
                if id and id in typed_before:
                    continue
                typed_before[id] = typed
                if kind != "user":
                    continue
                content = text_of(record.get("content"))
                if GEMINI.hooks.compaction_mark.decode() in content:
                    yield Forgot()
                elif content:
                    yield Injected(_unescaped(content.partition(BEFORE_FILES)[0]))
                    text = without_additions(text_of(record.get("displayContent")) or content)
                    # A hook's reason to go on is displayed as the message before it.
                    if text != last_text or text in content:
                        typed += 1
                        yield Typed(text, time_at(record), "")
                    last_text = text
            elif "sessionId" in record:
                if record.get("kind") == "subagent":
                    return
                yield Began(string_at(record, "sessionId"), "")
            elif "sessionId" in record_at(record, "$set"):  # resumed, without what hooks had told it
                yield Forgot()
            elif not ("$set" in record or "$patch" in record):
                yield Unknown()

    def origins_around(self, folder: Path) -> list[Path]:
        """The folders, at `folder` or above, in which a conversation began whose log was written within a day."""
        origins = []
        for logs in _project_folders():
            root = _project_root(logs)
            if not os.path.isabs(root) or "\0" in root:
                continue
            began = Path(os.path.realpath(root))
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


def _with_messages(records: Iterable[Record]) -> Iterator[Record]:
    """Each record, followed by any messages that are nested in it."""
    for record in records:
        yield record
        yield from records_in(record.get("messages") or record_at(record, "$set").get("messages"))


def _unescaped(hook_text: str) -> str:
    return hook_text.replace("&lt;", "<").replace("&gt;", ">")


READER = GeminiLogs()

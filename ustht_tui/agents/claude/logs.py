"""Claude Code's `projects/<slug>/<id>.jsonl`. A fork is a new file that begins with a copy of the old one."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from ustht_tui.agents.claude import CLAUDE
from ustht_tui.agents.claude.projects import MAX_SLUG, NAME_VARIABLE, projects_folder, slug_of
from ustht_tui.agents.fields import Record, record_at, records_in, string_at, text_of, time_at
from ustht_tui.agents.transcripts.events import Began, Event, Forgot, Injected, Typed, Unknown
from ustht_tui.agents.transcripts.reader import LogReader, ToolCall
from ustht_tui.files.disk import names_in

_BOOKKEEPING = re.compile(
    r"assistant|system|summary|progress|queue-operation|last-prompt|cost-state|atis-latch|tag|pr-link"
    r"|(?:permission-)?mode|(?:api-request|file-history|agent-).*|.*-title|call-started|tools-used"
)
_NOT_BY_THE_PERSON = ("isMeta", "isCompactSummary", "isVisibleInTranscriptOnly", "toolUseResult")
_EDITING_TOOLS = ("Write", "Edit", "MultiEdit")
_COMMAND_PART = re.compile(r"<command-(name|args)>(.*?)</command-\1>", re.DOTALL)


class ClaudeLogs(LogReader):
    tool = CLAUDE.name
    call_marks = (b'"tool_use"',)

    def find(self, roots: Sequence[Path], is_ours: Callable[[str], bool]) -> Iterator[Path]:
        """Yield the logs in the folders whose names begin as those of `roots` do, or that the environment names."""
        projects = projects_folder()
        slugs = tuple(slug_of(root)[:MAX_SLUG] for root in roots)
        for name in names_in(projects):
            if name.startswith(slugs) or name == os.environ.get(NAME_VARIABLE):
                yield from (projects / name).glob("*.jsonl")  # subagents' logs lie deeper

    def events(self, records: Iterable[Record]) -> Iterator[Event]:
        """Turn a log's records into the events of its conversation, leaving out those of subagents."""
        began = False
        for record in records:
            if not began and string_at(record, "cwd"):
                began = True
                yield Began(string_at(record, "sessionId"), record["cwd"])
            if not record.get("isSidechain"):
                yield from _events_in(record)

    def reading_calls(self, record: Record) -> Iterator[ToolCall]:
        """Yield the tool calls in a record, except those that edit files."""
        if record.get("type") != "assistant":
            return
        for block in records_in(record_at(record, "message").get("content")):
            if block.get("type") == "tool_use" and block.get("name") not in _EDITING_TOOLS:
                yield ToolCall(block.get("input"), string_at(record, "sessionId"))


def _events_in(record: Record) -> Iterator[Event]:
    """Yield the event that one record stands for, if any."""
    kind = string_at(record, "type")
    if kind == "user":
        yield from _typed(record, record, record_at(record, "message").get("content"))
    elif kind == "attachment":
        attachment = record_at(record, "attachment")
        if attachment.get("type") == "hook_additional_context":
            yield Injected(text_of(attachment.get("content")))
        elif attachment.get("type") == "queued_command":  # typed while the agent was at work
            yield from _typed(record, attachment, attachment.get("prompt"))
    elif record.get("subtype") == "compact_boundary":
        yield Forgot()
    elif not _BOOKKEEPING.fullmatch(kind):
        yield Unknown()


def _typed(record: Record, marks: Record, content: object) -> Iterator[Event]:
    """Yield the event for a user message, unless no person wrote it.

    `marks` is the object whose flags tell that: the record itself, or its attachment.
    """
    if any(marks.get(name) for name in _NOT_BY_THE_PERSON):
        return
    if record_at(marks, "origin").get("kind", "human") != "human":
        return
    if not isinstance(content, str | list):
        yield Unknown()
        return
    text = text_of(content)
    if text.lstrip().startswith("<command-"):  # as the prompt hook gets it: `/ustht ignore start`
        parts = dict(_COMMAND_PART.findall(text))
        text = f"/{parts.get('name', '').lstrip('/')} {parts.get('args', '')}"
    if text:
        # By its parent, a message that is sent again after a rewind is the same turn.
        turn = string_at(record, "parentUuid") or string_at(record, "uuid")
        yield Typed(text, time_at(record), turn)


READER = ClaudeLogs()

"""Claude Code's `projects/<slug>/<id>.jsonl`. A fork is a new file that begins with a copy of the old one."""

import re
from collections.abc import Iterable, Iterator

from ustht_tui.agents.transcripts.events import (
    Began,
    Event,
    Forgot,
    Injected,
    Typed,
    Unknown,
    inner,
    text_of,
    time_of,
    word,
)
from ustht_tui.agents.transcripts.records import Record

_BOOKKEEPING = re.compile(
    r"assistant|system|summary|progress|queue-operation|last-prompt|cost-state|atis-latch|tag|pr-link"
    r"|(?:permission-)?mode|(?:api-request|file-history|agent-).*|.*-title|call-started|tools-used"
)
_NOT_BY_THE_PERSON = ("isMeta", "isCompactSummary", "isVisibleInTranscriptOnly", "toolUseResult")
_COMMAND_PART = re.compile(r"<command-(name|args)>(.*?)</command-\1>", re.DOTALL)


def events(records: Iterable[Record]) -> Iterator[Event]:
    began = False
    for record in records:
        kind, attachment = word(record, "type"), inner(record, "attachment")
        if not began and word(record, "cwd"):
            began = True
            yield Began(word(record, "sessionId"), record["cwd"])
        if record.get("isSidechain"):
            continue
        if kind == "user":
            yield from _typed(record, record, inner(record, "message").get("content"))
        elif kind == "attachment":
            if attachment.get("type") == "hook_additional_context":
                yield Injected(text_of(attachment.get("content")))
            elif attachment.get("type") == "queued_command":  # typed while the agent was at work
                yield from _typed(record, attachment, attachment.get("prompt"))
        elif record.get("subtype") == "compact_boundary":
            yield Forgot()
        elif not _BOOKKEEPING.fullmatch(kind):
            yield Unknown()


def _typed(record: Record, about: Record, content: object) -> Iterator[Event]:
    if any(map(about.get, _NOT_BY_THE_PERSON)) or inner(about, "origin").get("kind", "human") != "human":
        return
    if not isinstance(content, str | list):
        yield Unknown()
    elif text := text_of(content):
        if text.lstrip().startswith("<command-"):  # as the prompt hook gets it: `/ustht ignore start`
            parts = dict(_COMMAND_PART.findall(text))
            text = f"/{parts.get('name', '').lstrip('/')} {parts.get('args', '')}"
        # By its parent, a message that is sent again after a rewind is the same turn.
        yield Typed(text, time_of(record), word(record, "parentUuid") or word(record, "uuid"))

"""Asking for the lasting decisions in what the person typed. No word list filters the messages first."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from ustht_tui.agents.registry import KNOWN_AGENTS
from ustht_tui.agents.transcripts.events import Event, Hidden, Replied, Rewound, Typed
from ustht_tui.agents.transcripts.listing import Summary
from ustht_tui.features.assist import answer
from ustht_tui.features.assist.advice import Advice
from ustht_tui.features.assist.batch import Batch, Row, in_batches, request_text
from ustht_tui.features.assist.outgoing import Outgoing
from ustht_tui.messages import Message
from ustht_tui.store.edit.capture import COMMAND_PREFIXES
from ustht_tui.text.judging.keys import key_of
from ustht_tui.text.leaning import leaning_word
from ustht_tui.text.secrets import HIDDEN

_MESSAGES_PER_BATCH = 200
_AT_EACH_END = 1500  # characters of a long message; its middle is pasted
_BEFORE = 400  # characters of the agent's last reply, for a message that points at something


class _Message(NamedTuple):
    text: str
    before: str
    at: float
    typed_to: str

    @property
    def fingerprint(self) -> str:
        return key_of("assist-conversations", self.text, self.before)

    @property
    def excerpt(self) -> str:
        if len(self.text) <= 2 * _AT_EACH_END:
            return self.text
        return f"{self.text[:_AT_EACH_END]}\n[…]\n{self.text[-_AT_EACH_END:]}"


def batches(outgoing: Outgoing) -> Iterator[Batch]:
    """The messages that weren't asked about yet, from the latest conversation on. One that was repeated goes once."""
    by_tool: dict[str, list[_Message]] = defaultdict(list)
    seen = set(outgoing.asked)
    left_out: Counter[str] = Counter()
    for done, summary in enumerate(outgoing.conversations):
        outgoing.session.progress(Message("harvest.reading"), done, len(outgoing.conversations))
        tool = outgoing.reader_of(summary.tool)
        if not tool:
            left_out[summary.tool] += 1
            continue
        for message in _messages(outgoing, summary):
            if message.fingerprint not in seen:
                seen.add(message.fingerprint)
                by_tool[tool].append(message)
    for tool, count in left_out.items():
        outgoing.notices.append(Message("assist.left_out", count=count, tool=KNOWN_AGENTS[tool].title))
    for tool, messages in by_tool.items():
        for run in in_batches(
            messages, lambda message: message.excerpt + message.before, _MESSAGES_PER_BATCH
        ):
            yield _batch(outgoing, tool, run)


def _messages(outgoing: Outgoing, summary: Summary) -> Iterator[_Message]:
    """What the person typed in a conversation, as it may go."""
    transcript = summary.transcript()
    transcript.read_all()
    if transcript.problem:
        outgoing.notices.append(transcript.problem)
    for typed, reply in _with_replies(transcript.events):
        text = outgoing.cleaned(typed.text).strip()
        if not text or text.startswith(COMMAND_PREFIXES):
            continue
        before = ""
        if reply and leaning_word(text[:_AT_EACH_END]):
            before = outgoing.cleaned(reply).strip()[-_BEFORE:]
        yield _Message(text, before, typed.at or summary.modified_at, summary.tool)


def _with_replies(events: list[Event]) -> list[tuple[Typed, str]]:
    """The messages that weren't taken back, each with the agent's last reply before it."""
    messages: list[tuple[Typed | Hidden, str]] = []
    reply = ""
    for event in events:
        if isinstance(event, Replied):
            reply = event.text
        elif isinstance(event, Typed | Hidden):
            messages.append((event, reply))
            reply = ""
        elif isinstance(event, Rewound) and event.messages > 0:
            del messages[-event.messages :]
            reply = ""
    return [(message, reply) for message, reply in messages if isinstance(message, Typed)]


def _batch(outgoing: Outgoing, tool: str, run: list[_Message]) -> Batch:
    messages = {f"m{number}": message for number, message in enumerate(run, 1)}
    dimensions = outgoing.snapshot.dimensions
    sections: dict[str, list[object]] = {
        "dimensions": [dimensions],
        "messages": [
            {"id": id, "before": each.before, "text": each.excerpt} for id, each in messages.items()
        ],
    }
    return Batch(
        tool,
        request_text(("conversations",), outgoing.language, sections),
        {id: message.fingerprint for id, message in messages.items()},
        partial(_read, messages, dimensions),
        quotes_from=tuple({message.typed_to for message in run}),
    )


def _read(messages: dict[str, _Message], dimensions: list[str], row: Row) -> Advice:
    message = answer.named(row.get("id"), messages)
    return Advice(
        "add",
        answer.reason_in(row),
        wording=answer.wording_in(row),
        dimension=answer.dimension_in(row, dimensions),
        quote=_as_typed(answer.text_at(row, "quote"), message.text),
        at=message.at,
    )


def _as_typed(quote: str, message: str) -> str:
    """The message's own words for a quotation, which may differ from them only in spacing."""
    if not quote or len(quote) > 2 * _AT_EACH_END or HIDDEN in quote:
        raise answer.Unsound
    found = re.search(r"\s+".join(map(re.escape, quote.split())), message)
    if not found:
        raise answer.Unsound
    return found[0]

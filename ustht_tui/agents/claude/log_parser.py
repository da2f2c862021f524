"""What the records of Claude Code's logs mean. Much that it files as the user's was typed by no one."""

import re
from collections.abc import Iterator
from pathlib import Path

from ustht_tui.agents.claude.calls import read_call
from ustht_tui.agents.fields import Record, first_record, record_at, records_in, string_at, text_of, time_at
from ustht_tui.agents.transcripts.events import (
    Assigned,
    Began,
    Branched,
    Called,
    Event,
    Forgot,
    Injected,
    Replied,
    TurnEnded,
    Typed,
    Unknown,
)
from ustht_tui.agents.transcripts.reader import LogParser

_BOOKKEEPING = re.compile(
    r"system|summary|progress|last-prompt|cost-state|atis-latch|tag|pr-link"
    r"|(?:permission-)?mode|(?:api-request|file-history|agent-).*|.*-title|call-started|tools-used"
)
_NOT_BY_THE_PERSON = ("isMeta", "isCompactSummary", "isVisibleInTranscriptOnly")
_COMMAND_PART = re.compile(r"<command-(name|args)>(.*?)</command-\1>", re.DOTALL)
_TURN_ENDS = ("turn_duration", "stop_hook_summary")
_LAST_REPLIES = ("end_turn", "stop_sequence", "refusal")
_INTERRUPTED = "[Request interrupted by user"
_COMMAND_OUTPUT = ("<local-command-stdout>", "<local-command-stderr>")
_NOTIFICATIONS = ("<task-notification>", "<agent-notification>", "<bash-notification>")
_BELOW_NOTIFICATION = re.compile(r"(?<=-notification>)\n(?:Read the output file|Full transcript available).*")
_PLAN = "Implement the following plan:\n"  # the agent's own, which it is handed after its context is cleared
_PLAN_FEEDBACK = "\n\nUser feedback on this plan: "
_REFUSAL = re.compile(
    r"(?:The user doesn't want to|Permission for this tool use was denied).*the user said:\n"
)
_NOT_A_REASON = ("The user wants to clarify these questions", "The user has indicated they have provided")


class ClaudeParser(LogParser):
    def __init__(self, log: Path | None) -> None:
        self._log = log
        self._has_begun = False
        self._is_subagent = False
        self._branch = ""
        self._queue: list[Record] = []  # sent while the agent was at work
        self._handed_over: list[Record] = []  # taken from the queue in mid-turn

    def read(self, record: Record) -> Iterator[Event]:
        if not self._has_begun and string_at(record, "cwd"):
            yield self._begin(record)
        if record.get("isSidechain") and not self._is_subagent:
            return
        branch = string_at(record, "gitBranch")
        if branch and branch != self._branch:
            self._branch = branch
            yield Branched(branch)
        for event in self._events_in(record):
            if self._is_subagent and isinstance(event, Typed):
                yield Assigned(event.text, event.at)
            else:
                yield event

    def queued(self) -> list[str]:
        return [text_of(record.get("content")) for record in (*self._handed_over, *self._queue)]

    def _begin(self, record: Record) -> Began:
        self._has_begun = True
        conversation = string_at(record, "sessionId")
        subagent = string_at(record, "agentId")
        self._is_subagent = bool(subagent and record.get("isSidechain"))
        if not self._is_subagent:
            return Began(conversation, record["cwd"], at=time_at(record))
        role = ""
        if self._log:
            role = string_at(first_record(str(self._log.with_suffix(".meta.json"))), "agentType")
        return Began(subagent, record["cwd"], conversation, role, time_at(record))

    def _events_in(self, record: Record) -> Iterator[Event]:
        kind = string_at(record, "type")
        if kind == "user":
            for event in _user_events(record):
                if isinstance(event, Typed):
                    self._forget_handed_over(event.text)
                yield event
        elif kind == "assistant":
            yield from self._handed_over_messages()
            yield from _assistant_events(record)
        elif kind == "attachment":
            self._handed_over = []  # a version that logs attachments logs these as such, and says who sent them
            yield from _attachment_events(record)
        elif kind == "queue-operation":
            self._follow_queue(record)
        elif record.get("subtype") == "compact_boundary":
            yield Forgot(time_at(record))
        elif record.get("subtype") in _TURN_ENDS:
            yield TurnEnded(time_at(record))
        elif not _BOOKKEEPING.fullmatch(kind):
            yield Unknown()

    def _follow_queue(self, record: Record) -> None:
        """Follow the queue, which in older versions is the only trace of a message that was sent in mid-turn."""
        operation = record.get("operation")
        if operation == "enqueue" and not text_of(record.get("content")).startswith(_NOTIFICATIONS):
            self._queue.append(record)
        elif operation == "popAll":  # back into the input box
            self._queue = []
        elif operation == "dequeue":  # it starts a turn, and has a record of its own
            self._queue = self._queue[1:]
        elif operation == "remove" and self._queue:
            self._handed_over.append(self._queue.pop(0))

    def _forget_handed_over(self, text: str) -> None:
        self._handed_over = [held for held in self._handed_over if text_of(held.get("content")) != text]

    def _handed_over_messages(self) -> Iterator[Event]:
        handed_over = self._handed_over
        self._handed_over = []
        for record in handed_over:
            yield from _message(record, text_of(record.get("content")), is_aside=True)


def _assistant_events(record: Record) -> Iterator[Event]:
    message = record_at(record, "message")
    at = time_at(record)
    text = text_of(message.get("content"))
    if text.strip():
        yield Replied(text, at)
    for block in records_in(message.get("content")):
        if block.get("type") == "tool_use":
            name = string_at(block, "name")
            folder = string_at(record, "cwd")
            yield Called(
                name, record_at(block, "input"), folder, at, read_call, string_at(record, "sessionId")
            )
    if text and message.get("stop_reason") in _LAST_REPLIES:
        yield TurnEnded(at)


def _attachment_events(record: Record) -> Iterator[Event]:
    attachment = record_at(record, "attachment")
    if attachment.get("type") == "hook_additional_context":
        yield Injected(text_of(attachment.get("content")), time_at(record))
    elif attachment.get("type") == "queued_command" and _is_by_the_person(attachment):
        yield from _message(record, text_of(attachment.get("prompt")), is_aside=True)


def _user_events(record: Record) -> Iterator[Event]:
    if not _is_by_the_person(record):
        return
    content = record_at(record, "message").get("content")
    if not isinstance(content, str | list):
        yield Unknown()
        return
    results = [block for block in records_in(content) if block.get("type") == "tool_result"]
    text = text_of(content)
    if results:
        asides = [
            *map(_reason_for_refusing, results),
            *_own_answers(record_at(record, "toolUseResult")),
            text,
        ]
        for aside in asides:
            yield from _message(record, aside, is_aside=True)
    elif "planContent" in record or text.startswith(_PLAN):
        yield from _message(record, text.partition(_PLAN_FEEDBACK)[2])
    elif text.startswith(_NOTIFICATIONS):
        yield from _message(record, _BELOW_NOTIFICATION.sub("", text))
    elif not record.get("toolUseResult"):
        yield from _message(record, text)


def _is_by_the_person(marks: Record) -> bool:
    if any(marks.get(name) for name in _NOT_BY_THE_PERSON):
        return False
    return bool(record_at(marks, "origin").get("kind", "human") == "human")


def _reason_for_refusing(result: Record) -> str:
    """What the person typed on refusing a tool, or "" if this result is anything else."""
    if not result.get("is_error"):
        return ""
    text = text_of(result.get("content"))
    refusal = _REFUSAL.match(text)
    if not refusal or text.startswith(_NOT_A_REASON, refusal.end()):
        return ""
    return text[refusal.end() :]


def _own_answers(result: Record) -> Iterator[str]:
    """The answers to the agent's questions that the person typed, and didn't pick from its options."""
    answers = record_at(result, "answers")
    for question in records_in(result.get("questions")):
        answer = string_at(answers, string_at(question, "question"))
        for option in records_in(question.get("options")):
            label = re.escape(string_at(option, "label"))
            answer = re.sub(rf"(?:^|(?<=, )){label}(?:, |$)", "", answer)
        yield answer


def _message(record: Record, text: str, *, is_aside: bool = False) -> Iterator[Event]:
    if text.startswith((_INTERRUPTED, *_COMMAND_OUTPUT)):
        yield TurnEnded(time_at(record))
        return
    if text.lstrip().startswith("<command-"):  # as the prompt hook gets it: `/ustht ignore start`
        parts = dict(_COMMAND_PART.findall(text))
        text = f"/{parts.get('name', '').lstrip('/')} {parts.get('args', '')}"
    if text:
        # By its parent, a message that is sent again after a rewind is the same turn.
        turn = string_at(record, "parentUuid") or string_at(record, "uuid")
        yield Typed(text, time_at(record), turn, is_aside)

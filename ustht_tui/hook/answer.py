"""One call of a hook. Whatever goes wrong, the agent hears nothing of it, and the doctor does."""

import os
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from ustht_tui.agents.event import HookEvent, read_event
from ustht_tui.agents.prompts.person import persons_message
from ustht_tui.agents.tools import AGENTS, CODEX, UNKNOWN_TOOL
from ustht_tui.features.capture.ignoring import IgnoreInterval
from ustht_tui.features.capture.prompt import Hearing, hear
from ustht_tui.features.capture.typed_commands import note_typed_commands
from ustht_tui.features.conversations import inject as tell
from ustht_tui.features.conversations.log import Conversation, HookLog, Telling
from ustht_tui.features.conversations.origin import note_origin, origin_of, staying_with
from ustht_tui.features.recall.queries import recall
from ustht_tui.files import disk
from ustht_tui.files.document import cause_of
from ustht_tui.messages import Message, Refusal
from ustht_tui.session.kept_briefs import drop_lapsed
from ustht_tui.session.session import Session
from ustht_tui.text.ignoring import ignoring_in
from ustht_tui.text.tokens import estimate_tokens
from ustht_tui.text.typed import ends_of, typed_part

_LOCK_SECONDS = 1.5
_SAME_EVENT_SECONDS = 3
_QUERY_CHARACTERS = 1500
_NAMING_CHARACTERS = 10_000  # at each end of a prompt, where any word is looked up as a file
_HITS = 8
_SOURCES = ("mdbase", "cards", "memory")
_QUOTED_CHARACTERS = 200  # of a captured sentence, which the agent has whole in the prompt


def answer(words: Sequence[str], read_input: Callable[[], bytes], folder: str | None = None) -> str:
    """The reply for stdout, which may be empty. `folder` is that of `-C`. Never raises."""
    tool = words[0].lower() if words and words[0].lower() in AGENTS else UNKNOWN_TOOL
    call = None
    text = ""
    patience = disk.lock_wait.seconds
    disk.lock_wait.seconds = _LOCK_SECONDS
    try:
        if tool == UNKNOWN_TOOL or len(words) > 1:
            raise Refusal("hooks.wrong_words", words=" ".join(words)[:80])
        event = read_event(tool, read_input())
        tool = event.agent.name
        if event.in_subagent:  # its prompt is another agent's, and its conversation's id may be too
            return ""
        call = _Call(event, folder)
        text = call.answer()
        failure = call.hearing.failure
    except Refusal as refusal:
        failure = refusal.message
    except OSError as error:
        failure = Message("cli.system_error", path=error.filename or "", cause=cause_of(error))
    except Exception as error:  # only its kind, since its text may quote the prompt
        failure = Message("hooks.crashed", kind=type(error).__name__)
    finally:
        disk.lock_wait.seconds = patience
    with suppress(Exception):
        session = call.session if call else Session(_real(folder or "."))
        HookLog(session.state).note_run(tool, failure)
    return call.reply(text) if call else ""


def _real(folder: str) -> Path:
    return Path(os.path.realpath(folder))


def _first_folder(event: HookEvent, given: str | None) -> Path:
    """Where a conversation that no hook has seen yet began."""
    named = None if event.agent is CODEX else os.environ.get("CLAUDE_PROJECT_DIR")  # the others all set it
    first = _real(named or event.folder or given or ".")
    if given and not Session(first).store.exists:
        return _real(given)
    return first


class _Call:
    """One event, in the project where its conversation began."""

    def __init__(self, event: HookEvent, folder: str | None) -> None:
        self.event = event
        origin = origin_of(event.conversation)
        self._is_new = origin is None
        self._origin = origin or _first_folder(event, folder)
        current = _real(event.folder) if event.folder else self._origin
        self.session = Session(staying_with(self._origin, current))
        self.hearing = Hearing()
        self._log = HookLog(self.session.state)
        self._interval = IgnoreInterval(self.session, event)
        self._notices: list[Message] = []  # for the person
        message = ""
        if event.kind == "prompt":
            message = persons_message(
                event.agent, event.prompt, event.conversation, event.transcript, self._origin
            )
        self._typed = typed_part(message)
        self._ignoring = ignoring_in(message)

    def answer(self) -> str:
        """Do all that the event asks for, and return what the agent is told."""
        self._note_at_once()
        if not self.session.read_store().define.skill:
            raise Refusal("session.skill_off")
        try:
            with self._log.conversation(self.event.conversation) as conversation:
                return self._logged_answer(conversation)
        except OSError:
            if self.event.kind != "start":  # without the log, every prompt would get the whole brief
                raise
            return tell.start_text(self.session, self.event.agent)

    def reply(self, text: str) -> str:
        notices = dict.fromkeys([*self._notices, *self.hearing.notices])
        said = "\n".join(notice.render(self.session.settings.language) for notice in notices)
        return self.event.reply(text, said)

    def _note_at_once(self) -> None:
        """Record what must hold even if the rest fails. An ignore comes first, since it waits for no lock."""
        if self._ignoring.onward:
            self._set_interval(is_open=True)
        elif self.event.continues and self._is_new:
            with suppress(OSError):
                self._interval.inherit()
        note_origin(self.event.conversation, self._origin)
        if self._typed:
            self._note_typed()

    def _note_typed(self) -> None:
        """Record what only the person may ask for. `self._typed` is their message."""
        if self._ignoring.onward is False:
            self._set_interval(is_open=False)
        if self.session.store.exists:
            with suppress(OSError, Refusal):  # then what the agent runs waits for review
                note_typed_commands(self.session, self.event.agent.name, self.event.conversation, self._typed)

    def _set_interval(self, is_open: bool) -> None:
        try:
            self._interval.set(is_open)
        except OSError as error:
            self._notices.append(Message("hooks.interval_unrecorded", cause=cause_of(error)))

    def _logged_answer(self, conversation: Conversation) -> str:
        session = self.session
        event = self.event
        draft = tell.Draft(session, event.agent)
        now = time.time()
        occasion = (event.source or "startup") if event.kind == "start" else "prompt"
        repeated = occasion == conversation.last_event and 0 <= now - conversation.seen < _SAME_EVENT_SECONDS
        conversation.tool = event.agent.name
        conversation.seen = now
        conversation.last_event = occasion
        if event.kind == "start" and repeated:
            return ""
        known = conversation.version
        if _has_forgotten(event, conversation) and event.can_tell:
            tell.tell_start(session, draft, event.agent, conversation)
        elif event.can_tell:
            tell.tell_changes(session, draft, conversation)
        if event.kind == "start" or conversation.version != known:
            drop_lapsed(session)  # only now: the agent has loaded the file as it was
        if self._typed:
            self._answer_typed(draft, conversation)
        logged = draft.text  # the log keeps nothing of a prompt
        if logged:
            _quote(draft, self.hearing.captured)
            tell.remember(conversation, draft)
            conversation.note(Telling(now, occasion, estimate_tokens(draft.text), list(draft.told), logged))
        return draft.text

    def _answer_typed(self, draft: tell.Draft, conversation: Conversation) -> None:
        session = self.session
        query = self._typed[:_QUERY_CHARACTERS]
        hits = recall(
            session,
            query,
            limit=_HITS,
            sources=_SOURCES,
            strict=True,
            model=False,
            reader=self.event.agent.name,
        )
        ignoring = self._ignoring
        if self._is_in_interval(conversation):
            ignoring = ignoring._replace(this=True)
        in_force = [hit.bare for hit in hits if hit.source == "mdbase"]
        self.hearing = hear(session, self._log, conversation, self._typed, ignoring, in_force)
        if self.event.can_tell:
            tell.tell_for_files(session, draft, conversation, ends_of(self._typed, _NAMING_CHARACTERS))
            tell.tell_bearing(draft, conversation, hits)
            if self.hearing.took_back:
                draft.add("hooks.taken_back")
            if self.hearing.captured:
                draft.add("hooks.captured", count=len(self.hearing.captured))

    def _is_in_interval(self, conversation: Conversation) -> bool:
        if self._ignoring.onward is False:
            conversation.ignoring = False
        self._interval.check_guess()
        is_open = self._interval.is_open
        if is_open and self._interval.is_guessed and self.session.store.define.instant:
            self._notices.append(Message("hooks.interval_guessed", call=self.event.agent.call))
        return is_open or conversation.ignoring


def _quote(draft: tell.Draft, captured: list[str]) -> None:
    """Add what was captured, as quotations: list items would read as entries in force."""
    for number, text in enumerate(captured):
        quoted = "> " + " ".join(text.split())
        if len(quoted) > _QUOTED_CHARACTERS:
            quoted = quoted[:_QUOTED_CHARACTERS] + "…"
        if draft.size([quoted]) > draft.room:
            draft.add("hooks.more_captured", count=len(captured) - number)
            break
        draft.lines.append(quoted)


def _has_forgotten(event: HookEvent, conversation: Conversation) -> bool:
    """Whether the agent's context lacks what it was told, if it ever was."""
    hooks = event.agent.hooks
    compacted = bool(hooks.compaction_mark) and _transcript_gained(event, conversation, hooks.compaction_mark)
    restarted = event.kind == "start" and not (event.source == "resume" and hooks.resume_keeps_context)
    return restarted or compacted or not conversation.version


def _transcript_gained(event: HookEvent, conversation: Conversation, mark: bytes) -> bool:
    if event.kind != "prompt" or not event.transcript or not os.path.isfile(event.transcript):
        return False
    with suppress(OSError), open(event.transcript, "rb") as file:
        start, conversation.transcript_read = conversation.transcript_read, os.fstat(file.fileno()).st_size
        file.seek(start if start <= conversation.transcript_read else 0)
        return bool(start) and any(mark in line for line in file)
    return False

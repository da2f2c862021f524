"""One call of a hook. Whatever goes wrong, the agent hears nothing of it, and the doctor does."""

import os
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from ustht_tui.agents.tools import AGENTS
from ustht_tui.files import disk
from ustht_tui.files.document import cause_of
from ustht_tui.messages import Message, Refusal
from ustht_tui.text.tokens import estimate_tokens
from ustht_tui.text.typed import typed_part
from ustht_tui.workspace.hooks import tell
from ustht_tui.workspace.hooks.event import HookEvent, read_event
from ustht_tui.workspace.hooks.hear import hear, ignoring_in
from ustht_tui.workspace.hooks.log import Conversation, HookLog, Telling
from ustht_tui.workspace.recall.queries import recall
from ustht_tui.workspace.session import Session

UNKNOWN_TOOL = "unknown"
_LOCK_SECONDS = 1.5
_SAME_EVENT_SECONDS = 3
_QUERY_CHARACTERS = 1500
_HITS = 8


def answer(words: Sequence[str], read_input: Callable[[], bytes], folder: str = ".") -> str:
    """The reply for stdout, which may be empty. Never raises."""
    tool = words[0].lower() if words and words[0].lower() in AGENTS else UNKNOWN_TOOL
    session, failure, reply, patience = None, None, "", disk.lock_wait.seconds
    mishaps: list[Message] = []  # that didn't keep the agent from being told
    disk.lock_wait.seconds = _LOCK_SECONDS
    try:
        if tool == UNKNOWN_TOOL or len(words) > 1:
            raise Refusal("hooks.wrong_words", words=" ".join(words)[:80])
        event = read_event(tool, read_input())
        tool, session = (
            event.agent.name,
            _session_in(event.folder, os.environ.get("CLAUDE_PROJECT_DIR"), folder),
        )
        reply = event.reply(text) if (text := _answer(session, event, mishaps)) else ""
        failure = next(iter(mishaps), None)
    except Refusal as refusal:
        failure = refusal.message
    except OSError as error:
        failure = Message("cli.system_error", path=error.filename or "", cause=cause_of(error))
    except Exception as error:  # only its kind, since its text may quote the prompt
        failure = Message("hooks.crashed", kind=type(error).__name__)
    disk.lock_wait.seconds = patience
    with suppress(Exception):
        HookLog((session or _session_in(folder)).state).note_run(tool, failure)
    return reply


def _session_in(*folders: str | None) -> Session:
    """The first that has a store: an agent may have changed to a folder outside its project."""
    sessions = []
    for folder in filter(None, folders):
        sessions.append(Session(Path(os.path.realpath(folder))))
        if sessions[-1].store.exists:
            return sessions[-1]
    return sessions[0]


def _answer(session: Session, event: HookEvent, mishaps: list[Message]) -> str:
    log = HookLog(session.state)
    if not session.read_store().define.skill:
        with log.conversation(
            event.conversation
        ) as conversation:  # it may be on again before the interval ends
            conversation.ignoring = ignoring_in(typed_part(event.prompt), conversation.ignoring).onward
        raise Refusal("session.skill_off")
    try:
        return _logged_answer(session, event, log, mishaps)
    except OSError:
        if event.kind != "start":  # without the log, every prompt would get the whole brief
            raise
        return tell.start_text(session, event.agent)


def _logged_answer(session: Session, event: HookEvent, log: HookLog, mishaps: list[Message]) -> str:
    draft, now = tell.Draft(session, event.agent), time.time()
    with log.conversation(event.conversation) as conversation:
        occasion = (event.source or "startup") if event.kind == "start" else "prompt"
        repeated = occasion == conversation.last_event and 0 <= now - conversation.seen < _SAME_EVENT_SECONDS
        conversation.tool, conversation.seen, conversation.last_event = event.agent.name, now, occasion
        if event.kind == "start" and repeated:
            return ""
        known = conversation.version
        if _has_forgotten(event, conversation) and event.can_tell:
            tell.tell_start(session, draft, event.agent, conversation)
        elif event.can_tell:
            tell.tell_changes(session, draft, conversation)
        if event.kind == "start" or conversation.version != known:
            session.drop_lapsed()  # only now: the agent has loaded the file as it was
        if event.kind == "prompt":
            typed = typed_part(event.prompt)
            query = typed[:_QUERY_CHARACTERS]
            hits = recall(
                session,
                query,
                limit=_HITS,
                sources=("mdbase", "cards", "memory"),
                strict=True,
                model=False,
                reader=event.agent.name,
            )
            try:
                heard = hear(
                    session, log, conversation, typed, [h.bare for h in hits if h.source == "mdbase"]
                )
            except Refusal as refusal:
                heard = None
                mishaps.append(refusal.message)
            if event.can_tell:
                tell.tell_for_files(session, draft, conversation, typed)
                tell.tell_bearing(draft, conversation, hits)
                if heard:
                    draft.add(heard.code, **heard.values)
        if text := draft.text:
            tell.remember(conversation, draft)
            conversation.note(Telling(now, occasion, estimate_tokens(text), list(draft.told), text))
    return text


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

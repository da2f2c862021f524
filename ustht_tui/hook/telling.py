"""What a start and a prompt have in common: bringing the agent up to date, and logging what it was told."""

from __future__ import annotations

import os
import time
from contextlib import AbstractContextManager, suppress

from ustht_tui.features.conversations.conversation import (
    WAITING,
    WORKING,
    Conversation,
    ConversationLog,
    Telling,
    open_log,
)
from ustht_tui.features.conversations.process import agent_process
from ustht_tui.hook.call import Call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ustht_tui.features.conversations.draft import Carrier, Draft

_TWIN_SECONDS = 20  # to wait for another call of the same conversation, which may be rebuilding the index
_BYTES_A_PROMPT = 20_000  # of the agent's own log, which count as much as one prompt


def open_own_log(call: Call) -> AbstractContextManager[ConversationLog]:
    return open_log(call.places.state, call.event.conversation, wait=_TWIN_SECONDS, subagent=call.subagent)


def note_event(call: Call, log: ConversationLog, occasion: str, *, has_forgotten: bool) -> None:
    """Log the event before any slow work, so that if this call fails or is killed, the next one tells the brief."""
    if has_forgotten and occasion in ("compact", "prompt", "tool"):
        call.note("compacted")
    conversation = log.conversation
    conversation.tool = call.event.agent.name
    conversation.seen = time.time()
    conversation.last_event = occasion
    conversation.parts = []  # their entries are still owed
    if has_forgotten:
        conversation.version = ""
    _note_whereabouts(call, conversation)
    _note_progress(conversation, occasion)
    log.save()


def _note_whereabouts(call: Call, conversation: Conversation) -> None:
    """Record whether the agent is at work, and where its own log, its folder and its process are."""
    event = call.event
    if event.kind != "start" or event.prompt:
        conversation.state = WORKING
    elif event.source != "compact":
        conversation.state = WAITING
    if call.subagent:
        return
    conversation.transcript = event.transcript or conversation.transcript
    if not event.is_of_tool:
        conversation.folder = event.folder or call.origin
        if event.kind == "start":  # it may be resumed in another process
            conversation.process = ""
        conversation.process = agent_process(event.agent.name, conversation.process)


def _note_progress(conversation: Conversation, occasion: str) -> None:
    """Record how far the conversation has come. One prompt can set off hours of work, so the agent's log counts too."""
    if occasion == "prompt":
        conversation.prompts += 1
    conversation.progress = conversation.prompts
    with suppress(OSError, ValueError):
        conversation.progress += os.path.getsize(conversation.transcript) // _BYTES_A_PROMPT


def new_draft(call: Call) -> Draft:
    from ustht_tui.features.conversations.draft import Draft

    return Draft(call.prepared.language, call.event.agent)


def is_behind(call: Call, conversation: Conversation) -> bool:
    """Whether the agent lacks the brief, or a change since, and this event can tell it."""
    if not call.event.can_tell:
        return False
    return call.prepared.version != conversation.version or bool(conversation.owed)


def catch_up(call: Call, draft: Draft, conversation: Conversation) -> None:
    """Add the brief if the agent lacks it, and otherwise what has changed."""
    from ustht_tui.features.conversations import inject
    from ustht_tui.messages import Message
    from ustht_tui.session.kept_briefs import drop_lapsed

    session = call.session
    session.read_store()
    draft.carrier = _carrier(call, conversation)
    if conversation.version:
        inject.tell_changes(session, draft, conversation)
    else:
        if session.settings.store_left_out and not call.subagent:
            call.notices.append(Message("setup.unaccepted"))
        inject.tell_start(session, draft, call.event.agent, conversation)
    drop_lapsed(session)  # only now: the agent has loaded the file as it was


def _carrier(call: Call, conversation: Conversation) -> Carrier:
    """What our hooks deliver at this event. A running agent may keep the cap that they had when it started."""
    from ustht_tui.features.conversations.room import room_of

    event = call.event
    carrier = room_of(call.session, event.agent, event.name).carrier
    if not conversation.tellings or event.source == "resume":
        conversation.cap = carrier.cap
    return carrier._replace(cap=min(carrier.cap, conversation.cap or event.agent.hooks.cap))


def send(call: Call, log: ConversationLog, draft: Draft, captured: Sequence[str] = ()) -> None:
    """Deliver the draft with quotations of what was captured, and only then log it as told."""
    if not draft.lines:
        log.save()
        return
    logged = draft.text  # the log keeps nothing of a prompt
    draft.add_quotations(captured)
    call.send(draft.text)
    log.conversation.parts = [(part.text, part.told) for part in draft.later]
    note_told(log, draft.text, logged, draft.told)


def note_told(log: ConversationLog, sent: str, logged: str, told: dict[str, str]) -> None:
    """Log a text that was delivered, with the entries in it by their keys."""
    from ustht_tui.features.conversations.draft import MAX_LINE
    from ustht_tui.text.tokens import estimate_tokens

    conversation = log.conversation
    for key, text in told.items():
        conversation.knows[key] = text[:MAX_LINE]
    conversation.owed = [key for key in conversation.owed if key not in told]
    telling = Telling(
        conversation.seen,
        conversation.last_event,
        estimate_tokens(sent),
        list(told),
        logged,
        conversation.progress,
    )
    conversation.seen = time.time()  # a second call for this event may have been waiting until now
    log.save(telling)

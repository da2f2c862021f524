"""The start of a conversation, or of its context after a resume, a clear or a compaction: tell the brief."""

import time
from contextlib import suppress

from ustht_tui.features.capture.ignoring import IgnoreInterval
from ustht_tui.features.conversations.conversation import Conversation, ConversationLog
from ustht_tui.features.conversations.inject import start_text
from ustht_tui.features.conversations.origin import note_origin
from ustht_tui.hook import telling
from ustht_tui.hook.call import Call

_SAME_EVENT_SECONDS = 3


def handle(call: Call) -> None:
    event = call.event
    if event.continues and call.is_first:
        with suppress(OSError):
            IgnoreInterval(event, call.places.state, call.places.store_state).inherit()
    note_origin(event.conversation, call.origin)
    call.require_store()
    try:
        with telling.open_own_log(call) as log:
            _tell(call, log)
    except OSError:
        if call.reply:
            raise
        call.send(start_text(call.session, event.agent))  # a start can do without the log


def _tell(call: Call, log: ConversationLog) -> None:
    event = call.event
    occasion = event.source or "startup"
    if _was_just_answered(call, log.conversation, occasion):
        return
    keeps_context = event.source == "resume" and event.agent.hooks.resume_keeps_context
    telling.note_event(call, log, occasion, has_forgotten=not keeps_context)
    draft = telling.new_draft(call)
    telling.catch_up(call, draft, log.conversation)
    telling.send(call, log, draft)


def _was_just_answered(call: Call, conversation: Conversation, occasion: str) -> bool:
    """Whether another call has told the brief for this event, as happens where two settings files hold our hook."""
    is_recent = call.began / 1e9 - _SAME_EVENT_SECONDS < conversation.seen <= time.time()
    return is_recent and occasion == conversation.last_event and bool(conversation.version)

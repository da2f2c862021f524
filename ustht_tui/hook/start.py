"""The start of a conversation, or of its context after a resume, a clear or a compaction: tell the brief."""

from contextlib import suppress

from ustht_tui.features.capture.ignoring import IgnoreInterval
from ustht_tui.features.conversations.conversation import ConversationLog
from ustht_tui.features.conversations.origin import note_origin
from ustht_tui.hook import parts, telling
from ustht_tui.hook.call import Call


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
        _tell_without_log(call)


def _tell_without_log(call: Call) -> None:
    """Send the part with this hook's own number, since no log can hand the parts out."""
    from ustht_tui.features.conversations.inject import start_parts

    texts = start_parts(call.session, call.event.agent)
    if call.part <= len(texts):
        call.send(texts[call.part - 1])


def _tell(call: Call, log: ConversationLog) -> None:
    event = call.event
    occasion = event.source or "startup"
    if parts.follow_on(call, log, occasion):
        return
    if event.agent.hooks.starts_beside_prompt:
        call.was_compacted(log.conversation)  # so that the prompt doesn't answer an earlier compaction too
    keeps_context = event.source == "resume" and event.agent.hooks.resume_keeps_context
    telling.note_event(call, log, occasion, has_forgotten=not keeps_context)
    draft = telling.new_draft(call)
    telling.catch_up(call, draft, log.conversation)
    if occasion == "startup" and not call.prepared.instant:
        _say_capture_is_off(call)
    telling.send(call, log, draft)


def _say_capture_is_off(call: Call) -> None:
    """Tell a person who has capture on for every project that this one's store has it off."""
    from ustht_tui.features.setup.capture_off import is_off_unasked
    from ustht_tui.messages import Message

    if is_off_unasked(call.session):
        call.notices.append(Message("waiting.captures_nothing"))

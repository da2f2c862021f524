"""One event that several of our hooks answer: with the parts of a long brief, or from two files of settings.

They run at once. Whichever gets the conversation's log first works out every part, from one reading of the store,
sends the first and leaves the rest in the log. Each of the others sends the next one, if there is any.
"""

from __future__ import annotations

import time

from ustht_tui.features.conversations.conversation import Conversation, ConversationLog
from ustht_tui.hook import telling
from ustht_tui.hook.call import Call

_SAME_EVENT_SECONDS = 3


def follow_on(call: Call, log: ConversationLog, occasion: str) -> bool:
    """If another call has answered this event, send the next part that it left, and return True.

    Otherwise the caller answers it, with `telling.note_event` and `telling.send`.
    """
    conversation = log.conversation
    if not _was_answered(call, conversation, occasion):
        conversation.answered = [call.part]
        return False
    conversation.answered = [*conversation.answered, call.part]
    if conversation.parts:
        text, told = conversation.parts[0]
        call.send(text)
        conversation.parts = conversation.parts[1:]
        telling.note_told(log, text, text, told)
    else:
        log.save()
    return True


def _was_answered(call: Call, conversation: Conversation, occasion: str) -> bool:
    event = call.event
    if event.agent.hooks.starts_beside_prompt and event.kind == "start" and event.sent_at:
        # The prompt's hook may have run between two of the start's, and be the last event.
        return any(told.occasion == occasion and told.at >= event.sent_at for told in conversation.tellings)
    if occasion != conversation.last_event or not conversation.version:
        return False
    if conversation.answered and call.part not in conversation.answered:  # however slow it was to start
        return True
    return call.began / 1e9 - _SAME_EVENT_SECONDS < conversation.seen <= time.time()

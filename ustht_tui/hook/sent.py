"""A prompt as the model is about to get it: put our text back if another hook's took its place."""

from ustht_tui.features.conversations.conversation import WORKING, Conversation, peek_log
from ustht_tui.hook.call import Call


def handle(call: Call) -> None:
    event = call.event
    if event.in_subagent or not call.has_rules():
        return
    text = _told_at_this_prompt(peek_log(call.places.state, event.conversation))
    if not text:
        return
    opening = text.partition("\n")[0]
    if event.sent_prompt.count(opening) <= event.prompt.count(opening):  # the person may have pasted one
        call.send(f"{event.sent_prompt}\n\n{text}")


def _told_at_this_prompt(conversation: Conversation) -> str:
    if conversation.state != WORKING:
        return ""
    for telling in conversation.tellings:
        if telling.occasion == "prompt" and telling.progress == conversation.progress:
            return telling.text
    return ""

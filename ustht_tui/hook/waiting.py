"""The one line by which the person learns, in the agent's own screen, that something waits for their review.

It gives only numbers, and comes when one of them has risen since the conversation's last event.
"""

from __future__ import annotations

from ustht_tui.features.conversations.conversation import Conversation
from ustht_tui.hook.call import Call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ustht_tui.messages import Message


def show_news(call: Call, conversation: Conversation, captured: int = 0) -> None:
    """Add the line if there is news. `captured` counts what this call has added since it was prepared."""
    waiting = dict(call.prepared.waiting)
    if captured:
        waiting["thoughts"] = waiting.get("thoughts", 0) + captured
    has_risen = any(count > conversation.waiting.get(kind, 0) for kind, count in waiting.items())
    conversation.waiting = waiting
    if captured or has_risen:
        call.notices.append(_line(waiting, captured))


def _line(waiting: dict[str, int], captured: int) -> Message:
    from ustht_tui.messages import Message

    codes = {"thoughts": "events.thoughts", "changes": "events.changes", "proposals": "events.proposals"}
    listed, *others = [Message(code, count=waiting[kind]) for kind, code in codes.items() if kind in waiting]
    for other in others:
        listed = Message("events.and", first=listed, second=other)
    if captured:
        return Message("events.captured", count=captured, waiting=listed)
    return Message("events.waiting", waiting=listed)

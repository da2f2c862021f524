"""An agent stops: its turn is over, it asks the person for permission, or its conversation ends. Nothing is told."""

import time

from ustht_tui.features.conversations.conversation import ASKING, ENDED, WAITING, open_log, peek_log
from ustht_tui.hook.call import Call

_STATES = {"turn_end": WAITING, "asking": ASKING, "subagent_end": ENDED, "end": ENDED}


def handle(call: Call) -> None:
    event = call.event
    if call.is_first or not call.has_rules():
        return
    subagent = ""  # what a subagent asks, the person answers in its parent's screen
    if event.kind != "asking":
        subagent = event.subagent
    if event.kind == "subagent_end" and not subagent:
        return
    if not peek_log(call.places.state, event.conversation, subagent).tool:
        return
    with open_log(call.places.state, event.conversation, subagent=subagent) as log:
        log.conversation.state = _STATES[event.kind]
        log.conversation.seen = time.time()
        log.conversation.last_event = event.kind
        log.save()

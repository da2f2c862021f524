"""The start of a subagent: tell it the brief. It has a log of its own, so its parent is still told everything."""

from ustht_tui.config.user_folders import short_name
from ustht_tui.features.conversations.conversation import Conversation, peek_log
from ustht_tui.hook import parts, telling
from ustht_tui.hook.call import Call

_OCCASION = "subagent"


def handle(call: Call) -> None:
    if not (call.subagent and call.has_rules()):
        return
    occasion = call.event.source or _OCCASION
    with telling.open_own_log(call) as log:
        if parts.follow_on(call, log, occasion):
            return
        conversation = log.conversation
        if not conversation.tool:
            _inherit(call, conversation)
        telling.note_event(call, log, occasion, has_forgotten=call.event.source == "compact")
        draft = telling.new_draft(call)
        telling.catch_up(call, draft, conversation)
        telling.send(call, log, draft)


def _inherit(call: Call, conversation: Conversation) -> None:
    """Record its role and its parent, and if it begins with the parent's history, what that holds of the rules."""
    event = call.event
    conversation.role = event.subagent_type or _OCCASION
    parent, is_fork = event.agent.hooks.parent_of(event.transcript)
    if parent:
        conversation.parent = parent
    if not is_fork:
        return
    if conversation.parent == event.conversation:
        inherited = peek_log(call.places.state, event.conversation)
    else:
        inherited = peek_log(call.places.state, event.conversation, conversation.parent)
    conversation.version = inherited.version
    conversation.in_force = inherited.in_force
    conversation.owed = inherited.owed
    conversation.knows = {key: text for key, text in inherited.knows.items() if key.startswith("mdbase:")}


def handle_task(call: Call) -> None:
    """Follow a subagent that has no events of its own, by the hooks before and after the tool that runs it.

    In between, its parent's log lists it. Both hooks know it by its task, which the second gets below our text.
    """
    from ustht_tui.text.typed import CLOSING

    task = call.event.tool_call.task
    name = short_name(task.rpartition(CLOSING)[2].strip())
    with telling.open_own_log(call) as log:
        running = log.conversation.subagents
        subagent = f"{name}-{call.began}"
        if call.event.hands_over_task:
            running.append(subagent)
        else:
            alike = [each for each in running if each.startswith(name)]
            if alike:
                running.remove(alike[0])
        telling.note_event(call, log, "tool", has_forgotten=False)
    if call.event.hands_over_task:
        call.subagent = subagent
        handle(call)

"""A call of one of the agent's tools: check the guards, tell the rules for its files, and show what has come to wait.

Most calls need none of that, and `glance.py` keeps those from getting here.
"""

from ustht_tui.hook import glance, guarding, subagent, telling, waiting
from ustht_tui.hook.call import Call


def handle(call: Call) -> None:
    if call.event.needs_naming:
        _note_command(call)
    if not call.has_rules() or guarding.has_stopped(call):
        return
    if call.event.tool_call.task:
        subagent.handle_task(call)
        return
    marks = glance.marks_for_files(call)
    running = []
    if not call.subagent:
        with telling.open_own_log(call) as log:
            waiting.show_news(call, log.conversation)
            telling.note_event(call, log, "tool", has_forgotten=False)
            running = log.conversation.subagents
    if running:
        call.subagent = running[-1]
    if marks:
        _tell(call, marks, again=len(running) > 1)


def _note_command(call: Call) -> None:
    """Let a `ustht` command find out which conversation runs it."""
    from ustht_tui.features.conversations.running_commands import end_command, note_command

    event = call.event
    if event.kind == "before_tool":
        note_command(event.agent.name, event.conversation, event.tool_call.command)
    else:
        end_command(event.agent.name, event.conversation, event.tool_call.command)


def _tell(call: Call, marks: dict[str, str], *, again: bool) -> None:
    """Tell the rules with these marks. `again` is for when any of several subagents may have made the call."""
    from ustht_tui.features.conversations import relevant
    from ustht_tui.features.recall import queries

    scoped = queries.in_force(call.index, with_globs=True)
    entries = [entry for entry in scoped if relevant.mark_key(entry) in marks]
    with telling.open_own_log(call) as log:
        conversation = log.conversation
        has_forgotten = call.was_compacted(conversation)
        telling.note_event(call, log, "tool", has_forgotten=has_forgotten)
        draft = telling.new_draft(call)
        if has_forgotten:
            telling.catch_up(call, draft, conversation)
        if not again:
            entries = relevant.unmarked(conversation, entries)
        relevant.tell_scoped(draft, conversation, entries, "events.for_this_file")
        telling.send(call, log, draft)

"""A call of one of the agent's tools: tell the rules for its files, and show the person what has come to wait.

An agent makes many calls, and most need no reply. Those take no lock and write nothing.
"""

from __future__ import annotations

from ustht_tui.features.conversations.conversation import Conversation, peek_log
from ustht_tui.hook.call import Call


def handle(call: Call) -> None:
    event = call.event
    if "ustht" in event.tool_call.command and not event.agent.signs.conversation:
        _note_command(call)
    if not call.has_rules():
        return
    if event.tool_call.task:
        from ustht_tui.hook import subagent

        subagent.handle_task(call)
        return
    marks = _marks_for_files(call)
    if call.subagent and not marks:
        return
    conversation = peek_log(call.places.state, event.conversation, call.subagent)
    if not call.subagent and call.prepared.waiting != conversation.waiting:
        _show_news(call)
    if marks:
        _tell_if_due(call, conversation, marks)


def _note_command(call: Call) -> None:
    """Let a `ustht` command find out which conversation runs it."""
    from ustht_tui.features.conversations.running_commands import end_command, note_command

    event = call.event
    if event.kind == "before_tool":
        note_command(event.agent.name, event.conversation, event.tool_call.command)
    else:
        end_command(event.agent.name, event.conversation, event.tool_call.command)


def _marks_for_files(call: Call) -> dict[str, str]:
    """The marks of the rules that are for one of the call's files, if this event can tell any."""
    scoped = call.prepared.scoped
    if not (scoped and call.event.can_tell and call.event.tool_call.paths):
        return {}
    from ustht_tui.text.globs import applies

    found = {}
    for path in filter(None, map(call.places.in_project, call.event.tool_call.paths)):
        for globs, marks in scoped.items():
            if applies(globs.split("\n"), path):
                found.update(marks)
    return found


def _show_news(call: Call) -> None:
    from ustht_tui.hook import telling, waiting

    with telling.open_own_log(call) as log:
        waiting.show_news(call, log.conversation)
        telling.note_event(call, log, "tool", has_forgotten=False)


def _tell_if_due(call: Call, conversation: Conversation, marks: dict[str, str]) -> None:
    """Tell whoever made the call, unless it has had all of these rules.

    Where several subagents that can't be told apart may have made it, the rules are told each time.
    """
    if conversation.subagents:
        call.subagent = conversation.subagents[-1]
        if len(conversation.subagents) > 1:
            _tell(call, marks, again=True)
            return
        conversation = peek_log(call.places.state, call.event.conversation, call.subagent)
    if not marks.items() <= conversation.knows.items() or call.was_compacted(conversation):
        _tell(call, marks)


def _tell(call: Call, marks: dict[str, str], *, again: bool = False) -> None:
    from pathlib import Path

    from ustht_tui.config.settings import Settings
    from ustht_tui.features.conversations import relevant
    from ustht_tui.features.recall import queries
    from ustht_tui.features.recall.index import Index
    from ustht_tui.hook import telling

    index = Index(Settings(Path(call.places.project)), Path(call.places.state))
    entries = [
        entry for entry in queries.in_force(index, with_globs=True) if relevant.mark_key(entry) in marks
    ]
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

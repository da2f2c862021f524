"""Before a tool runs: stop a call that breaches a guard. `glance.py` keeps the calls that breach none from here.

The conversation's own log holds what guards remember, for its subagents too: all of them edit the same files.
"""

from __future__ import annotations

import os
import time
import zlib

from ustht_tui.features.conversations.conversation import Conversation, ConversationLog, open_log
from ustht_tui.hook import glance
from ustht_tui.hook.call import Call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ustht_tui.features.conversations.draft import Draft
    from ustht_tui.features.guards.findings import Breach

_WAIT_SECONDS = 20  # for the log, which subagents at work share
_MAX_WHAT = 200  # characters of a command or a path that are quoted
_MAX_REMEMBERED = 20  # of the calls that breached a guard


def has_stopped(call: Call) -> bool:
    """Check the call, and reply if a guard stops it."""
    if not glance.armed_for(call):
        return False
    with open_log(call.places.state, call.event.conversation, wait=_WAIT_SECONDS) as log:
        conversation = log.conversation
        conversation.tool = call.event.agent.name
        _look_up_results(call, conversation)
        findings = glance.findings_for(call, conversation.steps)
        is_stopped = bool(findings.breaches) and _answer(call, log, findings.breaches)
        if not is_stopped:
            conversation.steps = findings.steps
            _await_results(call, conversation, findings.at_stake)
        log.save()
    return is_stopped


def _await_results(call: Call, conversation: Conversation, keys: list[str]) -> None:
    """Note where the result of these guards' step will stand, if no event will tell it."""
    event = call.event
    if event.agent.hooks.logs_failures and event.transcript and event.call_id:
        calls = conversation.step_calls | {key: [event.transcript, event.call_id] for key in keys}
        conversation.step_calls = {key: calls[key] for key in calls if conversation.steps.get(key, True)}


def _look_up_results(call: Call, conversation: Conversation) -> None:
    """Count a step as not done if the agent's log now says that it failed."""
    running = {}
    for key, place in conversation.step_calls.items():
        has_failed = call.event.agent.hooks.logged_failure(*place)
        if has_failed is None:
            running[key] = place
        elif has_failed:
            conversation.steps = {**conversation.steps, key: False}
    conversation.step_calls = running


def _answer(call: Call, log: ConversationLog, breaches: list[Breach]) -> bool:
    """Stop the call or let it through, and note which. Returns whether it was stopped."""
    conversation = log.conversation
    earlier = _answer_of_twin(call, conversation)
    if earlier is not None:
        return earlier
    holding = [one for one in breaches if _reminder(call, conversation, one) not in conversation.reminded]
    is_stopped = bool(holding) and not _use_allowance(conversation, holding)
    if is_stopped:
        _stop(call, conversation, holding)
    conversation.guarded_calls = {**_latest(conversation.guarded_calls), call.event.call_id: is_stopped}
    log.save()
    if is_stopped:
        _note(call, "stopped", holding)
    else:
        _note(call, "let_through", breaches)
    return is_stopped


def _latest(calls: dict[str, bool]) -> dict[str, bool]:
    return dict(list(calls.items())[-_MAX_REMEMBERED:])


def _answer_of_twin(call: Call, conversation: Conversation) -> bool | None:
    """Whether our other hook stopped this very call, where both the user's and the project's settings have one."""
    event = call.event
    if not event.call_id or event.call_id not in conversation.guarded_calls:
        return None
    from ustht_tui.features.setup.installed import installed_hooks

    hooks = installed_hooks(call.session.folder, event.agent)
    if sum(hook.event == event.name for hook in hooks) < 2:
        return None
    return bool(conversation.guarded_calls[event.call_id])


def _reminder(call: Call, conversation: Conversation, breach: Breach) -> str:
    """What the log holds once this agent has had the reminder. A subagent doesn't see its parent's."""
    return " ".join([breach.armed.key, call.subagent, *conversation.subagents[-1:]])


def _fingerprint(breach: Breach) -> str:
    """The same for a call's second try. A commit's message may be worded anew."""
    if breach.armed.guard.kind == "needs":
        return breach.armed.key
    return f"{breach.armed.key} {zlib.crc32(ascii(breach.what).encode()):08x}"


def _use_allowance(conversation: Conversation, breaches: list[Breach]) -> bool:
    """Whether the person has allowed this call, which uses their leave up."""
    from ustht_tui.features.guards.stops import stop_in

    stop = stop_in(conversation)
    if not (stop and stop.is_allowed and set(map(_fingerprint, breaches)) <= set(stop.breaches)):
        return False
    conversation.stop = []
    return True


def _stop(call: Call, conversation: Conversation, breaches: list[Breach]) -> None:
    from ustht_tui.features.guards.stops import Stop
    from ustht_tui.messages import Message

    firm = [one for one in breaches if not one.armed.guard.remind]
    reminders = [_reminder(call, conversation, one) for one in breaches if one.armed.guard.remind]
    if firm:
        what = _quoted(firm[0])
        rules = [one.armed.rule for one in firm]
        stop = Stop(time.time(), call.event.conversation, what, rules, list(map(_fingerprint, firm)))
        conversation.stop = list(stop)
        call.notices.append(Message("guards.shown", what=what, call=call.event.agent.call))
    call.send(_reason(call, breaches, is_firm=bool(firm)), stopping=True)
    conversation.reminded = [*conversation.reminded, *reminders]


def _reason(call: Call, breaches: list[Breach], *, is_firm: bool) -> str:
    """What the agent reads: each rule in the person's words, what broke it, and what to do now."""
    from ustht_tui.features.recall import queries
    from ustht_tui.messages import Message
    from ustht_tui.store.scope import describe_guard
    from ustht_tui.text.secrets import for_agents

    language = call.prepared.language
    texts = {entry.id: entry.text for entry in queries.guarded(call.index)}
    lines = [Message("guards.stopped").render(language)]
    for breach in breaches:
        because = Message("guards.because", guard=describe_guard(breach.armed.guard), what=_quoted(breach))
        lines.append("- " + texts[breach.armed.rule].replace("\n", "\n  "))
        lines.append("  " + for_agents(because.render(language)))
    if any(breach.armed.guard.kind == "needs" for breach in breaches):
        lines.append(Message("guards.step_counts").render(language))
    closing = Message("guards.try_again")
    if is_firm:
        closing = Message("guards.follow", call=call.event.agent.call)
    return "\n".join([*lines, closing.render(language)])


def _quoted(breach: Breach) -> str:
    """A breach's command or path on one short line. It is masked before it is cut, or half a secret could show."""
    from ustht_tui.text.secrets import for_agents

    line = " ".join(breach.what[: _MAX_WHAT * 10].encode(errors="replace").decode().split())
    return for_agents(line)[:_MAX_WHAT]


def _note(call: Call, outcome: str, breaches: list[Breach]) -> None:
    """Put it on the conversation's timeline, and on each rule's record."""
    from ustht_tui.config.user_folders import LOG_FOLDER
    from ustht_tui.features.conversations.draft import key_of
    from ustht_tui.features.conversations.usage import note_usage

    by_rule = {one.armed.rule: one for one in reversed(breaches)}
    for rule, breach in by_rule.items():
        call.note(outcome, id=rule, what=_quoted(breach))
    folder = os.path.join(call.places.state, LOG_FOLDER)
    note_usage(folder, outcome, call.event.agent.name, map(key_of, by_rule))


def allow(call: Call, conversation: Conversation, draft: Draft) -> None:
    """Let the stopped call through, as the person has typed `/ustht allow`."""
    from ustht_tui.features.guards.stops import allow_in
    from ustht_tui.messages import Message

    stop = allow_in(conversation)
    if stop:
        draft.add("guards.go_ahead", what=stop.what)
        call.notices.append(Message("guards.allowed", what=stop.what))
    else:
        draft.add("guards.nothing_for_agent")
        call.notices.append(Message("guards.nothing_to_allow"))

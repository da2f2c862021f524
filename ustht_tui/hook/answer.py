"""One call of a hook. Whatever goes wrong, the agent hears nothing of it, and the doctor does."""

from __future__ import annotations

import os

from ustht_tui import system
from ustht_tui.agents import JUDGE_VARIABLE, NAMES
from ustht_tui.agents.adapter import PART_FLAG, Agent, load_adapter, load_module
from ustht_tui.agents.event import HookEvent, read_event
from ustht_tui.hook.call import Call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ustht_tui.messages import Message

# For each `HookEvent.kind`, the module whose `handle(call)` answers it. Only that one is imported.
HANDLERS = {
    "start": "ustht_tui.hook.start",
    "prompt": "ustht_tui.hook.prompt",
    "sent": "ustht_tui.hook.sent",
    "subagent": "ustht_tui.hook.subagent",
    "before_tool": "ustht_tui.hook.tool",
    "after_tool": "ustht_tui.hook.tool",
    "turn_end": "ustht_tui.hook.pause",
    "asking": "ustht_tui.hook.pause",
    "subagent_end": "ustht_tui.hook.pause",
    "end": "ustht_tui.hook.pause",
}
_NOTED_RUNS = ("start", "prompt", "subagent")  # calls of tools are too many, and the rest tell nothing
_LOCK_SECONDS = 1.5
_MAX_QUOTED = 80  # characters of wrong words


def answer(
    words: Sequence[str],
    read_input: Callable[[], bytes],
    folder: str | None = None,
    deliver: Callable[[str], None] = lambda reply: None,
) -> str:
    """Handle one event, and return the reply, which may be empty. Never raises.

    `words` follow `hook`, and `folder` is that of `-C`. `deliver` gets the reply before the log counts it as told.
    """
    if os.environ.get(JUDGE_VARIABLE):
        return ""
    agent = _agent_in(words)
    call = None
    try:
        part = _part_in(words[1:])
        if not (agent and part):
            from ustht_tui.messages import Refusal

            raise Refusal("hooks.wrong_words", words=" ".join(words)[:_MAX_QUOTED])
        event = read_event(agent, read_input())
        agent = event.agent
        handler = _handler_of(event)
        if not handler:
            return ""
        call = Call(event, folder, deliver, part)
        if event.is_of_tool and _is_idle(call):
            return ""
        _handle(call, handler)
        failure = call.failure
    except Exception as error:
        failure = _describe(error)
    return _finish(call, agent, folder, failure)


def _is_idle(call: Call) -> bool:
    from ustht_tui.hook.glance import is_idle

    try:
        return is_idle(call)
    except (TypeError, AttributeError, LookupError):  # a damaged glance, which the handler writes anew
        return False


def _handle(call: Call, handler: str) -> None:
    from ustht_tui.files.state import lock_wait

    with lock_wait.at_most(_LOCK_SECONDS):
        load_module(handler).handle(call)


def _finish(call: Call | None, agent: Agent | None, folder: str | None, failure: Message | None) -> str:
    """Note the run for the doctor, and return the reply."""
    from contextlib import suppress

    if failure and call:
        with suppress(Exception):
            call.note("failed", cause=failure.to_json())
    if failure or not call or call.event.kind in _NOTED_RUNS:
        with suppress(Exception):
            _note_run(call.places.state if call else _state_of(folder or "."), agent, failure)
    if not call:
        return ""
    if not call.reply:
        with suppress(Exception):
            call.send("")  # the person may still have notices
    return call.reply


def _agent_in(words: Sequence[str]) -> Agent | None:
    """The agent that the first word names, if we have hooks for it."""
    if not (words and words[0].lower() in NAMES):
        return None
    agent = load_adapter(words[0].lower())
    if not agent.hooks.shared_file:
        return None
    return agent


def _handler_of(event: HookEvent) -> str | None:
    """The module that answers an event. A subagent's prompt has none, since it is another agent's."""
    if event.is_borrowed and event.agent.hooks.has_own():
        return None
    if event.in_subagent and event.kind == "start":  # after a compaction
        return HANDLERS["subagent"]
    if event.in_subagent and event.kind == "prompt":
        return None
    return HANDLERS.get(event.kind)


def _note_run(state: str, agent: Agent | None, failure: Message | None) -> None:
    from ustht_tui.agents.registry import UNKNOWN_TOOL
    from ustht_tui.features.conversations.runs import note_run

    note_run(state, agent.name if agent else UNKNOWN_TOOL, failure and failure.to_json())


def _part_in(words: Sequence[str]) -> int:
    """The number of this hook among its event's, from the words after the tool. 0 if they make no sense."""
    if not words:
        return 1
    if len(words) == 2 and words[0] == PART_FLAG and words[1].isdecimal():
        return int(words[1])
    return 0


def _describe(error: Exception) -> Message:
    from ustht_tui.files.document import cause_of
    from ustht_tui.messages import Message, Refusal

    if isinstance(error, Refusal):
        return error.message
    if isinstance(error, OSError):
        return Message("cli.system_error", path=error.filename or "", cause=cause_of(error))
    return Message("hooks.crashed", kind=type(error).__name__)  # its text may quote the prompt


def _state_of(folder: str) -> str:
    from pathlib import Path

    from ustht_tui.session.location import Location

    return str(Location(Path(system.real_path(folder))).state)

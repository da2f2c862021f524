"""One call of a hook. Whatever goes wrong, the agent hears nothing of it, and the doctor does."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module

from ustht_tui.agents.adapter import PART_FLAG
from ustht_tui.agents.event import read_event
from ustht_tui.agents.registry import AGENTS, UNKNOWN_TOOL
from ustht_tui.features.conversations.runs import note_run
from ustht_tui.files.state import lock_wait
from ustht_tui.hook.call import Call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ustht_tui.messages import Message

# For each `HookEvent.kind`, the module whose `handle(call)` answers it. Only that one is imported.
HANDLERS = {
    "start": "ustht_tui.hook.start",
    "prompt": "ustht_tui.hook.prompt",
}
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
    tool = UNKNOWN_TOOL
    if words and words[0].lower() in AGENTS:
        tool = words[0].lower()
    call = None
    try:
        part = _part_in(words[1:])
        if tool == UNKNOWN_TOOL or not part:
            from ustht_tui.messages import Refusal

            raise Refusal("hooks.wrong_words", words=" ".join(words)[:_MAX_QUOTED])
        event = read_event(tool, read_input())
        tool = event.agent.name
        if event.in_subagent:  # its prompt is another agent's, and its conversation's id may be too
            return ""
        call = Call(event, folder, deliver, part)
        with lock_wait.at_most(_LOCK_SECONDS):
            import_module(HANDLERS[event.kind]).handle(call)
        failure = call.failure
    except Exception as error:
        failure = _describe(error)
    with suppress(Exception):
        state = call.places.state if call else _state_of(folder or ".")
        note_run(state, tool, failure and failure.to_json())
    if not call:
        return ""
    if not call.reply:
        with suppress(Exception):
            call.send("")  # the person may still have notices
    return call.reply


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

    return str(Location(Path(os.path.realpath(folder))).state)

"""Telling a typed prompt from a parent's or a hook's, which Copilot CLI sends to the hook in the same way."""

import time

from ustht_tui.agents.copilot import COPILOT
from ustht_tui.agents.fields import Record, record_at, records_from_end, string_at

_POLLS = 50
_POLL_SECONDS = 0.01


def typed_message(prompt: str, conversation: str, transcript: str | None, origin: str) -> str:
    """The prompt, or "" if another Copilot CLI's command gave it, or a hook that kept the turn from ending."""
    if COPILOT.signs.conversation_id():  # its own hooks don't get that variable
        return ""
    for _ in range(_POLLS):  # it writes its log in batches, and a quick hook gets there first
        if not _lags_behind(transcript or "", prompt):
            break
        time.sleep(_POLL_SECONDS)
    for record in records_from_end(transcript or "", holding=b'"hookType":"agentStop"'):
        if record.get("type") == "hook.end":
            if reason_to_go_on(record) == prompt.strip():
                return ""
            break
    return prompt


def _lags_behind(transcript: str, prompt: str) -> bool:
    """Whether the log stops in an earlier prompt's turn, so that the end of that turn may be still to come."""
    for record in records_from_end(transcript, holding=b'"hookType":"'):
        data = record_at(record, "data")
        step = (record.get("type"), data.get("hookType"))
        if step == ("hook.end", "agentStop"):
            return False
        if step == ("hook.start", "userPromptSubmitted"):
            return string_at(record_at(data, "input"), "prompt").strip() != prompt.strip()
    return False


def reason_to_go_on(hook_end: Record) -> str:
    """What a hook at the end of a turn gave as the next prompt."""
    return string_at(record_at(record_at(hook_end, "data"), "output"), "reason").strip()

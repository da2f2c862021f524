"""Telling a typed prompt from a parent's or a hook's, which Copilot CLI sends to the hook in the same way."""

from ustht_tui.agents.copilot import COPILOT
from ustht_tui.agents.fields import Record, record_at, records_from_end, string_at


def typed_message(prompt: str, conversation: str, transcript: str | None, origin: str) -> str:
    """The prompt, or "" if another Copilot CLI's command gave it, or a hook that kept the turn from ending."""
    if COPILOT.signs.conversation_id():  # its own hooks don't get that variable
        return ""
    for record in records_from_end(transcript or "", holding=b'"hookType":"agentStop"'):
        if record.get("type") == "hook.end":
            if reason_to_go_on(record) == prompt.strip():
                return ""
            break
    return prompt


def reason_to_go_on(hook_end: Record) -> str:
    """What a hook at the end of a turn gave as the next prompt."""
    return string_at(record_at(record_at(hook_end, "data"), "output"), "reason").strip()

"""Telling a typed prompt from a parent's. The plugin has left out the parts that OpenCode adds to a message."""

from ustht_tui.agents.opencode import OPENCODE


def typed_message(prompt: str, conversation: str, transcript: str | None, origin: str) -> str:
    """The prompt, or "" if another OpenCode's command gave it. Only commands get a conversation's id."""
    if OPENCODE.signs.conversation_id():
        return ""
    return prompt

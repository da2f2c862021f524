"""Telling what the person typed from what an editor adds to Codex's prompt."""

_AFTER_EDITOR_CONTEXT = "## My request for Codex:"


def typed_message(prompt: str, conversation: str, transcript: str | None, origin: str) -> str:
    """What the person typed. Only `prompt` is needed here; the other arguments are for other agents."""
    return without_additions(prompt)


def without_additions(message: str) -> str:
    """Remove the open files and the selection that an editor puts above a message."""
    _, heading, request = message.rpartition(_AFTER_EDITOR_CONTEXT)
    return request.lstrip(" ") if heading else message

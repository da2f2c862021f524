"""Whether a conversation is working, waiting for the person or over, by its last event and what happened since."""

import os
import time

from ustht_tui.features.conversations.conversation import ASKING, ENDED, WAITING, WORKING, Conversation
from ustht_tui.features.conversations.process import is_running

QUIET = "quiet"  # nothing said that it ended, but nothing shows that it goes on
LIVE = (WORKING, WAITING)
_QUIET_SECONDS = 15 * 60
_OPEN_SECONDS = 12 * 60 * 60  # of waiting, while its process runs: an editor keeps one for all conversations
_LOGGING_SECONDS = 2  # in which an agent still writes down the question that it has just asked


def presence_of(conversation: Conversation) -> str:
    """One of `WORKING`, `WAITING`, `ENDED` and `QUIET`."""
    if conversation.state == ENDED:
        return ENDED
    runs = is_running(conversation.process)
    if runs is False:
        return ENDED
    written = _written_at(conversation.transcript)
    silence = time.time() - max(conversation.seen, written)
    is_answered = conversation.state == ASKING and written > conversation.seen + _LOGGING_SECONDS
    if conversation.state in (WAITING, ASKING) and not is_answered:
        patience = _OPEN_SECONDS if runs else _QUIET_SECONDS
        return WAITING if silence < patience else QUIET
    return WORKING if silence < _QUIET_SECONDS else QUIET


def _written_at(transcript: str) -> float:
    try:
        return os.path.getmtime(transcript)
    except (OSError, ValueError):
        return 0

"""The call that a guard last stopped in each conversation, which the person can let through."""

from __future__ import annotations

import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ustht_tui.config.user_folders import LOG_FOLDER
from ustht_tui.features.conversations.conversation import Conversation, open_log, read_conversations
from ustht_tui.messages import Refusal

_OPEN_SECONDS = 60 * 60  # for letting a stopped call through, and then for the agent to make it again


class Stop(NamedTuple):
    """A call that was stopped."""

    at: float  # when it was, or when the person allowed it
    conversation: str
    what: str  # its command or path, with secrets masked
    rules: list[str]  # the ids of those that it broke
    breaches: list[str]  # a fingerprint of each, by which its second try is known
    is_allowed: bool = False


def stop_in(conversation: Conversation) -> Stop | None:
    """The conversation's last stop, unless that is over an hour old, or the call has since gone through."""
    with suppress(TypeError):
        stop = Stop(*conversation.stop)
        if time.time() - stop.at < _OPEN_SECONDS:
            return stop
    return None


def waiting_stop(state: Path, rule: str = "", conversation: str = "") -> Stop | None:
    """The latest stop that the person has yet to allow: in the project, by one `rule`, or in one `conversation`."""
    logs = [log for log in read_conversations(state / LOG_FOLDER) if conversation in ("", log.id)]
    stops = filter(None, map(stop_in, logs))
    waiting = [stop for stop in stops if not stop.is_allowed and (not rule or rule in stop.rules)]
    return max(waiting, default=None)


def allow_in(conversation: Conversation) -> Stop | None:
    """Let the conversation's stopped call through once. Its log must be locked, and saved afterwards."""
    stop = stop_in(conversation)
    if stop:
        conversation.stop = list(stop._replace(at=time.time(), is_allowed=True))
    return stop


def allow(state: Path, stop: Stop) -> None:
    """Let a call through once, unless another has been stopped in its conversation since."""
    with open_log(state, stop.conversation) as log:
        if stop_in(log.conversation) != stop:
            raise Refusal("guards.stopped_since")
        allow_in(log.conversation)
        log.save()

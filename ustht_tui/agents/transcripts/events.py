"""What happens in a conversation, whichever agent logged it. A log's fields may hold anything."""

from datetime import datetime
from typing import Any, NamedTuple

from ustht_tui.agents.transcripts.records import Record


class Began(NamedTuple):
    conversation: str
    folder: str  # where the agent was started; "" if the log doesn't say


class Forked(NamedTuple):
    """The conversation continues another, whose messages this log doesn't repeat."""

    parent: str
    records: int  # how many of the parent's it shares


class Typed(NamedTuple):
    text: str
    at: float | None
    turn: str  # the same in a fork's copy of this message


class Injected(NamedTuple):
    """Text that a hook gave the agent."""

    text: str


class Forgot(NamedTuple):
    """The agent's context was compacted."""


class Rewound(NamedTuple):
    """The person took back their last messages."""

    messages: int


class Unknown(NamedTuple):
    """A kind of record that this release has not met."""


Event = Began | Forked | Typed | Injected | Forgot | Rewound | Unknown


def inner(record: Record, name: str) -> Record:
    return value if isinstance(value := record.get(name), dict) else {}


def word(record: Record, name: str) -> str:
    return value if isinstance(value := record.get(name), str) else ""


def text_of(content: Any) -> str:
    """A string, or a list of strings and parts. Images and the results of tools have no text."""
    parts = content if isinstance(content, list) else [content]
    texts = (word(part, "text") if isinstance(part, dict) else part for part in parts)
    return "\n".join(text for text in texts if text and isinstance(text, str))


def time_of(record: Record, name: str = "timestamp") -> float | None:
    try:
        moment = datetime.fromisoformat(word(record, name))
        return moment.timestamp() if 1970 < moment.year < 9999 else None
    except (ValueError, OverflowError, OSError):
        return None

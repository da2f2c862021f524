"""What happens in a conversation, whichever agent logged it."""

from typing import NamedTuple


class Began(NamedTuple):
    """The conversation began."""

    conversation: str
    folder: str  # where the agent was started; "" if the log doesn't say


class Forked(NamedTuple):
    """The conversation continues another, whose messages this log doesn't repeat."""

    tool: str
    parent: str
    records: int  # how many of the parent's it shares


class Typed(NamedTuple):
    """A message that the person typed."""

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

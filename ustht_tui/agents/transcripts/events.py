"""What happens in a conversation, whichever agent logged it."""

from collections.abc import Callable
from typing import NamedTuple

from ustht_tui.agents.fields import Record
from ustht_tui.agents.tool_call import ToolCall


class Began(NamedTuple):
    """The conversation began."""

    conversation: str
    folder: str  # where the agent was started; "" if the log doesn't say
    parent: str = ""  # of a subagent: the conversation that started it
    role: str = ""  # of a subagent: its type or name, if the log says
    at: float | None = None


class Branched(NamedTuple):
    """The conversation is on this git branch from here on."""

    branch: str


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
    is_aside: bool = False  # typed in mid-turn, as on refusing a tool or answering a question


class Hidden(NamedTuple):
    """Stands for a message that is not to be shown. Only a `Transcript` gives it."""

    at: float | None
    is_unchecked: bool = False  # it isn't yet known whether `/ustht ignore` covers it


class Assigned(NamedTuple):
    """A task that another agent gave to this subagent."""

    text: str
    at: float | None


class Replied(NamedTuple):
    """Something that the agent wrote to the person."""

    text: str
    at: float | None


class Called(NamedTuple):
    """The agent called one of its tools. The call may have been refused, or have failed."""

    name: str
    arguments: Record
    folder: str
    at: float | None
    read_call: Callable[[str, Record, str], ToolCall]
    conversation: str = ""  # whose call it was, if its record says: a fork copies its parent's

    @property
    def call(self) -> ToolCall:
        """What it does. This is worked out at each use, and looks on the disk for a command's wildcards."""
        return self.read_call(self.name, self.arguments, self.folder)


class TurnEnded(NamedTuple):
    """The agent finished or was interrupted, and waits for the person."""

    at: float | None


class Injected(NamedTuple):
    """Text that a hook gave the agent."""

    text: str
    at: float | None = None


class Forgot(NamedTuple):
    """The agent's context was compacted."""

    at: float | None = None
    by_resuming: bool = False  # nothing was compacted, but what hooks had told it is gone


class Rewound(NamedTuple):
    """The person took back their last messages."""

    messages: int


class Unknown(NamedTuple):
    """A kind of record that this release has not met."""


Event = (
    Began
    | Branched
    | Forked
    | Typed
    | Hidden
    | Assigned
    | Replied
    | Called
    | TurnEnded
    | Injected
    | Forgot
    | Rewound
    | Unknown
)

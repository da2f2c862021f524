"""How much a brief may hold: the person's budget, as far as the installed hooks carry it."""

from collections.abc import Sequence
from typing import NamedTuple

from ustht_tui.agents.adapter import FRAMING, Agent, Handler
from ustht_tui.features.conversations.draft import Carrier
from ustht_tui.features.setup.installed import installed_handlers
from ustht_tui.session.location import Location


class Room(NamedTuple):
    """The limits on one agent's brief."""

    budget: int  # characters of entries and their headings, as the person set it
    carrier: Carrier  # what the installed hooks can deliver
    is_short: bool  # whether installing again would let them deliver more
    goes_on: bool  # whether the first prompts bring what such hooks couldn't carry at the start

    @property
    def carried(self) -> int:
        """About how much of the budget the hooks deliver. Where an agent counts bytes, that is for English."""
        return min(self.budget, self.carrier.parts * (self.carrier.cap - FRAMING))


def room_of(location: Location, agent: Agent, event: str | None = None) -> Room:
    """The room at an event, by default a conversation's start. Without any hooks it is that of one plain hook."""
    event = event or agent.hooks.start_event
    settings = location.settings
    installed = installed_handlers(location.folder, agent)
    carrier = _carrier(agent, installed, event)
    wanted = _carrier(agent, agent.hooks.handlers(settings), event)
    is_short = carrier.parts < wanted.parts or carrier.cap < wanted.cap
    goes_on = is_short and any(handler.event == agent.hooks.prompt_event for handler in installed)
    return Room(settings.brief_characters, carrier, is_short, goes_on and agent.hooks.prompt_can_tell)


def _carrier(agent: Agent, handlers: Sequence[Handler], event: str) -> Carrier:
    """What these hooks deliver at an event. Any of them may be the one that answers, so the lowest cap counts."""
    answering = [handler for handler in handlers if handler.event == event] or [Handler(event)]
    parts = len({handler.arguments for handler in answering})
    return Carrier(parts, min(map(agent.hooks.cap_of, answering)))

"""How much a brief may hold: the person's budget, as far as the installed hooks carry it."""

from typing import NamedTuple

from ustht_tui.agents.adapter import Agent
from ustht_tui.session.location import Location


class Room(NamedTuple):
    """The limits on one agent's brief, in characters."""

    budget: int  # what the person allows
    carried: int  # how much of that the installed hooks deliver

    @property
    def is_short(self) -> bool:
        """Whether the hooks carry less than the budget."""
        return self.carried < self.budget


def room_of(location: Location, agent: Agent) -> Room:
    return Room(agent.hooks.cap, agent.hooks.cap)

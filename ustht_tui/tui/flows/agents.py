"""The way to the Agents pane from the header and from advice, which name this action's key."""

from ustht_tui.tui.flows.navigation import focus_pane
from ustht_tui.tui.frame import agents_not_told
from ustht_tui.tui.host import Host
from ustht_tui.tui.panes.agents import SETUPS


async def do_agents(app: Host) -> None:
    """Focus the pane. While the header names an agent that is told nothing, open what stands in its way."""
    await focus_pane("watch", app)
    if agents_not_told(app):
        app.pane.open_branch(SETUPS)
        app.switch_to(app.pane)

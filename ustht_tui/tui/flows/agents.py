"""The way to the Agents pane from the header and from advice, which name this action's key."""

from ustht_tui.tui.flows.navigation import focus_pane
from ustht_tui.tui.host import Host


async def do_agents(app: Host) -> None:
    await focus_pane("watch", app)

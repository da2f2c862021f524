"""Which function carries out which action: the command that its row names, or else `do_<id>`."""

import pkgutil
from collections.abc import Awaitable, Callable
from functools import partial
from importlib import import_module
from itertools import chain

from ustht_tui.commands.actions import BY_ID, THOUGHTS
from ustht_tui.tui import flows
from ustht_tui.tui.host import Host

Flow = Callable[[Host], Awaitable[None]]
_FOR_THOUGHTS, _FOR_LIBRARY = f"{__package__}.thoughts.verdicts", f"{__package__}.library.items"
# Tried first, which spares loading the rest.
_EVERYDAY = (f"{__package__}.navigation", f"{__package__}.history", f"{__package__}.thoughts.shortcuts")


def flow_for(action_id: str, scope: str, on_edits: bool = False) -> Flow:
    """Thoughts, waiting edits and the library each have their own way to edit and to open."""
    if on_edits:
        from ustht_tui.tui.flows.changes import flow_for_edits

        return flow_for_edits(action_id, flow_for(action_id, scope))
    own, foreign = (_FOR_THOUGHTS, _FOR_LIBRARY) if scope in THOUGHTS else (_FOR_LIBRARY, _FOR_THOUGHTS)
    if command := BY_ID[action_id].command:
        return partial(import_module(own).run_on_targets, command)
    others = (found.name for found in pkgutil.walk_packages(flows.__path__, f"{__package__}."))
    for module in chain((own, *_EVERYDAY), (name for name in others if name != foreign)):
        flow: Flow | None = getattr(import_module(module), f"do_{action_id}", None)
        if flow:
            return flow
    raise LookupError(action_id)

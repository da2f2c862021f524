"""Which function carries out which action: the command that its row names, or else `do_<id>`."""

import pkgutil
from collections.abc import Awaitable, Callable
from functools import partial
from importlib import import_module

from ustht_tui.tui import flows
from ustht_tui.tui.host import Host
from ustht_tui.workspace.actions import BY_ID, THOUGHTS

Flow = Callable[[Host], Awaitable[None]]


def flow_for(action_id: str, scope: str, on_edits: bool = False) -> Flow:
    """Thoughts, waiting edits and the library each have their own way to edit and to open."""
    if on_edits:
        from ustht_tui.tui.flows.changes import flow_for_edits

        return flow_for_edits(action_id, flow_for(action_id, scope))
    own, foreign = ("verdicts", "library") if scope in THOUGHTS else ("library", "verdicts")
    if command := BY_ID[action_id].command:
        return partial(import_module(f"{__package__}.{own}").run_on_targets, command)
    others = (module.name for module in pkgutil.iter_modules(flows.__path__) if module.name != foreign)
    for module in (
        own,
        "navigation",
        "history",
        "shortcuts",
        *others,
    ):  # the everyday ones spare loading the rest
        flow: Flow | None = getattr(import_module(f"{__package__}.{module}"), f"do_{action_id}", None)
        if flow:
            return flow
    raise LookupError(action_id)

"""Which function carries out which action: the command that its row names, or else `do_<id>`."""

import pkgutil
from collections.abc import Awaitable, Callable
from functools import partial
from importlib import import_module

from ustht_tui.tui import flows
from ustht_tui.tui.host import Host
from ustht_tui.workspace.actions import BY_ID, THOUGHTS

Flow = Callable[[Host], Awaitable[None]]


def flow_for(action_id: str, scope: str) -> Flow:
    """Thoughts and the library each have their own `do_edit`, `do_new` and `do_open`."""
    own, foreign = ("verdicts", "library") if scope in THOUGHTS else ("library", "verdicts")
    if command := BY_ID[action_id].command:
        return partial(import_module(f"{__package__}.{own}").run_on_targets, command)
    others = (module.name for module in pkgutil.iter_modules(flows.__path__) if module.name != foreign)
    for module in (own, "navigation", "history", *others):  # the everyday ones spare loading the rest
        flow: Flow | None = getattr(import_module(f"{__package__}.{module}"), f"do_{action_id}", None)
        if flow:
            return flow
    raise LookupError(action_id)

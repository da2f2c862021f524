"""Finding the function that carries out an action: the command that its row names, or else `do_<id>`."""

import pkgutil
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from importlib import import_module

from ustht_tui.commands.actions import BY_ID, PANES
from ustht_tui.tui import flows
from ustht_tui.tui.host import Host

Flow = Callable[[Host], Awaitable[None]]

# Modules are named as in a relative import.
_MODULE_OF_SCOPE = {scope: pane.flows for pane in PANES for scope in pane.scopes}
# Tried early, which spares loading the rest.
_EVERYDAY = (".navigation", ".history", ".thoughts.shortcuts", ".help")
_PANE_NAMES = {pane.name for pane in PANES}


def flow_for(action_id: str, scope: str, on_edits: bool = False) -> Flow:
    """The flow of an action in a pane's scope. `on_edits` says that the cursor or a mark is on a waiting edit."""
    if on_edits:
        from ustht_tui.tui.flows.changes import flow_for_edits

        return flow_for_edits(action_id, flow_for(action_id, scope))
    if action_id in _PANE_NAMES:
        from ustht_tui.tui.flows.navigation import focus_pane

        return partial(focus_pane, action_id)
    command = BY_ID[action_id].command
    if command:
        module = import_module(_MODULE_OF_SCOPE[scope], __package__)
        return partial(module.run_on_targets, command)
    for name in _modules_to_search(scope):
        flow: Flow | None = getattr(import_module(name, __package__), f"do_{action_id}", None)
        if flow:
            return flow
    raise LookupError(action_id)


def _modules_to_search(scope: str) -> Iterator[str]:
    """The modules in which to look for `do_<id>`: the pane's own first, and then the shared ones.

    Other panes' modules are left out, since each has its own `do_edit` and `do_open`.
    """
    if _MODULE_OF_SCOPE[scope]:
        yield _MODULE_OF_SCOPE[scope]
    yield from _EVERYDAY
    for found in pkgutil.walk_packages(flows.__path__, f"{flows.__name__}."):
        name = found.name.removeprefix(flows.__name__)
        if name not in _MODULE_OF_SCOPE.values():
            yield name

"""Which function carries out which action. The flow of `approve` is `do_approve`."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from importlib import import_module
from typing import TYPE_CHECKING

from ustht_tui.workspace.actions import THOUGHTS

if TYPE_CHECKING:
    from ustht_tui.tui.app import UsthtApp

Flow = Callable[["UsthtApp"], Awaitable[None]]
_ANYWHERE = ("navigation", "editing", "history", "setup", "upkeep", "doctor", "commands")


def flow_for(action_id: str, scope: str) -> Flow:
    for module in ("verdicts" if scope in THOUGHTS else "library", *_ANYWHERE):
        flow: Flow | None = getattr(import_module(f"{__package__}.{module}"), f"do_{action_id}", None)
        if flow:
            return flow
    raise LookupError(action_id)

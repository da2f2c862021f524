"""Applying a change to files outside the store: read, plan, apply, and plan again if they changed meanwhile."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ustht_tui.files.history import DONE
from ustht_tui.files.journal import Stale
from ustht_tui.files.plan import Plan
from ustht_tui.session.session import Session

if TYPE_CHECKING:
    pass

ATTEMPTS = 8  # to plan on files that keep changing


def change_files(
    session: Session,
    planner: Callable[[], Plan],
    *,
    stack: str = DONE,
    replaces: str | None = None,
) -> Plan:
    """Like `change_store`, for files outside `.ustht/`. The planner must read them anew on each call."""
    session.require_writable()
    if session.dry:
        return planner()
    with session.user_journal.writing():
        session.notices += session.user_journal.recover()
        attempt = 0
        while True:
            plan = planner()
            session.check_preview(plan)
            try:
                if plan.changes:
                    session.applied.add(session.user_journal.apply(plan, stack, replaces).stamp)
                return plan
            except Stale:
                if (attempt := attempt + 1) == ATTEMPTS:
                    raise

"""Applying a change to files outside the store: read, plan, apply, and plan again if they changed meanwhile."""

from collections.abc import Callable

from ustht_tui.files.history import DONE
from ustht_tui.files.journal import Stale
from ustht_tui.files.plan import Plan
from ustht_tui.session.session import Session

ATTEMPTS = 8  # to plan on files that keep changing


def change_files(
    session: Session,
    planner: Callable[[], Plan],
    *,
    stack: str = DONE,
    replaces: str | None = None,
) -> Plan:
    """Plan a change outside `.ustht/`, and apply it unless the session is dry.

    The planner is called again if a file changes meanwhile, so it must read its files anew on each call.
    """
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
                attempt += 1
                if attempt == ATTEMPTS:
                    raise

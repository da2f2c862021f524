"""Listing the changes to mdbase that the person hasn't reviewed, and applying their verdicts on them.

A `Look` is a comparison of mdbase with what was reviewed. A lost verdict is a decision of the person's that git took
out of the store, as by a reset.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ustht_tui.files.plan import Plan
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import change_store
from ustht_tui.store.entry import Entry

if TYPE_CHECKING:
    from ustht_tui.review.mdbase.look import Look
    from ustht_tui.review.mdbase.rows import EntryChange


def waiting(session: Session, look: Look | None = None) -> list[EntryChange]:
    """The changes to mdbase and to the skill's switch that wait, in the store as it was last read."""
    if not session.store.exists:
        return []
    look = look or session.review()
    if not (look.waiting or look.skill_off_waits):
        return []
    from ustht_tui.review.mdbase.rows import waiting_rows
    from ustht_tui.review.mdbase.switch_row import SkillOff

    rows = waiting_rows(session.store, look)
    if look.skill_off_waits and not session.store.git_is_at_work:
        rows.insert(0, SkillOff(session.store))
    return rows


def lost(session: Session, look: Look | None = None) -> list[EntryChange]:
    """The verdicts that git took, in the store as it was last read."""
    if not (session.store.exists and session.store.checkout):
        return []
    look = look or session.review()
    if not any(look.ledger.lost.values()):
        return []
    from ustht_tui.review.mdbase.rows import lost_rows

    return lost_rows(session.store, look)


def lost_among(session: Session, named: Sequence[str | Entry]) -> list[EntryChange]:
    """The lost verdicts that these ids or entries name; none unless each names exactly one."""
    if not named:
        return []
    session.read_store()
    rows = lost(session)
    found = []
    for name in named:
        id = name.strip().lower() if isinstance(name, str) else name.id
        matches = [row for row in rows if id and row.id.startswith(id)]
        if len(matches) != 1:
            return []
        found += matches
    return list(dict.fromkeys(found))


def keep(session: Session, rows: Sequence[EntryChange]) -> Plan:
    """Accept these changes to mdbase as reviewed."""
    from ustht_tui.review.mdbase.verdicts import plan_keep

    return change_store(session, lambda store: plan_keep(store, session.review(), rows), needs_skill=False)


def revert(session: Session, rows: Sequence[EntryChange]) -> Plan:
    """Put these entries back as they were reviewed."""
    from ustht_tui.review.mdbase.verdicts import has_switch, plan_revert

    needs_skill = not has_switch(rows)
    return change_store(
        session, lambda store: plan_revert(store, session.review(), rows), needs_skill=needs_skill
    )


def bring_back(session: Session, rows: Sequence[EntryChange]) -> Plan:
    """Apply again the verdicts that git took away."""
    from ustht_tui.review.mdbase.verdicts import plan_bring_back

    return change_store(session, lambda store: plan_bring_back(store, session.review(), rows))


def let_go(session: Session, rows: Sequence[EntryChange]) -> Plan:
    """Stop offering to bring back these lost verdicts."""
    from ustht_tui.review.mdbase.verdicts import plan_let_go

    return change_store(session, lambda store: plan_let_go(rows))

"""Rewriting kept briefs after a change to mdbase.

A *brief* lists the rules in force, in a file such as AGENTS.md. A *kept* one is marked to be updated with them.
"""

from typing import TYPE_CHECKING

from ustht_tui.config.places import project_state
from ustht_tui.files.history import UNLISTED
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Refusal
from ustht_tui.review.mdbase.notes import REVIEWED
from ustht_tui.session.file_changes import change_files
from ustht_tui.session.session import Session
from ustht_tui.store.format.layout import is_dimension_file
from ustht_tui.store.store import Store

if TYPE_CHECKING:
    from ustht_tui.session.brief_files import WrittenBriefs


def written_briefs(session: Session, plan: Plan | None = None) -> "WrittenBriefs":
    """The project's written briefs. Given a `plan` that isn't applied, they go by the store as it would leave it."""
    from ustht_tui.session.brief_files import WrittenBriefs

    state = project_state(session.store.project)
    if plan is None:
        return WrittenBriefs(session.store, session.folder, state, session.review)
    from ustht_tui.review.mdbase.own import imagined_look

    after = imagined(session, plan)
    look = imagined_look(session.store, after, None if session.agent else plan)
    return WrittenBriefs(after, session.folder, state, lambda: look)


def with_briefs(session: Session, plan: Plan) -> Plan:
    """Rewrite the kept briefs if the plan bears on mdbase. Returns the plan, with that rewrite in its `followers`."""
    if not (bears_on_mdbase(session, plan) and written_briefs(session).any_kept()):
        return plan
    unapplied = plan if session.dry else None
    with session.restricted():
        kept = _keep_briefs(session, written_briefs(session, unapplied))
    plan.followers.append(kept)
    plan.notices += kept.notices
    return plan


def drop_lapsed(session: Session) -> None:
    """Take expired entries out of kept briefs. No change to the store marks an expiry, so it is checked for here."""
    if not (session.store.exists and session.writes and written_briefs(session).any_lapsed()):
        return
    session.read_store()
    kept = _keep_briefs(session, written_briefs(session))
    if kept.changes:
        session.notices.append(kept.summary)
    session.notices += kept.notices


def _keep_briefs(session: Session, briefs: "WrittenBriefs") -> Plan:
    """Rewrite the kept briefs. They follow from the store, so this has no undo. A failure becomes a notice."""
    try:
        return change_files(session, briefs.plan_kept, stack=UNLISTED)
    except Refusal as refusal:
        failed = Plan(refusal.message)
        failed.notices.append(refusal.message)
        return failed


def imagined(session: Session, plan: Plan) -> Store:
    """The store as the plan would leave it."""
    after = session.store.reopened()
    after.imagine({after.name_of(change.path): change.result() for change in plan.changes})
    return after


def bears_on_mdbase(session: Session, plan: Plan) -> bool:
    """Whether a plan changes a dimension file, or which entries are reviewed."""
    names = (session.store.name_of(change.path) for change in plan.changes)
    return REVIEWED in plan.notes or any(map(is_dimension_file, names))

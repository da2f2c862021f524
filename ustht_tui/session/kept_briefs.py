"""Rewriting kept briefs after a change to mdbase."""

from typing import TYPE_CHECKING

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
    """With a `plan` that isn't applied, the briefs as it would leave them."""
    from ustht_tui.session.brief_files import WrittenBriefs

    if plan is None:
        return WrittenBriefs(session.store, session.folder, session.state, session.review)
    from ustht_tui.review.mdbase.own import imagined_look

    after = imagined(session, plan)
    look = imagined_look(session.store, after, None if session.agent else plan)
    return WrittenBriefs(after, session.folder, session.state, lambda: look)


def with_briefs(session: Session, plan: Plan) -> Plan:
    if bears_on_mdbase(session, plan) and written_briefs(session).any_kept():
        with session.restricted():
            plan.followers.append(
                _keep_briefs(session, written_briefs(session, plan if session.dry else None))
            )
        plan.notices += plan.followers[-1].notices
    return plan


def drop_lapsed(session: Session) -> None:
    """An entry expires without any change, so whoever comes by next takes it out of a kept brief."""
    if (
        session.store.exists
        and not (session.readonly or session.dry)
        and written_briefs(session).any_lapsed()
    ):
        session.read_store()
        kept = _keep_briefs(session, written_briefs(session))
        session.notices += [kept.summary, *kept.notices] if kept.changes else kept.notices


def _keep_briefs(session: Session, briefs: "WrittenBriefs") -> Plan:
    """A kept brief follows from the store, so it needs no undo of its own."""
    try:
        return change_files(session, briefs.plan_kept, stack=UNLISTED)
    except Refusal as refusal:
        failed = Plan(refusal.message)
        failed.notices.append(refusal.message)
        return failed


def imagined(session: Session, plan: Plan) -> Store:
    """The store as the plan would leave it."""
    after = Store(session.project)
    after.imagine({after.name_of(change.path): change.result() for change in plan.changes})
    return after


def bears_on_mdbase(session: Session, plan: Plan) -> bool:
    names = (session.store.name_of(change.path) for change in plan.changes)
    return REVIEWED in plan.notes or any(map(is_dimension_file, names))

"""The doctor's findings about approved entries that mdbase no longer holds."""

from collections.abc import Iterable, Iterator

from ustht_tui.features.changes import mdbase as decide
from ustht_tui.features.doctor.finding import Finding, excerpt
from ustht_tui.messages import Message, Problem
from ustht_tui.review.mdbase.look import Look
from ustht_tui.review.mdbase.reviewer import Reviewer
from ustht_tui.session.session import Session
from ustht_tui.store.format.layout import DEFINE


def _look(session: Session) -> Look:
    """Compare mdbase with what was reviewed. Examining writes nothing, not even a first baseline."""
    return Reviewer(session.store, write=False).look()


def with_missing_entries(session: Session, findings: Iterable[Finding | None]) -> Iterator[Finding | None]:
    """Pass on the store's findings, and add the entries that a git reset removed or that were deleted unreviewed.

    A "stranded" finding (a thought that is marked as processed but isn't in mdbase) is dropped if git removed the
    entry: another branch has it, or it is reported here as lost.
    """
    taken_by_git = _look(session).ledger.taken_by_git
    stranded = set()
    for finding in findings:
        if finding and finding.entry and finding.problem.message.code == "health.stranded":
            if finding.entry.id in taken_by_git:
                continue
            stranded.add(finding.entry.id)
        yield finding
    root = session.store.root
    look = _look(session)  # again, since the app examines in steps
    if look.skill_off_waits:
        yield Finding(Problem("warning", Message("reviewed.skill_off_waits"), root / DEFINE))
    for row in decide.lost(session, look):
        entry = row.main.as_entry(root)
        message = Message("reviewed.lost", id=row.id, what=excerpt(entry))
        yield Finding(Problem("warning", message, row.path), entry=entry)
    for row in decide.waiting(session, look):
        if row.kind == "deleted" and row.main.standing == "active" and row.main.id not in stranded:
            message = Message("reviewed.deleted", id=row.id, what=excerpt(row.main.as_entry(root)))
            yield Finding(Problem("warning", message, row.path))

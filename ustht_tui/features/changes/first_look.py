"""Taking the first look at mdbase and the library, after which every change to them waits for review."""

from ustht_tui.review.library.compare import Comparison
from ustht_tui.review.library.watched import Survey
from ustht_tui.session.session import Session


def take_first_look(session: Session) -> None:
    """Record what is there as reviewed, in each place that was never looked at. What waits goes on waiting.

    It does nothing in a dry or read-only session.
    """
    if session.dry or session.readonly:
        return
    if session.store.exists:
        session.read_store()
        session.review()
    with session.user_journal.writing():
        Comparison(Survey(session.settings), write=True)

"""Taking the first look at the library, after which every edit to it waits for review."""

from ustht_tui.workspace.changes.compare import Comparison
from ustht_tui.workspace.changes.watched import Survey
from ustht_tui.workspace.session import Session


def take_first_look(session: Session) -> None:
    """Records what is in the library as reviewed, in each place that was never looked at. What waits goes on waiting.

    It does nothing in a dry or read-only session.
    """
    if session.dry or session.readonly:
        return
    with session.user_journal.writing():
        Comparison(Survey(session.settings), write=True)

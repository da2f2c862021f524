"""Listing the edits to the library that the person hasn't reviewed."""

from ustht_tui.library.privacy import may_show, withheld_notices
from ustht_tui.review.library.file_edit import FileEdit
from ustht_tui.review.library.rows import find_waiting_edits
from ustht_tui.review.library.watched import Survey
from ustht_tui.session.session import Session


def waiting_edits(session: Session, *, write: bool) -> list[FileEdit]:
    """The edits to the library that the caller may be shown. Without `write`, no file is noted as seen."""
    if session.store is not session.project_store and not session.caller.has_panes:  # `--personal`
        return []
    edits = find_waiting_edits(Survey(session.settings), session.user_journal, write=write).changes
    settings = session.readers_settings()
    shown = [edit for edit in edits if may_show(settings, edit.source, edit.path)]
    session.notices += withheld_notices(settings)
    return shown

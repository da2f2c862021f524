"""Holding for review what an agent writes through ustht. The caller holds the user's lock."""

import os
from contextlib import suppress
from pathlib import Path

from ustht_tui.config.settings import Settings
from ustht_tui.files.document import cause_of
from ustht_tui.files.plan import Plan
from ustht_tui.library.cards.location import drafts_folder
from ustht_tui.messages import Refusal
from ustht_tui.review.library import copies
from ustht_tui.review.library.compare import Comparison
from ustht_tui.review.library.copies import Copy
from ustht_tui.review.library.watched import Survey

_MARKDOWN = (".md", ".mdc")


def record_baselines(plan: Plan, settings: Settings) -> None:
    """Save reviewed copies of the plan's files as they are before it is applied.

    A file's first copy is taken on trust, so one taken afterwards would accept the agent's edit unseen.
    """
    drafts = os.path.realpath(drafts_folder(settings))
    try:
        Comparison(Survey(settings), write=True)
        watched = copies.read_table("files")
        for change in plan.changes:
            real = Path(os.path.realpath(change.path))
            place = copies.place_of(real)
            # A file that is watched but has no copy was added, and waits already.
            if place.exists() or str(real) in watched:
                continue
            if real.suffix in _MARKDOWN and not real.is_relative_to(drafts):
                before = change.document.data if change.document.exists else None
                copies.save(place, Copy.of(before, copies.mode_of(real)).to_bytes())
    except OSError as error:
        raise Refusal("files.write_failed", path=copies.folder(), cause=cause_of(error)) from error


def any_waiting(plan: Plan, settings: Settings) -> bool:
    """Whether `ustht changes` lists one of the files of a plan that was just applied."""
    written = {Path(os.path.realpath(change.path)) for change in plan.changes}
    with suppress(OSError, Refusal):
        differences = Comparison(Survey(settings), write=True).differences
        return any(difference.real in written for difference in differences)
    return False

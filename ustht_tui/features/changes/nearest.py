"""The entries in force that an edit may repeat or contradict."""

from ustht_tui.features.recall.queries import Recalled, neighbours
from ustht_tui.review.change import Change
from ustht_tui.session.session import Session

_MAX_CHARACTERS = 1000


def nearest_entries(session: Session, change: Change) -> list[Recalled]:
    if change.is_bulk or not session.store.exists:
        return []
    near = neighbours(session, change.body[:_MAX_CHARACTERS])
    if change.source == "mdbase" and change.kind != "added":  # or it would find its own reviewed version
        return [hit for hit in near if hit.bare != change.body]
    return near

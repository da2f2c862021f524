"""Noticing a store that captures nothing, although the person turned capture on for every project."""

from contextlib import suppress

from ustht_tui.files import disk
from ustht_tui.session.location import Location

_CHOSEN = "capture-off-by-choice"  # in the project's state folder


def note_capture_chosen(location: Location, *, is_off: bool) -> None:
    """Record whether the person switched this project's capture off themselves, and so needs no reminder."""
    with suppress(OSError):
        if is_off:
            location.state.mkdir(parents=True, exist_ok=True, mode=0o700)
            disk.write_state(location.state / _CHOSEN, b"")
        else:
            disk.remove(location.state / _CHOSEN)


def is_off_unasked(location: Location) -> bool:
    """Whether the project's own store has capture off, the personal one has it on, and the person hasn't chosen."""
    store = location.project_store
    if store.is_waiting or not store.exists or (location.state / _CHOSEN).exists():
        return False
    store.refresh()
    if store.define.instant or not store.define.skill:
        return False
    location.personal.refresh()
    return location.personal.define.instant

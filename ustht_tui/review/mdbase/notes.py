"""What a journalled change notes about review. Each note is a delta: `{"gone": […], "came": […]}`."""

from typing import Any

# What the change did to the reviewed versions. Without this note, that is all that it did to mdbase.
REVIEWED = "reviewed"
LET_GO = "let_go"  # decisions that a git reset undid, and that are no longer to be listed as lost
LOST_AGAIN = "lost_again"  # those that an undo lists as lost again


def for_undoing(notes: dict[str, Any]) -> dict[str, Any]:
    """The notes of the change that takes back one with these."""
    reversed_notes = {}
    note = notes.get(REVIEWED)
    if isinstance(note, dict):
        reversed_notes[REVIEWED] = {"gone": note.get("came", []), "came": note.get("gone", [])}
    if LET_GO in notes:
        reversed_notes[LOST_AGAIN] = notes[LET_GO]
    if LOST_AGAIN in notes:
        reversed_notes[LET_GO] = notes[LOST_AGAIN]
    return reversed_notes

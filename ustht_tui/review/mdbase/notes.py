"""What a journalled change notes about review. Each note is a delta: `{"gone": […], "came": […]}`."""

from typing import Any

# What the change did to the reviewed versions. Without this note, that is all that it did to mdbase.
REVIEWED = "reviewed"
LET_GO = "let_go"  # decisions that a git reset undid, and that are no longer to be listed as lost
LOST_AGAIN = "lost_again"  # those that an undo lists as lost again
SKILL_KEPT = (
    "skill_kept"  # no delta: "off" if the change keeps an edit that switched the skill off; its undo has "on"
)


def for_undoing(notes: dict[str, Any]) -> dict[str, Any]:
    """The notes of the change that takes back one with these."""
    reversed_notes: dict[str, Any] = {}
    note = notes.get(REVIEWED)
    if isinstance(note, dict):
        reversed_notes[REVIEWED] = {"gone": note.get("came", []), "came": note.get("gone", [])}
    if LET_GO in notes:
        reversed_notes[LOST_AGAIN] = notes[LET_GO]
    if LOST_AGAIN in notes:
        reversed_notes[LET_GO] = notes[LOST_AGAIN]
    if SKILL_KEPT in notes:
        reversed_notes[SKILL_KEPT] = "on" if notes[SKILL_KEPT] == "off" else "off"
    return reversed_notes

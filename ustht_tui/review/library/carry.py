"""Applying an edit that needs no review to the reviewed copy too, so that only the agent's edit waits."""

from pathlib import Path

from ustht_tui.files.document import Document
from ustht_tui.files.plan import FileChange
from ustht_tui.files.record import Hunk, describe
from ustht_tui.files.replay import Conflict, Finder
from ustht_tui.messages import Refusal


def same_text(one: bytes | None, other: bytes | None) -> bool:
    """Whether two files are equal but for their line ends, which git may convert."""
    if one is None or other is None:
        return one is other
    return one.replace(b"\r\n", b"\n") == other.replace(b"\r\n", b"\n")


def with_edit(reviewed: bytes | None, old: bytes | None, new: bytes | None) -> bytes | None:
    """The reviewed contents, with the edit from `old` to `new` applied. None stands for no file.

    If the reviewed contents aren't `old`, only the parts of the edit that fit are applied, and no file is created
    or deleted.
    """
    if same_text(old, reviewed):
        return new
    if old is None or new is None or reviewed is None or same_text(new, reviewed):
        return reviewed
    change = FileChange(Document(Path(), old), "text")
    change.set_lines(Document(Path(), new).lines())
    return with_hunks(reviewed, describe(change, None, None).hunks)


def with_hunks(reviewed: bytes, hunks: list[Hunk]) -> bytes:
    """The reviewed contents, with the hunks that fit them applied.

    A hunk whose old lines aren't in the reviewed contents is left out. If another hunk adds those lines elsewhere,
    they are left out there too, so that moving unreviewed text doesn't approve it.
    """
    change = FileChange(Document(Path(), reviewed), "text")
    if not change.encoding.certain:
        return reviewed
    finder = Finder(change)
    placed = []
    unreviewed: set[str] = set()
    for hunk in hunks:
        try:
            start = finder.take(hunk.old, hunk) if hunk.old else finder.place(hunk)
            placed.append((start, hunk))
        except Conflict:
            unreviewed.update(line.strip() for line in hunk.old if line.strip())
    for start, hunk in placed:
        new = [line.rstrip("\r\n") for line in hunk.new if line.strip() not in unreviewed]
        change.replace(start, len(hunk.old), new)
    try:
        return change.result() or b""
    except Refusal:
        return reviewed

"""Making an edit that needs no review to the reviewed copy too, while another edit to the file waits."""

from pathlib import Path

from ustht_tui.files.document import Document
from ustht_tui.files.plan import FileChange
from ustht_tui.files.record import Hunk, describe
from ustht_tui.files.replay import Conflict, Finder
from ustht_tui.messages import Refusal


def same_text(one: bytes | None, other: bytes | None) -> bool:
    """git may give a file other line ends than it stores."""
    if one is None or other is None:
        return one is other
    return one.replace(b"\r\n", b"\n") == other.replace(b"\r\n", b"\n")


def hunks_between(old: bytes, new: bytes) -> list[Hunk]:
    change = FileChange(Document(Path(), old), "text")
    change.set_lines(Document(Path(), new).lines())
    return describe(change, None, None).hunks


def carried(old: bytes | None, new: bytes | None, onto: bytes | None) -> bytes | None:
    if same_text(old, onto):
        return new
    if old is None or new is None or onto is None or same_text(new, onto):
        return onto
    return with_hunks(onto, hunks_between(old, new))


def with_hunks(onto: bytes, hunks: list[Hunk]) -> bytes:
    """A hunk that needs the waiting lines is left out, and so are those lines where another hunk moves them."""
    change = FileChange(Document(Path(), onto), "text")
    if not change.encoding.certain:
        return onto
    finder, placed, unreviewed = Finder(change), [], set[str]()
    for hunk in hunks:
        try:
            placed.append((finder.take(hunk.old, hunk) if hunk.old else finder.place(hunk), hunk))
        except Conflict:
            unreviewed.update(line.strip() for line in hunk.old if line.strip())
    for start, hunk in placed:
        new = [line.rstrip("\r\n") for line in hunk.new if line.strip() not in unreviewed]
        change.replace(start, len(hunk.old), new)
    try:
        return change.result() or b""
    except Refusal:
        return onto

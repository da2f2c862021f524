"""Conflict markers: refusing to write among them, and keeping both sides."""

from ustht_tui.files.document import Document
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Problem, Refusal
from ustht_tui.store.format import raw, spans
from ustht_tui.text.markdown import HEADING

_SIGNS = ("<<<<<<<", "|||||||", ">>>>>>>")


def markers_in(document: Document) -> list[int]:
    """The positions of git's conflict markers. One in a code block is only an example."""
    if not any(sign.encode(document.encoding.name) in document.data for sign in _SIGNS):
        return []
    return [start for kind, start, _ in spans.scan(document.lines()) if kind == "conflict"]


def is_unsound(document: Document) -> bool:
    """Whether a file can't be read, or holds a conflict."""
    return any(problem.severity == "error" for problem in document.problems()) or bool(markers_in(document))


def marker_problems(document: Document) -> list[Problem]:
    return [
        Problem(
            "error",
            Message("thoughts.conflict_marker", text=document.lines()[at][:200]),
            document.path,
            at + 1,
        )
        for at in markers_in(document)
    ]


def refuse_among_markers(plan: Plan) -> None:
    """Refuse a plan that writes to a file with a conflict, unless it resolves one.

    A line written there could land inside one side, and go when the person picks the other.
    """
    for change in plan.changes:
        markers = markers_in(change.document)
        if markers and len(markers_in(Document(change.path, change.result()))) >= len(markers):
            raise Refusal("git.unresolved", path=change.path, line=markers[0] + 1)


def both_sides(document: Document) -> list[str] | None:
    """The file's lines with each conflict replaced by its two sides. None unless it has markers, all in order."""
    if not document.encoding.certain:
        return None
    markers = markers_in(document)
    if not markers:
        return None
    lines = document.lines()
    kept: list[str] = []
    done = 0
    while markers:
        signs = "".join(lines[at][0] for at in markers[:3])
        if signs.startswith("<>"):
            start, end, *markers = markers
            base = start
        elif signs == "<|>":  # the style that also shows the common ancestor
            start, base, end, *markers = markers
        else:
            return None
        middle = next((at for at in range(base, end) if lines[at].rstrip() == "======="), None)
        if not middle:
            return None
        ours_end = middle if base == start else base
        kept += lines[done:start] + _joined(lines[start + 1 : ours_end], lines[middle + 1 : end])
        done = end + 1
    return kept + lines[done:]


def _joined(ours: list[str], theirs: list[str]) -> list[str]:
    """Join the two sides of a conflict, so that each line stays under its own heading.

    The `<!-- processed -->` marker is kept only if both sides have it, or the other's new lines would count as
    filed.
    """
    if any(map(raw.is_marker, ours)) and any(map(raw.is_marker, theirs)):
        theirs = [line for line in theirs if not raw.is_marker(line)]
    else:
        ours, theirs = ([line for line in side if not raw.is_marker(line)] for side in (ours, theirs))
    first = _first_heading(ours)
    second = _first_heading(theirs)
    return ours[:first] + theirs[:second] + ours[first:] + theirs[second:]


def _first_heading(lines: list[str]) -> int:
    """The position of the first heading, or of the blank line above it. The end, if there is none."""
    at = next((at for at, line in enumerate(lines) if HEADING.match(line)), len(lines))
    if 0 < at < len(lines) and not lines[at - 1].strip():
        return at - 1
    return at

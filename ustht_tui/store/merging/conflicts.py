"""Conflict markers: refusing to write among them, and keeping both sides."""

from ustht_tui.files.document import Document
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Problem, Refusal
from ustht_tui.store.format import raw, spans
from ustht_tui.text.markdown import HEADING

_SIGNS = ("<<<<<<<", "|||||||", ">>>>>>>")


def markers_in(document: Document) -> list[int]:
    """Their positions. One in a code block is an example."""
    if not any(sign.encode(document.encoding.name) in document.data for sign in _SIGNS):
        return []
    return [start for kind, start, _ in spans.scan(document.lines()) if kind == "conflict"]


def is_unsound(document: Document) -> bool:
    """It can't be read, or says two things."""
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
    """A line written there could land inside one side, and go when the person picks the other."""
    for change in plan.changes:
        markers = markers_in(change.document)
        if markers and len(markers_in(Document(change.path, change.result()))) >= len(markers):
            raise Refusal("git.unresolved", path=change.path, line=markers[0] + 1)


def both_sides(document: Document) -> list[str] | None:
    """The file's lines with each conflict replaced by its two sides. None unless it has markers, all in order."""
    markers = markers_in(document) if document.encoding.certain else []
    lines, kept, done = document.lines(), list[str](), 0
    while markers:
        signs = "".join(lines[at][0] for at in markers[:3])
        count = 2 if signs.startswith("<>") else 3 if signs == "<|>" else 0
        found, markers = markers[:count], markers[count:]
        between = range(*found[-2:]) if found else ()
        middle = next((at for at in between if lines[at].rstrip() == "======="), None)
        if not middle:
            return None
        ours, theirs = lines[found[0] + 1 : min(found[1], middle)], lines[middle + 1 : found[-1]]
        kept += lines[done : found[0]] + _joined(ours, theirs)
        done = found[-1] + 1
    return kept + lines[done:] if done else None


def _joined(ours: list[str], theirs: list[str]) -> list[str]:
    """Each line stays under its own heading, and no thought falls under the other side's processed marker."""
    if any(map(raw.is_marker, ours)) and any(map(raw.is_marker, theirs)):
        theirs = [line for line in theirs if not raw.is_marker(line)]
    else:
        ours, theirs = ([line for line in side if not raw.is_marker(line)] for side in (ours, theirs))
    first, second = _first_heading(ours), _first_heading(theirs)
    return ours[:first] + theirs[:second] + ours[first:] + theirs[second:]


def _first_heading(lines: list[str]) -> int:
    at = next((at for at, line in enumerate(lines) if HEADING.match(line)), len(lines))
    return at - 1 if 0 < at < len(lines) and not lines[at - 1].strip() else at

"""The edits that wait in a project, as rows."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from ustht_tui.files.journal import Journal
from ustht_tui.review.change import FileEdit, IndexLines
from ustht_tui.review.library.compare import Comparison, Difference
from ustht_tui.review.library.index_lines import Index
from ustht_tui.review.library.watched import Survey

_MAX_ROWS = 20  # of one kind in one folder of skills or rules; more is an installation, and one row
_ORDER = ("instructions", "memory", "rules", "skills", "cards")


class Review(NamedTuple):
    changes: list[FileEdit]
    survey: Survey
    git_logs: list[Path]
    git_is_at_work: bool


def review(survey: Survey, journal: Journal, *, write: bool) -> Review:
    """Without `write`, what would be taken as it is isn't remembered."""
    with journal.writing() if write else journal.reading():
        found = Comparison(survey, write=write)
    differences = sorted(found.differences, key=lambda difference: difference.real)
    memories = [d for d in differences if d.watched.source == "memory"]
    others = [d for d in differences if d.watched.source != "memory"]
    changes = [*_memory_rows(memories, survey.project), *_other_rows(others, survey.project)]
    changes.sort(key=lambda change: (_ORDER.index(change.source), change.path))
    return Review(changes, survey, found.git_logs, found.git_is_at_work)


def _memory_rows(differences: list[Difference], base: Path) -> list[FileEdit]:
    """An index has a row only if more has changed in it than the lines of memories that wait."""
    by_index: dict[Path, dict[Path, Difference]] = defaultdict(dict)
    for difference in differences:
        by_index[Path(difference.watched.owner)][difference.real] = difference
    rows: list[FileEdit] = []
    for real, members in by_index.items():
        index = members.pop(real, None)
        if not (index and index.reviewed.is_whole):
            rows += (FileEdit([member], base) for member in (*members.values(), index) if member)
            continue
        reviewed, now = Index(real, index.reviewed.data), Index(real, index.data)
        lines = {path: IndexLines(real, reviewed.lines_of(path), now.lines_of(path)) for path in members}
        claimed = {path: own for path, own in lines.items() if own.reviewed != own.now}
        rows += (FileEdit([member], base, claimed.get(path)) for path, member in members.items())
        if not claimed or reviewed.apart_from(claimed) != now.apart_from(claimed):
            rows.append(FileEdit([index], base))
    return rows


def _other_rows(differences: list[Difference], base: Path) -> list[FileEdit]:
    """A skill comes and goes with its support files."""
    whole = {(d.watched.owner, d.kind) for d in differences if str(d.real) == d.watched.owner}
    units: dict[tuple[str, str, str], dict[str, list[Difference]]] = defaultdict(lambda: defaultdict(list))
    for difference in sorted(differences, key=lambda d: str(d.real) != d.watched.owner):
        watched, kind = difference.watched, difference.kind
        together = kind != "edited" and (watched.owner, kind) in whole
        unit = watched.owner if together else str(difference.real)
        units[watched.source, watched.root, kind][unit].append(difference)
    rows = []
    for (source, root, _), groups in units.items():
        if len(groups) > _MAX_ROWS and source in ("skills", "rules"):
            rows.append(
                FileEdit([file for files in groups.values() for file in files], base, folder=Path(root))
            )
        else:
            rows += (FileEdit(files, base) for files in groups.values())
    return rows

"""Finding the unreviewed edits to a project's library, and grouping their files into rows of the review list."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from ustht_tui.files.journal import Journal
from ustht_tui.library.kinds import REVIEW_ORDER
from ustht_tui.review.library.compare import Comparison, Difference
from ustht_tui.review.library.file_edit import FileEdit, IndexLines
from ustht_tui.review.library.watched import Survey

_MAX_ROWS = 20  # of one kind in one folder of skills or rules; more is an installation, and one row


class WaitingEdits(NamedTuple):
    """The edits to the library that wait for a verdict, and what to watch to learn of more."""

    changes: list[FileEdit]
    survey: Survey
    git_logs: list[Path]
    git_is_at_work: bool


def find_waiting_edits(survey: Survey, journal: Journal, *, write: bool) -> WaitingEdits:
    """Compare the surveyed files with their reviewed copies. Without `write`, no new copy is recorded."""
    lock = journal.writing() if write else journal.reading()
    with lock:
        comparison = Comparison(survey, write=write)
    indexed = []
    others = []
    for difference in sorted(comparison.differences, key=lambda difference: difference.real):
        if difference.watched.library_kind.has_index:
            indexed.append(difference)
        else:
            others.append(difference)
    edits = [*_indexed_rows(indexed, survey.project), *_other_rows(others, survey.project)]
    edits.sort(key=lambda edit: (REVIEW_ORDER.index(edit.library_kind), edit.path))
    return WaitingEdits(edits, survey, comparison.git_logs, comparison.git_is_at_work)


def _indexed_rows(differences: list[Difference], project: Path) -> list[FileEdit]:
    """Make a row for each changed memory, with its own lines in its index.

    The index gets a row of its own only if more has changed in it than the lines of those memories.
    """
    by_index: dict[Path, dict[Path, Difference]] = defaultdict(dict)
    for difference in differences:
        by_index[Path(difference.watched.owner)][difference.real] = difference
    rows: list[FileEdit] = []
    for index_path, members in by_index.items():
        index = members.pop(index_path, None)
        if index is None or not index.reviewed.is_whole:
            rows += (FileEdit([member], project) for member in members.values())
            if index:
                rows.append(FileEdit([index], project))
            continue
        from ustht_tui.review.library.index_lines import Index  # `status` mostly does without

        reviewed = Index(index_path, index.reviewed.data)
        now = Index(index_path, index.data)
        changed_lines = {}
        for path, member in members.items():
            lines = IndexLines(index_path, reviewed.lines_of(path), now.lines_of(path))
            if lines.reviewed != lines.now:
                changed_lines[path] = lines
            rows.append(FileEdit([member], project, changed_lines.get(path)))
        if not changed_lines or reviewed.apart_from(changed_lines) != now.apart_from(changed_lines):
            rows.append(FileEdit([index], project))
    return rows


def _other_rows(differences: list[Difference], project: Path) -> list[FileEdit]:
    """Make a row for each group of files, or one row for all if so many changed alike that it is an installation."""
    by_folder: dict[tuple[str, str, str], list[list[Difference]]] = defaultdict(list)
    for files in _grouped_by_item(differences):
        main = files[0]
        by_folder[main.watched.source, main.watched.root, main.kind].append(files)
    rows = []
    for groups in by_folder.values():
        watched = groups[0][0].watched
        if len(groups) > _MAX_ROWS and watched.library_kind.is_installed_in_bulk:
            all_files = [file for files in groups for file in files]
            rows.append(FileEdit(all_files, project, folder=Path(watched.root)))
        else:
            rows += (FileEdit(files, project) for files in groups)
    return rows


def _grouped_by_item(differences: list[Difference]) -> list[list[Difference]]:
    """Group a skill that was added or deleted with its support files, main file first. Others stand alone."""
    of_main_files = {(main.watched.owner, main.kind) for main in differences if main.is_owner}
    groups: dict[tuple[str, ...], list[Difference]] = defaultdict(list)
    for difference in sorted(differences, key=lambda difference: not difference.is_owner):
        watched = difference.watched
        follows_owner = difference.kind != "edited" and (watched.owner, difference.kind) in of_main_files
        leader = watched.owner if follows_owner else str(difference.real)
        groups[watched.source, watched.root, difference.kind, leader].append(difference)
    return list(groups.values())

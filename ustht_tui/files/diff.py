"""A plan as a unified diff, for `--dry` and the preview dialog."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from ustht_tui.files.document import Document
from ustht_tui.files.plan import Edit, FileChange, Plan

_CONTEXT = 2


def short_path(path: Path, base: Path | None) -> str:
    """A path relative to the project, or to the home folder, where it lies inside one."""
    if base and path.is_relative_to(base):
        return path.relative_to(base).as_posix()
    if path.is_relative_to(Path.home()):
        return f"~/{path.relative_to(Path.home()).as_posix()}".removesuffix("/.")
    return str(path)


def short_place(path: Path, line: int | None, base: Path | None) -> str:
    """A short path, followed by `:line` if there is a line."""
    if line:
        return f"{short_path(path, base)}:{line}"
    return short_path(path, base)


def diff_lines(plan: Plan, base: Path | None = None) -> Iterator[str]:
    """The diff of a plan and of the plans that follow from it."""
    changes = (change for part in (plan, *plan.followers) for change in part.changes)
    shown = (change for change in changes if not _is_bookkeeping(change))
    return (line for change in shown for line in change_lines(change, base))


def _is_bookkeeping(change: FileChange) -> bool:
    """Whether the file is one that we derive for ourselves, such as the hashes of what was imported."""
    return change.kind == "derived" and change.path.parent.name == ".tui"


def change_lines(change: FileChange, base: Path | None = None) -> Iterator[str]:
    """The diff of one file."""
    name = short_path(change.path, base)
    yield f"--- {name if change.document.exists else '/dev/null'}"
    yield f"+++ {'/dev/null' if change.delete else name}"
    if change.encoding != change.document.encoding:
        before = change.document.encoding
        yield f"@@ {before.name}{' + BOM' if before.bom else ''} -> {change.encoding.name} @@"
    yield from (line.rstrip("\r\n") for line in _hunks(change.ended_lines, _line_edits(change)))


def _line_edits(change: FileChange) -> list[Edit]:
    """A change as edits of lines, also where it replaces or deletes the whole file."""
    if not change.delete and change.data is None:
        return change.edits
    after = Document(change.path, change.result())
    if not (after.encoding.certain and change.document.encoding.certain):
        return []
    as_lines = FileChange(change.document, "text")
    as_lines.set_lines(after.lines())
    return as_lines.edits


def _hunks(lines: Sequence[str], edits: list[Edit]) -> Iterator[str]:
    """The `@@` blocks of a diff. Edits that are close together share one."""
    groups: list[list[Edit]] = []
    for edit in edits:
        if groups and edit.start - groups[-1][-1].start - groups[-1][-1].length <= 2 * _CONTEXT:
            groups[-1].append(edit)
        else:
            groups.append([edit])
    shift = 0
    for group in groups:
        first = done = max(0, group[0].start - _CONTEXT)
        last = min(len(lines), group[-1].start + group[-1].length + _CONTEXT)
        growth = sum(len(edit.new) - edit.length for edit in group)
        yield f"@@ -{_range(first, last - first)} +{_range(first + shift, last - first + growth)} @@"
        for start, count, new in group:
            yield from (f" {line}" for line in lines[done:start])
            yield from (f"-{line}" for line in lines[start : start + count])
            yield from (f"+{line}" for line in new)
            done = start + count
        yield from (f" {line}" for line in lines[done:last])
        shift += growth


def _range(start: int, count: int) -> str:
    """One side of an `@@` line. An empty range is named by the line before it."""
    return f"{start + bool(count)},{count}"

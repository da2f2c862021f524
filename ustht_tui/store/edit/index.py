"""The table and the date in `mdbase/README.ai.md`. The rest of that file belongs to its authors."""

import re

from ustht_tui.config.places import template
from ustht_tui.files.plan import FileChange, Plan
from ustht_tui.messages import Problem
from ustht_tui.store.format import spans, stamps
from ustht_tui.store.format.dialect import DIALECTS, Dialect
from ustht_tui.store.format.dimension import DimensionFile
from ustht_tui.store.format.layout import INDEX, dimension_of, is_dimension_file
from ustht_tui.store.merging.conflicts import marker_problems, markers_in
from ustht_tui.store.store import Store

_UPDATED = re.compile(r"[\s>*_-]{0,8}(?:last updated|最后更新)[*_ ]{0,3}[:：][*_]{0,2} ?", re.IGNORECASE)
_FILE = re.compile(r"\]\((?:\./)?([^()]{1,300}\.md)\)|^[\s`]*([^\s`|\[]{1,300}\.md)")
_COUNT = re.compile(r"^\d+(?=\s*(?:条|entr(?:y|ies))?$)|(?<=[(（])\d+(?=(?: 条)?[)）]$)")
_TITLES = {dialect.index_heading.lstrip("# ").lower() for dialect in DIALECTS.values()}


def entry_counts(store: Store, plan: Plan | None = None) -> dict[str, int]:
    """The number of entries in each file, by its path inside `mdbase/`, once the plan is applied."""
    counts = {file.name: len(file.entries) for file in store.dimension_files()}
    changes = plan.changes if plan else []
    for change in changes:
        name = store.name_of(change.path)
        if is_dimension_file(name):
            counts[name] = counts.get(name, 0) + _growth(change)
            if change.delete:
                del counts[name]
    return {name.removeprefix("mdbase/"): count for name, count in sorted(counts.items())}


def _growth(change: FileChange) -> int:
    """How many list items a change adds, less those that it removes."""
    old = change.ended_lines
    items = spans.count_items
    return sum(items(new) - items(old[start : start + length]) for start, length, new in change.edits)


def is_stale(store: Store) -> bool:
    """Whether the index's table disagrees with mdbase.

    Prose in place of a count is no fault, nor is having no table.
    """
    document = store.document(INDEX)
    lines = document.lines() if document.encoding.certain else []
    heading = _heading_at(lines)
    if heading is None or markers_in(document):
        return False
    start, end = _table_span(lines, heading)
    rows = [(file, cells[3].strip()) for file, cells in map(_read_row, lines[start:end]) if file]
    listed = dict(rows)
    if len(listed) < len(rows) or lines != _without_doubled_date(lines):
        return True
    files = {file.name.removeprefix("mdbase/"): file for file in store.dimension_files()}
    return listed.keys() != files.keys() or not all(_agrees(listed[name], files[name]) for name in files)


def _agrees(cell: str, file: DimensionFile) -> bool:
    """Whether a count cell is right for a file, or holds no count."""
    count = _COUNT.search(cell)
    if not count or count[0] == str(len(file.entries)):
        return True
    # The skill's sortin counts nested lines and examples too.
    return count[0] == str(sum(line.lstrip().startswith("- ") for line in file.document.lines()))


def update_index(store: Store, plan: Plan) -> None:
    """Add to a plan the index's new counts and date. An index that can't be read is left alone."""
    document = store.document(INDEX)
    dialect = store.dialect
    if document.refusal or not document.encoding.certain or markers_in(document):
        return
    lines = document.lines() if document.exists else template(f"store/{dialect.name}/{INDEX}").splitlines()
    lines = with_date(with_table(lines, entry_counts(store, plan), dialect), dialect)
    plan.edit(document, "derived").set_lines(lines)


def _heading_at(lines: list[str]) -> int | None:
    """The position of the heading above the table."""
    headings = (i for i, line in enumerate(lines) if line.startswith("#"))
    return next((i for i in headings if lines[i].strip("# \t").lower() in _TITLES), None)


def _without_doubled_date(lines: list[str]) -> list[str]:
    """The lines with only one "Last updated", where a union merge has kept that of each side."""
    dates = {index for index, line in enumerate(lines) if _UPDATED.match(line)}
    return [line for index, line in enumerate(lines) if not {index - 1, index} <= dates]


def with_date(lines: list[str], dialect: Dialect) -> list[str]:
    """The index's lines with "Last updated" set to now, or added."""
    lines = _without_doubled_date(lines)
    for index, line in enumerate(lines):
        match = _UPDATED.match(line)
        if not match:
            continue
        label = match[0]
        if label.endswith(":"):
            label += " "
        value, found = re.subn(
            r"\d{4}-\d\d-\d\d(?: \d\d:\d\d)?", stamps.minute(), line[match.end() :], count=1
        )
        if not found:
            value = stamps.minute()
        return [*lines[:index], label + value, *lines[index + 1 :]]
    after = (_heading_at(lines) or 0) + 1
    return [*lines[:after], "", dialect.updated + stamps.minute(), *lines[after:]]


def _table_span(lines: list[str], heading: int) -> tuple[int, int]:
    """The start and end of the table under a heading. They are equal if there is none."""
    start = heading + 1
    while start < len(lines) and not lines[start].lstrip().startswith(("|", "#")):
        start += 1
    end = start
    while end < len(lines) and lines[end].lstrip().startswith("|"):
        end += 1
    return start, end


def _read_row(row: str) -> tuple[str | None, list[str]]:
    """The file in mdbase that a row is about, and its cells. A row that points elsewhere has no file."""
    cells = row.rstrip().removesuffix("|").split("|")
    match = len(cells) > 3 and _FILE.search(cells[1])
    if not match:
        return None, cells
    file = match[1] or match[2]
    if file.startswith(("../", "/")) or "://" in file:
        return None, cells
    return file, cells


def with_table(lines: list[str], counts: dict[str, int], dialect: Dialect) -> list[str]:
    """The index's lines with a row and the right count for each file. Rows about other things stay."""
    heading = _heading_at(lines)
    if heading is None:
        heading = len(lines) + 1
        lines = [*lines, "", dialect.index_heading]
    start, end = _table_span(lines, heading)
    rows = lines[start:end]
    if not rows:
        while not lines[start - 1].strip():
            start = end = start - 1
        rows = ["", dialect.index_columns, "|---|---|---|"]
    missing = dict(counts)
    table = []
    for row in rows:
        file, cells = _read_row(row)
        if not file:
            table.append(row)
        elif file in missing:
            del missing[file]
            count = _count_cell(cells[3].strip(), counts[file], dialect)
            if count == cells[3].strip():
                table.append(row)
            else:
                table.append("|".join([*cells[:3], f" {count} ", *cells[4:], ""]))
    table += [
        f"| [{f}]({f}) | {dimension_of(f)} | {dialect.count_format.format(n)} |" for f, n in missing.items()
    ]
    return [*lines[:start], *table, *lines[end:]]


def _count_cell(cell: str, count: int, dialect: Dialect) -> str:
    """A table cell with the new count. If it holds a description instead, the count is added after it in brackets."""
    if _COUNT.search(cell):
        return _COUNT.sub(str(count), cell, count=1)
    if not cell.strip("-—"):
        return dialect.count_format.format(count)
    if not count:
        return cell
    return f"{cell}（{count} 条）" if dialect.name == "zh" else f"{cell} ({count})"


def problems(store: Store) -> list[Problem]:
    document = store.document(INDEX)
    return document.problems() + marker_problems(document)

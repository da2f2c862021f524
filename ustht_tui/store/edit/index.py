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
    """By path inside `mdbase/`, as they will be once the plan is applied."""
    counts = {file.name: len(file.entries) for file in store.dimension_files()}
    for change in plan.changes if plan else ():
        if is_dimension_file(name := store.name_of(change.path)):
            counts[name] = counts.get(name, 0) + _growth(change)
            if change.delete:
                del counts[name]
    return {name.removeprefix("mdbase/"): count for name, count in sorted(counts.items())}


def _growth(change: FileChange) -> int:
    old, items = change.ended_lines, spans.count_items
    return sum(items(new) - items(old[start : start + length]) for start, length, new in change.edits)


def is_stale(store: Store) -> bool:
    """Prose in place of a count is no fault, and neither is an index without our table."""
    document = store.document(INDEX)
    lines = document.lines() if document.encoding.certain else []
    heading = _heading_at(lines)
    if heading is None or markers_in(document):
        return False
    start, end = _table_span(lines, heading)
    rows = [(file, cells[3].strip()) for file, cells in map(_read_row, lines[start:end]) if file]
    if len(listed := dict(rows)) < len(rows) or lines != _without_doubled_date(lines):
        return True
    files = {file.name.removeprefix("mdbase/"): file for file in store.dimension_files()}
    return listed.keys() != files.keys() or not all(_agrees(listed[name], files[name]) for name in files)


def _agrees(cell: str, file: DimensionFile) -> bool:
    count = _COUNT.search(cell)
    if not count or count[0] == str(len(file.entries)):
        return True
    # The skill's sortin counts nested lines and examples too.
    return count[0] == str(sum(line.lstrip().startswith("- ") for line in file.document.lines()))


def update_index(store: Store, plan: Plan) -> None:
    document, dialect = store.document(INDEX), store.dialect
    if document.refusal or not document.encoding.certain or markers_in(document):
        return
    lines = document.lines() if document.exists else template(f"store/{dialect.name}/{INDEX}").splitlines()
    lines = with_date(with_table(lines, entry_counts(store, plan), dialect), dialect)
    plan.edit(document, "derived").set_lines(lines)


def _heading_at(lines: list[str]) -> int | None:
    headings = (i for i, line in enumerate(lines) if line.startswith("#"))
    return next((i for i in headings if lines[i].strip("# \t").lower() in _TITLES), None)


def _without_doubled_date(lines: list[str]) -> list[str]:
    """A union merge keeps that of each side."""
    dates = {index for index, line in enumerate(lines) if _UPDATED.match(line)}
    return [line for index, line in enumerate(lines) if not {index - 1, index} <= dates]


def with_date(lines: list[str], dialect: Dialect) -> list[str]:
    lines = _without_doubled_date(lines)
    for index, line in enumerate(lines):
        if match := _UPDATED.match(line):
            label = match[0] + " " * match[0].endswith(":")
            value, found = re.subn(
                r"\d{4}-\d\d-\d\d(?: \d\d:\d\d)?", stamps.minute(), line[match.end() :], count=1
            )
            return [*lines[:index], label + (value if found else stamps.minute()), *lines[index + 1 :]]
    after = (_heading_at(lines) or 0) + 1
    return [*lines[:after], "", dialect.updated + stamps.minute(), *lines[after:]]


def _table_span(lines: list[str], heading: int) -> tuple[int, int]:
    start = heading + 1
    while start < len(lines) and not lines[start].lstrip().startswith(("|", "#")):
        start += 1
    end = start
    while end < len(lines) and lines[end].lstrip().startswith("|"):
        end += 1
    return start, end


def _read_row(row: str) -> tuple[str | None, list[str]]:
    """The file in mdbase that a row is about, and its cells. A row that points elsewhere isn't ours."""
    cells = row.rstrip().removesuffix("|").split("|")
    match = _FILE.search(cells[1]) if len(cells) > 3 else None
    file = match and (match[1] or match[2])
    return (None if not file or file.startswith(("../", "/")) or "://" in file else file), cells


def with_table(lines: list[str], counts: dict[str, int], dialect: Dialect) -> list[str]:
    heading = _heading_at(lines)
    if heading is None:
        heading, lines = len(lines) + 1, [*lines, "", dialect.index_heading]
    start, end = _table_span(lines, heading)
    rows = lines[start:end]
    if not rows:
        while not lines[start - 1].strip():
            start = end = start - 1
        rows = ["", dialect.index_columns, "|---|---|---|"]
    missing, table = dict(counts), []
    for row in rows:
        file, cells = _read_row(row)
        if not file:
            table.append(row)
        elif file in missing:
            del missing[file]
            count = _count_cell(cells[3].strip(), counts[file], dialect)
            table.append(
                row if count == cells[3].strip() else "|".join([*cells[:3], f" {count} ", *cells[4:], ""])
            )
    table += [
        f"| [{f}]({f}) | {dimension_of(f)} | {dialect.count_format.format(n)} |" for f, n in missing.items()
    ]
    return [*lines[:start], *table, *lines[end:]]


def _count_cell(cell: str, count: int, dialect: Dialect) -> str:
    """Some indexes describe a dimension where the count belongs. The words stay, and the count joins them."""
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

"""Bringing MEMORY.md under the limits of what an agent loads, by moving whole items to a file that it links."""

import os
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from ustht_tui.config.settings import Settings
from ustht_tui.files.plan import Plan
from ustht_tui.library.access import as_document
from ustht_tui.library.item import Item
from ustht_tui.library.lines import spaced_heading
from ustht_tui.library.memory import entries
from ustht_tui.library.memory.collection import Memories
from ustht_tui.library.memory.folders import OVERFLOW, Folder
from ustht_tui.library.memory.index import MAX_LINES, MAX_UNITS, Page, is_dead
from ustht_tui.library.memory.source import load_memory
from ustht_tui.library.memory.upkeep.age import DEAD_NAMES, last_known
from ustht_tui.library.memory.working_copies import WorkingCopies
from ustht_tui.messages import Message, Refusal
from ustht_tui.text.judging.keys import key_of
from ustht_tui.text.markdown import BULLET, fences

POINTER = f"- [More memories]({OVERFLOW}) — this index continues there; read it when nothing here fits"
OVERFLOW_TITLE = "# More memories"
# How much an agent misses what it isn't told at the start. It can look a project's facts up, but not a correction.
WORTH = {"project": 2, "reference": 3, "user": 5, "feedback": 6}
UNTYPED = 4
_KEPT = 0.9  # of each limit, so that the next memories have room
_TABLE_RULE = re.compile(r"\s*\|[\s|:-]+")


class Piece(NamedTuple):
    """A list item with all that continues it, a table's row, a paragraph or a code block."""

    key: str
    span: range
    heads: tuple[int, ...]  # the heading and the table's head that it stands under
    reason: Message


def _spans(page: Page) -> Iterator[tuple[range, tuple[int, ...]]]:
    lines, start = page.lines, None
    in_code = {n for fence in fences(lines) for n in range(fence.start + 1, fence.stop)}
    heading, table, last = tuple[int, ...](), tuple[int, ...](), 0
    for number in (n for n, line in page.seen.items() if line.strip()):
        line, adjoins = lines[number], number == last + 1
        opens = spaced_heading(line) or entries.is_row(line) or BULLET.match(line)
        introduced = (
            not spaced_heading(line) and line.startswith("```") and lines[last].rstrip().endswith((":", "："))
        )
        goes_on = number in in_code or line[0] in " \t" or (adjoins and not opens) or introduced
        if start is not None and not goes_on:
            yield range(start, last + 1), heading + table
            start = None
        last = number
        if start is not None:
            continue
        if found := spaced_heading(line):
            heading, table = (number,) if number != next(iter(page.seen)) or found[1] != "#" else (), ()
        elif entries.is_row(line) and _TABLE_RULE.fullmatch("".join(lines[number + 1 : number + 2])):
            table = (number, number + 1)
        elif number not in table and line != POINTER:
            start, table = number, table if entries.is_row(line) else ()
    if start is not None:
        yield range(start, last + 1), heading + table


def _ranked(page: Page, folder: Folder, days: dict[Item, date]) -> list[Piece]:
    """The least useful first; of equals, the oldest, then the lowest."""
    in_file: dict[Path, list[Item]] = {}
    for item in days:
        in_file.setdefault(item.path, []).append(item)
    ranked, seen = [], Counter[str]()
    for span, heads in _spans(page):
        links = [link for link in page.links if link.line in span]
        items = [item for link in links for item in in_file.get(link.target, ())]
        kinds = [item.type or "" for item in items] or [
            (heads and entries.section_type(page.lines, span[0])) or ""
        ]
        kind = max(kinds, key=lambda name: WORTH.get(name, UNTYPED))
        worth, day = WORTH.get(kind, UNTYPED), max((days[item] for item in items), default=None)
        reason = Message("memory.worth", type=kind or Message("memory.untyped"), date=str(day or "–"))
        if links and all(is_dead(link, folder.project) for link in links):
            worth, reason = 0, Message("memory.worth_dead_link")
        elif worth < UNTYPED and any(p.message.code in DEAD_NAMES for item in items for p in item.problems):
            worth, reason = 1, Message("memory.worth_dead_path")
        text = "\n".join(page.lines[span.start : span.stop])
        seen[text] += 1
        piece = Piece(key_of(page.path, text, seen[text]), span, heads, reason)
        ranked.append(((worth, day or date.max, -span.start), piece))
    return [piece for _, piece in sorted(ranked, key=lambda pair: pair[0])]


def _without(lines: list[str], pieces: list[Piece], moved: list[Piece]) -> list[str]:
    """A heading goes with the last of its items, and so do the blank lines below what goes."""
    keys = {piece.key for piece in moved}
    needed = {number for piece in pieces if piece.key not in keys for number in piece.heads}
    gone = {number for piece in moved for number in (*piece.span, *piece.heads)} - needed
    kept: list[str] = []
    for number, line in enumerate(lines):
        if not line.strip() and number - 1 in gone and not "".join(kept[-1:]).strip():
            gone.add(number)
        if number not in gone:
            kept.append(line)
    return with_pointer(kept) if moved else kept


def with_pointer(index: list[str]) -> list[str]:
    if any(OVERFLOW in line for line in index):
        return index
    return [*index, *([""] if index and index[-1] and not BULLET.match(index[-1]) else []), POINTER]


def fits(path: Path, lines: list[str], share: float = 1) -> bool:
    page = Page(as_document(path, lines))
    return len(page.seen) <= MAX_LINES * share and page.size <= MAX_UNITS * share


def _enough(page: Page, pieces: list[Piece], keep: Sequence[str]) -> list[Piece]:
    free = [piece for piece in pieces if piece.key not in keep]
    counts = range(len(free))
    return free[
        : bisect_left(
            counts, True, key=lambda n: fits(page.path, _without(page.lines, pieces, free[:n]), _KEPT)
        )
    ]


def _carried(lines: list[str], moved: list[Piece]) -> Iterator[str]:
    """Word for word and in their order, under the headings and table heads that they had."""
    heads: tuple[int, ...] | None = None
    listed = False
    for piece in sorted(moved, key=lambda piece: piece.span.start):
        first = lines[piece.span.start]
        was_listed, listed = (
            listed,
            bool(BULLET.match(first) or entries.is_row(first)),
        )
        if piece.heads != heads or not (listed and was_listed):
            yield ""
        for number in piece.heads if piece.heads != heads else ():
            if number not in (heads or ()) or entries.is_row(lines[number]):
                yield from (lines[number], *([] if entries.is_row(lines[number]) else [""]))
        heads = piece.heads
        yield from lines[piece.span.start : piece.span.stop]


def plan_trim(
    settings: Settings, root: Path | None, keep: Sequence[str] = (), move: Sequence[str] = ()
) -> Plan:
    """With `move`, exactly those go. Else the least useful do, but for those to `keep`."""
    copies, rows, targets, moved_lines = WorkingCopies(Memories.read(settings, root)), [], [], 0
    for folder in copies.collection.folders:
        page = copies.collection.pages[folder][0]
        if page.document.refusal:
            raise page.document.refusal
        if not page.past_cut:
            continue
        pieces = _ranked(page, folder, last_known(load_memory(settings, root).items))
        moved = [piece for piece in pieces if piece.key in move] if move else _enough(page, pieces, keep)
        rows += [_row(page, piece, piece in moved) for piece in pieces]
        if moved:
            (_, index), (_, overflow) = copies.pages(folder)
            index[:] = _without(page.lines, pieces, moved)
            overflow += [*([] if overflow else [OVERFLOW_TITLE]), *_carried(page.lines, moved)]
            moved_lines += sum(len(piece.span) for piece in moved)
            targets.append(os.fspath(folder.overflow))
    if unknown := {*keep, *move} - {row["key"] for row in rows}:
        raise Refusal("memory.no_such_piece", key=min(unknown))
    trimmed = Message("memory.trimmed", count=moved_lines, file=OVERFLOW)
    plan, after = copies.finish(trimmed if rows else Message("memory.nothing_to_trim"))
    sizes = [
        {"path": str(page.path), "lines": len(page.seen), "characters": page.size}
        for page, _ in after.pages.values()
        if any(row["path"] == str(page.path) for row in rows)
    ]
    plan.result = {"moved": moved_lines, "paths": targets, "pieces": rows, "after": sizes}
    return plan


def _row(page: Page, piece: Piece, moves: bool) -> dict[str, object]:
    text = "\n".join(page.lines[piece.span.start : piece.span.stop])
    place = {"path": str(page.path), "line": piece.span.start + 1}
    return {"key": piece.key, **place, "excerpt": text, "reason": piece.reason, "moves": moves}

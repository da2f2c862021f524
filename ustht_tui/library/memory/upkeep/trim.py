"""Bringing MEMORY.md under the limits of what an agent loads, by moving whole items to a file that it links.

That file is the *overflow* file, and the line that links it is the *pointer*.
"""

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
from ustht_tui.library.memory.markdown import Link
from ustht_tui.library.memory.source import load_memory
from ustht_tui.library.memory.upkeep.age import DEAD_NAMES, last_known
from ustht_tui.library.memory.working_copies import WorkingCopies
from ustht_tui.messages import Message, Refusal
from ustht_tui.text.judging.keys import key_of
from ustht_tui.text.markdown import BULLET, fences

POINTER = f"- [More memories]({OVERFLOW}) — this index continues there; read it when nothing here fits"
OVERFLOW_TITLE = "# More memories"
# How much an agent misses what it isn't told at the start. It can look a project's facts up, but not a correction.
_WORTH = {"project": 2, "reference": 3, "user": 5, "feedback": 6}
_WORTH_UNTYPED = 4
_WORTH_STALE = 1  # a project's fact or a reference that names something that is gone
_WORTH_DEAD_LINK = 0
_TARGET_SHARE = 0.9  # of each limit, so that the next memories have room
_TABLE_RULE = re.compile(r"\s*\|[\s|:-]+")


class Piece(NamedTuple):
    """A part of the index that moves whole: a list item with its children, a row, a paragraph or a code block."""

    key: str  # how the person names it
    span: range  # its lines
    headers: tuple[int, ...]  # the lines of the heading and the table's header that it stands under
    reason: Message  # why it ranks where it does


class _Rating(NamedTuple):
    worth: int
    day: date | None  # when the newest memory that the piece links was last known to hold
    reason: Message


def worth_of(kind: str | None) -> int:
    """Rate how much a type of memory needs its place in MEMORY.md. Higher is more."""
    return _WORTH.get(kind or "", _WORTH_UNTYPED)


def plan_trim(
    settings: Settings, root: Path | None, keep: Sequence[str] = (), move: Sequence[str] = ()
) -> Plan:
    """Plan to move pieces out of each index that is past a limit.

    With `move`, exactly the pieces with those keys go. Else the least useful do, except those to `keep`.
    """
    copies = WorkingCopies(Memories.read(settings, root))
    to_move = set(move)
    days: dict[Item, date] = {}
    rows = []
    overflow_paths = []
    moved_lines = 0
    for folder in copies.collection.folders:
        page = copies.collection.pages[folder].main
        if page.document.refusal:
            raise page.document.refusal
        if not page.past_cut:
            continue
        days = days or last_known(load_memory(settings, root).items)
        pieces = _ranked_pieces(page, folder, days)
        if move:
            moved = [piece for piece in pieces if piece.key in to_move]
        else:
            moved = _fewest_to_move(page, pieces, set(keep))
        moved_keys = {piece.key for piece in moved}
        rows += [_piece_json(page, piece, piece.key in moved_keys) for piece in pieces]
        if moved:
            copies.file_lines(folder, folder.index)[:] = _index_without(page.lines, pieces, moved)
            overflow = copies.file_lines(folder, folder.overflow)
            if not overflow:
                overflow.append(OVERFLOW_TITLE)
            overflow.extend(_overflow_lines(page.lines, moved))
            moved_lines += sum(len(piece.span) for piece in moved)
            overflow_paths.append(str(folder.overflow))
    unknown = {*keep, *move} - {row["key"] for row in rows}
    if unknown:
        raise Refusal("memory.no_such_piece", key=min(unknown))

    if rows:
        summary = Message("memory.trimmed", count=moved_lines, file=OVERFLOW)
    else:
        summary = Message("memory.nothing_to_trim")
    plan, after = copies.finish(summary)
    trimmed_paths = {row["path"] for row in rows}
    sizes = [
        {"path": str(page.path), "lines": len(page.seen), "characters": page.size}
        for page, _ in after.pages.values()
        if str(page.path) in trimmed_paths
    ]
    plan.result = {"moved": moved_lines, "paths": overflow_paths, "pieces": rows, "after": sizes}
    return plan


def _piece_json(page: Page, piece: Piece, moves: bool) -> dict[str, object]:
    return {
        "key": piece.key,
        "path": str(page.path),
        "line": piece.span.start + 1,
        "excerpt": _text_of(page, piece.span),
        "reason": piece.reason,
        "moves": moves,
    }


def _text_of(page: Page, span: range) -> str:
    return "\n".join(page.lines[span.start : span.stop])


def _split_into_pieces(page: Page) -> list[tuple[range, tuple[int, ...]]]:
    """Return the span and the headers of each piece. The title and the pointer belong to none."""
    lines = page.lines
    in_code = {number for fence in fences(lines) for number in range(fence.start + 1, fence.stop)}
    first_line = min(page.seen, default=0)
    pieces: list[tuple[range, tuple[int, ...]]] = []
    heading: tuple[int, ...] = ()
    table_header: tuple[int, ...] = ()
    in_piece = False
    for number in page.seen:
        line = lines[number]
        if not page.seen[number].strip():
            continue
        if in_piece:
            span, headers = pieces[-1]
            if number in in_code or _continues(lines, number, previous=span[-1]):
                pieces[-1] = (range(span.start, number + 1), headers)
                continue
        in_piece = False
        match = spaced_heading(line)
        if match:
            is_title = number == first_line and match[1] == "#"
            heading = () if is_title else (number,)
            table_header = ()
        elif _starts_table(lines, number):
            table_header = (number, number + 1)
        elif number not in table_header and line != POINTER:
            if not entries.is_row(line):
                table_header = ()
            pieces.append((range(number, number + 1), heading + table_header))
            in_piece = True
    return pieces


def _continues(lines: list[str], number: int, previous: int) -> bool:
    """Whether a line belongs to the same piece as line `previous`, the nearest one above it that has text."""
    line = lines[number]
    if line[0] in " \t":
        return True
    if line.startswith("```") and lines[previous].rstrip().endswith((":", "：")):
        return True
    return number == previous + 1 and not spaced_heading(line) and not _is_item_or_row(line)


def _is_item_or_row(line: str) -> bool:
    return bool(BULLET.match(line)) or entries.is_row(line)


def _starts_table(lines: list[str], number: int) -> bool:
    """Whether a line is a row with the `|---|` rule below it."""
    if not entries.is_row(lines[number]) or number + 1 == len(lines):
        return False
    return bool(_TABLE_RULE.fullmatch(lines[number + 1]))


def _ranked_pieces(page: Page, folder: Folder, days: dict[Item, date]) -> list[Piece]:
    """List the pieces with the least useful first; of equals, the oldest, then the lowest in the file.

    `days` has every memory, with the day on which it was last known to hold.
    """
    days_by_file: dict[Path, dict[Item, date]] = {}
    for item, day in days.items():
        days_by_file.setdefault(item.path, {})[item] = day
    links_by_line: dict[int, list[Link]] = {}
    for link in page.links:
        links_by_line.setdefault(link.line, []).append(link)
    section_types = entries.section_types(page.lines)
    ranks: dict[range, tuple[int, date, int]] = {}
    pieces = []
    occurrences: Counter[str] = Counter()
    for span, headers in _split_into_pieces(page):
        links = [link for number in span for link in links_by_line.get(number, ())]
        section_type = section_types[span.start] if headers else None
        rating = _rate(folder, links, section_type, days_by_file)
        text = _text_of(page, span)
        occurrences[text] += 1
        key = key_of(page.path, text, occurrences[text])
        pieces.append(Piece(key, span, headers, rating.reason))
        ranks[span] = (rating.worth, rating.day or date.max, -span.start)
    return sorted(pieces, key=lambda piece: ranks[piece.span])


def _rate(
    folder: Folder, links: list[Link], section_type: str | None, days_by_file: dict[Path, dict[Item, date]]
) -> _Rating:
    """Rate a piece by the most useful memory that it links; if it links none, by the heading above it."""
    days: dict[Item, date] = {}
    for link in links:
        days.update(days_by_file.get(link.target, {}))
    day = max(days.values(), default=None)
    if links and all(is_dead(link, folder.project) for link in links):
        return _Rating(_WORTH_DEAD_LINK, day, Message("memory.worth_dead_link"))
    kind = section_type
    if days:
        kind = max((item.type for item in days), key=worth_of)
    worth = worth_of(kind)
    is_stale = any(problem.message.code in DEAD_NAMES for item in days for problem in item.problems)
    if is_stale and worth < _WORTH_UNTYPED:
        return _Rating(_WORTH_STALE, day, Message("memory.worth_dead_path"))
    reason = Message("memory.worth", type=kind or Message("memory.untyped"), date=str(day or "–"))
    return _Rating(worth, day, reason)


def _fewest_to_move(page: Page, pieces: list[Piece], keep: set[str]) -> list[Piece]:
    """Take pieces from the start of the ranking until the rest fits with room to spare."""
    movable = [piece for piece in pieces if piece.key not in keep]

    def is_enough(count: int) -> bool:
        return fits(page.path, _index_without(page.lines, pieces, movable[:count]), _TARGET_SHARE)

    return movable[: bisect_left(range(len(movable)), True, key=is_enough)]


def fits(path: Path, lines: list[str], share: float = 1) -> bool:
    """Whether an index with these lines stays within this share of both limits."""
    page = Page(as_document(path, lines))
    return len(page.seen) <= MAX_LINES * share and page.size <= MAX_UNITS * share


def _index_without(lines: list[str], pieces: list[Piece], moved: list[Piece]) -> list[str]:
    """Return the index without the moved pieces, and with a pointer to them.

    A heading goes with the last of its pieces, and so do blank lines that would otherwise double up.
    """
    if not moved:
        return list(lines)
    moved_keys = {piece.key for piece in moved}
    gone: set[int] = set()
    for piece in moved:
        gone.update(piece.span, piece.headers)
    for piece in pieces:
        if piece.key not in moved_keys:
            gone.difference_update(piece.headers)
    kept: list[str] = []
    for number, line in enumerate(lines):
        follows_gap = not kept or not kept[-1].strip()
        if not line.strip() and number - 1 in gone and follows_gap:
            gone.add(number)
        if number not in gone:
            kept.append(line)
    return with_pointer(kept)


def with_pointer(index: list[str]) -> list[str]:
    """Return the index with a link to the overflow file at its end, unless it names that file already."""
    if any(OVERFLOW in line for line in index):
        return index
    if index and index[-1] and not BULLET.match(index[-1]):
        return [*index, "", POINTER]
    return [*index, POINTER]


def _overflow_lines(lines: list[str], moved: list[Piece]) -> Iterator[str]:
    """Yield the moved pieces word for word and in their order, under the headers that they had."""
    current_headers: tuple[int, ...] = ()
    in_list = False
    for piece in sorted(moved, key=lambda piece: piece.span.start):
        is_listed = _is_item_or_row(lines[piece.span.start])
        if piece.headers != current_headers:
            yield ""
            for number in piece.headers:
                if entries.is_row(lines[number]):
                    yield lines[number]
                elif number not in current_headers:
                    yield lines[number]
                    yield ""
        elif not (is_listed and in_list):
            yield ""
        yield from lines[piece.span.start : piece.span.stop]
        current_headers = piece.headers
        in_list = is_listed

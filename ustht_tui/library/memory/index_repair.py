"""Repairing MEMORY.md, and bringing it under the limits of what an agent loads."""

import os
import re
from collections import Counter
from pathlib import Path

from ustht_tui.config.settings import Settings
from ustht_tui.files.plan import Plan
from ustht_tui.library.access import as_document
from ustht_tui.library.memory import entries, markdown
from ustht_tui.library.memory.collection import Memories
from ustht_tui.library.memory.filing import entry_of
from ustht_tui.library.memory.folders import OVERFLOW, Folder
from ustht_tui.library.memory.index import MAX_LINES, MAX_UNITS, Page, is_dead, is_overlong, links_of
from ustht_tui.library.memory.working_copies import WorkingCopies
from ustht_tui.messages import Message, Refusal
from ustht_tui.text.markdown import BULLET, fences, prose

POINTER = f"- [More memories]({OVERFLOW}) — this index continues there; read it when nothing here fits"
_KEPT = 0.9  # of each limit, so that the next memories have room
_TABLE_RULE = re.compile(r"[\s|:-]+")


def plan_repair(settings: Settings, root: Path | None) -> Plan:
    copies = WorkingCopies(Memories.read(settings, root))
    counts = Counter(added=0, removed=0, relinked=0, shortened=0)
    for folder in copies.collection.folders:
        for problem in folder.problems:  # what lies in a folder that can't be read would look dead
            raise Refusal(problem.message.code, **problem.message.values)
        for path, lines in copies.pages(folder):
            _mend_links(folder, path, lines, counts)
            _drop_repeats(path, lines, counts)
        index = copies.lines(folder, folder.index)
        _shorten(copies.collection, folder.index, index, counts)
        if any(copies.lines(folder, folder.overflow)) and OVERFLOW not in "\n".join(index):
            index.append(POINTER)
            counts["added"] += 1
        mended = {path: as_document(path, lines) for path, lines in copies.pages(folder)}
        for memory in Memories([folder], {**copies.collection.documents, **mended}).unindexed(folder):
            entries.add(index, entry_of(memory), folder.index)
            counts["added"] += 1
    plan, after = copies.finish(Message("memory.repaired", **counts))
    if not plan.changes:
        plan.summary = Message("memory.index_in_step")
    plan.notices += [p.message for index, _ in after.pages.values() for p in index.document.problems()]
    if any(index.past_cut for index, _ in after.pages.values()) and not plan.notices:
        plan.notices.append(Message("memory.needs_trim"))
    long = sum(is_overlong(line) for index, _ in after.pages.values() for line in index.lines)
    if long:
        plan.notices.append(Message("memory.long_lines_kept", count=long))
    plan.result = dict(counts)
    return plan


def _mend_links(folder: Folder, path: Path, lines: list[str], counts: Counter[str]) -> None:
    """A link follows a file that has moved, if only one file has that name. Dates name many."""
    for link in reversed([link for link in links_of(lines, path) if is_dead(link, folder.project)]):
        moved = [file for file in folder.files if _name_key(file) == _name_key(link.target)]
        if len(moved) == 1 and not moved[0].name[0].isdigit():
            text = markdown.link_to(link.title, moved[0], path.parent)
            lines[link.line] = entries.relinked(lines[link.line], link, text)
            counts["relinked"] += 1
    dead = [link for link in links_of(lines, path) if is_dead(link, folder.project)]
    entries.drop(lines, dead)
    counts["removed"] += len(dead)


def _name_key(path: Path) -> str:
    return path.name.lower().replace("_", "-")


def _drop_repeats(path: Path, lines: list[str], counts: Counter[str]) -> None:
    first: dict[str, int] = {}
    links = [link for link in links_of(lines, path) if entries.is_entry(lines, link)]
    repeats = [link for link in links if first.setdefault(lines[link.line], link.line) != link.line]
    entries.drop(lines, repeats)
    counts["removed"] += len(repeats)


def _shorten(collection: Memories, path: Path, lines: list[str], counts: Counter[str]) -> None:
    """Only where the memory itself has the hook's words, so that none are lost."""
    for link in links_of(lines, path):
        line = lines[link.line]
        hook = line[link.span[1] :].strip(" —–-:：")
        if is_overlong(line) and hook and entries.is_entry(lines, link):
            texts = (
                f"{memory.description} {memory.body}" for memory in collection.in_file.get(link.target, ())
            )
            if any(hook in " ".join(text.split()) for text in texts):
                lines[link.line] = entries.rehooked(line, link, hook, hook)
                counts["shortened"] += lines[link.line] != line


def plan_trim(settings: Settings, root: Path | None) -> Plan:
    """Moves the end of each oversized index, word for word, to a file beside it that the index links."""
    copies, moved, targets = WorkingCopies(Memories.read(settings, root)), 0, []
    for folder in copies.collection.folders:
        page = copies.collection.pages[folder][0]
        if page.document.refusal:
            raise page.document.refusal
        if not page.past_cut:
            continue
        (_, index), (_, overflow) = copies.pages(folder)
        cut = _cut(page)
        tail = [line for line in index[cut:] if line != POINTER]
        while tail and not tail[-1].strip():
            tail.pop()
        overflow += [*([""] if overflow else ["# More memories", ""]), *_context(index, cut), *tail]
        del index[cut:]
        if POINTER not in index:
            index += [
                *([""] if index and index[-1] and not BULLET.match(index[-1]) else []),
                POINTER,
            ]
        moved += len(tail)
        targets.append(os.fspath(folder.overflow))
    summary = (
        Message("memory.trimmed", count=moved, file=OVERFLOW)
        if targets
        else Message("memory.nothing_to_trim")
    )
    plan, _ = copies.finish(summary)
    plan.result = {"moved": moved, "paths": targets}
    return plan


def _cut(page: Page) -> int:
    """Not inside a code block, a list item or a table's head, and not just below a heading."""
    lines = page.lines
    latest = page.fitting(int(MAX_LINES * _KEPT), int(MAX_UNITS * _KEPT))
    in_code = {n for fence in fences(lines) for n in range(fence.start + 1, fence.stop)}
    in_code |= {n for n in range(1, page.end) if n not in page.seen and n - 1 not in page.seen}  # comments
    for cut in range(latest, 0, -1):
        above = next((line for line in reversed(lines[:cut]) if line.strip()), "")
        continues = not lines[cut].strip() or lines[cut].startswith((" ", "\t")) or cut in in_code
        in_head = any(entries.is_row(line) and _TABLE_RULE.fullmatch(line) for line in (above, lines[cut]))
        if not (continues or in_head or above.startswith("#")):
            return cut if cut * 2 >= latest or latest in in_code else latest
    return next((cut for cut in range(latest, 0, -1) if cut not in in_code), 0)


def _context(lines: list[str], cut: int) -> list[str]:
    """The heading and table head that the moved lines stood under."""
    if lines[cut].startswith("#"):
        return []
    headings = [line for _, line in prose(lines, 0, cut) if line.startswith("##")]
    top = cut
    while top and entries.is_row(lines[cut]) and entries.is_row(lines[top - 1]):
        top -= 1
    return [*([headings[-1], ""] if headings else []), *lines[top:cut][:2]]

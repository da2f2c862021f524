"""Repairing MEMORY.md, without taking it past what an agent loads.

Entries that don't fit go to the *overflow* file, to which MEMORY.md then has a link, the *pointer*.
"""

from bisect import bisect_left
from collections import Counter
from pathlib import Path

from ustht_tui.config.settings import Settings
from ustht_tui.files.plan import Plan
from ustht_tui.library.access import as_document
from ustht_tui.library.memory import entries
from ustht_tui.library.memory.collection import Memories
from ustht_tui.library.memory.filing import entry_of
from ustht_tui.library.memory.folders import OVERFLOW, Folder
from ustht_tui.library.memory.index import MAX_LINES, is_dead, is_overlong, links_of
from ustht_tui.library.memory.markdown import Link
from ustht_tui.library.memory.reading import Memory
from ustht_tui.library.memory.upkeep.trim import OVERFLOW_TITLE, fits, with_pointer, worth_of
from ustht_tui.library.memory.working_copies import WorkingCopies
from ustht_tui.messages import Message, Refusal


def plan_repair(settings: Settings, root: Path | None) -> Plan:
    """Plan to mend or drop dead links, drop repeated entries, shorten long ones and add the missing ones."""
    copies = WorkingCopies(Memories.read(settings, root))
    counts = Counter(added=0, removed=0, relinked=0, shortened=0, overflowed=0, left_out=0)
    for folder in copies.collection.folders:
        _repair(copies, folder, counts)
    plan, after = copies.finish(Message("memory.repaired", **counts))
    if not plan.changes and not counts["left_out"]:
        plan.summary = Message("memory.index_in_step")
    _add_notices(plan, after, counts)
    plan.result = dict(counts)
    return plan


def _repair(copies: WorkingCopies, folder: Folder, counts: Counter[str]) -> None:
    """Repair the working copy of one folder's index, and add what was done to `counts`."""
    if folder.problems:  # what lies in a folder that can't be read would look dead
        message = folder.problems[0].message
        raise Refusal(message.code, **message.values)
    for path, lines in copies.pages(folder):
        counts["relinked"] += _relink_moved(folder, path, lines)
        counts["removed"] += _drop_dead(folder, path, lines)
        counts["removed"] += _drop_repeats(path, lines)
    index = copies.file_lines(folder, folder.index)
    counts["shortened"] += _shorten(copies.collection, folder.index, index)
    if any(copies.file_lines(folder, folder.overflow)):
        pointing = with_pointer(index)
        if pointing != index and fits(folder.index, pointing):
            index[:] = pointing
            counts["added"] += 1
    repaired = {path: as_document(path, lines) for path, lines in copies.pages(folder)}
    so_far = Memories([folder], {**copies.collection.documents, **repaired})
    _add_missing(copies, folder, so_far.unindexed(folder), counts)


def _add_notices(plan: Plan, after: Memories, counts: Counter[str]) -> None:
    """Say what will still be wrong after the repair."""
    indexes = [pages.main for pages in after.pages.values()]
    for index in indexes:
        plan.notices += [problem.message for problem in index.document.problems()]
    if not plan.notices and any(index.past_cut for index in indexes):
        plan.notices.append(Message("memory.needs_trim"))
    if counts["overflowed"]:
        plan.notices.append(Message("memory.overflowed", count=counts["overflowed"], file=OVERFLOW))
    if counts["left_out"]:
        plan.notices.append(Message("memory.left_out", count=counts["left_out"]))
    overlong = sum(is_overlong(line) for index in indexes for line in index.lines)
    if overlong:
        plan.notices.append(Message("memory.long_lines_kept", count=overlong))


def _add_missing(copies: WorkingCopies, folder: Folder, missing: list[Memory], counts: Counter[str]) -> None:
    """Add entries: the most useful that fit to MEMORY.md, and the rest to the overflow file."""
    if not missing:
        return
    index = copies.file_lines(folder, folder.index)
    overflow = copies.file_lines(folder, folder.overflow)
    best_first = sorted(missing, key=lambda memory: -worth_of(memory.type))

    def index_with(count: int) -> list[str]:
        """The index with the best `count` of the missing, and a pointer to the rest."""
        lines = list(index)
        best = set(best_first[:count])
        entries.add_all(lines, (entry_of(memory) for memory in missing if memory in best), folder.index)
        if count < len(missing):
            return with_pointer(lines)
        return lines

    def is_too_many(count: int) -> bool:
        return not fits(folder.index, index_with(count))

    count = len(missing)
    if count > MAX_LINES or is_too_many(count):
        too_many = bisect_left(range(min(count, MAX_LINES)), True, key=is_too_many)
        if too_many == 0:  # there is no room even for the pointer
            counts["left_out"] += len(missing)
            return
        count = too_many - 1
    index[:] = index_with(count)
    if count < len(missing) and not overflow:
        overflow.append(OVERFLOW_TITLE)
    entries.add_all(overflow, map(entry_of, best_first[count:]), folder.overflow)
    counts["added"] += len(missing)
    counts["overflowed"] += len(missing) - count


def _dead_links(folder: Folder, path: Path, lines: list[str]) -> list[Link]:
    return [link for link in links_of(lines, path) if is_dead(link, folder.project)]


def _relink_moved(folder: Folder, path: Path, lines: list[str]) -> int:
    """Point each dead link at the only file that has its name, and return how many were changed.

    A name that starts with a digit doesn't count, since a date names many files.
    """
    relinked = 0
    for link in reversed(_dead_links(folder, path, lines)):
        namesakes = [file for file in folder.files if _name_key(file) == _name_key(link.target)]
        if len(namesakes) == 1 and not namesakes[0].name[0].isdigit():
            lines[link.line] = link.retargeted(lines[link.line], namesakes[0], path.parent)
            relinked += 1
    return relinked


def _name_key(path: Path) -> str:
    return path.name.lower().replace("_", "-")


def _drop_dead(folder: Folder, path: Path, lines: list[str]) -> int:
    """Remove the dead links, and return how many there were."""
    dead = _dead_links(folder, path, lines)
    entries.drop(lines, dead)
    return len(dead)


def _drop_repeats(path: Path, lines: list[str]) -> int:
    """Remove each entry that repeats an earlier one exactly, and return how many there were."""
    seen = set()
    repeats = []
    for link in links_of(lines, path):
        if entries.is_entry(lines, link):
            if lines[link.line] in seen:
                repeats.append(link)
            seen.add(lines[link.line])
    entries.drop(lines, repeats)
    return len(repeats)


def _shorten(collection: Memories, path: Path, lines: list[str]) -> int:
    """Shorten overlong entries, and return how many were changed.

    Only a summary that the memory itself also has is cut, so that no words are lost.
    """
    shortened = 0
    for link in links_of(lines, path):
        line = lines[link.line]
        summary = line[link.end :].strip(" —–-:：")
        if not (is_overlong(line) and summary and entries.is_entry(lines, link)):
            continue
        if any(_contains(memory, summary) for memory in collection.in_file.get(link.target, ())):
            lines[link.line] = entries.replace_summary(line, link, summary, summary)
            if lines[link.line] != line:
                shortened += 1
    return shortened


def _contains(memory: Memory, words: str) -> bool:
    """Whether the memory's description or body has these words, however its lines are broken."""
    text = f"{memory.description} {memory.body}"
    return words in " ".join(text.split())

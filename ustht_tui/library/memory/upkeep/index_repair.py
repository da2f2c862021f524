"""Repairing MEMORY.md, without taking it past what an agent loads."""

from bisect import bisect_left
from collections import Counter
from pathlib import Path

from ustht_tui.config.settings import Settings
from ustht_tui.files.plan import Plan
from ustht_tui.library.access import as_document
from ustht_tui.library.memory import entries, markdown
from ustht_tui.library.memory.collection import Memories
from ustht_tui.library.memory.filing import entry_of
from ustht_tui.library.memory.folders import OVERFLOW, Folder
from ustht_tui.library.memory.index import MAX_LINES, is_dead, is_overlong, links_of
from ustht_tui.library.memory.reading import Memory
from ustht_tui.library.memory.upkeep.trim import OVERFLOW_TITLE, UNTYPED, WORTH, fits, with_pointer
from ustht_tui.library.memory.working_copies import WorkingCopies
from ustht_tui.messages import Message, Refusal


def plan_repair(settings: Settings, root: Path | None) -> Plan:
    copies = WorkingCopies(Memories.read(settings, root))
    counts = Counter(added=0, removed=0, relinked=0, shortened=0, overflowed=0, left_out=0)
    for folder in copies.collection.folders:
        for problem in folder.problems:  # what lies in a folder that can't be read would look dead
            raise Refusal(problem.message.code, **problem.message.values)
        for path, lines in copies.pages(folder):
            _mend_links(folder, path, lines, counts)
            _drop_repeats(path, lines, counts)
        index = copies.lines(folder, folder.index)
        _shorten(copies.collection, folder.index, index, counts)
        if any(copies.lines(folder, folder.overflow)) and fits(folder.index, pointing := with_pointer(index)):
            counts["added"] += pointing != index
            index[:] = pointing
        mended = {path: as_document(path, lines) for path, lines in copies.pages(folder)}
        _add(
            copies,
            folder,
            Memories([folder], {**copies.collection.documents, **mended}).unindexed(folder),
            counts,
        )
    plan, after = copies.finish(Message("memory.repaired", **counts))
    if not plan.changes and not counts["left_out"]:
        plan.summary = Message("memory.index_in_step")
    plan.notices += [p.message for index, _ in after.pages.values() for p in index.document.problems()]
    if any(index.past_cut for index, _ in after.pages.values()) and not plan.notices:
        plan.notices.append(Message("memory.needs_trim"))
    if counts["overflowed"]:
        plan.notices.append(Message("memory.overflowed", count=counts["overflowed"], file=OVERFLOW))
    if counts["left_out"]:
        plan.notices.append(Message("memory.left_out", count=counts["left_out"]))
    long = sum(is_overlong(line) for index, _ in after.pages.values() for line in index.lines)
    if long:
        plan.notices.append(Message("memory.long_lines_kept", count=long))
    plan.result = dict(counts)
    return plan


def _add(copies: WorkingCopies, folder: Folder, missing: list[Memory], counts: Counter[str]) -> None:
    """The most useful that fit go in the index, and the rest in the file that continues it."""
    (_, index), (_, overflow) = copies.pages(folder)
    best = sorted(missing, key=lambda memory: -WORTH.get(memory.type or "", UNTYPED))

    def having(count: int) -> list[str]:
        lines = list(index)
        for memory in sorted(best[:count], key=missing.index):
            entries.add(lines, entry_of(memory), folder.index)
        return with_pointer(lines) if count < len(best) else lines

    count = len(best)
    if missing and (count > MAX_LINES or not fits(folder.index, having(count))):
        counts_to_try = range(min(count, MAX_LINES))
        count = bisect_left(counts_to_try, True, key=lambda n: not fits(folder.index, having(n))) - 1
    if count < 0:
        counts["left_out"] += len(missing)
        return
    index[:] = having(count)
    for memory in best[count:]:
        overflow += [] if overflow else [OVERFLOW_TITLE]
        entries.add(overflow, entry_of(memory), folder.overflow)
    counts.update(added=len(best), overflowed=len(best) - count)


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

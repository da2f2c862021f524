"""Edits to the working copy of one memory, each with the change to its index entries that it calls for.

A *working copy* is a list of lines that is changed in place, and written later. The *index* is MEMORY.md.
"""

from datetime import date
from pathlib import Path

from ustht_tui.library.frontmatter import parse, set_value
from ustht_tui.library.memory import compose, dates, entries, markdown
from ustht_tui.library.memory.checks import description_dates
from ustht_tui.library.memory.filing import refile
from ustht_tui.library.memory.folders import is_dated_file
from ustht_tui.library.memory.reading import Memory
from ustht_tui.library.memory.working_copies import PageLinks, WorkingCopies
from ustht_tui.messages import Refusal


def _set_key(copies: WorkingCopies, memory: Memory, keys: tuple[str, ...], value: str | None) -> None:
    """Set a value in the frontmatter, or with None remove it. `keys` is the path to it."""
    lines = copies.memory_lines(memory)
    lines[:] = set_value(lines, keys, value)


def set_name(copies: WorkingCopies, memory: Memory, name: str) -> None:
    """Rename a memory, and retitle the index's links to it, except those whose title is a file's name."""
    _set_key(copies, memory, ("name",), name)
    for path, lines, links in copies.index_links(memory):
        retitled = markdown.link_to(entries.title_of(name), memory.path, path.parent)
        for link in reversed(links):
            if not link.title.strip("`").endswith(".md"):
                lines[link.line] = link.replaced(lines[link.line], retitled)


def set_description(copies: WorkingCopies, memory: Memory, description: str) -> None:
    """Change a memory's description, and the summary in its index entries."""
    old = memory.description
    if description == old:
        return
    _set_key(copies, memory, ("description",), description or None)
    for _, lines, links in copies.index_links(memory):
        for link in links:
            if entries.is_entry(lines, link):
                lines[link.line] = entries.replace_summary(lines[link.line], link, old, description)


def set_type(copies: WorkingCopies, memory: Memory, kind: str, path: Path) -> None:
    """Change a memory's type, and move it to the file `path` if that is another than its own."""
    if not memory.head.present:
        _set_key(copies, memory, ("name",), memory.name)
        _set_key(copies, memory, ("description",), entries.shortened(memory.lead, compose.MAX_DESCRIPTION))
    for keys in _type_keys(memory):
        _set_key(copies, memory, keys, kind)
    refile(copies, memory, kind, path)
    if path == memory.path:
        return
    block = list(copies.memory_lines(memory))
    copies.remove(memory)
    target = copies.file_lines(memory.folder, path)
    if is_dated_file(path):
        compose.append_block(target, path, block)
    else:
        target.extend([*memory.lines[: memory.start], *block])


def _type_keys(memory: Memory) -> list[tuple[str, ...]]:
    """List where the frontmatter states the type; if nowhere, where the folder's layout puts it."""
    nested = ("metadata", "type")
    top_level = ("type",)
    stated: list[tuple[str, ...]] = [
        keys for keys in (nested, top_level) if memory.head.get(*keys) is not None
    ]
    if stated:
        return stated
    if memory.folder.is_dated:
        return [top_level]
    return [nested]


def _body_slice(lines: list[str], path: Path) -> slice:
    """Find the body in one memory's lines, without the blank lines around it."""
    first = parse(lines, path).end
    filled = [number for number in range(first, len(lines)) if lines[number].strip()]
    if filled:
        return slice(filled[0], filled[-1] + 1)
    after_gap = min(first + 1, len(lines))
    return slice(after_gap, after_gap)


def body_of(copies: WorkingCopies, memory: Memory) -> list[str]:
    """Return the lines of a memory's body, as edited so far."""
    lines = copies.memory_lines(memory)
    return lines[_body_slice(lines, memory.path)]


def set_body(copies: WorkingCopies, memory: Memory, body: list[str]) -> None:
    lines = copies.memory_lines(memory)
    lines[_body_slice(lines, memory.path)] = body


def extend_body(copies: WorkingCopies, memory: Memory, added: list[str], written: date) -> None:
    """Append a paragraph. If it has relative dates, a marker above it records the day on which it was `written`."""
    if not added:
        return
    day_is_implied = written == memory.stated_date and not dates.has_marker(memory.body)
    if not day_is_implied and any(dates.in_text(line, written) for line in added):
        added = [dates.DATE_MARKER.format(written), *added]
    lines = copies.memory_lines(memory)
    end = _body_slice(lines, memory.path).stop
    if end and lines[end - 1].strip():
        added = ["", *added]
    lines[end:end] = added


def make_dates_absolute(
    copies: WorkingCopies, memory: Memory, written: date | None
) -> list[dates.RelativeDate]:
    """Rewrite the relative dates in a memory and its index entries, and return those of the memory.

    `written` is the day of writing, if the person gave one. Refuses if that day is unknown for any of them.
    """
    in_body = list(dates.in_memory(memory, written))
    in_description = description_dates(memory, written)
    found = [*in_description, *in_body]
    for relative in found:
        if not relative.written:
            raise Refusal("memory.needs_date", id=memory.id, phrase=relative.phrase)
    for number in {relative.line for relative in in_body}:
        on_line = [relative for relative in in_body if relative.line == number]
        copies.memory_lines(memory)[number - memory.start] = dates.rewritten(memory.lines[number], on_line)
    pages = copies.index_links(memory)
    if found:
        for page in pages:
            _rewrite_dates_in_summaries(page, found[0].written, deadlines=memory.type == "project")
    if in_description:
        _set_key(copies, memory, ("description",), dates.rewritten(memory.description, in_description))
    return found


def _rewrite_dates_in_summaries(page: PageLinks, written: date | None, *, deadlines: bool) -> None:
    """Make the relative dates absolute in a memory's index entries, counting from the day `written`.

    With `deadlines`, a bare weekday such as "by Friday" counts as a date too.
    """
    for link in reversed(page.links):
        if entries.is_entry(page.lines, link):
            line = page.lines[link.line]
            summary = line[link.end :]
            found = dates.in_text(summary, written, deadlines=deadlines)
            page.lines[link.line] = line[: link.end] + dates.rewritten(summary, found)

"""Planning a recorded change again on a file as it is now: forwards to recover, reversed to undo.

A record's `kind` says how strictly it must fit a file that has changed since. "text": each edited block must still
be there, whole. "list": list items are found one by one. "derived": like "text", but the content can be computed
again or done without (an index, a timestamp), so a conflict is no error.
"""

from collections import defaultdict
from collections.abc import Iterator

from ustht_tui.files.document import Document
from ustht_tui.files.encoding import Encoding
from ustht_tui.files.plan import FileChange, Plan
from ustht_tui.files.record import FileRecord, Hunk
from ustht_tui.messages import Refusal


class Conflict(Refusal):
    """A line that the change needs has changed since."""


def is_unchanged(record: FileRecord, document: Document) -> bool:
    """Whether the file is exactly as the recorded change found it."""
    return record.before.checksum == document.checksum


def replay(plan: Plan, record: FileRecord, document: Document) -> None:
    """Add the recorded change to the plan, keeping whatever others wrote in between.

    Raises Conflict if it no longer fits. For a "derived" file, the whole change to that file is silently left out
    instead.
    """
    if is_unchanged(record, document):
        _replay_exactly(plan, record, document)
        return
    trial = FileChange(document, record.kind)
    try:
        _merge(trial, record)
    except Conflict:
        if record.kind != "derived":
            raise
        return
    change = plan.edit(document, record.kind)
    for edit in trial.edits:
        change.replace(*edit)


def _replay_exactly(plan: Plan, record: FileRecord, document: Document) -> None:
    """Plan the change on a file that is as it was then, by line numbers."""
    after = record.after
    if after.data is not None:
        plan.write_bytes(document, after.data, record.mode)
        return
    if after.checksum is None and record.kind == "text":
        plan.delete(document)
        return
    change = plan.edit(document, record.kind)
    if any(hunk.old_start + len(hunk.old) > len(change.ended_lines) for hunk in record.hunks):
        raise Conflict("files.changed_since", path=record.path)
    for hunk in record.hunks:
        change.replace(hunk.old_start, len(hunk.old), hunk.new)
    change.encoding = Encoding(after.encoding, bytes.fromhex(after.bom))
    change.open_end = after.open_end
    change.mode = record.mode
    change.delete = after.checksum is None


def _merge(change: FileChange, record: FileRecord) -> None:
    """Make the recorded edits on a file that has changed, finding each by its lines. Raises Conflict.

    A change to the file as a whole can't be merged: one that stored entire contents, or that created or deleted a
    file other than a list. It needs no edit if the file is already as the change left it, and otherwise conflicts.
    """
    whole_file = None in (record.before.checksum, record.after.checksum)
    if record.before.content or record.after.content or (whole_file and record.kind != "list"):
        if record.after.checksum != change.document.checksum:
            raise Conflict("files.changed_since", path=record.path)
        return
    finder = Finder(change)
    for hunk in record.hunks:
        if record.kind == "list" and not (any(list_items(hunk.old)) and any(list_items(hunk.new))):
            _remove_items(change, finder, hunk)
            _insert_items(change, finder, hunk)
        elif hunk.old:
            change.replace(finder.take(hunk.old, hunk), len(hunk.old), hunk.new)
        else:
            change.insert(finder.place(hunk), hunk.new)


def list_items(lines: list[str]) -> Iterator[list[str]]:
    """The items among some lines, each with its indented lines; headings, quotes and comments aren't any."""
    item: list[str] = []
    blanks: list[str] = []
    for line in lines:
        if not line.strip():
            blanks.append(line)
            continue
        if item and line[0] in " \t\u3000":
            item += [*blanks, line]
        else:
            if item:
                yield item
            item = [] if line.startswith(("#", ">", "<!--")) else [line]
        blanks = []
    if item:
        yield item


def _remove_items(change: FileChange, finder: "Finder", hunk: Hunk) -> None:
    """Remove a hunk's old list items. A heading that came with them goes only if nothing else is under it."""
    if not hunk.old:
        return
    start = finder.find(hunk.old, hunk)
    if start is not None and (finder.ends_section(start + len(hunk.old)) or not _headings(hunk.old)):
        change.remove(finder.take(hunk.old, hunk), len(hunk.old))
        return
    for heading, lines in _sections(hunk.heading, hunk.old):
        for item in list_items(lines):
            change.remove(finder.take(item, hunk._replace(heading=heading)), len(item))


def _insert_items(change: FileChange, finder: "Finder", hunk: Hunk) -> None:
    """Insert a hunk's new list items under their headings, adding any heading that the file lacks."""
    if not finder.lines or not _headings(hunk.new):
        change.insert(finder.place(hunk), hunk.new)
        return
    for heading, lines in _sections(hunk.heading, hunk.new):
        items = [line for item in list_items(lines) for line in item]
        if items and heading in finder.positions:
            change.insert(finder.section_end(finder.positions[heading][0]), items)
        elif items:
            change.insert(finder.section_end(finder.place(hunk) - 1), ["", heading, "", *items])


def _headings(lines: list[str]) -> bool:
    """Whether any of the lines is a heading or a comment."""
    return any(line.startswith(("#", "<!--")) for line in lines)


def _sections(heading: str, lines: list[str]) -> Iterator[tuple[str, list[str]]]:
    """Cut lines at their headings. `heading` is the one above the first line."""
    start = 0
    for index, line in enumerate(lines):
        if line.startswith("#"):
            yield heading, lines[start:index]
            heading = line.strip()
            start = index + 1
    yield heading, lines[start:]


class Finder:
    """Finds recorded lines in a file, whatever its line ends have become."""

    def __init__(self, change: FileChange) -> None:
        self.path = change.path
        self.lines = [line.rstrip() for line in change.ended_lines]
        self.positions: dict[str, list[int]] = defaultdict(list)
        self._headings: list[str] = []
        self._taken: set[int] = set()
        heading = ""
        for index, line in enumerate(self.lines):
            self.positions[line.strip()].append(index)
            self._headings.append(heading)
            if line.startswith("#"):
                heading = line.strip()

    def find(self, block: list[str], hunk: Hunk) -> int | None:
        """The start of the matching block nearest to where the hunk was, unless it has been taken."""
        wanted = [line.rstrip() for line in block]
        starts = [
            start
            for start in self.positions.get(wanted[0].strip(), ())
            if self.lines[start : start + len(wanted)] == wanted
            and self._taken.isdisjoint(range(start, start + len(wanted)))
            # The same words under another heading are another entry, unless the hunk's heading is gone (renamed).
            and (self._headings[start] == hunk.heading or hunk.heading not in self.positions)
        ]
        return min(starts, key=lambda start: abs(start - hunk.old_start), default=None)

    def take(self, block: list[str], hunk: Hunk) -> int:
        """Like `find`, but no later search gets the same lines. Raises Conflict if there is no match."""
        start = self.find(block, hunk)
        if start is None:
            missing = next((line for line in block if line.strip() not in self.positions), block[0])
            raise Conflict(
                "files.line_changed", path=self.path, line=hunk.old_start + 1, text=missing.strip()
            )
        self._taken.update(range(start, start + len(block)))
        return start

    def place(self, hunk: Hunk) -> int:
        """The position for a hunk's lines: after the line that they followed, else at the end of their section."""
        if not hunk.previous:
            return 0
        near = [
            index
            for index in self.positions.get(hunk.previous, ())
            if hunk.previous == hunk.heading or self._headings[index] == hunk.heading
        ]
        if near:
            place = min(near, key=lambda index: abs(index - hunk.old_start)) + 1
            while place < len(self.lines) and self.lines[place].startswith((" ", "\t")):
                place += 1
            while place < min(hunk.old_start, len(self.lines)) and not self.lines[place]:
                place += 1
            return place
        if hunk.heading in self.positions and hunk.heading:
            return self.section_end(self.positions[hunk.heading][0])
        return len(self.lines)

    def section_end(self, inside: int) -> int:
        """The position after the last non-blank line of the section that holds line `inside`."""
        following = range(inside + 1, len(self.lines))
        end = next((i for i in following if self.lines[i].startswith("#")), len(self.lines))
        while end > inside + 1 and not self.lines[end - 1]:
            end -= 1
        return end

    def ends_section(self, index: int) -> bool:
        """Whether only blank lines stand between this position and the next heading or the end."""
        following = (self.lines[i] for i in range(index, len(self.lines)))
        return next(filter(None, following), "#").startswith("#")

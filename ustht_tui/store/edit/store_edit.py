"""The steps that operations on the store are made of, gathered into one plan.

An agent's skill writes to the same files without a lock, so two rules hold: an approved inbox line is kept as a
*record* (status `sorted`), and nothing is ever added to the agent's own inbox file. A *leftover* is a decided line
that such a writer, or git, put back in the inbox. The *trail* is a log of changes to thoughts, by which an old line
that a git merge brings back is recognised. A *sortin* files the inbox in mdbase.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import chain

from ustht_tui.files.document import Document
from ustht_tui.files.encoding import without_strays
from ustht_tui.files.plan import FileChange, Plan
from ustht_tui.messages import Message
from ustht_tui.store.entry import UNDATED, Entry, Key
from ustht_tui.store.format import filed, raw, stamps
from ustht_tui.store.format.define import LAST_SORTIN
from ustht_tui.store.format.dialect import PROCESSED
from ustht_tui.store.format.layout import INDEX, PRIVATE_TRAIL, TRAIL, is_dimension_file, is_raw_file
from ustht_tui.store.format.names import BACKLOG
from ustht_tui.store.format.shape import GUESSED, PLAIN, Shape
from ustht_tui.store.merging import sharing, targets, trail
from ustht_tui.store.merging.conflicts import markers_in
from ustht_tui.store.store import Store
from ustht_tui.text import markdown
from ustht_tui.text.secrets import has_secret


def _takes_derived(document: Document) -> bool:
    """Whether a file is sound enough for a bookkeeping edit. If not, that edit is skipped and the rest goes ahead."""
    return not (document.problems() or markers_in(document))


class StoreEdit:
    """Gathers moves of entries. `finish` turns them into one plan."""

    def __init__(self, store: Store, summary: Message) -> None:
        self.store = store
        self.plan = Plan(summary)
        self.dialect = store.dialect
        self.mark_emptied = False  # mark an emptied inbox file as processed, as the skill's sortin does
        self.sorted_in = False  # a thought was filed, so the time of the last sortin is to be updated
        self.keys: set[Key] = set()  # changed thoughts, whose copies in mdbase are checked again afterwards
        self._appended: dict[str, list[str]] = defaultdict(list)
        self._targets: dict[tuple[str, int], str] = {}
        self._withdrawn: dict[str, set[Entry]] = defaultdict(set)
        self._filed: dict[str, dict[tuple[str | None, str | None], list[str]]] = defaultdict(dict)
        self._unfiled: dict[str, list[Entry]] = defaultdict(list)
        self._changed_spans: set[Entry] = set()  # changed entries of several lines, in mdbase
        self._copies: dict[str | None, dict[Key, list[Entry]]] = {}
        self._accounted: dict[str | None, Counter[Key]] = {}
        self._lines: dict[str, list[str]] = {}
        self._keeps_trail = store.is_merged_by_union
        self._trails: dict[str, list[str]] = defaultdict(list)
        self._filed_texts: set[str] | None = None

    @cached_property
    def _is_private(self) -> bool:
        """Whether git is kept from what isn't approved."""
        return sharing.level_of(self.store) != sharing.ALL

    def _is_shared(self, entry: Entry) -> bool:
        return entry.in_mdbase or not self._is_private

    def change(self, name: str) -> FileChange:
        """The change to a file of entries, set up to rescue what another writer adds to it while it is replaced."""
        role = raw.read_name(name).role if is_raw_file(name) else None
        change = self.plan.edit(self.store.document(name), "list")
        change.swept = role != raw.RECORD
        change.contended = role == raw.AGENT
        return change

    def lines_of(self, entry: Entry) -> list[str]:
        name = entry.block.name
        if name not in self._lines:
            self._lines[name] = self.store.document(name).lines()
        return self._lines[name][entry.start : entry.start + entry.length]

    def rewrite(self, entry: Entry, lines: list[str]) -> None:
        """Replace an entry's lines in place: in mdbase, in `ignored/`, in a processed file or in one of our own.

        No lines removes it. An edit to a file that the skill processed is "derived": undo skips it if it no longer
        fits.
        """
        self.keys.add(entry.key)
        if entry.status == "sorted" and raw.read_name(entry.block.name).role != raw.RECORD:
            change = self.plan.edit(self.store.document(entry.block.name), "derived")
        else:
            change = self.change(entry.block.name)
        if entry.in_mdbase:
            lines = self._mergeable(lines)
            self._note_span(entry)
        if entry.status == "sorted" and lines:
            self._note_rewording(entry, lines)
        change.replace(entry.start, entry.length, lines)

    def _note_rewording(self, record: Entry, lines: list[str]) -> None:
        """Note in the journal that a record gets other words, so that a revert can tell them from a new thought."""
        for new in raw.parse(lines, record.block, "sorted")[0]:
            if new.text != record.text:
                step = [record.date or UNDATED, trail.fingerprint(record.text), trail.fingerprint(new.text)]
                self.plan.notes.setdefault("reworded", []).append(step)

    def _mergeable(self, lines: list[str]) -> list[str]:
        """The lines as mdbase is to hold them.

        In git each entry is one line, since a merge keeps a shared line once.
        """
        if self.store.checkout or self.store.is_waiting:  # which is on its way into git
            return filed.one_line_each(lines)
        return lines

    def _note_span(self, entry: Entry) -> None:
        """Remember a changed entry of several lines, for `_join_lookalikes`."""
        if entry.length > 1 and self.store.checkout:
            self._changed_spans.add(entry)

    def _join_lookalikes(self) -> None:
        """Put on one line each entry that shares a line with a changed one, or a merge could cut it there."""
        changed = set(self._changed_spans)
        for name in {entry.block.name for entry in changed}:
            lines = {line for entry in changed if entry.block.name == name for line in self.lines_of(entry)}
            lines.discard("")
            for other in self.store.dimension_file(name).entries:
                if other.length > 1 and other not in changed and not lines.isdisjoint(self.lines_of(other)):
                    self.rewrite(other, self.lines_of(other))

    def remove(self, entry: Entry) -> None:
        """Remove an entry, from wherever it is."""
        if entry.in_mdbase:
            self.unfile(entry)
        elif entry.status == "pending":
            self.withdraw(entry)
        else:
            self.rewrite(entry, [])

    # the trail, kept only where git may merge the store

    def note_step(self, entry: Entry, text: str, place: str, shape: Shape | None = None) -> None:
        """Log on the trail that an entry gets this text, place and shape.

        Git sees the trail. So of a private thought only a rewording is logged, on the private trail, and only if the
        thought was once shared.
        """
        if not self._keeps_trail:
            return
        if self._is_shared(entry):
            self._note_step(TRAIL, entry, text, place, shape or entry.shape)
        elif text != entry.text and self.store.trail.knows(entry):
            self._note_step(PRIVATE_TRAIL, entry, text, place, shape or entry.shape)

    def _note_step(self, name: str, entry: Entry, text: str, place: str, shape: Shape) -> None:
        """Add a line to one of the trails, unless either wording holds a likely secret."""
        if has_secret(entry.text) or has_secret(text):
            return
        old = trail.version_of(entry)
        if name == TRAIL and not entry.in_mdbase:
            old = self.store.trail.origin_of(entry)
        self._trails[name].append(trail.step_line(entry.date, old, text, place, shape))

    def note_repeat(self, date: str | None, text: str) -> None:
        """Put on the trail that these words are in mdbase more than once on purpose."""
        if self._keeps_trail:
            self._trails[TRAIL].append(trail.repeat_line(date, text))

    def note_no_longer_ignored(self, entry: Entry) -> None:
        """Put on the trail that this entry holds although it was ignored, or a later merge could have it removed."""
        if self._keeps_trail and self._is_shared(entry) and self.store.trail.knows(entry):
            ignored = trail.version_of(entry)._replace(place=trail.IGNORED)
            self._trails[TRAIL].append(
                trail.step_line(entry.date, ignored, entry.text, trail.DECLINED, PLAIN)
            )

    def note_return(self, entry: Entry, dimension: str) -> None:
        """Log on the trail that an entry which had left the store is back, in this dimension."""
        place = trail.first_place(dimension)
        if entry.in_mdbase and entry.dimension == dimension:
            place = trail.place_of(entry)
        self._note_step(TRAIL, entry, entry.text, place, entry.shape)

    def note_filing(
        self, entry: Entry, dimension: str, *, struck: bool = False, was: Entry | None = None
    ) -> None:
        """Log an approval on the trail if that knows the wording, and log a repeat if mdbase has the same words.

        `was` is the pending thought, if the entry is filed in other words.
        """
        if self._keeps_trail:
            was = was or entry
            if self.store.trail.knows(was):
                place = trail.STRUCK if struck else trail.first_place(dimension)
                self._note_step(TRAIL, was, entry.text, place, entry.shape)
            if self._filed_texts is None:
                self._filed_texts = {other.text for other in self.store.filed() if not other.marks.overruled}
            if entry.text in self._filed_texts:
                self.note_repeat(entry.date, entry.text)
            self._filed_texts.add(entry.text)

    # raw/ and ignored/

    def _lines_for(self, date: str | None, role: int) -> list[str]:
        """The list of lines to be appended to the day's file of this role (see `raw.py`), for the caller to add to."""
        place = (date or UNDATED, role)
        if place not in self._targets:
            checkout = self.store.checkout
            # A shared record changes only along with mdbase, and two clones' same verdict should merge into one.
            if checkout and (role != raw.RECORD or self._is_private):
                self._targets[place] = targets.own_name(self.store, checkout, *place)
            else:
                self._targets[place] = targets.shared_name(self.store, *place)
        return self._appended[self._targets[place]]

    def add_pending(
        self, text: str, date: str | None, time: str | None, dimension: str | None, shape: Shape = PLAIN
    ) -> None:
        self._lines_for(date, raw.OURS).extend(raw.render(text, time, dimension, self.dialect, shape=shape))

    def note_said_again(self, date: str | None, text: str) -> None:
        """Mark a pending thought as repeated on purpose, so that it isn't taken for a line that a merge doubled.

        The mark goes in the inbox and not on the trail, so git sees it only if it sees the inbox.
        """
        if self._keeps_trail:
            self._lines_for(date, raw.OURS).append(trail.repeat_mark(text))

    def would_leak(self, entry: Entry) -> bool:
        """Whether new words on this line of `raw/` or `ignored/` would reach git, though they are private."""
        checkout = self.store.checkout
        return bool(checkout and self._is_private and checkout.may_track(entry.path))

    def put_back(self, entry: Entry) -> None:
        """Add a line for this entry to the inbox, with its own date and time."""
        self.add_pending(entry.text, entry.date, entry.time, entry.dimension, entry.shape)

    def withdraw(self, *entries: Entry) -> None:
        """Take lines out of the inbox. A late one, which exists only in a file that was replaced, needs no edit."""
        for entry in entries:
            if entry.marks.late:
                self.keys.add(entry.key)
            else:
                self._withdrawn[entry.block.name].add(entry)

    def revise(self, entry: Entry, text: str, dimension: str | None) -> None:
        """Change a pending line."""
        self.replace_pending(entry, [(text, entry.shape)], dimension)

    def replace_pending(self, entry: Entry, parts: list[tuple[str, Shape]], dimension: str | None) -> None:
        """Replace a pending line by one for each text and shape in `parts`.

        That is done in place if the file is ours and git wouldn't see private words there. Otherwise the line is
        removed, and the new ones are appended to our own file for the day.
        """
        named = raw.read_name(entry.block.name)
        is_ours = named.role == raw.OURS and named.date == entry.date and not entry.marks.late
        if is_ours and not self.would_leak(entry):
            lines = (raw.render(text, entry.time, dimension, self.dialect, shape=s) for text, s in parts)
            self.rewrite(entry, list(chain.from_iterable(lines)))
        else:
            self.withdraw(entry)
            for text, shape in parts:
                self.add_pending(text, entry.date, entry.time, dimension, shape)

    def record(self, entry: Entry) -> None:
        """Take a line out of the inbox, and put it on record as sorted."""
        self.withdraw(entry)
        self.add_record(entry)

    def add_record(self, entry: Entry) -> None:
        lines = raw.render(entry.text, entry.time, entry.dimension, self.dialect, "", entry.shape)
        self._lines_for(entry.date, raw.RECORD).extend(lines)

    def rewrite_record(self, record: Entry, text: str, shape: Shape) -> None:
        """Give a record other words and another scope. It keeps its time and its suggested dimension."""
        self.rewrite(record, raw.render(text, record.time, record.dimension, self.dialect, shape=shape))

    def add_ignored(
        self,
        text: str,
        date: str | None,
        time: str | None,
        dimension: str | None,
        reason: str,
        shape: Shape = PLAIN,
    ) -> None:
        lines = raw.render(text, time, dimension, self.dialect, reason, shape)
        self._lines_for(date, raw.IGNORED).extend(lines)

    # mdbase/

    def file(self, dimension: str, key: Key, lines: list[str], state: str | None = None) -> None:
        """Add the lines of an entry with this date and wording to a dimension, under that date."""
        self.keys.add(key)
        date, _ = key
        place: tuple[str | None, str | None] = (None, date)
        if dimension == BACKLOG:
            place = (state or "pending", date)
        self._filed[dimension].setdefault(place, []).extend(self._mergeable(lines))

    def unfile(self, entry: Entry) -> None:
        """Remove an entry from mdbase."""
        self.keys.add(entry.key)
        self._unfiled[entry.block.name].append(entry)
        self._note_span(entry)

    def relocate(self, entry: Entry, dimension: str, lines: list[str], state: str | None = None) -> None:
        """Move an entry to a dimension or a backlog state, as these lines. Its place is then no longer a guess."""
        if entry.shape.guessed:
            lines = [lines[0].replace(f" {GUESSED}", "", 1), *lines[1:]]
        self.unfile(entry)
        self.file_lines_of(entry, dimension, lines, state)

    def file_lines_of(self, entry: Entry, dimension: str, lines: list[str], state: str | None) -> None:
        """Add lines that an entry had elsewhere, under its date, without their indent."""
        margin = 0
        if markdown.indent_of(lines[0]):
            margin = len(lines[0]) - len(lines[0].lstrip())
        self.file(dimension, entry.key, [without_strays(line[margin:]) for line in lines], state)

    def filed_on(self, date: str | None) -> dict[Key, list[Entry]]:
        """The entries in mdbase with this date, by date and wording, as they were before this edit."""
        if date not in self._copies:
            self._copies[date] = self.store.filed_on(date)
        return self._copies[date]

    def copies(self, key: Key) -> list[Entry]:
        """The entries in mdbase with this date and wording."""
        return self.filed_on(key[0]).get(key, [])

    def claim_copy(self, entry: Entry) -> Entry | None:
        """Return this pending line's copy in mdbase if the skill's sortin has filed it already, or else None.

        That is so if mdbase has more copies than there are records. Each such copy is counted for one call only.
        """
        copies = self.copies(entry.key)
        if not copies:
            return None
        if entry.date not in self._accounted:
            ours = Counter(e.line_key for e in self.store.entries_on(entry.date, raw.RECORD))
            either = ours | (Counter(e.line_key for e in self.store.records(entry.date)) - ours)
            self._accounted[entry.date] = Counter((date, text) for date, _, text, _ in either.elements())
        accounted = self._accounted[entry.date]
        if accounted[entry.key] >= len(copies):
            return None
        accounted[entry.key] += 1
        return copies[-1]

    def pass_on_shape(self, entry: Entry, copy: Entry) -> None:
        """Give the copy in mdbase the inbox line's scope and original, which the skill may have filed it without."""
        if entry.shape not in (PLAIN, copy.shape):
            self.rewrite(copy, filed.with_text(self.lines_of(copy), copy.text, entry.shape))

    def finish(self) -> Plan:
        """Turn the gathered moves into edits, with the trail, the time of the last sortin and the index."""
        self._join_lookalikes()
        self._drop_leftovers()
        self._move_twins()
        if self._filed or self._unfiled:  # first, as it is what a preview is read for
            self._place_in_mdbase()
        if self._appended:  # the guards are in place before the lines are
            sharing.keep_private(self.store, self.plan)
        for name, lines in self._appended.items():
            change = self.change(name)
            change.delete = False
            starts_record = raw.read_name(name).role == raw.RECORD and not change.ended_lines
            if starts_record:
                lines = [PROCESSED, *lines]
            change.append(lines)
        for name, entries in self._withdrawn.items():
            self._remove_pending(name, entries)
        for name, lines in self._trails.items():
            if _takes_derived(self.store.document(name)):
                self.plan.edit(self.store.document(name), "derived").append(dict.fromkeys(lines))
        if self.sorted_in and _takes_derived(self.store.define.document):
            self.store.define.set(self.plan, LAST_SORTIN, stamps.minute())
        names = [self.store.name_of(change.path) for change in self.plan.changes]
        if INDEX not in names and any(map(is_dimension_file, names)):
            from ustht_tui.store.edit.index import update_index

            update_index(self.store, self.plan)
        for entries in self._withdrawn.values():
            if any(map(self.filed_on, {entry.date for entry in entries})):
                self.keys.update(entry.key for entry in entries)
        self.plan.notes["copies"] = [[*key, len(self.copies(key))] for key in self.keys if self.copies(key)]
        return self.plan

    def _drop_leftovers(self) -> None:
        """Remove the leftovers in the agent's files that we edit, and in a git checkout those of the changed thoughts.

        A leftover is hidden only while its thought stays as it was decided, so it would show as pending afterwards.
        """
        for name in list(self._withdrawn):  # left as the last line, one could pass for a new capture
            if raw.read_name(name).role == raw.AGENT:
                leftovers = self.store.day(raw.read_name(name).day).leftovers
                self.withdraw(*(entry for entry in leftovers if entry.block.name == name))
        if not self.store.checkout:
            return
        for date in {date for date, _ in self.keys}:
            self.withdraw(*(entry for entry in self.store.day(date).leftovers if entry.key in self.keys))

    def _move_twins(self) -> None:
        """Move to our own file each line that stays in the agent's file and is identical to one being removed.

        Left there, it would be taken for a leftover of the removed one, even if that was only its double.
        """
        leaving = set[Entry]().union(*self._withdrawn.values())
        removed = {entry.line_key for entry in leaving}
        for day in {raw.read_name(name).day for name in self._withdrawn}:
            pending = self.store.day(day).pending
            if leaving.issuperset(pending):
                continue
            decided = {entry.line_key for entry in pending if entry in leaving}
            staying = [entry for entry in pending if entry not in leaving]
            for entry in staying:
                if entry.line_key in removed and raw.read_name(entry.block.name).role == raw.AGENT:
                    self.withdraw(entry)
                    self.put_back(entry)
                    if entry.line_key in decided:
                        self.note_said_again(entry.date, entry.text)

    def _remove_pending(self, name: str, entries: Iterable[Entry]) -> None:
        """Remove lines from an inbox file. A sortin that empties it marks it as processed."""
        change = self.change(name)
        file = self.store.raw_file(name)
        ordered = sorted(entries, key=lambda entry: entry.offset)
        emptied = len(ordered) == len(file.entries) and not file.strays and name not in self._appended
        # A merge would put another branch's new thoughts under the marker.
        if self.mark_emptied and emptied and not (file.processed or self._keeps_trail):
            change.insert(0, [PROCESSED])

        for entry in ordered:
            change.remove(entry.offset, entry.length)

    def _place_in_mdbase(self) -> None:
        """Edit each dimension file once, with all the entries that it gains and loses."""
        from ustht_tui.store.edit.placement import place_lines

        added = {self.store.file_for(dimension).name: places for dimension, places in self._filed.items()}
        for name in {**added, **self._unfiled}:
            file = self.store.dimension_file(name)
            place_lines(
                self.change(name), file, added.get(name, {}), self._unfiled.get(name, []), self.dialect
            )

"""The rows of the review list: one for each unreviewed change to mdbase, and for each that a git reset undid.

mdbase holds the approved thoughts, in one file for each dimension (topic). A `Version` is one entry's wording,
place and status, or a piece of a file's other text ("prose"). A `Delta` is the versions that went (`gone`) and
those that `came`. A row is *lost* if it is about something that the person decided and a reset took away.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from difflib import SequenceMatcher
from functools import cached_property
from hashlib import sha256
from itertools import chain

from ustht_tui.files.reflog import current_branch
from ustht_tui.messages import say
from ustht_tui.review.change import Change
from ustht_tui.review.mdbase.from_git import without_stashed
from ustht_tui.review.mdbase.look import Look
from ustht_tui.review.mdbase.versions import Delta, Version
from ustht_tui.store import scope
from ustht_tui.store.entry import Entry
from ustht_tui.store.format import raw, spans
from ustht_tui.store.format.layout import dimension_of
from ustht_tui.store.store import Store
from ustht_tui.store.store_files import PERSONAL

REWORDED_RATIO = 0.5
_MAX_COMPARED = 400  # pairs of wordings in one file; past that, an edit shows as a deletion and an addition


class EntryChange(Change):
    """A change to one entry, or to the headings and prose of one dimension file."""

    source = "mdbase"

    def __init__(self, delta: Delta, store: Store, entries: list[Entry], *, is_lost: bool = False) -> None:
        self.delta = delta
        self.store = store.name
        self._root = store.root
        self.entries = entries  # as mdbase now holds them
        self.is_lost = is_lost
        self._before = sorted(delta.gone, key=_in_reading_order)
        self._after = sorted(delta.came, key=_in_reading_order)
        # The versions that the row is about: what was lost or deleted, or else what is there now.
        self._shown = self._before if is_lost else self._after
        self.main = (self._shown or self._before)[0]
        super().__init__(self._kind(), store.root / self.main.file, store.root.parent)

    def holding(self, entries: list[Entry]) -> "EntryChange":
        """Give this row its entries as they are after the file was read again, and return it."""
        self.entries = entries
        return self

    def _kind(self) -> str:
        """The row's label: `lost`, `edited`, `added` or `deleted`."""
        if self.is_lost:
            return "lost"
        if self.is_of_file or (self._before and self._after):
            return "edited"
        return "added" if self._after else "deleted"

    @cached_property
    def is_of_file(self) -> bool:
        """Whether it is about the file's headings, prose or deprecation, and not about one entry.

        That is so if the entries before and after are the same but for their topic heading and the file's
        deprecation.
        """
        entries = [version for version in (*self._before, *self._after) if version.standing != "prose"]
        gone = {_apart_from_headings(version) for version in entries if version in self.delta.gone}
        came = {_apart_from_headings(version) for version in entries if version in self.delta.came}
        return gone == came

    @cached_property
    def id(self) -> str:
        """A short name for the row: a hash of its versions, or for a lost row the id of the thought."""
        if self.is_lost:
            return self.main.id
        contents = ascii((self._before, self._after))
        if self.store == PERSONAL:  # the project may have the same change
            contents += PERSONAL
        return sha256(contents.encode()).hexdigest()[:8]

    @property
    def name(self) -> str:
        if self.store == PERSONAL:
            return f"{say('personal.label')} · {dimension_of(self.main.file)}"
        return dimension_of(self.main.file)

    @property
    def paths(self) -> list[str]:
        return [str(self._root / name) for name in sorted(self.delta.files)]

    @property
    def counts(self) -> tuple[int, int]:
        """How many versions came, and how many went."""
        return len(self._after), len(self._before)

    @cached_property
    def added(self) -> str:
        """The text that accepting the row would approve: the new versions, or for a lost row those to bring back."""
        return "\n".join(line for version in self._shown for line in _lines(version))

    @property
    def caveat(self) -> str:
        """A sentence on what agents see until the person answers."""
        return say("reviewed.lost_caveat" if self.is_lost else "reviewed.caveat")

    @property
    def body(self) -> str:
        return self.main.text

    @property
    def line(self) -> int:
        return self.entries[0].line if self.entries else 1

    def diff(self) -> Iterator[str]:
        yield f"--- {self.place}"
        yield f"+++ {self.place}"
        heading = None
        for sign, versions in (("-", self._before), ("+", self._after)):
            for version in versions:
                if _heading(version) != heading:
                    heading = _heading(version)
                    yield f"@@ {heading} @@"
                yield from (f"{sign}{line}" for line in _lines(version))


def _in_reading_order(version: Version) -> tuple[object, ...]:
    """A sort key: active versions first, then by file and date."""
    return (version.standing != "active", version.file, version.date or "", repr(version))


def _heading(version: Version) -> str:
    """Where a version stands, in words."""
    deprecated = version.standing == "shelved" and say("thoughts.status_deprecated")
    state = version.state and say(f"thoughts.state_{version.state}")
    parts = (dimension_of(version.file), deprecated, state, version.date, version.topic)
    return " · ".join(part for part in parts if part)


def _lines(version: Version) -> list[str]:
    """A version as the lines of a diff."""
    if version.standing == "prose":
        return version.text.split("\n")
    text = f"~~{version.text}~~" if version.standing == "struck" else version.text
    first, *following = text.split("\n")
    if version.shape.terms:
        following.append(scope.note_for_person(version.shape))
    if version.shape.guessed:
        following.append(say("room.guessed"))
    if version.shape.original:
        following += say("shaping.original", what=version.shape.original).split("\n")
    source = f"[{version.source}] " if version.source else ""
    return [f"- {source}{first}", *spans.indented(following)]


def waiting_rows(store: Store, look: Look) -> list[EntryChange]:
    """A row for each change to mdbase that the person has yet to keep or revert, in file order.

    `look` is mdbase compared with what was last reviewed. There are no rows while a git command is under way, since
    the differences may be git's and not an agent's.
    """
    if store.git_is_at_work:
        return []
    rows = []
    for delta in split_by_row(store, look.waiting, look.entries):
        entries = [entry for version in delta.came for entry in look.entries[version]]
        entries += chain.from_iterable(look.old_copies_of(delta.gone).values())
        rows.append(EntryChange(delta, store, sorted(entries, key=lambda entry: entry.line)))
    return sorted(rows, key=lambda row: (row.path, row.line, row.id))


def lost_rows(store: Store, look: Look) -> list[EntryChange]:
    """A row for each of the person's decisions that a git reset took from this branch, unless a stash holds it."""
    if not store.checkout:
        return []
    lost = look.ledger.lost.get(current_branch(store.checkout.top), Delta())
    deltas = split_by_row(store, without_stashed(lost, store.root, store.checkout), {})
    rows = [EntryChange(delta, store, [], is_lost=True) for delta in deltas if delta.gone]
    return sorted(rows, key=lambda row: (row.path, row.id))


def _apart_from_headings(version: Version) -> Version:
    """The version without its topic heading, and as active if only its file's deprecation ("shelved") retires it."""
    standing = "active" if version.standing == "shelved" else version.standing
    return version._replace(topic="", standing=standing)


def split_by_row(store: Store, delta: Delta, entries: dict[Version, list[Entry]]) -> list[Delta]:
    """Cut a difference into the changes that a person would count, one `Delta` for each row.

    Each stage takes the versions that it explains out of `gone` and `came`. `entries` has the entries that now hold
    each version.
    """
    gone = {version for version in delta.gone if version.standing != "prose"}
    came = {version for version in delta.came if version.standing != "prose"}
    # One change for each file: its prose, and the entries that differ only by a heading or the file's deprecation.
    of_files: dict[str, Delta] = {}
    prose = delta.difference(Delta(frozenset(gone), frozenset(came)))
    around = [*_take_pairs(gone, came, _apart_from_headings), prose]
    for name in delta.files:
        of_files[name] = Delta(
            frozenset(v for part in around for v in part.gone if v.file == name),
            frozenset(v for part in around for v in part.came if v.file == name),
        )
    pairs = [
        # The same thought, moved, struck out or given another scope.
        *_take_pairs(gone, came, lambda version: (version.date, version.text)),
        # The same original words, restated or under another date.
        *_take_pairs(gone, came, lambda version: version.shape.original or version.text),
        *_take_reworded(store, gone, came),
    ]
    pairs = _with_successors(pairs, came, entries)
    # What is left has no counterpart.
    deleted = [Delta(gone=frozenset([version])) for version in gone]
    added = [Delta(came=frozenset([version])) for version in came]
    return [*filter(None, of_files.values()), *pairs, *deleted, *added]


def _take_pairs(gone: set[Version], came: set[Version], key: Callable[[Version], Hashable]) -> list[Delta]:
    """Remove from both sets the versions whose key occurs in both, and return a `Delta` for each such key."""
    before: dict[Hashable, set[Version]] = defaultdict(set)
    after: dict[Hashable, set[Version]] = defaultdict(set)
    for version in gone:
        before[key(version)].add(version)
    for version in came:
        after[key(version)].add(version)
    pairs = [
        Delta(frozenset(before[shared]), frozenset(after[shared])) for shared in before.keys() & after.keys()
    ]
    for pair in pairs:
        gone -= pair.gone
        came -= pair.came
    return pairs


def _take_reworded(store: Store, gone: set[Version], came: set[Version]) -> list[Delta]:
    """Remove from both sets, and return in pairs, the old and new wordings of entries that were reworded.

    A pair has the same file and date, and is either the only change there or alike enough. The most alike go first.
    """
    pairs = []
    for place in _take_pairs(set(gone), set(came), lambda version: (version.file, version.date)):
        if len(place.gone) * len(place.came) > _MAX_COMPARED:
            continue
        is_only_change = len(place.gone) == len(place.came) == 1
        candidates = [
            (likeness_of(old, new), old, new)
            for old in place.gone
            for new in place.came
            if not _are_two_thoughts(store, old, new)
        ]
        for likeness, old, new in sorted(candidates, key=lambda found: (-found[0], repr(found))):
            if old in gone and new in came and (is_only_change or likeness >= REWORDED_RATIO):
                gone.remove(old)
                came.remove(new)
                pairs.append(Delta(frozenset([old]), frozenset([new])))
    return pairs


def _are_two_thoughts(store: Store, old: Version, new: Version) -> bool:
    """Whether `old` and `new` are separate thoughts, and not one that was reworded.

    They are if the old text is now in that day's inbox or ignored, or if each text has its own record of approval.
    """
    dropped = (*store.day(old.date).pending, *store.entries_on(old.date, raw.IGNORED))
    recorded = {record.text for record in store.records(old.date)}
    return any(entry.text == old.text for entry in dropped) or {old.text, new.text} <= recorded


def likeness_of(old: Version, new: Version) -> float:
    """How alike two wordings are, from 0 to 1."""
    return SequenceMatcher(None, old.text[:500], new.text[:500]).ratio()


def _with_successors(
    pairs: list[Delta], came: set[Version], entries: dict[Version, list[Entry]]
) -> list[Delta]:
    """Add to each pair that supersedes an entry the new entry that replaces it, which is taken out of `came`."""
    by_id = {version.id: version for version in came} if pairs else {}
    joined = []
    for pair in pairs:
        named = {entry.marks.superseded_by for version in pair.came for entry in entries.get(version, ())}
        successors = frozenset(by_id.pop(id) for id in named if id and id in by_id)
        came -= successors
        joined.append(pair.union(Delta(came=successors)))
    return joined

"""Comparing mdbase with the ledger, to find what waits for review."""

import time
from collections import Counter
from collections.abc import Iterable, Set
from pathlib import Path
from typing import TYPE_CHECKING

from ustht_tui.files.reflog import Reflog, log_stamp
from ustht_tui.review.mdbase.ledger import Ledger
from ustht_tui.review.mdbase.requests import Requests
from ustht_tui.review.mdbase.switches import follow_switches
from ustht_tui.review.mdbase.versions import Delta, Version, versions_in
from ustht_tui.store.brief import Waiting
from ustht_tui.store.entry import Entry
from ustht_tui.store.merging.conflicts import is_unsound
from ustht_tui.store.merging.trail import fingerprint
from ustht_tui.store.store import Store

if TYPE_CHECKING:
    from ustht_tui.review.mdbase.from_git import GitFollower


class Look:
    """How the store differs from what was reviewed, at one moment."""

    def __init__(self, root: Path, ledger: Ledger) -> None:
        self.root = root
        self.ledger = ledger
        self.waiting = Delta()
        self.entries: dict[Version, list[Entry]] = {}  # of the files that differ
        # For a version that is gone: the old lines of its thought, which a merge revived and only it kept out of force.
        self.old_copies: dict[Version, dict[Version, list[Entry]]] = {}
        self.sorted_in: set[Version] = set()  # accepted just now, as the person had typed `/ustht sortin`
        self.unreadable: set[str] = set()  # the files that differ, but are damaged or in conflict
        self.skill_off_waits = False  # an edit switched the skill off, so the rules still hold

    @property
    def unreviewed(self) -> set[Entry]:
        """The entries that nobody has reviewed as they now are."""
        came = {entry for version in self.waiting.came for entry in self.entries[version]}
        return came.union(*self.old_copies_of(self.waiting.gone).values())

    def old_copies_of(self, gone: Iterable[Version]) -> dict[Version, list[Entry]]:
        """The old versions that these kept out of force, each with its entries."""
        return {old: entries for version in gone for old, entries in self.old_copies.get(version, {}).items()}

    def lifted(self) -> dict[Entry, str]:
        """The reviewed entries that still hold although mdbase has lost or changed them, each with its topic."""
        return self._stand_ins(self.waiting.gone)

    def in_unreadable_files(self) -> dict[Entry, str]:
        """The reviewed entries of the files that can't be read now, each with its topic. They still hold."""
        return self._stand_ins(
            {version for name in self.unreadable for version in self.ledger.reviewed(name)}
        )

    def _stand_ins(self, reviewed: Set[Version]) -> dict[Entry, str]:
        """An entry for each of these versions that is in force, with its topic."""
        versions = sorted(reviewed - self.ledger.overruled, key=repr)
        stand_ins = {version.as_entry(self.root): version.topic for version in versions}
        return {entry: topic for entry, topic in stand_ins.items() if entry.in_force}

    def for_brief(self) -> Waiting:
        """What a brief has to leave out, and to add."""
        return Waiting(self.unreviewed, self.lifted())


def first_look(store: Store, ledger: Ledger) -> None:
    """Count all that is in mdbase as reviewed, but for what waits in another worktree.

    In a worktree that was added after the repository's first look, only what git checked out counts.
    """
    from ustht_tui.review.mdbase.from_git import start_new_worktree

    if not start_new_worktree(store, ledger):
        _take_as_found(store, ledger)
    ledger.began = time.time()
    if store.checkout:
        _keep_waiting(store, ledger)
    _note_overruled(store, ledger)


def _take_as_found(store: Store, ledger: Ledger) -> None:
    """Count the dimension files as reviewed, and git's moves so far as followed."""
    if store.checkout:  # before the files, so that no move of HEAD is missed
        log = Reflog(store.checkout)
        ledger.git_mark = log.mark
        ledger.git_stamp = log.stamp
    for name in store.dimension_names():
        ledger.take_copy(name, store.document(name).data)


def _keep_waiting(store: Store, ledger: Ledger) -> None:
    """Take out of a new ledger the entries that another worktree has committed without review."""
    from ustht_tui.review.mdbase.from_git import checked_out_unseen, committed_in_other_worktrees

    unreviewed = committed_in_other_worktrees(store.project).union(checked_out_unseen(store, ledger))
    waiting = frozenset(filter(ledger.has, unreviewed.came))
    ledger.apply(Delta(gone=waiting))
    ledger.committed = Delta(came=waiting)


def look_at(store: Store, ledger: Ledger, requests: Requests) -> Look:
    """Accept what git did and what the person asked for, and find the rest. The ledger changes only in memory."""
    git = _follow_git(store, ledger)
    look = Look(store.root, ledger)
    look.skill_off_waits = follow_switches(store, ledger, requests, git)
    differing = _differing_files(store, ledger)
    look.unreadable = {name for name in differing if is_unsound(store.document(name))}
    differing -= look.unreadable
    if not differing:
        ledger.proposed = set()
        return look
    store.overrule()
    for name in differing:
        now = versions_in(store.dimension_file(name))
        look.entries.update(now)
        if git:
            git.take_put_back(name, now)
    reviewed = {version for name in differing for version in ledger.reviewed(name)}
    difference = Delta.between(reviewed, look.entries)
    look.sorted_in = requests.asked_to_sort_in(difference.came)
    accepted = ledger.found_again(difference).union(Delta(came=frozenset(look.sorted_in)))
    difference = difference.difference(ledger.accept(accepted))
    for name in differing - difference.files:
        ledger.take_copy(name, store.document(name).contents)
    if git:
        ledger.overruled -= _alone_again(reviewed, git.left)
        changing = difference.gone | difference.came | ledger.committed.gone
        ledger.overruled |= _replaced(store, reviewed, git.taken.came, changing)
    overruled = _overruled_among(look.entries)
    doubtful = (overruled & reviewed) - ledger.overruled
    # An unreviewed change can overrule a reviewed version, by its twin, its trail or its ignored line.
    came = difference.came - overruled
    contested = _of_same_thoughts(store, doubtful, ledger.contested | ledger.committed.gone | came)
    look.waiting = Delta(difference.gone | contested, came)
    look.old_copies = _old_copies(store, ledger, difference.gone)
    if not store.git_is_at_work:
        ledger.contested = set(difference.gone | _of_same_thoughts(store, contested, ledger.contested))
        ledger.proposed = {version.id for version in look.waiting.came}
    if git or ledger.overruled:
        undecided = {*look.waiting.gone, *look.waiting.came, *look.old_copies_of(difference.gone)}
        _note_overruled(store, ledger, undecided)
    return look


def _old_copies(
    store: Store, ledger: Ledger, gone: Set[Version]
) -> dict[Version, dict[Version, list[Entry]]]:
    """For each version that is gone, the overruled versions of its thought that are in force without it."""
    successors: dict[str, list[Version]] = {}
    for version in gone - ledger.overruled:
        successors.setdefault(fingerprint(version.text), []).append(version)
    found: dict[Version, dict[Version, list[Entry]]] = {}
    if not successors:
        return found
    for name in {version.file for version in ledger.overruled}:
        for old, entries in versions_in(store.dimension_file(name)).items():
            if not (old in ledger.overruled and ledger.has(old) and any(e.in_force for e in entries)):
                continue
            for wording in store.trail.with_later_wordings([old.text]):
                for version in successors.get(wording, ()):
                    found.setdefault(version, {})[old] = entries
    return found


def _overruled_among(versions: dict[Version, list[Entry]]) -> set[Version]:
    """The versions that are out of force because they pass for old lines that a merge revived."""
    return {
        v for v, entries in versions.items() if entries and all(entry.marks.overruled for entry in entries)
    }


def _replaced(
    store: Store, reviewed: set[Version], brought: Set[Version], changing: Set[Version]
) -> set[Version]:
    """The older version, where git has brought a second reviewed one of a thought whose change waits.

    The waiting change outdates both, so only the steps from one to the other tell which holds.
    """
    texts = {version.text for version in changing}
    by_text: dict[str, list[Version]] = {}
    for version in reviewed:
        if version.text in texts and version.standing != "prose":
            by_text.setdefault(version.text, []).append(version)
    replaced = set()
    for new in brought & reviewed:
        for other in by_text.get(new.text, ()):
            for earlier, later in ((new, other), (other, new)):
                if store.trail.led_to(earlier.as_on_trail(store.root), later.as_on_trail(store.root)):
                    replaced.add(earlier)
    return replaced


def _alone_again(reviewed: set[Version], left: Set[Version]) -> set[Version]:
    """The versions that are their thought's only reviewed one, now that git has gone away from the other."""
    texts = {version.text for version in left}
    counts = Counter(version.text for version in reviewed)
    return {version for version in reviewed if version.text in texts and counts[version.text] == 1}


def _of_same_thoughts(store: Store, versions: set[Version], others: Set[Version]) -> set[Version]:
    """The versions that have the words of one of the others, or are the latest rewording of those."""
    if not versions:
        return set()
    texts = {version.text for version in others}
    later = store.trail.with_later_wordings(texts)
    reworded = {v for v in versions if fingerprint(v.text) in later}
    current = {v for v in reworded if not store.trail.is_outdated(v.as_on_trail(store.root))}
    return current | {version for version in versions if version.text in texts}


def _follow_git(store: Store, ledger: Ledger) -> "GitFollower | None":
    """Count git's moves since the last look as reviewed. Returns the follower, or None if HEAD hasn't moved."""
    if not store.checkout or log_stamp(store.checkout) == ledger.git_stamp:
        return None
    from ustht_tui.review.mdbase.from_git import GitFollower

    follower = GitFollower(store, store.checkout, ledger)
    follower.follow()
    return follower


def _differing_files(store: Store, ledger: Ledger) -> set[str]:
    """The files that may differ from what was reviewed."""
    names = {*store.dimension_names(), *ledger.checksums}
    differing = {name for name in names if store.document(name).checksum != ledger.checksums.get(name)}
    differing.update(ledger.files_beyond_copies)
    differing.update(version.file for version in ledger.contested | ledger.committed.gone)
    return differing


def _note_overruled(store: Store, ledger: Ledger, waiting: Iterable[Version] = ()) -> None:
    """Remember which lines a merge put out of force, so that removing one doesn't pass for lifting a rule."""
    texts = {version.text for version in waiting}
    ledger.overruled = {version for version in ledger.overruled if version.text in texts}
    if not store.is_merged_by_union:
        return
    for file in store.dimension_files():
        if any(entry.marks.overruled for entry in file.entries):
            overruled = _overruled_among(versions_in(file))
            ledger.overruled.update(version for version in overruled if version.text not in texts)

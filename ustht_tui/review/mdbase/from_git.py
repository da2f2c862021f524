"""Counting what git did to mdbase as reviewed. What was edited here and then committed goes on waiting."""

import datetime
from collections.abc import Iterable
from pathlib import Path

from ustht_tui.config.places import project_state
from ustht_tui.files.document import signature_of
from ustht_tui.files.git import Checkout, find_checkout, in_every_worktree
from ustht_tui.files.git_command import read_git
from ustht_tui.files.git_objects import object_ids
from ustht_tui.files.local_commits import LocalCommits
from ustht_tui.files.reflog import Move, Rebase, Reflog
from ustht_tui.review.mdbase import worktree_verdicts
from ustht_tui.review.mdbase.committed import Committed
from ustht_tui.review.mdbase.ledger import Ledger, ledger_folder
from ustht_tui.review.mdbase.overtaken import Brought, changed_otherwise, changed_too, made_by_others_too
from ustht_tui.review.mdbase.rebased import undone_by
from ustht_tui.review.mdbase.versions import Delta, Version
from ustht_tui.store.format import stamps
from ustht_tui.store.store_files import StoreFiles

_PULL_MARK_DAYS = 7


class GitFollower:
    """Applies the moves of HEAD to a ledger."""

    def __init__(self, store: StoreFiles, checkout: Checkout, ledger: Ledger) -> None:
        self._store = store
        self._checkout = checkout
        self._ledger = ledger
        self._committed = Committed(store.root, checkout)
        self._elsewhere: Delta | None = None
        self._unseen = Delta()  # committed without review where no ledger follows
        self._moves: list[Move] = []  # that were followed
        self.last_reset: Move | None = None
        self.taken = Delta()  # what the followed moves together changed about the reviewed versions
        self.left: set[Version] = set()  # the reviewed versions that a checkout or a reset went away from

    def follow(self, *, alone: bool = False) -> None:
        """Bring the ledger up to the end of the reflog. `alone` leaves other worktrees out."""
        ledger = self._ledger
        log = Reflog(self._checkout)
        if not log.moves:  # git can't be asked just now, or has no commit yet
            return
        # Joined, a commit that adds a rule would hide the next, which takes it away.
        count, last = ledger.git_mark
        moves = log.since(count, last, apart=("commit", "merge commit"))
        self._moves = moves
        self._committed.look_up(commit for move in moves for commit in (move.old, move.new))
        self._elsewhere = Delta() if alone else None
        if any(move.kind != "commit" for move in moves):
            self._unseen = self._in_unseen_commits(log)
        for move in moves:
            if move.kind == "reset":
                self.last_reset = move
            if self._committed.changed_files(move.old, move.new):
                self._follow_move(move)
            if ledger.committed.gone and move.kind != "commit":
                self._follow_teammates(move)
        for rebase in log.rebases_since(count, last):
            self._hold_against(rebase)
        self._note_unreviewed(self._unseen)  # a later move may bring the rest
        ledger.git_mark = log.mark
        ledger.git_stamp = log.stamp
        oldest = (stamps.now() - datetime.timedelta(_PULL_MARK_DAYS)).date().isoformat()
        ledger.pulled = {id: day for id, day in ledger.pulled.items() if day >= oldest}

    def _in_unseen_commits(self, log: Reflog) -> Delta:
        """The unreviewed changes in commits that HEAD has now reached for the first time."""
        moves = log.each_since(*self._ledger.git_mark)
        earlier = log.moves[: len(log.moves) - len(moves)]
        seen = {moves[0].old, *(move.new for move in earlier)}
        found = in_unseen_commits(self._store, seen, {move.new for move in moves}, self._ledger)
        return Delta(
            found.gone, frozenset(version for version in found.came if not self._ledger.has(version))
        )

    def _follow_move(self, move: Move) -> None:
        """Count one move's change to mdbase as reviewed, unless it is a commit of what was edited here."""
        if move.kind == "commit":
            self._note_commit(move)
            return
        delta = self._committed.delta(move.old, move.new)
        if move.kind == "merge commit":
            self._note_unreviewed(self._edited_in_merge(move, delta))
        if move.kind == "checkout":
            # Where the commit that it leaves isn't as reviewed, going back must neither lift nor approve a rule.
            self._note_unreviewed(delta.reversed())
        else:
            # A reset or a rebase may come back too, to an entry that was waiting although it is committed.
            was_waiting = frozenset(version for version in delta.gone if version.id in self._ledger.proposed)
            self._note_unreviewed(Delta(came=was_waiting))
        taken = self._take(delta)
        if move.kind in ("checkout", "reset"):
            self.left |= taken.gone
        if move.kind == "reset":
            self._note_lost(move.branch, self._only_here(move, taken))
        elif move.kind != "checkout":
            brought = {version.id for version in taken.came if version.standing != "prose"}
            self._ledger.pulled.update(dict.fromkeys(brought - self._ledger.taken_by_git, stamps.today()))
        self._ledger.taken_by_git -= {version.id for version in taken.came}

    def _follow_teammates(self, move: Move) -> None:
        """Count as reviewed what teammates did to the rules whose unreviewed change is committed here."""
        ledger = self._ledger
        waiting = self._waiting()
        local = LocalCommits(self._checkout, [self._committed.path], 0)
        left = self._brought(local, move.new, move.old)
        reached = self._brought(local, move.old, move.new)
        ended = changed_otherwise(waiting, reached, self._store.trail)
        ledger.apply(Delta(ended, frozenset(changed_too(waiting, left)) - ended))
        if move.kind != "checkout":
            # A change that is on another branch stays noted, since the old version still holds there.
            in_head = waiting.difference(self._committed.delta(move.old, move.new))
            ledger.committed = ledger.committed.difference(Delta(ended & in_head.gone))
            ledger.accept(made_by_others_too(in_head, reached))

    def _brought(self, local: LocalCommits, old: str, new: str) -> list[Brought]:
        commits = local.from_elsewhere(old, new)
        self._committed.look_up(id for commit in commits for id in (commit.id, *commit.parents))
        return [Brought(self._committed.edited_in(commit), not local.is_by_us(commit)) for commit in commits]

    def _waiting(self) -> Delta:
        """All that was committed without review, in any of the repository's checkouts."""
        if self._elsewhere is None:
            self._elsewhere = committed_in_other_worktrees(self._store.project)
        return self._ledger.committed.union(self._elsewhere).union(self._unseen)

    def _note_commit(self, move: Move) -> None:
        """Remember what a commit holds that isn't reviewed, so that no later checkout passes it off as git's."""
        ledger = self._ledger
        changed = self._committed.changed_files(move.old, move.new)
        contents = self._committed.contents(move.new, changed)
        as_reviewed = all(data == ledger.copy_of(name) for name, data in contents.items())
        if as_reviewed and not ledger.committed and changed.isdisjoint(ledger.files_beyond_copies):
            return
        delta = self._committed.delta(move.old, move.new)
        # A version that this commit removes stays noted, since a checkout or a rebase can bring it back.
        ledger.committed = ledger.committed.difference(Delta(gone=delta.came))
        ledger.accept(ledger.found_again(delta))
        self._note_unreviewed(delta)

    def _edited_in_merge(self, move: Move, delta: Delta) -> Delta:
        """The part of a merge commit that neither side has."""
        theirs = {version.undated for version in self._committed.versions(f"{move.new}^2", delta.files)}
        staying = {version.undated for version in delta.came}
        gone = (version for version in delta.gone if version.undated in theirs - staying)
        came = (version for version in delta.came if version.undated not in theirs)
        return Delta(frozenset(gone), frozenset(came))

    def _note_unreviewed(self, delta: Delta) -> None:
        """Add to the committed changes the part of a delta that the ledger doesn't agree with."""
        ledger = self._ledger
        gone = frozenset(filter(ledger.has, delta.gone))
        came = frozenset(version for version in delta.came if not ledger.has(version))
        ledger.committed = ledger.committed.union(Delta(gone, came))

    def _take(self, delta: Delta) -> Delta:
        """Count git's change as reviewed, but for what was committed while it waited. Returns what was taken."""
        by_git = delta.undated_difference(self._waiting())
        # The other worktree may be deleted, so what it has brought here is remembered here.
        self._note_unreviewed(delta.difference(by_git))
        taken = self._ledger.apply(by_git)
        self._ledger.taken_by_git.update(version.id for version in taken.gone)
        self.taken = self.taken.difference(taken.reversed()).union(taken.difference(self.taken.reversed()))
        return taken

    def _only_here(self, reset: Move, taken: Delta) -> Delta:
        """The part of a reset that drops this clone's own commits."""
        base = self._committed.merge_base(reset.old, reset.new)
        own = taken.intersection(self._committed.delta(reset.old, base or reset.new))
        gone = frozenset(version for version in own.gone if version.id not in self._ledger.pulled)
        came = frozenset(version for version in own.came if version.id not in self._ledger.pulled)
        return Delta(gone, came)

    def _hold_against(self, rebase: Rebase) -> None:
        """Keep a teammate's verdict that a rebase undid by accident. The accident waits like an unreviewed edit."""
        undone = undone_by(rebase, self._committed, self._store).undated_difference(self._waiting())
        self._ledger.apply(undone.reversed())
        self._note_unreviewed(undone)

    def _note_lost(self, branch: str, delta: Delta) -> None:
        self._ledger.lost[branch] = self._ledger.lost.get(branch, Delta()).union(delta)

    def has_changed(self, name: str) -> bool:
        """Whether a followed move other than a commit changed this file of the store."""
        path = (self._store.root / name).relative_to(self._checkout.top).as_posix()
        moves = [move for move in self._moves if move.kind != "commit"]
        wanted = [f"{commit}:{path}" for move in moves for commit in (move.old, move.new)]
        ids = object_ids(self._checkout.top, wanted)
        return any(ids.get(f"{move.old}:{path}") != ids.get(f"{move.new}:{path}") for move in moves)

    def take_put_back(self, name: str, now: Iterable[Version]) -> None:
        """Count it as git's doing if a reset or a stash has just made a file what is committed, edited since or not."""
        if not self.last_reset:
            return
        reviewed = self._ledger.reviewed(name)
        put_back = Delta.between(reviewed, self._committed.versions("HEAD", [name]))
        if not put_back.difference(Delta.between(reviewed, now)):
            self._note_lost(self.last_reset.branch, self._take(self._without_contested(put_back)))

    def _without_contested(self, delta: Delta) -> Delta:
        """Leave out the thoughts whose change was already waiting. It goes on waiting."""
        contested = self._ledger.contested
        texts = {version.text for version in contested}
        came = frozenset(v for v in delta.came if v.text not in texts and v.id not in self._ledger.proposed)
        return Delta(delta.gone - contested, came)


def start_new_worktree(store: StoreFiles, ledger: Ledger) -> bool:
    """Fill an empty ledger with the mdbase that `git worktree add` checked out. Returns whether it did.

    A subagent may edit there before any hook runs. A worktree from before the repository's first look is left alone.
    """
    checkout = store.checkout
    if not (checkout and checkout.is_linked and _was_added_since_first_look(store.project, checkout)):
        return False
    moves = Reflog(checkout).moves
    if not moves:
        return False
    committed = Committed(store.root, checkout)
    first = moves[0].new
    for name, data in committed.contents(first, committed.files(first)).items():
        ledger.take_copy(name, data)
    if ledger.checksums:
        ledger.git_mark = [1, first]
    return bool(ledger.checksums)


def _was_added_since_first_look(project: Path, checkout: Checkout) -> bool:
    """Whether another of the repository's checkouts had a ledger when this linked worktree was added."""
    added = signature_of(checkout.git_dir / "commondir")  # git writes it once
    if not added:
        return False
    ledgers = map(_ledger_of, in_every_worktree(project)[1:])
    return any(ledger and ledger.began < added.modified_ns / 1e9 for ledger in ledgers)


def _ledger_of(project: Path) -> Ledger | None:
    return Ledger.load(ledger_folder(project_state(project)))


def committed_in_other_worktrees(project: Path) -> Delta:
    """What was committed without review in the repository's other worktrees. It writes nothing."""
    found = Delta()
    for other in in_every_worktree(project)[1:]:
        store = StoreFiles(other)
        ledger = _ledger_of(other)
        if not ledger:
            ledger = Ledger(ledger_folder(project_state(other)))
            if not start_new_worktree(store, ledger):
                continue
        if store.checkout:
            GitFollower(store, store.checkout, ledger).follow(alone=True)
            found = found.union(ledger.committed)
    return found


def in_unseen_commits(store: StoreFiles, seen: set[str], tips: set[str], ledger: Ledger) -> Delta:
    """What was committed without review where no ledger follows, as in a worktree that has been removed.

    Only the commits in the history of `tips` count, and not those in that of `seen`.
    """
    checkout = store.checkout
    if not checkout:
        return Delta()
    others = _followed_elsewhere(store.project)
    first_look = min(filter(None, [ledger.began, *(began for began, _ in others)]), default=0)
    committed = Committed(store.root, checkout)
    local = LocalCommits(checkout, [committed.path], first_look)
    commits = local.between(seen, tips)
    if not commits:
        return Delta()
    logs = [Reflog(checkout), *(Reflog(other) for _, other in others)]
    followed = {commit for log in logs for commit in log.committed() | log.reverts()}
    unseen = [commit for commit in commits if commit.id not in followed]
    if not unseen:
        return Delta()
    unseen_ids = {commit.id for commit in unseen}
    originals = [c for c in local.originals(unseen, seen | followed) if c.id not in unseen_ids]
    committed.look_up(id for commit in (*unseen, *originals) for id in (commit.id, *commit.parents))
    found = Delta()
    for edit in map(committed.edited_in, unseen):
        found = found.difference(edit.reversed()).union(edit.difference(found.reversed()))
    found = found.difference(worktree_verdicts.decided_part(checkout, found))
    for original in originals:
        if found:
            found = found.undated_difference(committed.edited_in(original))
    return found.undated_difference(found.reversed())


def checked_out_unseen(store: StoreFiles, ledger: Ledger) -> Delta:
    """The unreviewed changes in what `git worktree add` checked out, from commits that no other checkout has had."""
    seen: set[str] = set()
    for _, other in _followed_elsewhere(store.project):
        seen.update(move.new for move in Reflog(other).moves)
    if not seen:
        return Delta()
    return in_unseen_commits(store, seen, {ledger.git_mark[1]} - {""}, ledger)


def _followed_elsewhere(project: Path) -> list[tuple[float, Checkout]]:
    """The repository's other checkouts that have a ledger, each after the time of its first look."""
    found = []
    for other in in_every_worktree(project)[1:]:
        ledger = _ledger_of(other)
        checkout = find_checkout(other)
        if ledger and checkout and other.is_dir():
            found.append((ledger.began, checkout))
    return found


def without_stashed(lost: Delta, root: Path, checkout: Checkout) -> Delta:
    """Leave out what a stash holds, which isn't lost."""
    committed = Committed(root, checkout)
    stashes = read_git(checkout.top, "rev-list", "--walk-reflogs", "refs/stash", "--").output.decode().split()
    for stash in stashes:
        untracked = frozenset(committed.versions(f"{stash}^3", lost.files))
        lost = lost.difference(committed.delta(stash, f"{stash}^1")).difference(Delta(untracked))
    return lost

"""Removing a thought for good, from the store and from all that ustht remembers, and saying where it remains.

For two seconds after a change, ustht keeps copies of the files, to repair the change if an agent overwrites it.
Settling makes that check and deletes the copies, so a purge has to wait for it.
"""

import json
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from ustht_tui.config.user_folders import PREPARED, user_state
from ustht_tui.features.assist.advice import AdviceLog
from ustht_tui.features.conversations.log import HookLog
from ustht_tui.features.recall import index
from ustht_tui.features.resort import suggestions
from ustht_tui.files import disk
from ustht_tui.files.diff import short_path
from ustht_tui.files.document import read_bytes
from ustht_tui.files.git import find_checkout, in_every_worktree
from ustht_tui.files.git_command import read_git
from ustht_tui.files.history import CAPTURED, DONE, UNDONE, UNLISTED
from ustht_tui.files.journal import Journal
from ustht_tui.files.plan import Plan
from ustht_tui.files.state import newest_first, remove_file
from ustht_tui.messages import Message, Refusal
from ustht_tui.review.library.waiting import forget_text
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import change_store, settle
from ustht_tui.session.together import other_stores
from ustht_tui.store.backups import backup, places
from ustht_tui.store.edit.erase import earlier_wordings, plan_purge, regular_files
from ustht_tui.store.entry import Entry
from ustht_tui.store.races.unsettled import Change
from ustht_tui.store.store_files import FOLDER
from ustht_tui.text.secrets import find_secrets

_SETTLE_ROUNDS = 5
_ENCODINGS = ("utf-8", "gb18030", "utf-16-le", "utf-16-be")
_PLAIN_DIFF = ("--text", "--no-textconv", "--no-ext-diff", "--no-color", "--unified=0")


class Traces:
    """Spots some wordings, or just the secrets in them, in bytes of any encoding that a store may have."""

    def __init__(self, wordings: Iterable[str]) -> None:
        pieces = set()
        for text in wordings:
            longest_line = max((line.strip() for line in text.split("\n")), key=len)
            pieces.add(longest_line)
            pieces.update(text[secret.start : secret.end] for secret in find_secrets(text))
        for piece in list(pieces):  # as it stands between the quotes of a JSON string
            pieces.add(json.dumps(piece, ensure_ascii=True)[1:-1])
            pieces.add(json.dumps(piece, ensure_ascii=False)[1:-1])
        self._needles = {piece.encode(encoding, "replace") for piece in pieces for encoding in _ENCODINGS}

    def are_in(self, data: bytes | None) -> bool:
        if not data:
            return False
        return any(needle in data for needle in self._needles)

    def are_in_file(self, path: Path) -> bool:
        try:
            data, _ = read_bytes(path)
        except Refusal:
            return False
        return self.are_in(data)

    def files_among(self, paths: Iterable[Path]) -> list[Path]:
        """Those of the files that have a trace."""
        return [path for path in paths if self.are_in_file(path)]


def purge(session: Session, entries: Sequence[Entry]) -> Plan:
    """Erase every copy of these entries' wordings, whatever its date, and name the places where one remains.

    It takes two seconds, since the change must settle: until then an agent's stale write could bring the text back.
    """
    session.require_writable()
    store = session.read_store()
    wordings = {wording for entry in entries for wording in entry.wordings}
    earlier = earlier_wordings(store, wordings)
    traces = Traces(wordings | earlier)
    partners = other_stores(session)  # now, since the history that names them is about to go
    plan = change_store(session, lambda store: plan_purge(store, wordings, earlier), stack=UNLISTED)
    plan.result["ids"] = [entry.id for entry in entries]
    if not plan.changes:
        return plan
    written = _drop_records(session.user_journal, traces, dry=session.dry)
    for partner in partners:  # a move left the wording in the other store's history
        _drop_records(partner.store.journal, traces, dry=session.dry)
    outside = sorted(traces.files_among({*written, *session.project.glob("*.md")}))
    remaining = list(outside)
    if not session.dry:
        _wait_to_settle(session, traces)
        for partner in partners:
            settle(partner)
        _clear_caches(session)
        session.reviewer().forget(wordings | earlier)
        with session.user_journal.writing():
            forget_text(traces.are_in)
        _, *other_worktrees = in_every_worktree(session.project)
        elsewhere = [worktree / FOLDER for worktree in other_worktrees]
        elsewhere += [partner.store.root for partner in partners]
        for folder in (store.root, session.state / "unsaved", *elsewhere):
            remaining += traces.files_among(regular_files(folder))
        if store.checkout:
            remaining += traces.files_among(regular_files(places.folder(store, store.checkout)))
    plan.notices.append(Message("health.history_cleared"))
    plan.notices += [Message("health.still_in", path=short_path(path, session.project)) for path in remaining]
    in_project = [path for path in outside if path.is_relative_to(session.project)]
    if store.is_personal:
        in_git = _copies_in_git(store.root, [store.root], traces)
    else:
        in_git = _copies_in_git(session.project, [store.root, *in_project], traces)
    if in_git:
        plan.notices.append(in_git)
    plan.result.update(remaining=remaining, in_git=bool(in_git))
    return plan


def purge_history(session: Session) -> Plan:
    """Clear the undo history and the caches. They hold wordings that were edited or undone, which no id names."""
    session.require_writable()
    store = session.read_store()
    if not session.dry:
        _wait_until_due(store.unsettled.changes)
        settle(session)
        with store.journal.writing():
            backup.forget(store)
            store.journal.history.clear()
        _clear_caches(session)
        session.reviewer().forget(set())
    return Plan(Message("health.history_purged"))


def _clear_caches(session: Session) -> None:
    """Delete the recall index, the hooks' log, the guards that they have prepared, and what agents proposed."""
    states = [session.state]
    if session.store.is_personal:  # its rules were told in every project
        states = [session.state.with_name(name) for name in disk.names_in(session.state.parent)]
    for state in states:
        index.clear_in(state)
        HookLog(state).clear()
    for path in newest_first(Path(user_state(), PREPARED)):
        remove_file(path)
    disk.remove(suggestions.path_of(session.store))
    remove_file(AdviceLog(session).path)


def _wait_until_due(changes: list[Change]) -> None:
    """Sleep until each of these changes is old enough to be settled."""
    while not all(change.is_due for change in changes):
        time.sleep(0.02)


def _wait_to_settle(session: Session, traces: Traces) -> None:
    """Settle, for a few rounds at most, until no recent change's copies contain the text.

    The purge's own copies hold it until then, so that it can be erased again if an agent writes it back.
    """
    store = session.store
    session.progress(Message("health.settling"), 0, 0)
    waiting = list(store.unsettled.changes)
    for _ in range(_SETTLE_ROUNDS):
        _wait_until_due(waiting)
        settle(session)
        waiting = [
            change for change in store.unsettled.changes if traces.files_among(regular_files(change.folder))
        ]
        if not waiting:
            return


def _drop_records(journal: Journal, traces: Traces, *, dry: bool) -> set[Path]:
    """Drop the undo records that hold the text, such as a `brief --write`, and return the files that they wrote."""
    written: set[Path] = set()
    if not journal.state.is_dir():
        return written
    lock = journal.reading() if dry else journal.writing()
    with lock:
        for path in journal.history.stack(DONE, UNDONE, CAPTURED):
            files = []
            with suppress(Refusal):
                files = journal.load(path).files
            contents = (state.data for file in files for state in (file.before, file.after))
            if traces.are_in_file(path) or any(map(traces.are_in, contents)):
                written.update(file.path for file in files)
                if not dry:
                    journal.history.drop(path)
        if not dry:
            journal.history.unlog(lambda summary: traces.are_in(json.dumps(summary.to_json()).encode()))
    return written


def _copies_in_git(project: Path, paths: list[Path], traces: Traces) -> Message | None:
    """The notice to give if git's index or history has the text, or couldn't be read.

    Git's output is searched here, so that the text never appears on a command line.
    """
    if not find_checkout(project):
        return None
    notice = None
    # A stash is a merge, whose changes show only with `-m`.
    history = ("log", "--all", "--reflog", "--patch", "-m", "--format=", "--no-show-signature")
    for words in (("diff", "--cached"), history):
        shown = read_git(project, "--literal-pathspecs", *words, *_PLAIN_DIFF, "--", *map(str, paths))
        if traces.are_in(shown.output):
            return Message("health.in_git")
        if not shown.ok:
            notice = Message("git.history_unread")
    return notice

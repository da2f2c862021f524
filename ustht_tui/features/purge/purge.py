"""Removing a thought for good, from the store and from all that ustht remembers, and saying where it remains."""

import json
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from ustht_tui.features.conversations.log import HookLog
from ustht_tui.features.recall import index
from ustht_tui.features.resort import suggestions
from ustht_tui.files import disk
from ustht_tui.files.diff import short_path
from ustht_tui.files.document import read_bytes
from ustht_tui.files.git import find_checkout, in_every_worktree
from ustht_tui.files.git_command import read_git
from ustht_tui.files.history import DONE, UNDONE, UNLISTED
from ustht_tui.files.journal import Journal
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.review.library.waiting import forget_text
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import change_store, settle
from ustht_tui.store.edit.erase import earlier_wordings, plan_purge, regular_files
from ustht_tui.store.entry import Entry
from ustht_tui.store.races.unsettled import Change
from ustht_tui.store.store_files import FOLDER
from ustht_tui.text.secrets import find_secrets

_SETTLE_ROUNDS = 5
_PLAIN_DIFF = ("--text", "--no-textconv", "--no-ext-diff", "--no-color", "--unified=0")


class Traces:
    """Spots some wordings, or just the secrets in them, in bytes of any encoding that a store may have."""

    def __init__(self, wordings: Iterable[str]) -> None:
        pieces = set()
        for text in wordings:
            pieces.add(max((line.strip() for line in text.split("\n")), key=len))
            pieces.update(text[secret.start : secret.end] for secret in find_secrets(text))
        pieces |= {json.dumps(piece, ensure_ascii=bare)[1:-1] for piece in pieces for bare in (True, False)}
        encodings = ("utf-8", "gb18030", "utf-16-le", "utf-16-be")
        self._needles = {piece.encode(encoding, "replace") for piece in pieces for encoding in encodings}

    def are_in(self, data: bytes | None) -> bool:
        return any(needle in data for needle in self._needles) if data else False

    def are_in_file(self, path: Path) -> bool:
        try:
            return self.are_in(read_bytes(path)[0])
        except Refusal:
            return False


def purge(session: Session, entries: Sequence[Entry]) -> Plan:
    """Every copy of each wording goes, whatever its date. Takes two seconds, since the change must settle."""
    session.require_writable()
    store = session.read_store()
    wordings = {wording for entry in entries for wording in entry.wordings}
    earlier = earlier_wordings(store, wordings)
    traces = Traces(wordings | earlier)
    plan = change_store(session, lambda store: plan_purge(store, wordings, earlier), stack=UNLISTED)
    plan.result["ids"] = [entry.id for entry in entries]
    if not plan.changes:
        return plan
    written = _forget_in(session.user_journal, traces, dry=session.dry)
    outside = sorted(filter(traces.are_in_file, {*written, *session.project.glob("*.md")}))
    remaining = list(outside)
    if not session.dry:
        _wait_to_settle(session, traces)
        _clear_caches(session)
        session.reviewer().forget(wordings | earlier)
        with session.user_journal.writing():
            forget_text(traces.are_in)
        remaining += filter(
            traces.are_in_file, (*regular_files(store.root), *regular_files(session.state / "unsaved"))
        )
        for worktree in in_every_worktree(session.project)[1:]:
            remaining += filter(traces.are_in_file, regular_files(worktree / FOLDER))
    plan.notices.append(Message("health.history_cleared"))
    plan.notices += [Message("health.still_in", path=short_path(path, session.project)) for path in remaining]
    inside = [path for path in outside if path.is_relative_to(session.project)]
    in_git = _copies_in_git(session.project, [store.root, *inside], traces)
    if in_git:
        plan.notices.append(in_git)
    plan.result.update(remaining=remaining, in_git=bool(in_git))
    return plan


def purge_history(session: Session) -> Plan:
    """For wordings that were edited or undone, which no id names any more."""
    session.require_writable()
    store = session.read_store()
    if not session.dry:
        _wait_until_due(store.unsettled.changes)
        settle(session)
        with store.journal.writing():
            store.journal.history.clear()
        _clear_caches(session)
        session.reviewer().forget(set())
    return Plan(Message("health.history_purged"))


def _clear_caches(session: Session) -> None:
    """All else that ustht keeps and that may quote a thought."""
    index.clear(session)
    HookLog(session.state).clear()
    disk.remove(suggestions.path_of(session.store))


def _wait_until_due(changes: list[Change]) -> None:
    while not all(change.is_due for change in changes):
        time.sleep(0.02)


def _wait_to_settle(session: Session, traces: Traces) -> None:
    """The purge's own record holds the text until then, to undo a stale write that brings it back."""
    store = session.store
    session.progress(Message("health.settling"), 0, 0)
    waiting = list(store.unsettled.changes)
    for _ in range(_SETTLE_ROUNDS):
        _wait_until_due(waiting)
        settle(session)
        waiting = [
            c for c in store.unsettled.changes if any(map(traces.are_in_file, regular_files(c.folder)))
        ]
        if not waiting:
            return


def _forget_in(journal: Journal, traces: Traces, *, dry: bool) -> set[Path]:
    """Drop the records that hold the text, such as a `brief --write`, and return the files that they wrote."""
    written: set[Path] = set()
    if not journal.state.is_dir():
        return written
    with journal.reading() if dry else journal.writing():
        for path in journal.history.stack(DONE, UNDONE):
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
    """The notice to give if git has the text, or may have. It is searched for here, to be on no command line."""
    if not find_checkout(project):
        return None
    notice = None
    history = ("log", "--all", "--reflog", "--patch", "--format=", "--no-show-signature")
    for words in (("diff", "--cached"), history):
        shown = read_git(project, "--literal-pathspecs", *words, *_PLAIN_DIFF, "--", *map(str, paths))
        if traces.are_in(shown.output):
            return Message("health.in_git")
        if not shown.ok:
            notice = Message("git.history_unread")
    return notice

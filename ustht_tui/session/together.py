"""One change to both stores, the project's and the personal one: wholly made or not at all, and one step of undo.

Each store journals its own *half*, and both halves carry the same token. While they are being made, a file in the
user's state folder says so. If a kill leaves that file behind, the next command takes back a half that stands alone.
"""

import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from ustht_tui.config.places import state_folder
from ustht_tui.files import disk
from ustht_tui.files.history import DONE, UNDONE, UNLISTED
from ustht_tui.files.plan import Plan
from ustht_tui.files.record import Record
from ustht_tui.files.state import make_private_folder
from ustht_tui.messages import Message, Refusal
from ustht_tui.review.mdbase.notes import REVIEWED, for_undoing
from ustht_tui.session.kept_briefs import with_briefs
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import FIRST_APPROVAL, HALF, change_store
from ustht_tui.store.store import Store

UNDOES_FIRST_APPROVAL = "undoes_first_approval"  # a note


class Half(NamedTuple):
    """One store's part of a change to both."""

    session: Session  # pointed at that store
    path: Path  # in its history
    record: Record


@contextmanager
def together(session: Session, token: str | None = None) -> Iterator[None]:
    """A context in which one `change_store` for each store makes one change. Both stores must exist.

    The half that adds should come first. An undo or a redo passes the `token` of the change that it reverses.
    """
    session.require_writable()
    if session.dry:
        yield
        return
    home = session.on(session.project_store)
    token = token or os.urandom(8).hex()
    with _holding_both(home):
        began = time.time_ns()
        mark = _marks() / token
        make_private_folder(mark.parent)
        disk.write_state(mark, json.dumps({"project": str(home.project), "began": began}).encode())
        try:
            with _noting(home, token):
                yield
        except Exception:
            with suppress(Refusal, OSError):  # then the mark stays, for the next command
                _conclude(home, token, began)
                disk.remove(mark)
            raise
        halves = _halves_since(home, token, began)
        if not any(half.record.files or REVIEWED in half.record.notes for half in halves):
            for half in halves:
                half.session.store.journal.history.drop(half.path)
        with suppress(OSError):
            disk.remove(mark)


def finish_interrupted(session: Session) -> None:
    """Make whole, or take back, each change to both stores that a killed process left. It may be another project's."""
    if not session.writes:
        return
    for token in filter(str.isalnum, disk.names_in(_marks())):
        mark = _marks() / token
        try:
            stored = json.loads(mark.read_bytes())
            home = session.in_project(Path(stored["project"]))
            began = int(stored["began"])
        except (OSError, ValueError, LookupError, TypeError):
            continue
        try:
            if home.store.exists and home.personal.exists:
                with _holding_both(home):
                    if mark.exists():  # otherwise it was only under way
                        session.notices += _conclude(home, token, began)
            disk.remove(mark)
        except Refusal as refusal:
            session.notices.append(refusal.message)
        except OSError:  # in an agent's sandbox
            continue


def token_of(record: Record) -> str | None:
    """The token that a record shares with its other half. None for a change to one store."""
    note = record.notes.get(HALF)
    if isinstance(note, dict) and str(note.get("token", "")).isalnum():
        return str(note["token"])
    return None


def both_halves(session: Session, record: Record) -> list[Half]:
    """The halves of a recorded change that are on its stack, the newest first. Fewer than two if one was dropped."""
    token = token_of(record)
    homes = [session.on(session.project_store)]
    named = record.notes[HALF].get("project")
    if isinstance(named, str) and os.path.isabs(named):  # it may have been made from another project
        homes.append(session.in_project(Path(named)))
    halves: list[Half] = []
    for home in homes:
        if len(halves) < 2:
            halves = _halves(home, token, (record.stack,), 0)
    return halves


def other_stores(session: Session) -> list[Session]:
    """A session on each store that may hold the other half of a change to this one."""
    if not session.store.is_personal:
        return session.each_store()[1:]
    projects = {session.project}
    journal = session.store.journal
    for path in journal.history.stack(DONE, UNDONE):
        with suppress(Refusal, LookupError, TypeError):
            projects.add(Path(journal.load(path).notes[HALF]["project"]))
    others = map(session.in_project, sorted(projects))
    return [other for other in others if other.store.exists and not other.store.is_personal]


def plan_reversal(store: Store, record: Record, summary: Message) -> Plan:
    """Plan to reverse a recorded change to a store, with what it did to the reviewed versions."""
    from ustht_tui.store.edit.undo import reverse  # `add` does without

    plan = reverse(store, record, summary)
    plan.notes.update(for_undoing(record.notes))
    if FIRST_APPROVAL in record.notes:
        plan.notes[UNDOES_FIRST_APPROVAL] = True
    return plan


def _marks() -> Path:
    return state_folder() / "unfinished"


@contextmanager
def _holding_both(home: Session) -> Iterator[None]:
    """Hold both stores' locks. The project's is always taken first, so that no two processes wait for each other."""
    with home.store.journal.writing(), home.personal.journal.writing():
        yield


@contextmanager
def _noting(home: Session, token: str) -> Iterator[None]:
    """Have each change that can be undone noted as a half."""
    home.half_note.update(token=token, project=str(home.project))
    try:
        yield
    finally:
        home.half_note.clear()


def _halves_since(home: Session, token: str, began: int) -> list[Half]:
    return _halves(home, token, (DONE, UNDONE), began)


def _halves(home: Session, token: str | None, stacks: tuple[str, ...], since: int) -> list[Half]:
    """Each store's newest record with this token, if it is on one of the stacks and no older than `since`."""
    halves = []
    for part in home.each_store():
        journal = part.store.journal
        for path in reversed(journal.history.stack(*stacks)):
            if path.name < str(since):
                break
            with suppress(Refusal):
                record = journal.load(path)
                if token_of(record) == token:
                    halves.append(Half(part, path, record))
                    break
    return sorted(halves, key=lambda half: half.record.stamp, reverse=True)


def _conclude(home: Session, token: str, began: int) -> list[Message]:
    """Take back a half that stands alone, or do what was left to do after both. Returns the notices."""
    notices: list[Message] = []
    for part in home.each_store():
        notices += part.store.journal.recover()
    halves = _halves_since(home, token, began)
    # Count a lone half too, since its reversal takes from the ledger what it finds there.
    for half in halves:
        _count_as_reviewed(half)
    if len(halves) == 1:
        _take_back(home, token, halves[0])
        return [Message("files.rolled_back", change=halves[0].record.summary)]
    return notices


def _take_back(home: Session, token: str, half: Half) -> None:
    """Reverse a half. One of an undo or a redo returns to its stack, beside the half that stayed there."""
    record = half.record
    summary = Message("session.undone", change=record.summary)
    stack = UNLISTED
    if record.replaces:
        summary = record.summary.values.get("change", summary)
        stack = DONE if record.stack == UNDONE else UNDONE
    session = half.session.as_upkeep()
    with _noting(home, token):
        change_store(
            session,
            lambda store: plan_reversal(store, record, summary),
            stack=stack,
            replaces=half.path.name,
            needs_skill=False,
        )


def _count_as_reviewed(half: Half) -> None:
    """Bring the ledger and the kept briefs up to date with a half that was made."""
    from ustht_tui.review.mdbase.versions import Delta

    if REVIEWED not in half.record.notes:
        return
    session = half.session.as_upkeep()
    session.read_store()
    reviewer = session.reviewer()
    with reviewer.looking() as look:
        reviewer.accept(look.ledger, Delta.from_json(half.record.notes[REVIEWED]))
    done = Plan(half.record.summary)
    done.notes[REVIEWED] = half.record.notes[REVIEWED]
    with_briefs(session, done)

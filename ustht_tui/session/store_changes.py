"""Applying a change to the store: read, plan, apply, and plan again if its files changed meanwhile.

Agents write to the store without our lock. So each change keeps evidence until it *settles*, two seconds later, and
a *repair* mends what such a writer did to it meanwhile.
"""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, nullcontext
from functools import partial

from ustht_tui.files import disk
from ustht_tui.files.document import cause_of
from ustht_tui.files.history import CAPTURED, DONE, UNDONE, UNLISTED
from ustht_tui.files.journal import Stale
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal, current_language
from ustht_tui.review.mdbase import reworded
from ustht_tui.review.mdbase.notes import REVIEWED
from ustht_tui.session.file_changes import ATTEMPTS
from ustht_tui.session.kept_briefs import bears_on_mdbase, drop_lapsed, with_briefs
from ustht_tui.session.session import Session
from ustht_tui.store.backups import backup, withheld_list
from ustht_tui.store.format.layout import DEFINE
from ustht_tui.store.locate import nested_repository
from ustht_tui.store.merging import git_filter
from ustht_tui.store.merging.conflicts import refuse_among_markers
from ustht_tui.store.races.unsettled import wait_for_writers
from ustht_tui.store.store import Store
from ustht_tui.store.store_files import FOLDER
from ustht_tui.store.waiting_place import name_project, named_project

HALF = "half"  # a note: the change is one of two, to the project's store and the personal one
FIRST_APPROVAL = "first_approval"  # a note: the change was to a waiting store's mdbase
_PATIENT_ATTEMPTS = 2  # then a file that an agent keeps writing is replaced anyway, and its new lines rescued
_REPAIR_ROUNDS = 8
_MAX_UNSETTLED = 50  # beyond this, even a quick write stops to settle

StorePlanner = Callable[[Store], Plan]


def change_store(
    session: Session,
    planner: StorePlanner,
    *,
    stack: str = DONE,
    replaces: str | None = None,
    needs_skill: bool = True,
    quick: bool = False,
) -> Plan:
    """Plan on fresh files and apply, planning again if they change meanwhile. A dry session only plans.

    `stack` is the undo stack that the change goes on, and `replaces` the record that it undoes or redoes. With
    `needs_skill`, it is refused while the skill is switched off. `quick` skips the repairs that come first, unless
    very many changes are unsettled.
    """
    session.require_writable()
    session.follow_store()
    is_first_use = session.has_store and not session.store.exists
    if is_first_use and preview(session, planner, needs_skill=needs_skill).changes:
        make_on_first_use(session)
    if session.dry or not session.store.exists:
        plan = preview(session, planner, needs_skill=needs_skill)
        if session.store.is_waiting and not session.agent and bears_on_mdbase(session, plan):
            plan.notices.append(Message("waiting.would_move_in", path=session.project / FOLDER))
        return with_briefs(session, plan)
    journal = session.store.journal
    with ExitStack() as held:
        if not _lock_in_place(session, held):
            return change_store(session, planner, stack=stack, replaces=replaces, needs_skill=needs_skill)
        session.notices += journal.recover()
        if session.store.is_waiting:
            make_on_first_use(session)
        attempt = 0
        while True:
            if not quick or len(disk.names_in(journal.work)) > _MAX_UNSETTLED:
                _repair(session, let_go=not session.caller.stays_open)
            else:
                session.store.refresh()
            try:
                _sweep_interval(session)
                plan = _plan(session, planner, needs_skill)
                session.check_preview(plan)
                if session.store.is_waiting and bears_on_mdbase(session, plan):
                    plan.notes[FIRST_APPROVAL] = True
                with _reviewing(session, plan):
                    _apply_to_store(session, plan, stack, replaces, force=attempt >= _PATIENT_ATTEMPTS)
                plan.notices += git_filter.set_up(session.store)
                if session.interval:
                    session.interval.spare(session.store)
                if plan.changes and not session.caller.stays_open:
                    _name_a_surprising_store(session)
                return with_briefs(session, plan)
            except Stale:
                attempt += 1
                if attempt == ATTEMPTS:
                    raise


def _lock_in_place(session: Session, held: ExitStack) -> bool:
    """Take the store's lock. Returns False if another process moved the store, lock and all, while we waited."""
    try:
        held.enter_context(session.store.journal.writing())
    except Refusal:
        if session.follow_store():
            return False
        raise
    return not session.follow_store()


def recover(session: Session) -> None:
    """Before a command: finish or drop the changes that a killed process left, and look after the backup."""
    if not session.writes:
        return
    for journal in session.journals:
        try:
            session.notices += journal.recover()
        except Refusal as refusal:
            session.notices.append(refusal.message)
    session.notices += restore_and_back_up(session)
    if session.caller.stays_open:
        drop_lapsed(session)


def restore_and_back_up(session: Session) -> list[Message]:
    """Put back what git deleted from the store or with a worktree, and update the backup. Returns the notices."""
    notices: list[Message] = []
    if not (session.writes and session.store.exists):
        return notices
    backup.update(session.store, notices)
    notices += git_filter.set_up(session.store)
    if withheld_list.exists(session.store):
        notices += _return_withheld(session)
    if not backup.left_behind(session.store):
        return notices
    from ustht_tui.store.backups.deleted_store import remove_backup
    from ustht_tui.store.backups.rescue import plan_rescue

    try:
        with session.restricted(), session.store.journal.writing():
            for path in backup.left_behind(session.store):  # another process may have come first
                planner = partial(plan_rescue, backup=path)
                plan = change_store(session, planner, stack=UNLISTED, needs_skill=False, quick=True)
                remove_backup(path)
                if plan.changes:
                    notices += [plan.summary, *plan.notices]
    except Refusal as refusal:
        notices.append(refusal.message)
    return notices


def _return_withheld(session: Session) -> list[Message]:
    """Put back in the inbox the waiting thoughts that git has overwritten in mdbase. Returns the notices."""
    from ustht_tui.review.mdbase import withheld

    def planner(store: Store) -> Plan:
        return withheld.plan_return(store, session.review())

    try:
        with session.store.journal.reading():
            if not withheld.dropped(session.read_store(), session.review()):
                return []
        with session.restricted():
            plan = change_store(session, planner, stack=UNLISTED, needs_skill=False, quick=True)
        session.review()  # which takes them off the list
    except Refusal as refusal:
        return [refusal.message]
    return [plan.summary, *plan.notices] if plan.changes else []


def init_store(session: Session, dialect: str) -> Plan:
    """Create the store, or the files that it lacks."""
    from ustht_tui.session.acceptance import note_own
    from ustht_tui.store.backups.deleted_store import set_aside
    from ustht_tui.store.edit import capture

    session.require_writable()
    root = session.store.root
    is_new = not os.path.lexists(root)
    session.store.refresh()
    plan = capture.init(session.store, dialect)
    if session.dry:
        return plan
    try:
        for name in capture.FOLDERS:
            disk.confine(root / name, root)
            disk.make_folders(root / name)
        if is_new:
            session.notices += set_aside(session.store)
        with session.store.journal.writing():
            _apply_to_store(session, plan, UNLISTED)
        plan.notices += git_filter.set_up(session.store)
        if is_new and not session.store.is_personal:
            note_own(session.store.project)
        if is_new and not session.agent:
            session.reviewer().start_over()
        if session.store.is_personal:
            session.review()
    except (OSError, Refusal) as error:
        session.store.refresh()
        if is_new and not session.store.files:  # or every command would take the empty folders for a store
            disk.remove_flat_folder(root)
        if isinstance(error, Refusal):
            raise
        raise Refusal("files.write_failed", path=root, cause=cause_of(error)) from error
    return plan


def make_personal_store(session: Session, dialect: str) -> None:
    """Create the session's store, which is the personal one, or complete it after a kill.

    It gets its first look at once, so that whatever an agent writes there afterwards waits for review.
    """
    from ustht_tui.store.edit.capture import is_partial

    if session.writes and is_partial(session.read_store()):
        init_store(session, dialect)


def make_on_first_use(session: Session) -> None:
    """Create the session's store if that is the personal one or a waiting one, or complete it after a kill."""
    from ustht_tui.store.edit.capture import is_partial

    store = session.store
    if store.is_personal:
        make_personal_store(session, current_language())
    if not (store.is_waiting and session.writes):
        return
    if named_project(store.root):
        return
    try:
        store.root.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        store.root.mkdir(exist_ok=True)
        with store.journal.writing():  # several conversations may begin at once
            session.notices += store.journal.recover()
            if is_partial(session.read_store()):
                session.reviewer().start_over()
                session.personal.refresh()
                init_store(session, session.personal.dialect.name)
            session.review()
            name_project(store.root, session.project)
    except OSError as error:
        raise Refusal("files.write_failed", path=store.root, cause=cause_of(error)) from error


def preview(session: Session, planner: StorePlanner, *, needs_skill: bool = True) -> Plan:
    """Plan a change on the store as it is now, without applying it."""
    session.read_store()
    return _plan(session, planner, needs_skill)


def settle(session: Session) -> None:
    """Mend what other writers did to our last changes, and delete the evidence of those that have settled."""
    if session.writes and session.store.exists and not session.store.git_is_at_work:
        with session.store.journal.writing():
            session.notices += session.store.journal.recover()
            _repair(session)
            _sweep_interval(session)


def _reviewing(session: Session, plan: Plan) -> AbstractContextManager[None]:
    """A context for applying a plan: the person's change counts as reviewed, and an agent's doesn't."""
    is_of_mdbase = bears_on_mdbase(session, plan)
    is_persons_switch = not session.agent and plan.bears_on(session.store.root / DEFINE)
    if not (is_of_mdbase or is_persons_switch):
        if session.agent and reworded.replaces_raw_lines(session.store, plan):
            return reworded.noting(session.store)
        return nullcontext()
    from ustht_tui.review.mdbase import own

    if not is_of_mdbase:
        return own.persons_switch(session.reviewer())
    if session.agent:
        return own.agents_change(session.reviewer(), plan)
    return own.persons_change(session.reviewer(), plan, session.request)


def _name_a_surprising_store(session: Session) -> None:
    """Say which store was written, if the command ran in another repository inside the project."""
    repository = nested_repository(session.start, session.project)
    if repository and not (session.store.is_personal or session.store.is_waiting):
        session.notices.append(
            Message("git.nested_repository", repository=repository, store=session.store.root)
        )


def _plan(session: Session, planner: StorePlanner, needs_skill: bool) -> Plan:
    """Run a planner. Refuses while the skill is off, and a plan that writes among conflict markers."""
    if needs_skill and not session.store.define.skill:
        raise Refusal("session.skill_off")
    plan = planner(session.store)
    refuse_among_markers(plan)
    return plan


def _apply_to_store(
    session: Session, plan: Plan, stack: str, replaces: str | None = None, force: bool = False
) -> None:
    """Hand a plan to the store's journal, and have the store take in the result. Raises Stale."""
    paths = [change.path for change in plan.changes]
    if session.half_note and stack in (DONE, UNDONE):  # recorded even if empty, for its other half
        plan.notes[HALF] = dict(session.half_note)
    elif not paths and REVIEWED not in plan.notes:
        return
    if stack != CAPTURED and session.store.unsettled.overtaken:  # a capture can't spare the time
        plan.notes["overtaken"] = sorted(change.stamp for change in session.store.unsettled.overtaken)
    takes_back = bool(replaces or plan.notes.get("forget"))
    with backup.updated_after(session.store, plan, session.notices, takes_back=takes_back):
        try:
            wait_for_writers(session.store)
            record = session.store.journal.apply(plan, stack, replaces, force)
        except Stale:
            session.store.refresh(suspect=paths)
            raise
        session.applied.add(record.stamp)
        session.store.note_written(record)


def _sweep_interval(session: Session) -> None:
    """Move to ignored the thoughts that have arrived in an open `ignore start`."""
    if session.interval and session.store.define.skill:
        _apply_to_store(session, session.interval.sweep(session.store), CAPTURED, force=True)


def _repair(session: Session, *, let_go: bool = True) -> None:
    """Apply repairs until none is left. With `let_go`, then delete the evidence of the changes that have settled."""
    from ustht_tui.store.races.settle import is_mid_write, plan_repair

    store = session.store
    for attempt in range(_REPAIR_ROUNDS):
        due = [change for change in store.unsettled.changes if change.is_due]
        git_was_at_work = store.git_is_at_work
        store.refresh()  # after noting what is due, so that no link goes unread
        if git_was_at_work or not store.define.skill:
            return
        try:
            plan = plan_repair(store)
            if store.git_is_at_work:  # it began meanwhile
                return
            refuse_among_markers(plan)
            _apply_to_store(session, plan, UNLISTED, force=attempt >= _PATIENT_ATTEMPTS)
        except Stale:
            continue
        except Refusal as refusal:
            session.notices.append(refusal.message)
            return
        if plan.changes:
            session.notices.append(plan.summary)
            continue
        if due and let_go and not is_mid_write(store):
            session.notices += plan.notices
            store.let_go(due)
        return

"""Moving a project's waiting store into the project, and out again.

A project without `.ustht/` has a *waiting store* in the user's data folder. Once the person has approved something in
it, it becomes `.ustht/`, history and all. Every step can be repeated, so whoever comes after a kill finishes the job.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from ustht_tui import system
from ustht_tui.config.places import waiting_root
from ustht_tui.files import disk
from ustht_tui.files.document import cause_of
from ustht_tui.files.history import DONE, UNDONE, UNLISTED
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import change_store, restore_and_back_up
from ustht_tui.session.together import UNDOES_FIRST_APPROVAL, token_of
from ustht_tui.store.edit import capture
from ustht_tui.store.format.layout import IGNORE_FILE, TOP_FILES
from ustht_tui.store.store import Store
from ustht_tui.store.store_files import FOLDER
from ustht_tui.store.waiting_place import find_waiting, is_up_to_date, name_project, named_project, owner_of

_STAGED = ".ustht-moving"  # beside a store, while it is copied or deleted
_AS_MADE = {*TOP_FILES, IGNORE_FILE, *capture.FOLDERS, "mdbase", "README.ai.md", ".tui"}


def put_in_place(session: Session, plans: Sequence[Plan] = ()) -> None:
    """Bring the project's thoughts to where they now belong. `plans` are those of the command that has just run."""
    session.follow_store()
    store = session.project_store
    if store.is_personal or not (session.writes and store.exists) or store.journal.is_held:
        return
    upkeep = session.on(store).as_upkeep()
    try:
        if store.is_waiting:
            _follow_project(upkeep)
            _move_in_if_approved(upkeep)
        elif _has_some_to_take_in(upkeep):
            _take_in(upkeep)
        elif any(map(_undoes_first_approval, plans)):
            _move_out_if_unused(upkeep)
    except Refusal as refusal:
        if not session.follow_store():  # or another process came first, and took the lock's folder along
            session.notices.append(refusal.message)
    except OSError as error:
        session.notices.append(Message("waiting.not_moved", path=store.root, cause=cause_of(error)))


def _undoes_first_approval(plan: Plan) -> bool:
    return UNDOES_FIRST_APPROVAL in plan.notes or any(map(_undoes_first_approval, plan.followers))


def _follow_project(session: Session) -> None:
    """After the project was renamed or moved, give its waiting store the new name."""
    store = session.store
    if not named_project(store.root) or is_up_to_date(store.root, session.project):
        return
    root = waiting_root(owner_of(session.project))
    if root != store.root:
        with store.journal.writing():
            if not session.follow_store():  # or another process came first
                store.move_to(store.root.rename(root))
    name_project(root, session.project)


def _has_some_to_take_in(session: Session) -> bool:
    """Whether there is a waiting store to end. That of a main checkout without `.ustht/` needs an accepted store."""
    waiting = Store(session.project, root=find_waiting(session.project))
    if not waiting.exists:
        return False
    if os.path.lexists(owner_of(session.project) / FOLDER):
        return True
    from ustht_tui.session.acceptance import is_accepted  # `add` does without

    waiting.refresh()
    return _has_thoughts(waiting) and is_accepted(session.project)


def _has_thoughts(store: Store) -> bool:
    return bool(store.pending() or store.ignored() or store.filed())


def _move_in_if_approved(session: Session) -> None:
    store = session.read_store()
    if store.stands_in:
        return
    if os.path.lexists(session.project / _STAGED):
        with store.journal.writing():  # or it might be another process's, still in use
            disk.remove(session.project / _STAGED)
    if store.filed() and not session.review().unreviewed.issuperset(store.filed()):
        move_in(session)


def move_in(session: Session) -> None:
    """Make the waiting store the project's `.ustht/`. Raises OSError."""
    from ustht_tui.session.acceptance import note_own
    from ustht_tui.store.backups.deleted_store import set_aside

    store = session.store
    with store.journal.writing():
        if session.follow_store():  # another process came first
            return
        keep_capture(session, is_on=session.read_store().define.instant)
        waiting = store.reopened()
        session.notices += set_aside(Store(session.project))
        note_own(session.project)
        _copy(waiting.root, session.project / FOLDER)
        store.move_to(session.project / FOLDER)
        session.read_store()
        session.review()  # which takes over the ledger
        _discard(session.on(waiting))
    _finish_discarding(waiting)
    session.notices.append(Message("waiting.moved_in", path=store.root))
    session.notices += restore_and_back_up(session)


def keep_capture(session: Session, *, is_on: bool) -> None:
    """Write the capture switch into a store that is to stand alone. A waiting one follows the personal store's."""
    planner = partial(capture.switch, name="instant", on=is_on)
    change_store(session, planner, stack=UNLISTED, needs_skill=False)


def _take_in(session: Session) -> None:
    """Add the waiting thoughts to a store that came another way, as by a pull."""
    from ustht_tui.store.backups.rescue import not_yet_in, plan_putting_back
    from ustht_tui.store.merging.sharing import plan_guarding

    waiting = Store(session.project, root=find_waiting(session.project))

    def planner(store: Store) -> Plan:
        waiting.refresh()
        for problem in waiting.unreadable():  # it is about to be deleted
            raise Refusal("waiting.not_moved", path=waiting.root, cause=problem.message)
        in_force = (entry for entry in waiting.filed() if entry.in_force)
        new = not_yet_in(store, [*waiting.pending(), *waiting.ignored(), *in_force])
        count = sum(entry.status != "ignored" for entry in new)
        return plan_putting_back(store, new, Message("waiting.taken_in", count=count))

    if session.read_store().git_is_at_work:
        return
    with waiting.journal.writing():
        session.notices += waiting.journal.recover()
        waiting.refresh()
        if waiting.filed():  # perhaps a move was cut short, before the project's store took over the ledger
            session.review()
        planners = [planner]
        if _has_thoughts(waiting):  # they were said in private, whatever the store's makers share
            planners = [plan_guarding, planner]
        for step in planners:
            plan = change_store(session, step, stack=UNLISTED, needs_skill=False, quick=True)
            if plan.changes:
                session.notices.append(plan.summary)
        captured = waiting.define.instant
        _drop_other_halves(session, waiting)
        _discard(session.on(waiting))
    _finish_discarding(waiting)
    owner = session.in_project(owner_of(session.project))
    if owner.store.is_waiting and owner.read_store().define.instant != captured:
        # Only a worktree has a store, so the main checkout goes on waiting.
        keep_capture(owner, is_on=captured)


def _drop_other_halves(session: Session, waiting: Store) -> None:
    """Take off the personal store's history what could only be undone together with the waiting store's."""
    tokens = set(_tokens(waiting).values()) - set(_tokens(session.store).values())
    for path, token in _tokens(session.personal).items():
        if token in tokens:
            session.personal.journal.history.drop(path)


def _tokens(store: Store) -> dict[Path, str]:
    """The token of each record that is half of a change to both stores."""
    found = {}
    for path in store.journal.history.stack(DONE, UNDONE):
        with suppress(Refusal):
            token = token_of(store.journal.load(path))
            if token:
                found[path] = token
    return found


def _move_out_if_unused(session: Session) -> None:
    """After its first approval was undone, make the store a waiting one again, unless it has gained something since."""
    from ustht_tui.files.git_command import read_git
    from ustht_tui.session.acceptance import marker_of
    from ustht_tui.store.backups import places
    from ustht_tui.store.backups.deleted_store import remove_backup
    from ustht_tui.store.merging import git_filter

    store = session.store
    with store.journal.writing():
        if session.read_store().filed() or not _AS_MADE.issuperset(os.listdir(store.root)):
            return
        if store.checkout and read_git(store.root, "ls-files").output:
            return
        own = store.reopened()
        root = waiting_root(owner_of(session.project))
        root.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        _copy(own.root, root)
        git_filter.take_back(own)
        if own.checkout:
            remove_backup(places.own_rows(own, own.checkout))
            disk.remove_empty_folders(places.folder(own, own.checkout).parent)
        staged = own.root.rename(session.project / _STAGED)
        store.move_to(root)
        disk.remove(staged)
        disk.remove(marker_of(session.project))  # a store that comes later is another one
        session.read_store()
        session.review()  # which takes over the ledger
        session.on(own).reviewer().start_over()
    session.notices.append(Message("waiting.moved_out"))


def _copy(source: Path, target: Path) -> None:
    """Copy a store, so that it appears all at once. The two may be on different disks."""
    import shutil

    staged = target.with_name(f"{target.name.removesuffix(FOLDER)}{_STAGED}")
    disk.remove(staged)
    try:
        staged.mkdir()
        disk.write_new(staged / IGNORE_FILE, b"*\n")  # so git sees nothing of a copy that was cut short
        shutil.copytree(source, staged / FOLDER, symlinks=True, copy_function=_copy_file)
        os.rename(staged / FOLDER, target)
    finally:
        disk.remove(staged)


def _copy_file(source: str, target: str) -> None:
    status = os.stat(source)
    disk.write_new(Path(target), Path(source).read_bytes(), status.st_mode & 0o777)
    os.utime(target, ns=(status.st_atime_ns, status.st_mtime_ns))


def _finish_discarding(waiting: Store) -> None:
    """Remove the folders that Windows kept for as long as the lock in them was held."""
    if system.WINDOWS:
        disk.remove_empty_folders(waiting.root)


def _discard(waiting: Session) -> None:
    """Delete a waiting store whose thoughts are in the project. What is left of it is taken in again later."""
    waiting.reviewer().start_over()
    with suppress(OSError):
        disk.remove(waiting.project / _STAGED)
        disk.remove(waiting.store.root)

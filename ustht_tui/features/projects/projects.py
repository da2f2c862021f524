"""The person's other stores: those that they have used, and those of this repository's worktrees."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ustht_tui.files import disk
from ustht_tui.files.document import cause_of, read_bytes, read_document
from ustht_tui.files.git import in_every_worktree
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.session.session import Session
from ustht_tui.store.census import census
from ustht_tui.store.locate import find_project
from ustht_tui.store.store import Store

_NOTE = "path"  # in each project's own state folder, so that no two processes write one list


class Project(NamedTuple):
    path: Path
    pending: int
    worktrees: tuple[Path, ...] = ()  # others that use this store
    trouble: Message | None = None  # why it couldn't be counted


def remember(session: Session) -> None:
    """The list is a convenience, so a state folder that can't be written stops nothing."""
    if session.store.exists and not (session.readonly or session.dry):
        with suppress(OSError):
            session.state.mkdir(parents=True, exist_ok=True, mode=0o700)
            disk.write_state(session.state / _NOTE, os.fsencode(session.project) + b"\n")


def plan_forgetting(session: Session, path: Path) -> Plan:
    plan = Plan(Message("projects.forgotten", path=path))
    for note, project in _remembered(session).items():
        if project == path:
            plan.delete(read_document(note))
    if not plan.changes:
        raise Refusal("projects.not_remembered", path=path)
    return plan


def _path_in(file: Path) -> str:
    with suppress(Refusal):
        return os.fsdecode((read_bytes(file)[0] or b"").partition(b"\0")[0]).rstrip("\r\n")
    return ""


def _remembered(session: Session) -> dict[Path, Path]:
    """By the file that names each."""
    notes = (session.state.parent / name / _NOTE for name in disk.names_in(session.state.parent))
    return {note: Path(os.path.realpath(path)) for note in notes if os.path.isabs(path := _path_in(note))}


class Projects:
    """Asked again, it parses only the files that have changed."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._stores: dict[Path, Store] = {}

    def elsewhere(self) -> list[Project]:
        """Those with most waiting first."""
        found = (self._count(*pair) for pair in self._places().items() if pair[0] != self._session.project)
        return sorted(filter(None, found), key=lambda project: (-project.pending, project.path))

    def here(self) -> Project | None:
        return self._count(self._session.project, self._places().get(self._session.project, []))

    def _places(self) -> dict[Path, list[Path]]:
        places: dict[Path, list[Path]] = {path: [] for path in _remembered(self._session).values()}
        for folder in filter(os.path.isdir, in_every_worktree(self._session.folder)):
            project = find_project(folder)
            places.setdefault(project, []).extend([folder] * (folder != project))
        return places

    def _count(self, path: Path, worktrees: list[Path]) -> Project | None:
        store = self._stores[path] = self._stores.get(path) or Store(path)
        try:
            if not store.exists or store.root.is_symlink():
                return None
            store.refresh()
            trouble = next((problem.message for problem in store.unreadable()), None)
            return Project(path, census(store)["pending"], tuple(worktrees), trouble)
        except Refusal as refusal:
            trouble = refusal.message
        except OSError as error:
            trouble = Message("files.unreadable", path=store.root, cause=cause_of(error))
        return Project(path, 0, tuple(worktrees), trouble)

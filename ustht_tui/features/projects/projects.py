"""The person's other stores: those that they have used, and those of this repository's worktrees."""

import os
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ustht_tui import system
from ustht_tui.config.places import STATE_PATH_FILE, WAITING_PATH_FILE, waiting_folder
from ustht_tui.files import disk
from ustht_tui.files.document import cause_of, read_bytes, read_document
from ustht_tui.files.git import in_every_worktree
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.session.location import Location
from ustht_tui.session.session import Session
from ustht_tui.store.census import census
from ustht_tui.store.locate import find_project, root_for
from ustht_tui.store.store import Store


class Project(NamedTuple):
    """A folder with a store, and the number of thoughts in its inbox."""

    path: Path
    pending: int
    worktrees: tuple[Path, ...] = ()  # others that use this store
    trouble: Message | None = None  # why it couldn't be counted
    is_waiting: bool = False  # it has no `.ustht/`, and its thoughts are kept outside
    is_off: bool = False


def remember(session: Session) -> None:
    """Add this project to the list. That is a convenience, so a state folder that can't be written stops nothing."""
    store = session.store
    if store.exists and session.writes and not (store.is_personal or store.is_waiting):
        with suppress(OSError):
            session.state.mkdir(parents=True, exist_ok=True, mode=0o700)
            disk.write_state(session.state / STATE_PATH_FILE, os.fsencode(session.project) + b"\n")


def plan_forgetting(location: Location, path: Path) -> Plan:
    """Plan to take a project off the list. Its store stays."""
    plan = Plan(Message("projects.forgotten", path=path))
    for file, project in _remembered(location).items():
        if project == path:
            plan.delete(read_document(file))
    if not plan.changes:
        raise Refusal("projects.not_remembered", path=path)
    return plan


def _path_in(file: Path) -> str:
    """The text of a path file, or "" if it can't be read."""
    try:
        data, _ = read_bytes(file)
    except Refusal:
        return ""
    before_nul, _, _ = (data or b"").partition(b"\0")
    return os.fsdecode(before_nul).rstrip("\r\n")


def _remembered(location: Location) -> dict[Path, Path]:
    """The projects on the list, by the file that names each."""
    all_states = location.state.parent
    found = {}
    for name in disk.names_in(all_states):
        file = all_states / name / STATE_PATH_FILE
        path = _path_in(file)
        if os.path.isabs(path):
            found[file] = Path(system.real_path(path))
    return found


def _with_waiting_stores() -> list[Path]:
    roots = (waiting_folder() / name for name in disk.names_in(waiting_folder()))
    paths = (_path_in(root / ".tui" / WAITING_PATH_FILE) for root in roots)
    return [Path(path) for path in paths if os.path.isabs(path)]


def remembered_projects(location: Location) -> list[Path]:
    """The folders on the list, each once."""
    return list(dict.fromkeys(_remembered(location).values()))


class Projects:
    """Counts the thoughts that wait in each project. Asked again, it parses only the files that have changed."""

    def __init__(self, location: Location) -> None:
        self._location = location
        self._stores: dict[Path, Store] = {}

    def elsewhere(self) -> list[Project]:
        """The other projects, those with most waiting first."""
        found = []
        for path, worktrees in self._worktrees_by_project().items():
            if path == self._location.project:
                continue
            project = self._count(path, worktrees)
            if project and (project.pending or project.is_off or project.trouble or not project.is_waiting):
                found.append(project)
        return sorted(found, key=lambda project: (-project.pending, project.path))

    def here(self) -> Project | None:
        """This project, if it has a store."""
        path = self._location.project
        return self._count(path, self._worktrees_by_project().get(path, []))

    def _worktrees_by_project(self) -> dict[Path, list[Path]]:
        """Every known project, with the other worktrees of this repository that use its store."""
        known = [*_remembered(self._location).values(), *_with_waiting_stores()]
        found: dict[Path, list[Path]] = {path: [] for path in known}
        for folder in filter(os.path.isdir, in_every_worktree(self._location.folder)):
            project = find_project(folder)
            worktrees = found.setdefault(project, [])
            if folder != project:
                worktrees.append(folder)
        return found

    def _count(self, path: Path, worktrees: list[Path]) -> Project | None:
        """Read a project's store, and count its inbox. None if it has no store."""
        root = root_for(path, self._location.personal)
        if root not in self._stores:
            self._stores[root] = Store(path, root=root)
        store = self._stores[root]
        try:
            if not store.exists or store.root.is_symlink():
                return None
            store.refresh()
            trouble = next((problem.message for problem in store.unreadable()), None)
            pending = census(store)["pending"]
            if not path.is_dir():
                if not pending:
                    return None
                trouble = Message("waiting.project_gone", path=root)
            return Project(path, pending, tuple(worktrees), trouble, store.is_waiting, not store.define.skill)
        except Refusal as refusal:
            trouble = refusal.message
        except OSError as error:
            trouble = Message("files.unreadable", path=store.root, cause=cause_of(error))
        return Project(path, 0, tuple(worktrees), trouble)

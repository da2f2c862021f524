"""Which store a folder belongs to."""

import os
from collections.abc import Iterable
from pathlib import Path

from ustht_tui.config.places import data_folder, personal_link, personal_root
from ustht_tui.files import disk
from ustht_tui.files.git import checkout_at, find_checkout
from ustht_tui.messages import Refusal
from ustht_tui.store.store import Store
from ustht_tui.store.store_files import FOLDER, PERSONAL
from ustht_tui.store.waiting_place import find_waiting


def find_project(start: Path) -> Path:
    """The folder that holds the store for `start`, or whose thoughts wait outside it."""
    found = _nearest_with_store(start)
    if os.path.lexists(found / FOLDER) or not personal_link().is_dir():
        return found
    return _project_without_store(start)


def working_start(origin: str, current: str) -> Path:
    """The folder to work from: `current`, unless it belongs to another project than `origin`."""
    if find_project(Path(current)) == find_project(Path(origin)):
        return Path(current)
    return Path(origin)


def _project_without_store(start: Path) -> Path:
    """The repository's main checkout. Outside git, the nearest folder that has thoughts or is off; else `start`."""
    checkout = find_checkout(start)
    if checkout and not is_home(checkout.top):
        return checkout.main or checkout.top
    for folder in (start, *start.parents):
        if is_home(folder):
            break
        waiting = find_waiting(folder)
        has_thoughts = any(name.endswith(".md") for name in disk.names_in(waiting / "raw"))
        if has_thoughts or _is_switched_off(folder, waiting):
            return folder
    return start


def _nearest_with_store(start: Path) -> Path:
    """The nearest folder at or above `start` that has a store; else `start`.

    A linked worktree that has none uses that of the same place in the main checkout. A repository never uses the
    store of the home folder above it, which would collect what is said in every project.
    """
    repository = None
    for folder in (start, *start.parents):
        if os.path.isdir(folder / FOLDER):
            if repository and is_home(folder):
                return repository
            return folder
        checkout = checkout_at(folder)
        if not checkout:
            continue
        repository = repository or folder
        if checkout.main:
            inner = start.relative_to(folder)
            for twin in (checkout.main / part for part in (inner, *inner.parents)):
                if os.path.isdir(twin / FOLDER):
                    return twin
    return start


def personal_store() -> Store:
    """The store whose rules hold in every project. It may not exist yet."""
    return Store(data_folder(), PERSONAL, personal_root())


def store_in(project: Path, personal: Store, *, left_out: bool = False) -> Store:
    """A project's store. That is the personal one if either is a link to the other."""
    if os.path.realpath(project / FOLDER) == str(personal.root):
        return personal
    return Store(project, root=root_for(project, personal, left_out=left_out))


def root_for(project: Path, personal: Store, *, left_out: bool = False) -> Path:
    """Where a project's thoughts are: in `.ustht/`, or without one in its waiting store.

    Only a person with a personal store has waiting ones. One that is off stays in use when a `.ustht/` arrives.
    """
    own = project / FOLDER
    waiting = find_waiting(project)
    if left_out or _is_switched_off(project, waiting):
        return waiting
    if os.path.lexists(own) or not (personal.exists or waiting.is_dir()):
        return own
    return waiting


def _is_switched_off(project: Path, root: Path) -> bool:
    if not root.is_dir():
        return False
    waiting = Store(project, root=root)
    waiting.refresh()
    return not waiting.define.skill


def is_in_project(start: Path, signs: Iterable[str]) -> bool:
    """Whether a folder without a store is a project's: it is in a repository, or has one of these files."""
    checkout = find_checkout(start)
    if checkout and not is_home(checkout.top):
        return True
    return not is_home(start) and any(os.path.exists(start / name) for name in signs)


def require_outside_projects(path: Path, working_in: Path) -> None:
    """Refuse to write a personal rule to a file in a repository, beside a store, or in the folder of this work.

    The home folder is no project, even if it is a repository.
    """
    home = Path(os.path.realpath(os.path.expanduser("~")))
    for folder in path.parents:
        if is_home(folder) or folder in home.parents:
            return
        if folder == working_in or checkout_at(folder) or os.path.isdir(folder / FOLDER):
            raise Refusal("personal.stays_out", path=path)


def is_home(folder: Path) -> bool:
    return os.path.realpath(folder) == os.path.realpath(os.path.expanduser("~"))


def working_folder(start: Path, project: Path) -> Path:
    """The project's folder in the worktree that holds `start`. The store may be in the main checkout instead."""
    checkout = find_checkout(start)
    if not (checkout and checkout.main) or project.is_relative_to(checkout.top):
        return project
    if project.is_relative_to(checkout.main):
        return checkout.top / project.relative_to(checkout.main)
    return project


def nested_repository(start: Path, project: Path) -> Path | None:
    """The top of the repository that holds `start`, if that lies strictly inside the project's folder."""
    checkout = find_checkout(start)
    folder = working_folder(start, project)
    if checkout and folder in checkout.top.parents:
        return checkout.top
    return None

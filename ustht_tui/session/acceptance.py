"""Whether a project's store is the person's, or a stranger's that came with a clone or a download.

Every proof is in the user's state folder, or is a time that only this machine can set, so that no store brings its
own.
"""

import json
import os
import time
from contextlib import suppress
from pathlib import Path

from ustht_tui.agents.fields import as_record, parse_json, read_bytes, record_at
from ustht_tui.config.places import project_state, state_folder
from ustht_tui.config.user_folders import LOG_FOLDER
from ustht_tui.files import disk
from ustht_tui.files.document import read_document
from ustht_tui.files.git import find_checkout
from ustht_tui.files.identity import created_at, lasting_name
from ustht_tui.files.plan import Plan
from ustht_tui.store.locate import is_home
from ustht_tui.store.store import Store
from ustht_tui.store.store_files import FOLDER

# In a project's state folder, each shows that a hook ran there, or that the app was opened.
_SIGNS_OF_USE = (LOG_FOLDER, "path")
_WRITING_NS = 10 * 10**9  # the longest that a change takes to reach its log


def marker_of(project: Path) -> Path:
    """The file that says that the project's store is accepted. It follows a renamed folder, and no new clone."""
    return _markers() / lasting_name(project)


def deciding_files(project: Path) -> list[Path]:
    """The files whose coming or going changes whether the store is accepted."""
    return [marker_of(folder) for folder in _twins(project) if os.path.isdir(folder / FOLDER)]


def has_marker(project: Path) -> bool:
    """The quick part of `is_accepted`, which nearly every store in use passes."""
    return any(map(os.path.exists, deciding_files(project)))


def is_accepted(project: Path) -> bool:
    """Whether the person accepted the project's store, made it, or used it before the first `ustht setup`."""
    if is_home(project) or has_marker(project):
        return True
    return any(_was_in_use(folder) or _is_untracked(folder) for folder in _twins(project))


def accepted_projects() -> list[Path]:
    """Where each accepted store was when it was accepted."""
    folder = _markers()
    paths = (os.fsdecode(read_bytes(folder / name)).removesuffix("\n") for name in disk.names_in(folder))
    return sorted(Path(path) for path in paths if os.path.isabs(path))


def plan_accepting(plan: Plan, project: Path) -> None:
    plan.write_bytes(read_document(marker_of(project)), os.fsencode(project) + b"\n")


def note_own(project: Path) -> None:
    """Record that a store is the person's. If that can't be written, they are asked later."""
    marker = marker_of(project)
    if not marker.exists():
        _write(marker, os.fsencode(project) + b"\n")


def note_stores_in_use() -> None:
    """Record, once, which projects were in use before hooks ran in all of them."""
    if not _in_use_path().exists():
        _write(_in_use_path(), json.dumps(_in_use_now()).encode())


def _markers() -> Path:
    return state_folder() / "accepted"


def _write(path: Path, data: bytes) -> None:
    with suppress(OSError):
        state_folder().mkdir(parents=True, exist_ok=True, mode=0o700)
        path.parent.mkdir(exist_ok=True, mode=0o700)
        disk.write_state(path, data)


def _twins(project: Path) -> list[Path]:
    """The project, and for one in a linked worktree, the same folder of the main checkout."""
    checkout = find_checkout(project)
    if not (checkout and checkout.main):
        return [project]
    twin = checkout.main / project.relative_to(checkout.top)
    if not os.path.isdir(twin / FOLDER):
        return [project]
    return [project, twin]


def _in_use_path() -> Path:
    return state_folder() / "in-use-before-setup.json"


def _in_use_now() -> dict[str, object]:
    states = state_folder() / "projects"
    used = {}
    for name in disk.names_in(states):
        if any(os.path.exists(states / name / sign) for sign in _SIGNS_OF_USE):
            used[name] = True
    return {"until": time.time_ns(), "projects": used}


def _was_in_use(project: Path) -> bool:
    """Whether a hook, the app or a change had used the store before the first setup."""
    if _in_use_path().exists():
        noted = as_record(parse_json(read_bytes(_in_use_path())))
    else:
        noted = _in_use_now()
    until = noted.get("until")
    if not isinstance(until, int):  # a damaged record proves nothing
        return False
    is_older = (created_at(project) or 0) < until  # or it is a new folder in the place of one that was used
    if not is_older:
        return False
    return project_state(project).name in record_at(noted, "projects") or _was_changed_here(project, until)


def _was_changed_here(project: Path, until: int) -> bool:
    """Whether the store's log has a change from before `until`, and was written in this place, not copied to it."""
    history = Store(project).journal.history
    if os.path.islink(project / FOLDER) or history.log_file.parent.is_symlink():
        return False
    logged = history.logged()
    if not logged or logged[0].stamp >= until:
        return False
    return abs(history.log_file.stat().st_ctime_ns - logged[-1].stamp) < _WRITING_NS


def _is_untracked(project: Path) -> bool:
    """Whether the store lies at the top of a repository that has none of its files, so that git didn't bring it."""
    checkout = find_checkout(project)
    if not checkout or checkout.top != project:
        return False
    from ustht_tui.files.git_command import read_git

    listed = read_git(project, "ls-files", "--", f":(icase){FOLDER}")
    return listed.ok and not listed.output

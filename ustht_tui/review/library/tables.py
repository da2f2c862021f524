"""The stored tables of watched folders (roots), their files, and projects.

Their keys are paths, so they must be corrected when a project is renamed or moved. So must the place of each file's
*reviewed copy*, its contents as the person last accepted them.
"""

import os
import time
from pathlib import Path
from typing import Any

from ustht_tui.files import disk
from ustht_tui.files.document import read_bytes
from ustht_tui.files.git import find_checkout
from ustht_tui.files.identity import has_inode, identity_of, share_of_files_kept
from ustht_tui.review.library import copies

Table = dict[str, dict[str, Any]]
_PATH_FIELDS = ("path", "root", "owner", "project")


class Tables:
    """The tables, read, with their paths corrected if this project was renamed.

    With `write`, for which the caller holds the user's lock, the correction is stored.
    """

    def __init__(self, project: Path, *, write: bool) -> None:
        self.roots = copies.read_table("roots")
        self.files = copies.read_table("files")
        self._projects = copies.read_table("projects")
        self._write = write
        self._places: dict[str, Path] = {}  # of the copies whose files were renamed, while that isn't stored
        folders = _folders_of(project)
        self._put_aside_if_replaced(folders[0])
        for folder in folders:
            self._follow(folder)

    def place_of(self, real: Path) -> Path:
        """Where the file's reviewed copy is."""
        return self._places.get(str(real)) or copies.place_of(real)

    def forget_missing_projects(self) -> None:
        """Drop the projects that are gone and have no root left."""
        for name in list(self._projects):
            if not os.path.isdir(name) and not any(Path(root).is_relative_to(name) for root in self.roots):
                del self._projects[name]
        if self._write:
            copies.write_table("projects", self._projects)

    def _put_aside_if_replaced(self, folder: Path) -> None:
        """If another project has taken this place, rename the former one's rows, in case it turns up elsewhere."""
        name = str(folder)
        if name in self._projects and not _is_still_at(folder, self._projects[name]):
            self._rename(name, f"{name}.moved-{time.time_ns()}")

    def _follow(self, folder: Path) -> None:
        """If this project was moved here, rename its old path in the tables. Then record how to recognise it."""
        name = str(folder)
        if name not in self._projects:
            former = self._former_name(folder)
            if former:
                self._follow_memory(self._projects[former].get("memory"), folder)
                self._rename(former, name)
        if self._write:
            row = {**identity_of(folder), "memory": _memory_of(folder)}
            if row != self._projects.get(name):
                self._projects[name] = row
                copies.write_table("projects", self._projects)

    def _former_name(self, folder: Path) -> str | None:
        """The recorded path that this project was moved from, found by its inode or by most of its files.

        None if it is new, or a copy of a project that is still in its place.
        """
        inode = identity_of(folder)["inode"]
        same = [name for name, row in self._projects.items() if inode and row.get("inode") == inode]
        alike = [name for name, row in self._projects.items() if share_of_files_kept(folder, row) > 0.5]
        for name in same:
            if not has_inode(Path(name), self._projects[name]):
                return name
        for name in alike:
            if not _is_still_at(Path(name), self._projects[name]):
                return name
        return None

    def _follow_memory(self, old: object, project: Path) -> None:
        """Rename the rows of a moved project's memory folder, if the person has moved that too.

        An agent names its memory folder after the project's path.
        """
        new = _memory_of(project)
        if not isinstance(old, str) or new in self.roots:
            return
        if os.path.isdir(new) or not os.path.isdir(old):
            self._rename(old, new)

    def _rename(self, old: str, new: str) -> None:
        """Replace the path `old` by `new` in all tables, and move the reviewed copies below it."""
        moved = {name: _renamed(name, old, new) for name in self.files if _renamed(name, old, new) != name}
        places = {target: self.place_of(Path(name)) for name, target in moved.items()}
        self.files = _with_renamed(self.files, old, new)
        self.roots = _with_renamed(self.roots, old, new)
        self._projects = _with_renamed(self._projects, old, new)
        if self._write:
            self._store(places)
        else:
            self._places.update(dict.fromkeys(moved, copies.folder() / "none"))
            self._places.update(places)

    def _store(self, places: dict[str, Path]) -> None:
        """Move the copies and write the tables, in an order that lets the next run finish after a kill.

        `places` has, for each file's new path, where its copy is now.
        """
        contents = {copies.place_of(Path(name)): read_bytes(place)[0] for name, place in places.items()}
        for place, data in contents.items():
            if data is None:
                disk.remove(place)
            else:
                copies.save(place, data)
        copies.write_table("files", self.files)
        copies.write_table("roots", self.roots)
        for place in set(places.values()).difference(contents):
            disk.remove(place)
        copies.write_table("projects", self._projects)


def _folders_of(project: Path) -> list[Path]:
    """The top of its repository, and the project itself, which may be moved within that."""
    real = Path(os.path.realpath(project))
    checkout = find_checkout(real)
    if checkout and checkout.top != real:
        return [checkout.top, real]
    return [real]


def _is_still_at(folder: Path, identity: dict[str, Any]) -> bool:
    """Whether the folder is still the recorded project, by its inode or by any of its files.

    One sign is enough, because in a project taken for new, unreviewed edits would count as reviewed.
    """
    if not identity.get("inode"):
        return os.path.isdir(folder)
    return has_inode(folder, identity) or share_of_files_kept(folder, identity) > 0


def _memory_of(project: Path) -> str:
    """The real path of the project's memory folder, of the first agent that keeps one."""
    from ustht_tui.agents.registry import memories

    memory = next(iter(memories().values()))
    return os.path.realpath(memory.folder(project))


def _renamed(name: str, old: str, new: str) -> str:
    """The path `name`, after the folder `old` was renamed to `new`."""
    if name == old or name.startswith(old + os.sep):
        return new + name[len(old) :]
    return name


def _with_renamed(table: Table, old: str, new: str) -> Table:
    """The table with all its paths renamed. A renamed row replaces one that had its new name."""
    staying = {}
    moving = {}
    for name, row in table.items():
        for field in _PATH_FIELDS:
            if isinstance(row.get(field), str):
                row[field] = _renamed(row[field], old, new)
        if isinstance(row.get("marks"), dict):
            row["marks"] = {_renamed(top, old, new): mark for top, mark in row["marks"].items()}
        target = _renamed(name, old, new)
        if target == name:
            staying[name] = row
        else:
            moving[target] = row
    return staying | moving

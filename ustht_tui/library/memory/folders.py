"""Finding the folders of memories, and the MEMORY.md that each file belongs to.

An agent's own folder has its MEMORY.md inside. A workspace has `MEMORY.md` beside a folder called `memory/`.
"""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from ustht_tui.agents.loading.settings import from_environment, repository_of
from ustht_tui.agents.registry import KNOWN_AGENTS, memories
from ustht_tui.config.settings import Settings
from ustht_tui.files.disk import names_in
from ustht_tui.library.access import read_or_stand_in
from ustht_tui.library.privacy import may_show
from ustht_tui.library.walk import markdown_files
from ustht_tui.messages import Problem

TYPES = ("user", "feedback", "project", "reference")
INDEX = "MEMORY.md"
OVERFLOW = "MEMORY-more.md"  # where `index --trim` continues the index
DAY = re.compile(r"\d{4}-\d\d-\d\d")
_TYPE_KEY = re.compile(rf"^\s*type: *[\"']?({'|'.join(TYPES)})\b", re.MULTILINE)
_TYPE_KEY_WITHIN = 2000  # characters from the start of a file
_MAX_BYTES = 1024 * 1024


@dataclass(eq=False)
class Folder:
    """A folder of memories, with its index."""

    path: Path
    index: Path  # inside `path`, or beside it in a workspace
    label: str  # tells ids apart that occur in two folders
    project: Path | None = None  # what the paths in its memories are relative to
    fence: Path | None = None  # if set, a write that a symbolic link leads out of this folder is refused
    shared: bool = True  # false for a subagent's, where new memories don't go
    elsewhere: bool = False  # another project's: its ids end in `@label`
    is_committed: bool = False  # the team's, where a new memory goes only if the folder is named
    files: list[Path] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    @property
    def overflow(self) -> Path:
        return self.index.with_name(OVERFLOW)

    @property
    def is_dated(self) -> bool:
        """Whether new memories go into a file for each type and day, rather than into files of their own."""
        if any(is_dated_file(file) for file in self.files):
            return True
        if not all(DAY.match(file.name) for file in self.files):
            return False
        is_workspace = self.index.parent != self.path
        return is_workspace or _has_type_folders(self.path)


def is_dated_file(path: Path) -> bool:
    """Whether a file is named for a day and lies in a type's folder, like `user/2025-01-31.md`."""
    return path.parent.name in TYPES and bool(DAY.match(path.name))


def find_folders(settings: Settings, root: Path | None) -> list[Folder]:
    """List the usual folders, or those below `root`, existing or not. New memories prefer the earlier ones."""
    if root is None:
        return shown_to_reader(_usual_folders(settings), settings)
    return shown_to_reader(_folders_below(root, settings.project), settings)


def shown_to_reader(folders: list[Folder], settings: Settings) -> list[Folder]:
    """Keep the folders of which the agent that is asking may see every file.

    One hidden file hides its whole folder, since an index and its memories quote each other.
    """
    return [
        folder
        for folder in folders
        if all(may_show(settings, "memory", path) for path in (*folder.files, folder.index))
    ]


def _usual_folders(settings: Settings) -> list[Folder]:
    """The folders that the config names, the agents' own, the workspaces, and the subagents'. Each comes once."""
    project = settings.project
    repository = repository_of(project) or project
    folders = [
        folder for path in settings.paths("library.memory") for folder in _folders_below(path, project)
    ]
    for folder in folders:
        folder.project = folder.project or repository
    folders += _agents_folders(project, repository)
    if os.path.isfile(project / INDEX) or _looks_dated(project / "memory"):
        folders.append(scanned(_workspace(project, "project", repository, project)))
    named = from_environment("MEMORY_WORKSPACE")
    if named:
        folders.insert(len(folders) - 1, scanned(_workspace(named, "workspace")))
    else:
        folders.append(scanned(_workspace(Path.home() / ".openclaw/workspace", "workspace")))
    folders += _subagents_folders(project, repository)
    unique: dict[str, Folder] = {}
    for folder in folders:
        unique.setdefault(os.path.realpath(folder.path), folder)
    return list(unique.values())


def _agents_folders(project: Path, repository: Path) -> list[Folder]:
    """Each agent's own folder, and the one that the team has committed, if any."""
    folders = []
    for tool, memory in memories().items():
        path = memory.folder(project)
        own = Folder(path, path / INDEX, tool, repository)
        # Settings that came with a clone may name any folder. Outside the project, only a memory folder is written to.
        if memory.is_chosen_by_clone(project) and not os.path.isfile(own.index):
            own.fence = repository
        folders.append(own)
        path = repository / memory.committed_folder
        if os.path.isdir(path):
            folders.append(Folder(path, path / INDEX, "committed", repository, repository, is_committed=True))
    return [scanned(folder) for folder in folders]


def _subagents_folders(project: Path, repository: Path) -> list[Folder]:
    """Each subagent's folder of memories. One that lies in the project may not be written outside it."""
    homes = [agent.home for agent in KNOWN_AGENTS.values()]
    folders = []
    for parent in agent_parents(project):
        for name in names_in(parent):
            if not os.path.isdir(parent / name):
                continue
            folder = Folder(parent / name, parent / name / INDEX, name, shared=False)
            if parent.parent not in homes:
                folder.project = repository
                folder.fence = project
            folders.append(scanned(folder))
    return folders


def other_projects(own: list[Folder]) -> list[Folder]:
    """The agents' folders for other projects than the one that has `own`, not yet scanned."""
    taken = {os.path.realpath(folder.path) for folder in own}
    folders = []
    for memory in memories().values():
        for path, label in memory.every_project().items():
            if os.path.isdir(path) and os.path.realpath(path) not in taken:
                folders.append(Folder(path, path / INDEX, label, shared=False, elsewhere=True))
    return folders


def agent_parents(project: Path) -> list[Path]:
    """The folders that hold a folder of memories for each subagent."""
    return [parent for memory in memories().values() for parent in memory.subagent_parents(project)]


def _has_type_folders(path: Path) -> bool:
    return any(os.path.isdir(path / name) for name in TYPES)


def _looks_dated(path: Path) -> bool:
    """Whether a folder, or a type's folder in it, has a markdown file that is named for a day."""
    names = list(names_in(path))
    for kind in TYPES:
        names += names_in(path / kind)
    return any(DAY.match(name) and name.endswith(".md") for name in names)


def _workspace(home: Path, label: str, project: Path | None = None, fence: Path | None = None) -> Folder:
    """Describe the workspace at `home`. Its index is beside `memory/`, unless the only one is inside."""
    inner = home / "memory"
    index = home / INDEX
    if os.path.lexists(inner / INDEX) and not os.path.lexists(index):
        index = inner / INDEX
    return Folder(inner, index, label, project, fence)


def scanned(folder: Folder) -> Folder:
    """Fill in the folder's `files` from the disk, and return it."""
    found = markdown_files(folder.path, problems=folder.problems)
    folder.files = [file for file in found if file not in (folder.index, folder.overflow)]
    return folder


def _folder_at(home: Path, project: Path) -> Folder:
    """Describe what is at `home`: a workspace, the `memory/` of one, or a folder with its index inside."""
    own_project = repository_of(home)
    if not own_project and home.is_relative_to(project):
        own_project = project
    label = home.parent.name if home.name == "memory" else home.name
    inner = home / "memory"
    has_index = os.path.lexists(home / INDEX)
    if os.path.isdir(inner) and not os.path.lexists(inner / INDEX):
        if has_index or _has_type_folders(inner) or _looks_dated(inner) or names_in(home) == ["memory"]:
            return Folder(inner, home / INDEX, label, own_project)
    elif home.name == "memory" and not has_index:
        index_beside = home.parent / INDEX
        if os.path.lexists(index_beside) or _looks_dated(home):
            return Folder(home, index_beside, label, own_project)
    return Folder(home, home / INDEX, label, own_project)


def _folders_below(root: Path, project: Path) -> list[Folder]:
    """Find and scan the folders of memories below `root`. Each file belongs to the nearest index above it."""
    top = _folder_at(root, project)
    files = markdown_files(root, problems=top.problems)
    homes = {root: top}
    for file in files:
        home = _home_implied_by(file)
        if home and home not in homes and home.is_relative_to(root):
            homes[home] = _folder_at(home, project)
    for file in files:
        folder = next(homes[parent] for parent in file.parents if parent in homes)
        if file in (folder.index, folder.overflow):
            continue
        # A workspace holds other documents too. Outside its `memory/`, a memory is known by its type.
        if file.is_relative_to(folder.path) or _declares_type(file):
            folder.files.append(file)
    in_use = [folder for folder in homes.values() if folder.files or os.path.lexists(folder.index)]
    return in_use or [top]


def _home_implied_by(file: Path) -> Path | None:
    """Return the folder of a MEMORY.md, or the workspace of a `memory/TYPE/DAY.md`."""
    if file.name == INDEX:
        return file.parent
    if is_dated_file(file) and file.parents[1].name == "memory":
        return file.parents[2]
    return None


def _declares_type(file: Path) -> bool:
    """Whether a file has a `type:` key with a memory's type near its start."""
    start = read_or_stand_in(file, _MAX_BYTES).text[:_TYPE_KEY_WITHIN]
    return bool(_TYPE_KEY.search(start))

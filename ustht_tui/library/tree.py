"""The files of a project, as git sees them. No ignored folder is entered."""

import os
import posixpath
from collections import deque
from collections.abc import Collection
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from ustht_tui.agents.registry import INSTRUCTION_FILES, OVERRIDE_FILES
from ustht_tui.files.depth import MAX_DEPTH, too_deep
from ustht_tui.files.diff import short_path
from ustht_tui.files.document import cause_of
from ustht_tui.files.git_command import read_git
from ustht_tui.library.access import read_or_stand_in
from ustht_tui.messages import Message, Problem

_FOREIGN = frozenset(
    {"vendor", "third_party", "fixtures", "testdata", "template", "templates", "bundle", "archive"}
)
GENERATED = frozenset(
    {".git", "node_modules", ".venv", "venv", "dist", "build", "target", "tmp", "__pycache__"}
)
_DELETING_COMMITS = 300  # how many of the commits that delete a file are read
_MAX_FOLDERS = 2_000  # outside a repository, which may be the home folder
# People ignore their personal instruction files, and agents read them all the same.
_EVEN_IF_IGNORED = {Path(name).name for name in (*INSTRUCTION_FILES, *OVERRIDE_FILES)}


def is_foreign(path: Path, top: Path) -> bool:
    """Whether an instruction file below `top` is about another project, or only came along with a skill."""
    if not path.is_relative_to(top) or path.parent == top:
        return False
    return not _FOREIGN.isdisjoint(path.relative_to(top).parts) or os.path.exists(path.parent / "SKILL.md")


class Tree:
    """Lists a project's files through git, or else by walking its folders. It does so once, when first asked."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.problems: list[Problem] = []  # folders that can't be read
        self.limits: list[Problem] = []  # the limits on depth and size at which `files` stopped

    def _git(self, *words: str, given: str = "") -> list[str] | None:
        """Run a git command that lists paths. None without git or a repository."""
        if not os.path.lexists(self.root / ".git"):
            return None
        answer = read_git(self.root, *words, "-z", given=os.fsencode(given))
        if answer.status not in (0, 1):  # 1 is `check-ignore` finding nothing
            return None
        return os.fsdecode(answer.output).split("\0")[:-1]

    @cached_property
    def files(self) -> list[str]:
        """The files' relative paths, with `/`. One that was deleted but is still tracked is among them."""
        kept = (f"--exclude=!{name}" for name in _EVEN_IF_IGNORED)
        listed = self._git(
            "ls-files", "--cached", "--others", "--exclude-standard", "-x", "node_modules", *kept
        )
        if listed is None:
            listed = self._walk()
        within = [name for name in listed if name.count("/") <= MAX_DEPTH]
        if len(within) < len(listed):
            self.limits.append(too_deep(self.root))
        return within

    def remembered(self) -> list[str] | None:
        """The paths of the last commit's files, and of those lately deleted or moved. None without commits."""
        committed = self._git("ls-tree", "-r", "--name-only", "HEAD")
        if committed is None:
            return None
        options = ("--diff-filter=D", "--no-renames", "--name-only", "--format=", "--no-show-signature")
        deleted = self._git("log", f"-{_DELETING_COMMITS}", *options)
        return [*committed, *(deleted or ())]

    @cached_property
    def _ignore_patterns(self) -> list[str]:
        return [line.strip().strip("/") for line in read_or_stand_in(self.root / ".gitignore").lines()]

    def _matches_gitignore(self, name: str) -> bool:
        """Roughly what git would say, for where there is none: a pattern fits the path or a part of it."""
        parts = (name, *name.split("/"))
        return any(fnmatchcase(part, pattern) for pattern in self._ignore_patterns for part in parts)

    def _report_unreadable(self, error: OSError) -> None:
        if isinstance(error, PermissionError):
            folder = Path(error.filename or self.root)
            message = Message("files.unreadable", path=short_path(folder, None), cause=cause_of(error))
            self.problems.append(Problem("error", message, folder))

    def _walk(self) -> list[str]:
        """List the files without git, shallowest first, entering no link and no generated or ignored folder."""
        found: list[str] = []
        waiting = deque([""])
        for _ in range(_MAX_FOLDERS):
            if not waiting:
                break
            folder = waiting.popleft()
            if folder.count("/") > MAX_DEPTH:
                self.limits.append(too_deep(self.root))
                return found  # the folders that still wait are as deep
            _, folders, names = next(
                os.walk(self.root / folder, onerror=self._report_unreadable), ("", [], [])
            )
            found += [folder + name for name in names]
            for name in sorted(set(folders) - GENERATED):
                private = name.startswith(".") and self.root == Path.home()
                if not (
                    private
                    or self._matches_gitignore(folder + name)
                    or os.path.islink(self.root / folder / name)
                ):
                    waiting.append(f"{folder}{name}/")
        if waiting:
            message = Message(
                "library.too_many_folders", path=short_path(self.root, None), limit=_MAX_FOLDERS
            )
            self.limits.append(Problem("warning", message, self.root))
        return found

    def ignored(self, names: Collection[str]) -> set[str]:
        """Those of these relative paths that git ignores. They needn't exist."""
        if not names:
            return set()
        listed = self._git("check-ignore", "--stdin", given="".join(f"{name}\0" for name in names))
        if listed is None:
            return set(filter(self._matches_gitignore, names))
        return set(listed)

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        """The paths of the files and folders, by their last part."""
        found: dict[str, list[str]] = {}
        for path in (*self.files, *self.folders):
            found.setdefault(posixpath.basename(path), []).append(path)
        return found

    @cached_property
    def folders(self) -> set[str]:
        """The relative paths of the folders that hold the files."""
        found: set[str] = set()
        for path in self.files:
            folder = posixpath.dirname(path)
            while folder and folder not in found:
                found.add(folder)
                folder = posixpath.dirname(folder)
        return found

    def named(self, name: str) -> list[Path]:
        """The files and folders whose path ends in this, at any depth."""
        same_last_part = self._by_name.get(posixpath.basename(name), ())
        paths = (path for path in same_last_part if f"/{path}".endswith(f"/{name}"))
        return [self.root / path for path in paths if os.path.lexists(self.root / path)]

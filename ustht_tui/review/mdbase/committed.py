"""Reading mdbase from git's commits."""

from collections.abc import Iterable
from pathlib import Path

from ustht_tui.files.git import Checkout
from ustht_tui.files.git_command import read_git
from ustht_tui.files.git_objects import files_in_tree, object_ids, read_objects
from ustht_tui.files.local_commits import Commit
from ustht_tui.review.mdbase.versions import Delta, Version, versions_of_bytes
from ustht_tui.store.format.layout import is_dimension_file


class Committed:
    """Mdbase as it is in commits."""

    def __init__(self, root: Path, checkout: Checkout) -> None:
        self.top = checkout.top
        self.path = (root / "mdbase").relative_to(checkout.top).as_posix()
        self._trees: dict[str, str | None] = {}  # by commit
        self._files: dict[str, dict[str, str]] = {}  # by tree

    def look_up(self, commits: Iterable[str]) -> None:
        """Find mdbase in many commits with one call to git."""
        names = {commit: f"{commit}:{self.path}" for commit in commits if commit not in self._trees}
        ids = object_ids(self.top, list(names.values()))
        self._trees.update((commit, ids.get(name)) for commit, name in names.items())

    def files(self, commit: str) -> dict[str, str]:
        """The object id of each dimension file, by its name in the store."""
        self.look_up([commit])
        tree = self._trees[commit]
        if tree is None:
            return {}
        if tree not in self._files:
            named = {f"mdbase/{path}": blob for path, blob in files_in_tree(self.top, tree).items()}
            self._files[tree] = {
                name: blob
                for name, blob in named.items()
                if name.lower().endswith(".md") and is_dimension_file(name)
            }
        return self._files[tree]

    def contents(self, commit: str, names: Iterable[str]) -> dict[str, bytes | None]:
        """The contents of some dimension files in a commit. One that it lacks has None."""
        blobs = {name: self.files(commit).get(name, "") for name in names}
        stored = read_objects(self.top, list(filter(None, blobs.values())))
        return {name: stored.get(blob) for name, blob in blobs.items()}

    def versions(self, commit: str, names: Iterable[str]) -> set[Version]:
        found: set[Version] = set()
        for name, data in self.contents(commit, names).items():
            found.update(versions_of_bytes(name, data))
        return found

    def changed_files(self, old: str, new: str) -> set[str]:
        self.look_up([old, new])
        if self._trees[old] == self._trees[new]:
            return set()
        return {name for name, _ in self.files(old).items() ^ self.files(new).items()}

    def delta(self, old: str, new: str, names: Iterable[str] | None = None) -> Delta:
        """What changed in mdbase from one commit to another, or only in the named files."""
        changed = self.changed_files(old, new) if names is None else set(names)
        return Delta.between(self.versions(old, changed), self.versions(new, changed))

    def edited_in(self, commit: Commit) -> Delta:
        """What a commit itself changed. For a merge, that is what neither side has."""
        first, *others = (self.delta(parent, commit.id) for parent in commit.parents)
        for other in others:
            redated = {version.undated for version in first.gone | other.gone}
            came = frozenset(version for version in first.came & other.came if version.undated not in redated)
            first = Delta(first.gone & other.gone, came)
        return first

    def merge_base(self, one: str, other: str) -> str:
        """The latest commit that both have in their history, or "" if there is none."""
        return read_git(self.top, "merge-base", one, other).output.decode().strip()

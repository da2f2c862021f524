"""What a file held at some point of a past conversation, as far as that conversation and git tell."""

import os
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from ustht_tui.features.guards.attempt import Edit
from ustht_tui.files.git_command import read_git


class PastFiles:
    """Takes one conversation's edits in order. Git is asked only when a file's text is."""

    def __init__(self, began_at: float) -> None:
        self._began_at = began_at
        # By full path, the edits since the file was last written whole.
        self._edits: dict[str, list[Edit]] = defaultdict(list)

    def note(self, edits: Iterable[Edit]) -> None:
        for edit in edits:
            if edit.old is None:
                self._edits[edit.full_path].clear()
            self._edits[edit.full_path].append(edit)

    def text_of(self, full_path: str) -> str:
        edits = self._edits[full_path]
        text = ""
        if not edits or edits[0].old is not None:
            text = _committed(Path(full_path), self._began_at)
        for edit in edits:
            text = text.replace(edit.old or "", edit.new, 1)
        return text


def _committed(path: Path, at: float) -> str:
    """A file as it was last committed before a time; "" if it wasn't."""
    folder = next(parent for parent in path.parents if os.path.isdir(parent))
    commit = read_git(folder, "rev-list", "-1", f"--before=@{int(at)}", "HEAD").output.decode().strip()
    if not commit:
        return ""
    name = f"{commit}:./{path.relative_to(folder).as_posix()}"
    return read_git(folder, "cat-file", "blob", name).output.decode(errors="replace")

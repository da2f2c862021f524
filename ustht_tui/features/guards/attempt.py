"""What a tool call would do, as guards ask about it."""

from __future__ import annotations

import os
from functools import cached_property

from ustht_tui.agents.fields import read_bytes
from ustht_tui.agents.tool_call import ToolCall, absolute

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ustht_tui.text.shell.invocation import Invocation


class Edit:
    """A change to one path of the project."""

    def __init__(
        self, path: str, full_path: str, old: str | None, new: str, *, is_tree: bool = False
    ) -> None:
        self.path = path  # as globs spell it
        self.full_path = full_path
        self.old = old  # the part that is replaced; None for the whole file
        self.new = new
        self.is_tree = is_tree  # if it is a folder, all that is in it goes too
        self.source = ""  # of a copy from within the project: what is copied


class Attempt:
    """A call in a project.

    `in_project` spells an absolute path as globs do, or gives None for one outside. `read` gives the text of the file
    at an absolute path; without it, a file that is written whole counts as new.
    """

    def __init__(
        self,
        call: ToolCall,
        in_project: Callable[[str], str | None],
        read: Callable[[str], str] = lambda path: "",
    ) -> None:
        self.call = call
        self.in_project = in_project
        self.read = read

    @cached_property
    def tool_edits(self) -> list[Edit]:
        """The changes that the call spells out, as an editing tool or a patch does."""
        found = []
        for write in self.call.writes:
            if write.new is None:
                continue
            path = self.in_project(write.path)
            if path:
                found.append(Edit(path, write.path, write.old, write.new))
        return found

    @cached_property
    def edits(self) -> list[Edit]:
        found = list(self.tool_edits)
        for invocation in self.call.invocations:
            found += self.edits_by(invocation)
        return found

    def edits_by(self, invocation: Invocation) -> list[Edit]:
        """The changes that one command plainly makes."""
        from ustht_tui.text.shell.writes import writes_of

        found = []
        for write in writes_of(invocation):
            if write.path.startswith(("$", "`")):  # only the shell knows where that is
                continue
            full_path = absolute(write.path, self.call.folder)
            path = self.in_project(full_path)
            if not path:
                continue
            edit = Edit(path, full_path, write.old, write.text, is_tree=write.is_tree)
            if write.source:
                edit.source = self.in_project(absolute(write.source, self.call.folder)) or ""
            if write.is_whole:
                edit.old = None
            found.append(edit)
        return found

    def places_of(self, invocation: Invocation) -> list[str]:
        """The paths of the project that a command bears on: its folder, and whatever its arguments may name."""
        words = [".", *(word.rpartition("=")[2] for word in invocation.arguments)]
        paths = (absolute(invocation.path_of(word), self.call.folder) for word in words)
        return [path for path in map(self.in_project, paths) if path]


def text_on_disk(path: str) -> str:
    """A file's text. A missing one has none, and so has a pipe, which could keep a hook waiting."""
    if not os.path.isfile(path):
        return ""
    return read_bytes(path).decode(errors="replace")

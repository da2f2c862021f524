"""What an agent's tool is asked to do, in the same terms for every agent. Each adapter's `calls` module makes one."""

from __future__ import annotations

import os
from functools import cached_property

from ustht_tui import system

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ustht_tui.text.shell.invocation import Invocation


class Write:
    """A change to one file. A text is None where the call doesn't give it."""

    def __init__(self, path: str, old: str | None = None, new: str | None = None) -> None:
        self.path = path
        self.old = old  # the part that is replaced
        self.new = new  # what takes its place, or the whole file; "" if the file is deleted


class ToolCall:
    """One call. Its paths are absolute, and a shell command's are those that it plainly names."""

    def __init__(self, folder: str) -> None:
        self.folder = folder  # where relative paths start
        self.command = ""  # for a shell
        self.task = ""  # the prompt of a subagent that has no start event of its own

    @cached_property
    def reads(self) -> list[str]:
        return []

    @cached_property
    def writes(self) -> list[Write]:
        return []

    @cached_property
    def bash_line(self) -> str:
        """Its command, as bash would be given it."""
        return self.command

    @cached_property
    def invocations(self) -> list[Invocation]:
        """The commands that its shell line would run."""
        if not self.command:
            return []
        from ustht_tui.text.shell.parse import invocations_in

        return invocations_in(self.bash_line)

    @property
    def paths(self) -> list[str]:
        return [*self.reads, *(write.path for write in self.writes)]

    def add_read(self, path: str) -> None:
        if path:
            self.reads.append(absolute(path, self.folder))

    def add_write(self, path: str, old: str | None = None, new: str | None = None) -> None:
        if path:
            self.writes.append(Write(absolute(path, self.folder), old, new))


def absolute(path: str, folder: str) -> str:
    return os.path.normpath(os.path.join(folder, os.path.expanduser(system.native_path(path))))

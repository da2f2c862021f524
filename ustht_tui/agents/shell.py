"""A call of an agent's shell. Its line is parsed only when something is asked that its words can't rule out."""

from __future__ import annotations

import os
from functools import cached_property

from ustht_tui.agents.tool_call import ToolCall, Write, absolute
from ustht_tui.text.shell.screen import may_write, names_in

_READERS = "cat bat nl head tail less more sed awk cut jq diff grep rg"
_MAX_MATCHES = 200  # of one wildcard


class ShellCall(ToolCall):
    """Its `reads` and `writes` are the files that the line plainly shows or puts text into."""

    def __init__(self, command: str, folder: str) -> None:
        super().__init__(folder)
        self.command = command

    @cached_property
    def reads(self) -> list[str]:
        if "<" not in self.bash_line and names_in(self.bash_line).isdisjoint(_READERS.split()):
            return []
        found = []
        for invocation in self.invocations:
            words = list(invocation.inputs)
            if invocation.program in _READERS.split():
                words += [word for word in invocation.arguments if not word.startswith("-")]
            for word in words:
                found += _files(absolute(invocation.path_of(word), self.folder))
        written = {write.path for write in self.writes}
        return [path for path in found if path not in written]

    @cached_property
    def writes(self) -> list[Write]:
        if not may_write(self.bash_line):
            return []
        from ustht_tui.text.shell.writes import writes_of

        paths = []
        for invocation in self.invocations:
            if invocation.program in ("tee", "sed"):
                paths += [write.path for write in writes_of(invocation)]
            else:
                paths += map(invocation.path_of, invocation.outputs)
        files = [path for path in dict.fromkeys(paths) if not path.startswith("/dev/")]
        return [Write(absolute(path, self.folder)) for path in files]


class PowerShellCall(ShellCall):
    """A call of a shell that is PowerShell."""

    @cached_property
    def bash_line(self) -> str:
        from ustht_tui.text.shell.powershell import as_bash

        return as_bash(self.command)


def _files(path: str) -> list[str]:
    """The files that a word stands for. A pattern or a script is none, since no file has its name."""
    if os.path.isfile(path):
        return [path]
    parent, pattern = os.path.split(path)
    if "*" not in pattern or not os.path.isdir(parent):
        return []
    from fnmatch import filter as matching

    names = sorted(matching(os.listdir(parent), pattern))[:_MAX_MATCHES]
    return [os.path.join(parent, name) for name in names if not name.startswith(".")]

"""Whether what a plan writes will reach the agents that this person has."""

import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from ustht_tui.agents.loading.readers import chain_of
from ustht_tui.agents.loading.row import Row
from ustht_tui.agents.registry import KNOWN_AGENTS, LIBRARY_AGENTS
from ustht_tui.files.diff import short_path
from ustht_tui.files.plan import FileChange, Plan
from ustht_tui.messages import Message


def installed(project: Path) -> list[str]:
    """The agents with a program on the PATH, or a folder of their own at home or in the project."""
    found = []
    for tool, agent in KNOWN_AGENTS.items():
        in_project = tool in LIBRARY_AGENTS and os.path.isdir(project / agent.folder)
        if in_project or _is_on_machine(tool):
            found.append(tool)
    return found


def absent(project: Path) -> set[str]:
    """The agents that are used neither on this machine nor in this project.

    A machine without any, as in CI, checks for others' machines, so there none counts as absent.
    """
    if not any(map(_is_on_machine, KNOWN_AGENTS)):
        return set()
    return KNOWN_AGENTS.keys() - installed(project)


def _is_on_machine(tool: str) -> bool:
    return os.path.isdir(KNOWN_AGENTS[tool].home) or bool(shutil.which(tool))


def unread(plan: Plan, path: Path, project: Path, tools: Sequence[str] | None = None) -> Iterator[Message]:
    """A warning for each agent that won't load all that the plan writes to `path`.

    If the file is new, it also warns of each other file that the agent would then stop loading.
    """
    change = next((change for change in plan.changes if change.path == path), None)
    planned = {}
    if change:
        planned[path] = change.result() or b""
    real = os.path.realpath(path)
    for tool in tools or installed(project):
        title = KNOWN_AGENTS[tool].title
        rows = chain_of(tool, project, [path.parent], planned).rows
        own_row = next((row for row in rows if os.path.realpath(row.path) == real), None)
        reason = _why_unread(own_row, change)
        if reason:
            yield Message("context.wont_read", reason=reason, tool=title, path=short_path(path, project))
        if not change or change.document.exists:
            continue
        for row in rows:  # a new file may hide others
            if row.loaded == "never" and Path(row.reason.values.get("file", "")).name == path.name:
                hidden = short_path(row.path, project)
                yield Message("context.wont_read", reason=row.reason, tool=title, path=hidden)


def _why_unread(row: Row | None, change: FileChange | None) -> Message | None:
    """Why an agent won't have all of `change` at its start, or None if it will.

    `row` says how that agent loads the file, and is None if it never looks there.
    """
    if row is None:
        return Message("context.foreign")
    if row.loaded != "start":
        return row.reason
    if not row.cut_line:
        return None
    if change:
        last_written = max((edit.start + len(edit.new) for edit in change.edits), default=0)
        if last_written < row.cut_line:
            return None
    return row.reason

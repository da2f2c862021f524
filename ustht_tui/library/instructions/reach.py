"""Whether what a plan writes will reach the agents that this person has."""

import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from ustht_tui.agents.loading import readers
from ustht_tui.agents.loading.readers import READERS, chain_of
from ustht_tui.agents.tools import AGENTS
from ustht_tui.files.diff import short_path
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message


def installed(project: Path) -> list[str]:
    """Those with a program on the PATH, or a folder of their own at home or in the project."""
    folders = {name: [agent.home, project / agent.folder] for name, agent in AGENTS.items()}
    folders |= {"copilot": [readers.copilot_home()], "opencode": [readers.opencode_home()]}
    return [tool for tool in READERS if any(map(os.path.isdir, folders[tool])) or shutil.which(tool)]


def unread(plan: Plan, path: Path, project: Path, tools: Sequence[str] | None = None) -> Iterator[Message]:
    """A warning for each agent that won't get all that the plan writes to `path`, or loses a file by it."""
    change = next((change for change in plan.changes if change.path == path), None)
    planned = {path: change.result() or b""} if change else {}
    ends = (edit.start + len(edit.new) for edit in change.edits) if change else ()
    last, real = max(ends, default=0), os.path.realpath(path)
    for tool in tools or installed(project):
        rows = chain_of(tool, project, [path.parent], planned).rows
        row = next((row for row in rows if os.path.realpath(row.path) == real), None)
        values = {"tool": READERS[tool].title, "path": short_path(path, project)}
        if row is None:
            yield Message("context.wont_read", reason=Message("context.foreign"), **values)
        elif row.loaded != "start" or (row.cut_line and (not change or last >= row.cut_line)):
            yield Message("context.wont_read", reason=row.reason, **values)
        for other in rows if change and not change.document.exists else ():
            if other.loaded == "never" and Path(other.reason.values.get("file", "")).name == path.name:
                values["path"] = short_path(other.path, project)
                yield Message("context.wont_read", reason=other.reason, **values)

"""Keeping an agent's personal settings out of git, by a `.gitignore` beside them.

There it holds in whichever worktree has the settings, and in a repository that is only made later.
"""

from pathlib import Path, PurePosixPath

from ustht_tui.features.setup.place import read_inside
from ustht_tui.files.document import Document
from ustht_tui.files.plan import Plan

_TITLE = "# Personal settings; `ustht agent uninstall` removes these lines"
_ITSELF = "/.gitignore"


def _ignore_file(project: Path, name: str) -> Document:
    return read_inside(project, str(PurePosixPath(name).with_name(".gitignore")))


def _pattern(name: str) -> str:
    return f"/{PurePosixPath(name).name}"


def plan_ignoring(plan: Plan, project: Path, name: str) -> None:
    """Have git ignore the settings file `name`. A `.gitignore` that we create is as personal as they are."""
    document = _ignore_file(project, name)
    pattern = _pattern(name)
    if any(line.strip() in (pattern, pattern[1:]) for line in document.lines()):
        return
    lines = [_TITLE, pattern]
    if not document.exists:
        lines.append(_ITSELF)
    change = plan.edit(document)
    change.append(lines)
    change.open_end = change.was_open_ended


def plan_unignoring(plan: Plan, project: Path, name: str) -> bool:
    """Take back what `plan_ignoring` wrote, and say whether there was any."""
    document = _ignore_file(project, name)
    lines = document.lines()
    if _TITLE not in lines:
        return False
    start = lines.index(_TITLE)
    count = 1
    for ours in (_pattern(name), _ITSELF):
        if lines[start + count : start + count + 1] == [ours]:
            count += 1
    if count == len(lines) and _ITSELF in lines:  # otherwise the person had an empty one
        plan.delete(document)
    else:
        change = plan.edit(document)
        change.remove(start, count)
        change.open_end = change.was_open_ended
    return True

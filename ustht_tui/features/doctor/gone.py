"""Telling a file that is gone from one that the project never had, which is often planned or another project's."""

import posixpath
from collections import defaultdict
from pathlib import Path

from ustht_tui.library.tree import Tree
from ustht_tui.library.weight import as_hint
from ustht_tui.messages import Problem

# The problems that name a missing file, each with the value of its message that holds the name.
_NAMED_IN = {"context.missing_path": "name", "skills.broken_reference": "target"}


def weighed_by_history(problems: list[Problem], top: Path) -> list[Problem]:
    """Make a hint of each missing file that git doesn't remember. Without any history, nothing changes."""
    names = {problem: _missing_name(problem, top) for problem in problems}
    if not any(names.values()):
        return problems
    remembered = Tree(top).remembered()
    if remembered is None:
        return problems
    by_last_part = defaultdict(list)
    for path in remembered:
        by_last_part[posixpath.basename(path)].append(f"/{path}")
    weighed = []
    for problem, name in names.items():
        if name and not any(path.endswith(name) for path in by_last_part[posixpath.basename(name)]):
            weighed.append(as_hint(problem))
        else:
            weighed.append(problem)
    return weighed


def _missing_name(problem: Problem, top: Path) -> str:
    """How the path of the project's file that is missing ends, from a `/`; or "" for any other problem."""
    value = _NAMED_IN.get(problem.message.code)
    if not value or not problem.path or not problem.path.is_relative_to(top):
        return ""
    written = problem.message.values[value]
    if written.startswith(("references/", "/", "~")):  # no other project's, and not planned
        return ""
    return posixpath.normpath(f"/{written}")

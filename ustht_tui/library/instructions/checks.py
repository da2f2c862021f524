"""What keeps an instruction from reaching an agent, and the edits that safely fix it.

An *import* is an `@path` by which one instruction file includes another. A file is *hidden* if an agent loads another
one, its *rival*, in its place. A `Row` says whether one agent loads one file.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ustht_tui.agents.adapter import AGENTS_FILE
from ustht_tui.agents.loading.chain import FailedImport
from ustht_tui.agents.loading.row import Row
from ustht_tui.agents.registry import KNOWN_AGENTS, OVERRIDE_FILES, PERSONAL_FILES
from ustht_tui.library.access import read_or_stand_in
from ustht_tui.library.instructions.collection import Instructions
from ustht_tui.library.instructions.reach import absent
from ustht_tui.library.skills.checks import cut_problem
from ustht_tui.library.tree import is_foreign
from ustht_tui.library.weight import as_hint
from ustht_tui.messages import Message, Problem

_GLUED = re.compile(r"(?P<file>.+?\.md)(?P<rest>[^\w/-].*)", re.ASCII)  # `@style.md。` names no file
_LONGEST_STUB = 1_000  # bytes


class Fix(NamedTuple):
    """Replace `old` by `new` in one line of a file."""

    path: Path
    line: int | None  # from 1; None appends `new`
    old: str
    new: str


class Fault(NamedTuple):
    problem: Problem
    fix: Fix | None = None


def faults(collection: Instructions) -> list[Fault]:
    """Imports that fail, files that another file hides, and files that are cut short."""
    not_here = absent(collection.top)
    found = [*_failed_imports(collection, not_here), *_hidden_files(collection, not_here)]
    for path in collection.files:
        problem = cut_problem(path, collection.top)
        if problem:
            found.append(Fault(problem))
    distinct = list(dict.fromkeys(found))
    root = collection.root
    if not root:
        return distinct
    return [fault for fault in distinct if (fault.problem.path or root).is_relative_to(root)]


def _failed_imports(collection: Instructions, not_here: set[str]) -> Iterator[Fault]:
    """Report each `@path` that an agent doesn't follow, with a fix if the intended file is certain."""
    chains = collection.chains
    here = {
        (failed.path, failed.written) for tool in chains.keys() - not_here for failed in chains[tool].failed
    }
    for chain in chains.values():
        for failed in chain.failed:
            if failed.reason.code == "context.unapproved" or _is_optional(collection, failed):
                continue
            path = _original(failed.path)
            problem = Problem("warning", failed.reason, path, failed.written.line)
            name = _corrected_name(collection, failed)
            is_harmless = name and _loads_at_start(chain.rows, failed.path.parent / name)
            if is_harmless or (failed.path, failed.written) not in here or is_foreign(path, collection.top):
                problem = as_hint(problem)
            if name:
                yield Fault(problem, Fix(path, failed.written.line, f"@{failed.written.name}", f"@{name}"))
            else:
                yield Fault(problem)


def _loads_at_start(rows: list[Row], path: Path) -> bool:
    real = os.path.realpath(path)
    return any(row.loaded == "start" and os.path.realpath(row.path) == real for row in rows)


def _original(path: Path) -> Path:
    """The file beside it that this one links to, or else itself. Several links then report a fault once."""
    real = Path(os.path.realpath(path))
    return real if real.parent == path.parent else path


def _is_optional(collection: Instructions, failed: FailedImport) -> bool:
    """Whether a team's file imports a missing file that each member is free to have, or only names a folder."""
    top = collection.top
    target = failed.target
    if failed.reason.code != "context.dead_import" or not failed.path.is_relative_to(top):
        return False
    if failed.written.name.endswith("/"):
        return True
    if not target.is_relative_to(top):
        return failed.written.name.startswith("~") and failed.path.name not in PERSONAL_FILES
    return ".local." in target.name or bool(collection.tree.ignored([target.relative_to(top).as_posix()]))


def _corrected_name(collection: Instructions, failed: FailedImport) -> str | None:
    """How to write the import, where there is no doubt about the file."""
    name = failed.written.name
    if failed.reason.code == "context.unseen_import" and not name.startswith("~"):
        return f"./{name}"
    if failed.reason.code != "context.dead_import" or " " in name:
        return None
    glued = _GLUED.fullmatch(name)
    if glued and os.path.isfile(failed.path.parent / glued["file"]):
        return f"{glued['file']} {glued['rest']}"
    return _name_after_move(collection, failed)


def _name_after_move(collection: Instructions, failed: FailedImport) -> str | None:
    """The path to the project's only file with the name of the missing one."""
    if not failed.path.is_relative_to(collection.top):
        return None
    if failed.target.stem.isupper():  # every folder may have its own README.md
        return None
    namesakes = collection.tree.named(failed.target.name)
    if len(namesakes) != 1 or namesakes[0] == failed.path:
        return None
    relative = Path(os.path.relpath(namesakes[0], failed.path.parent)).as_posix()
    return None if " " in relative else relative


def _hidden_files(collection: Instructions, not_here: set[str]) -> Iterator[Fault]:
    """Report each file whose text an agent misses because it loads another file instead.

    If that is the agent's personal file in the same folder, the fix is to import AGENTS.md there.
    """
    for tool, chain in collection.chains.items():
        agent = KNOWN_AGENTS[tool]
        rows = chain.rows
        for row in rows:
            rival = row.hidden_by
            # A nested AGENTS.md that is hidden from further up was written for other agents.
            if not rival or row.path.parent not in (collection.top, rival.parent):
                continue
            if not _is_lost(row, rival, rows):
                continue
            message = Message("context.never_read", tool=agent.title, reason=row.reason)
            problem = Problem("warning", message, row.path, 1)
            if tool in not_here or _is_written_apart(rival):
                problem = as_hint(problem)
            if rival.parent == row.path.parent and rival.name == agent.personal_file:
                yield Fault(problem, Fix(rival, None, "", f"@{AGENTS_FILE}"))
            else:
                yield Fault(problem)


def _is_written_apart(rival: Path) -> bool:
    """Whether the team keeps full instructions for this one agent, and so may not want it to read the others'."""
    if rival.name in PERSONAL_FILES or rival.name in OVERRIDE_FILES:
        return False
    return len(read_or_stand_in(rival).text.encode(errors="replace")) > _LONGEST_STUB


def _is_lost(hidden: Row, rival: Path, rows: list[Row]) -> bool:
    """Whether most lines of a hidden file reach the agent no other way, and neither file points to the other."""
    rival_text = read_or_stand_in(rival).text
    if rival.name not in OVERRIDE_FILES and (hidden.path.name in rival_text or rival.name in hidden.text):
        return False
    known = set(_stripped_lines(rival_text))
    for row in rows:
        if row.loaded != "never":
            known.update(_stripped_lines(row.text))
    lines = [line for line in _stripped_lines(hidden.text) if line and not line.startswith("#")]
    return sum(line in known for line in lines) * 2 < len(lines)


def _stripped_lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines()]

"""What keeps an instruction from reaching an agent, and the edits that safely mend it."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ustht_tui.agents.loading.chain import FailedImport
from ustht_tui.agents.loading.readers import CLAUDE_LOCAL, OVERRIDE_FILE, READERS
from ustht_tui.agents.loading.row import Row
from ustht_tui.agents.tools import AGENTS_FILE, CLAUDE, CODEX, GEMINI
from ustht_tui.library.access import read_or_stand_in
from ustht_tui.library.instructions.collection import Instructions
from ustht_tui.library.skills.checks import codex_cut
from ustht_tui.messages import Message, Problem

_GLUED = re.compile(r"(.+?\.md)([^\w/-].*)", re.ASCII)  # `@style.md。` names no file


class Mend(NamedTuple):
    path: Path
    line: int | None  # from 1; None appends `new`
    old: str
    new: str


class Fault(NamedTuple):
    problem: Problem
    mend: Mend | None = None


def faults(collection: Instructions) -> list[Fault]:
    found = [*_imports(collection), *_hidden(collection)]
    cuts = (codex_cut(path) for path in collection.files if path.name in (AGENTS_FILE, OVERRIDE_FILE))
    found += [Fault(problem) for problem in cuts if problem]
    root = collection.root
    return [f for f in dict.fromkeys(found) if not root or (f.problem.path or root).is_relative_to(root)]


def _imports(collection: Instructions) -> Iterator[Fault]:
    for tool in (CLAUDE.name, GEMINI.name):
        for failed in collection.chains[tool].failed:
            if failed.reason.code != "context.unapproved" and not _is_optional(collection, failed):
                problem = Problem("warning", failed.reason, _original(failed.path), failed.written.line)
                name = _meant(collection, failed)
                mend = Mend(failed.path, failed.written.line, f"@{failed.written.name}", f"@{name}")
                yield Fault(problem, mend._replace(path=_original(failed.path)) if name else None)


def _original(path: Path) -> Path:
    """So that CLAUDE.md and GEMINI.md, as links to one file beside them, report its faults once."""
    real = Path(os.path.realpath(path))
    return real if real.parent == path.parent else path


def _is_optional(collection: Instructions, failed: FailedImport) -> bool:
    """A team's file may import one that each member is free to have."""
    top, target = collection.top, failed.target
    if failed.reason.code != "context.dead_import" or not failed.path.is_relative_to(top):
        return False
    if not target.is_relative_to(top):
        return failed.written.name.startswith("~") and failed.path.name != CLAUDE_LOCAL
    return ".local." in target.name or bool(collection.tree.ignored([target.relative_to(top).as_posix()]))


def _meant(collection: Instructions, failed: FailedImport) -> str | None:
    """How to write the import, where there is no doubt about the file."""
    name, folder = failed.written.name, failed.path.parent
    if failed.reason.code == "context.unseen_import":
        return None if name.startswith("~") else f"./{name}"
    if failed.reason.code != "context.dead_import" or " " in name:
        return None
    if (glued := _GLUED.fullmatch(name)) and os.path.isfile(folder / glued[1]):
        return f"{glued[1]} {glued[2]}"
    if not failed.path.is_relative_to(collection.top) or failed.target.stem.isupper():
        return None  # every folder may have its own README.md
    moved = collection.tree.named(failed.target.name)
    relative = Path(os.path.relpath(moved[0], folder)).as_posix() if len(moved) == 1 else " "
    return None if " " in relative or moved[0] == failed.path else relative


def _hidden(collection: Instructions) -> Iterator[Fault]:
    for tool in (CLAUDE.name, CODEX.name):
        rows = collection.chains[tool].rows
        for row in rows:
            if row.reason.code not in ("context.hidden", "context.turned_off"):
                continue
            rival = Path(os.path.expanduser(row.reason.values["file"]))
            rival = (row.path.parent if tool == CODEX.name else collection.top) / rival
            # A nested AGENTS.md with no CLAUDE.md beside it was written for other tools.
            if row.path.parent in (collection.top, rival.parent) and _is_lost(row, rival, rows):
                message = Message("context.never_read", tool=READERS[tool].title, reason=row.reason)
                personal = rival == row.path.with_name(CLAUDE_LOCAL)
                mend = Mend(rival, None, "", f"@{AGENTS_FILE}") if personal else None
                yield Fault(Problem("warning", message, row.path, 1), mend)


def _is_lost(row: Row, rival: Path, rows: list[Row]) -> bool:
    """Not if the agent gets most of it from another file, or if either file points to the other."""
    told = read_or_stand_in(rival).text
    if rival.name != OVERRIDE_FILE and (row.path.name in told or rival.name in row.text):
        return False
    known = {line.strip() for other in rows if other.loaded != "never" for line in other.text.splitlines()}
    lines = [line for line in map(str.strip, row.text.splitlines()) if line and not line.startswith("#")]
    known.update(map(str.strip, told.splitlines()))
    return sum(line in known for line in lines) * 2 < len(lines)

"""Which logs may be of this project. Finding them opens none."""

import os
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from ustht_tui.agents.tools import CLAUDE, CODEX, GEMINI
from ustht_tui.agents.transcripts import claude, codex, gemini
from ustht_tui.agents.transcripts.events import Event
from ustht_tui.agents.transcripts.records import Record
from ustht_tui.files import disk
from ustht_tui.files.git import in_every_worktree
from ustht_tui.library.access import read_or_stand_in
from ustht_tui.library.memory.folders import claude_slug
from ustht_tui.session.session import Session
from ustht_tui.store.locate import find_project
from ustht_tui.store.store import Store

_SLUG_KEPT = 200  # characters; a longer one ends in a hash


class Territory:
    """The project's folder in each worktree, and what is below it without a store of its own."""

    def __init__(self, session: Session) -> None:
        self.roots = in_every_worktree(session.project)

    def holds(self, folder: str) -> bool:
        if not os.path.isabs(folder) or not folder.isprintable():
            return False
        path = Path(os.path.realpath(folder))
        own = _composed(find_project(path))
        inside = [root for root in map(_composed, self.roots) if _composed(path).is_relative_to(root)]
        has_store = Store(own).exists
        return any(not (has_store and root in own.parents) for root in inside)


def _composed(path: Path) -> Path:
    return Path(unicodedata.normalize("NFC", str(path)))


def _claude_logs(territory: Territory) -> Iterator[Path]:
    projects = CLAUDE.home / "projects"
    slugs = tuple(claude_slug(root)[:_SLUG_KEPT] for root in territory.roots)
    for name in disk.names_in(projects):
        if name.startswith(slugs) or name == os.environ.get("CLAUDE_CODE_PROJECT_DIR_NAME"):
            yield from (projects / name).glob("*.jsonl")  # subagents' logs lie deeper


def _codex_logs(territory: Territory) -> Iterator[Path]:
    """They are filed by date, and only their first record names the project."""
    return codex.all_logs()


def _gemini_logs(territory: Territory) -> Iterator[Path]:
    hashes = {sha256(bytes(root)).hexdigest() for root in territory.roots}  # the older name of a folder
    for name in disk.names_in(GEMINI.home / "tmp"):
        folder = GEMINI.home / "tmp" / name
        if name in hashes or territory.holds(read_or_stand_in(folder / ".project_root").text.strip()):
            for path in folder.glob("chats/session-*.json*"):
                is_converted = path.with_suffix(".jsonl").exists()
                if path.suffix == ".jsonl" or (path.suffix == ".json" and not is_converted):
                    yield path


class LogReader(NamedTuple):
    tool: str
    find: Callable[[Territory], Iterator[Path]]
    events: Callable[[Iterable[Record]], Iterator[Event]]
    found_by_project: bool = False  # otherwise a log counts only once it names a folder of ours


LOG_READERS = (
    LogReader(CLAUDE.name, _claude_logs, claude.events),
    LogReader(CODEX.name, _codex_logs, codex.events),
    LogReader(GEMINI.name, _gemini_logs, gemini.events, found_by_project=True),
)


def find_logs(territory: Territory) -> dict[Path, LogReader]:
    return {
        path: source
        for source in LOG_READERS
        for path in sorted(source.find(territory))
        if os.path.isfile(path)
    }

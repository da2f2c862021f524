"""Briefs that are written into files, for agents without hooks: updating them, and noticing when they are stale.

A *brief* lists the rules in force, as a marked *block* in a file such as AGENTS.md. A *kept* block is rewritten
whenever those change. The mark for that is in the block itself, so that a teammate's ustht updates it too.
"""

import json
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from ustht_tui.agents.registry import INSTRUCTION_FILES
from ustht_tui.files import disk
from ustht_tui.files.diff import short_path
from ustht_tui.files.document import Document, read_document
from ustht_tui.files.plan import Plan
from ustht_tui.messages import LANGUAGES, Message, Problem, Refusal
from ustht_tui.store import brief_block
from ustht_tui.store.locate import require_outside_projects
from ustht_tui.store.store import Store

if TYPE_CHECKING:
    from ustht_tui.review.mdbase.look import Look

_LIST = "briefs.json"  # in the user's state folder: the files, besides the usual ones, that a brief was written to


class WrittenBriefs:
    """The briefs in the store's project, and in `folder`, which differs if a worktree uses the main one's store."""

    def __init__(self, store: Store, folder: Path, state: Path, review: "Callable[[], Look]") -> None:
        self._review = review
        self._store = store
        self._working_in = folder
        self._folders = (folder, store.project)
        if store.is_personal:  # its briefs are only in files that the person named
            self._folders = (store.project, store.project)
        self._list = state / _LIST

    def require_fit(self, path: Path) -> None:
        """Refuse to write a brief inside the store, through a link out of the project, or from an unreadable mdbase."""
        real = Path(os.path.realpath(path))
        if real.is_relative_to(self._store.root):
            raise Refusal("upkeep.inside_store", path=path)
        if self._store.stands_in:
            raise Refusal("waiting.not_in_use", path=path)
        if self._store.is_personal:
            require_outside_projects(path, self._working_in)
        project = self._store.project
        allowed = [project] if path.is_relative_to(project) else self._folders  # a worktree may link back
        if any(map(path.is_relative_to, allowed)) and not any(map(real.is_relative_to, allowed)):
            raise Refusal("upkeep.link_leaves_project", path=path, target=real)
        _require_whole(self._store, path)

    def _listed(self) -> list[str]:
        with suppress(OSError, ValueError, TypeError):
            return list(map(str, json.loads(self._list.read_bytes())))
        return []

    def note(self, path: Path) -> None:
        """Remember that a brief was written to this file."""
        listed = {*filter(os.path.exists, self._listed()), str(path)}
        disk.write_state(self._list, json.dumps(sorted(listed)).encode())

    def _blocks(self) -> Iterator[tuple[Document, brief_block.Block]]:
        """Each file that holds a brief, with its block. Each comes once, though CLAUDE.md is often a link."""
        if self._store.stands_in:  # the briefs are those of the project's own store
            return
        usual = (folder / name for folder in dict.fromkeys(self._folders) for name in INSTRUCTION_FILES)
        paths = filter(os.path.isfile, reversed([*usual, *map(Path, self._listed())]))
        for path in {os.path.realpath(path): path for path in paths}.values():
            with suppress(Refusal):
                document = read_document(path)
                block = brief_block.read_block(document)
                if block:
                    yield document, block

    def any_kept(self) -> bool:
        return any(block.keeping for _, block in self._blocks())

    def any_lapsed(self) -> bool:
        """Whether a kept block holds an entry whose last day is over."""
        from ustht_tui.store.scope import has_lapsed

        return any(b.keeping and has_lapsed("\n".join(b.items), LANGUAGES) for _, b in self._blocks())

    def plan_kept(self) -> Plan:
        """Plan to bring every kept block up to date. One that can't be gets a notice."""
        from ustht_tui.store.brief import make_brief  # most verdicts find no block

        plan = Plan(Message("files.some_change"))
        for document, block in self._blocks():
            keeping = block.keeping
            if keeping:
                try:
                    self.require_fit(document.path)
                    brief = make_brief(self._store, self._review().for_brief(), keeping.budget)
                    brief_block.write_block(plan, document, brief, keeping)
                    plan.summary = Message("upkeep.brief_written", path=document.path)
                except Refusal as refusal:
                    plan.notices.append(refusal.message)
        return plan

    def stale(self) -> Iterator[Problem]:
        """A warning for each block that no longer says what is in force."""
        blocks = list(self._blocks())
        if not (blocks and self._store.exists):
            return
        from ustht_tui.store.brief import make_brief, told_text

        entries = make_brief(self._store, self._review().for_brief()).entries
        language = self._store.dialect.name
        current = {brief_block.item_key(told_text(entry, language)) for entry in entries}
        for document, block in blocks:
            gone = len(set(block.items) - current)
            missing = max(0, len(current - set(block.items)) - block.left_out)
            if gone or missing:
                name = short_path(document.path, self._folders[0])
                stale = Message("brief.stale", gone=gone, missing=missing, name=name)
                yield Problem("warning", stale, document.path, block.line)


def _require_whole(store: Store, path: Path) -> None:
    """Refuse if a dimension can't be read or is in conflict, which would silently change what agents are told."""
    problems = (*store.odd_files, *(problem for file in store.dimension_files() for problem in file.problems))
    for problem in problems:
        if (
            problem.severity == "error"
            and problem.path
            and problem.path.is_relative_to(store.root / "mdbase")
        ):
            place = short_path(problem.path, store.root.parent)
            raise Refusal("brief.incomplete", path=path, place=place, cause=problem.message)

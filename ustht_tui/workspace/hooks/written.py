"""Briefs that are written into files, for agents without hooks: keeping them in step, and noticing when they aren't.

A block says itself that it is kept, so that a teammate's verdicts keep it too.
"""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ustht_tui.agents.tools import INSTRUCTION_FILES
from ustht_tui.files import disk
from ustht_tui.files.diff import short_path
from ustht_tui.files.document import Document, read_document
from ustht_tui.files.plan import Plan
from ustht_tui.messages import LANGUAGES, Message, Problem, Refusal
from ustht_tui.thoughts import brief, brief_block, scope
from ustht_tui.thoughts.store import Store

_LIST = "briefs.json"  # in the user's state folder: the files, besides the usual ones, that a brief was written to


def checked_path(path: Path, store: Store) -> Path:
    """A link in a cloned project must not send the brief to a file that the person didn't name."""
    real, project = Path(os.path.realpath(path)), store.root.parent
    if real.is_relative_to(store.root):
        raise Refusal("upkeep.inside_store", path=path)
    if path.is_relative_to(project) and not real.is_relative_to(project):
        raise Refusal("upkeep.link_leaves_project", path=path, target=real)
    return path


def require_whole(store: Store, path: Path) -> None:
    """A dimension that can't be read, or that git left in conflict, would silently change what agents are told."""
    problems = (*store.odd_files, *(problem for file in store.dimension_files() for problem in file.problems))
    for problem in problems:
        if (
            problem.severity == "error"
            and problem.path
            and problem.path.is_relative_to(store.root / "mdbase")
        ):
            place = short_path(problem.path, store.root.parent)
            raise Refusal("brief.incomplete", path=path, place=place, cause=problem.message)


def _listed(state: Path) -> list[str]:
    with suppress(OSError, ValueError, TypeError):
        return list(map(str, json.loads((state / _LIST).read_bytes())))
    return []


def note_written(state: Path, path: Path) -> None:
    disk.write_state(
        state / _LIST, json.dumps(sorted({*filter(os.path.exists, _listed(state)), str(path)})).encode()
    )


def _documents(store: Store, state: Path) -> Iterator[Document]:
    """Each file with a block, once, although CLAUDE.md is often a link to AGENTS.md."""
    paths = [*(store.root.parent / name for name in INSTRUCTION_FILES), *map(Path, _listed(state))]
    for path in {os.path.realpath(path): path for path in reversed(paths) if os.path.isfile(path)}.values():
        with suppress(Refusal):
            if (document := read_document(path)).may_contain(brief_block.START):
                yield document


def keeping_of(document: Document) -> brief_block.Keeping | None:
    block = brief_block.read_block(document)
    return block.keeping if block else None


def any_kept(store: Store, state: Path) -> bool:
    return any(map(keeping_of, _documents(store, state)))


def any_lapsed(store: Store, state: Path) -> bool:
    """A kept block holds an entry whose last day is over."""
    blocks = filter(None, map(brief_block.read_block, _documents(store, state)))
    return any(block.keeping and scope.has_lapsed("\n".join(block.items), LANGUAGES) for block in blocks)


def plan_kept(store: Store, state: Path) -> Plan:
    plan = Plan(Message("files.some_change"))
    for document in _documents(store, state):
        if keeping := keeping_of(document):
            try:
                require_whole(store, checked_path(document.path, store))
                brief_block.write_block(plan, document, brief.make_brief(store, keeping.budget), keeping)
                plan.summary = Message("upkeep.brief_written", path=document.path)
            except Refusal as refusal:
                plan.notices.append(refusal.message)
    return plan


def stale_briefs(store: Store, state: Path) -> Iterator[Problem]:
    documents = list(_documents(store, state)) if store.exists else []
    entries = brief.make_brief(store).entries if documents else []
    current = {brief_block.item_key(brief.told_text(entry, store.dialect.name)) for entry in entries}
    for document in documents:
        if block := brief_block.read_block(document):
            gone = len(set(block.items) - current)
            missing = max(0, len(current - set(block.items)) - block.left_out)
            if gone or missing:
                name = short_path(document.path, store.root.parent)
                stale = Message("brief.stale", gone=gone, missing=missing, name=name)
                yield Problem("warning", stale, document.path, block.line)

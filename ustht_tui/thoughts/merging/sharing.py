"""What git sees of a store, and how it merges that: the store's `.gitignore` and `.gitattributes`."""

import os
from pathlib import Path

from ustht_tui.files.disk import confine
from ustht_tui.files.document import Document, read_document
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message
from ustht_tui.thoughts.format.layout import ATTRIBUTES, DEFINE, TRAIL, UNION
from ustht_tui.thoughts.store_files import StoreFiles

LEVELS = {"all": [], "approved": ["/raw/", "/ignored/"], "none": ["*"]}
SAYINGS = {"all": "git.sharing_all", "approved": "git.sharing_approved", "none": "git.sharing_none"}
_IGNORE_TITLE = "# Set by `ustht share`"
_ATTRIBUTES_TITLE = "# A merge keeps the lines of both sides, and ustht sorts them out"
_MERGED = ("*.md", DEFINE, TRAIL)
_GIT_SECONDS = 20


def _ignore_file(store: StoreFiles) -> Document:
    confine(store.root / ".gitignore", store.root)
    return read_document(store.root / ".gitignore")


def level_of(store: StoreFiles) -> str:
    lines = {line.strip() for line in _ignore_file(store).lines()}
    return next(level for level in reversed(LEVELS) if lines.issuperset(LEVELS[level]))


def plan_share(store: StoreFiles, level: str) -> Plan:
    """The person's own patterns stay."""
    plan, document = Plan(Message(SAYINGS[level])), _ignore_file(store)
    if level != level_of(store):
        ours = {_IGNORE_TITLE}.union(*LEVELS.values())
        lines = [line for line in document.lines() if line.strip() not in ours]
        lines += [_IGNORE_TITLE, *LEVELS[level]] if LEVELS[level] else []
        if lines:
            plan.edit(document).set_lines(lines)
        else:
            plan.delete(document)
    if level != "none":
        add_attributes(store, plan)
    return plan


def lacks_attributes(store: StoreFiles) -> bool:
    """Whoever has chosen a way to merge keeps it."""
    document = store.document(ATTRIBUTES)
    return not document.problems() and "merge" not in document.text


def add_attributes(store: StoreFiles, plan: Plan) -> None:
    if lacks_attributes(store):
        lines = [_ATTRIBUTES_TITLE, *(f"{pattern} {UNION}" for pattern in _MERGED)]
        plan.edit(store.document(ATTRIBUTES)).append(lines)


def seen_by_git(store: StoreFiles) -> set[Path]:
    """The files that `git add -A` would take, or has."""
    return _listed(store, "--cached", "--others")


def tracked_though_ignored(store: StoreFiles) -> set[Path]:
    return _listed(store, "--cached", "--ignored")


def _listed(store: StoreFiles, *which: str) -> set[Path]:
    """Only git knows all that it ignores. Without git, nothing is."""
    import subprocess

    if not store.checkout:
        return set()
    command = ["git", "-c", "core.fsmonitor=false", "ls-files", "-z", "--exclude-standard", *which]
    try:
        ran = subprocess.run(
            command, cwd=store.root, stdin=subprocess.DEVNULL, capture_output=True, timeout=_GIT_SECONDS
        )
    except (OSError, subprocess.TimeoutExpired):
        return set()
    return {store.root / os.fsdecode(name) for name in ran.stdout.split(b"\0") if name}

"""What git sees of a store, and how it merges that: the store's `.gitignore` files and `.gitattributes`.

The `.gitignore` at the top records the level, and is committed. A checkout or `git clean` can take it away, so
each private folder also has a guard: a `.gitignore` that ignores everything, itself included. Git leaves that alone.
"""

import os
from pathlib import Path

from ustht_tui.files.diff import short_path
from ustht_tui.files.disk import confine, names_in
from ustht_tui.files.document import Document, read_document
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.store.format.layout import ATTRIBUTES, DEFINE, IGNORE_FILE, TRAIL, UNION
from ustht_tui.store.store_files import StoreFiles

ALL = "all"
APPROVED = "approved"
NONE = "none"
PRIVATE_FOLDERS = ("raw", "ignored", "export")  # an export keeps entries that were taken back since
GUARDS = tuple(f"{folder}/{IGNORE_FILE}" for folder in PRIVATE_FOLDERS)
KEEPS_GUARDS = "keeps_guards"  # a plan's note: undoing it leaves the guards that it wrote
LEVELS = {
    ALL: ["# share all: git sees the inbox too"],
    APPROVED: [f"/{folder}/" for folder in PRIVATE_FOLDERS],
    NONE: ["*"],
}
SAYINGS = {ALL: "git.sharing_all", APPROVED: "git.sharing_approved", NONE: "git.sharing_none"}
_IGNORE_TITLE = "# Set by `ustht share`"
_GUARD_LINES = ["# Keeps this folder out of git, until `ustht share all`", "*"]
_ATTRIBUTES_TITLE = "# A merge keeps the lines of both sides, and ustht sorts them out"
_MERGED = ("*.md", DEFINE, TRAIL)


def _read(store: StoreFiles, name: str) -> Document:
    confine(store.root / name, store.root)
    return read_document(store.root / name)


def _lines(store: StoreFiles, name: str) -> set[str]:
    """The lines of an ignore file. One that is a link or can't be read has none, for git too."""
    try:
        return {line.strip() for line in _read(store, name).lines()}
    except Refusal:
        return set()


def recorded_level(store: StoreFiles) -> str | None:
    """The level in the top `.gitignore`. If a merge has left two, the more private one counts."""
    lines = _lines(store, IGNORE_FILE)
    for level in (NONE, APPROVED, ALL):
        if LEVELS[level][0] in lines:
            return level
    return None


def is_guarded(store: StoreFiles) -> bool:
    """Whether `raw/` ignores itself."""
    return "*" in _lines(store, GUARDS[0])


def level_of(store: StoreFiles) -> str:
    """The level that holds in this checkout. A pull that brings `all` doesn't open an inbox that was private."""
    level = recorded_level(store) or APPROVED
    if level == ALL and is_guarded(store):
        return APPROVED
    return level


def plan_share(store: StoreFiles, level: str) -> Plan:
    """Plan to set what git sees: `all`, only what is `approved`, or `none`."""
    plan = Plan(Message(SAYINGS[level]))
    set_level(store, plan, level)
    return plan


def set_level(store: StoreFiles, plan: Plan, level: str) -> None:
    """Record the level, and write or remove the guards. The person's own patterns stay."""
    if level != recorded_level(store):
        document = _read(store, IGNORE_FILE)
        ours = {_IGNORE_TITLE}.union(*LEVELS.values())
        others = [line for line in document.lines() if line.strip() not in ours]
        plan.edit(document).set_lines([*others, _IGNORE_TITLE, *LEVELS[level]])
    if level == ALL:
        _remove_guards(store, plan)
    else:
        _add_guards(store, plan)
    if level != NONE:
        add_attributes(store, plan)


def _add_guards(store: StoreFiles, plan: Plan) -> bool:
    """Add the guards that are missing, and say whether there were any."""
    added = False
    for name in GUARDS:
        if "*" not in _lines(store, name) and _takes_files((store.root / name).parent):
            plan.edit(_read(store, name)).append(_GUARD_LINES)
            added = True
    return added


def _takes_files(folder: Path) -> bool:
    """Whether a folder can be written to or created. If not, it needs no guard, since no thought gets there."""
    if not os.path.lexists(folder):
        return True
    return folder.is_dir() and not folder.is_symlink() and os.access(folder, os.W_OK)


def _remove_guards(store: StoreFiles, plan: Plan) -> None:
    for name in GUARDS:
        if "*" not in _lines(store, name):
            continue
        document = _read(store, name)
        others = [line for line in document.lines() if line.strip() not in _GUARD_LINES]
        if others:
            plan.edit(document).set_lines(others)
        else:
            plan.delete(document)


def keep_private(store: StoreFiles, plan: Plan) -> None:
    """Make a plan that writes to a private folder keep it from git, unless the level is `all`.

    Only guards are written: a new or changed file that git sees could block a pull.
    """
    if level_of(store) == ALL:
        is_first_change = not names_in(store.journal.history.folder)
        if store.checkout and is_first_change:  # someone else may have chosen it
            plan.notices.append(Message("git.inbox_is_shared"))
        return
    was_seen = recorded_level(store) is None and not is_guarded(store)
    if not _add_guards(store, plan):
        return
    plan.notes[KEEPS_GUARDS] = True
    if store.checkout and was_seen:
        plan.notices.append(Message("git.now_private"))
        tracked = _listed(store, "--cached", "--", *PRIVATE_FOLDERS)
        if tracked:
            plan.notices.append(still_tracked(store, tracked, store.root.parent))


def plan_guarding(store: StoreFiles) -> Plan:
    """Plan to keep this checkout's inbox from git, although the recorded level may be `all`."""
    plan = Plan(Message("waiting.stays_private"))
    if level_of(store) == ALL:
        _add_guards(store, plan)
    return plan


def still_tracked(store: StoreFiles, tracked: set[Path], base: Path) -> Message:
    """The notice that says how to make git stop tracking these files, with paths relative to the folder `base`."""
    hidden = {store.root / store.name_of(path).split("/")[0] for path in tracked}
    if store.root / DEFINE in tracked:
        hidden = {store.root}
    paths = " ".join(sorted(short_path(path, base) for path in hidden))
    return Message("git.still_tracked", count=len(tracked), paths=paths)


def lacks_attributes(store: StoreFiles) -> bool:
    """Whether `.gitattributes` names no way to merge. Whoever has chosen one keeps it."""
    document = store.document(ATTRIBUTES)
    return not document.problems() and "merge" not in document.text


def add_attributes(store: StoreFiles, plan: Plan) -> None:
    """Have git merge the store's files by keeping both sides' lines, unless a way to merge is already set."""
    if lacks_attributes(store):
        lines = [_ATTRIBUTES_TITLE, *(f"{pattern} {UNION}" for pattern in _MERGED)]
        plan.edit(store.document(ATTRIBUTES)).append(lines)


def seen_by_git(store: StoreFiles) -> set[Path]:
    """The files that `git add -A` would take, or has."""
    return _listed(store, "--cached", "--others")


def tracked_though_ignored(store: StoreFiles) -> set[Path]:
    return _listed(store, "--cached", "--ignored")


def _listed(store: StoreFiles, *which: str) -> set[Path]:
    """The store's files that `git ls-files` lists with these flags. Outside git there are none."""
    from ustht_tui.files.git_command import read_git  # not on the usual path of `add`

    if not store.checkout:
        return set()
    listed = read_git(store.root, "ls-files", "-z", "--exclude-standard", *which).output
    return {store.root / os.fsdecode(name) for name in listed.split(b"\0") if name}

"""Moving thoughts that git deleted from their backup into this store's inbox."""

from pathlib import Path

from ustht_tui.files.git_command import read_git
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message
from ustht_tui.store.backups.deleted_store import copied_store
from ustht_tui.store.backups.rows import LOST, read_rows
from ustht_tui.store.edit.store_edit import StoreEdit
from ustht_tui.store.entry import Block, Entry, Key
from ustht_tui.store.format import raw
from ustht_tui.store.store import Store

_PLAIN_PATCH = (
    "--patch",
    "-m",  # a stash is a merge, and would show nothing
    "--format=",
    "--text",
    "--no-textconv",
    "--no-ext-diff",
    "--no-color",
    "--unified=0",
)


def plan_rescue(store: Store, backup: Path) -> Plan:
    """Add the thoughts that neither this store nor a commit has. A commit's come with its branch.

    Of a removed worktree, ignored thoughts stay ignored, and approvals that were never committed are asked again.
    """
    by_file = _read(backup)
    committed = _committed(store, list(by_file))
    thoughts = [entry for entries in by_file.values() for entry in entries]
    if backup.name != LOST:
        thoughts += _decided_and_uncommitted(store, backup)
    new = [entry for entry in not_yet_in(store, thoughts) if (entry.time, entry.text) not in committed]
    pending = sum(entry.status != "ignored" for entry in new)
    summary = Message("git.rescued", count=pending)
    if backup.name == LOST:
        summary = Message("git.restored", count=pending)
    elif not pending:
        summary = Message("git.rescued_ignored", count=len(new))
    return plan_putting_back(store, new, summary)


def not_yet_in(store: Store, thoughts: list[Entry]) -> list[Entry]:
    """Those of the thoughts that the store has nowhere."""
    known: set[tuple[str | None, str | None, str]] = set()
    filed: set[Key] = set()  # the skill's sortin leaves no other sign, once its raw file is cleaned away
    for date in {entry.date for entry in thoughts}:
        filed.update(store.filed_on(date))
        for entry in store.entries_on(date, raw.AGENT, raw.OURS, raw.RECORD, raw.IGNORED):
            known.update((date, entry.time, wording) for wording in entry.wordings)
    new = []
    for entry in thoughts:
        # A thought that was rescued from a copy of mdbase has no time.
        lines = {(entry.date, entry.time, entry.text), (entry.date, None, entry.text)}
        if known.isdisjoint(lines) and entry.key not in filed:
            new.append(entry)
    return new


def plan_putting_back(store: Store, new: list[Entry], summary: Message) -> Plan:
    """Add thoughts from elsewhere: the ignored ones to `ignored/`, and all others to the inbox."""
    ignored = [entry for entry in new if entry.status == "ignored"]
    pending = [entry for entry in new if entry.status != "ignored"]
    edits = StoreEdit(store, summary)
    for entry in ignored:
        reason = entry.marks.reason or ""
        edits.add_ignored(entry.text, entry.date, entry.time, entry.dimension, reason, entry.shape)
    added = set()
    for entry in pending:
        edits.put_back(entry)
        if entry.line_key in added:
            edits.note_said_again(entry.date, entry.text)
        added.add(entry.line_key)
    return edits.finish()


def _read(backup: Path) -> dict[str, list[Entry]]:
    """A backup's thoughts, by the file that held them."""
    by_file: dict[str, list[Entry]] = {}
    for row in read_rows(backup):
        text = "\n".join(row.lines).encode(errors="replace").decode()
        entries, _ = raw.parse(text.split("\n"), Block(backup, f"raw/{row.day}.md"), "pending")
        by_file.setdefault(row.file, []).extend(entries)
    return by_file


def _decided_and_uncommitted(store: Store, backup: Path) -> list[Entry]:
    """The ignored thoughts and the entries in force among a backup's copies, but for those that a commit has."""
    copied = copied_store(backup)
    here = {entry.key for entry in store.filed()}
    approved = [entry for entry in copied.filed() if entry.in_force and entry.key not in here]
    entries = [*copied.ignored(), *approved]
    lines = {name: copied.document(name).lines() for name in {entry.block.name for entry in entries}}
    committed = {line.strip() for line in _added_lines(store, list(lines))}
    return [entry for entry in entries if lines[entry.block.name][entry.start].strip() not in committed]


def _committed(store: Store, names: list[str]) -> set[tuple[str | None, str]]:
    """The time and text of each thought that a commit on any branch added to one of these files."""
    entries, _ = raw.parse(_added_lines(store, names), Block(store.root, "raw/committed.md"), "pending")
    return {(entry.time, entry.text) for entry in entries}


def _added_lines(store: Store, names: list[str]) -> list[str]:
    """The lines that a commit on any branch, or the latest stash, added to one of these files."""
    if not names:
        return []
    history = ("log", "--all", "--full-history", "--no-show-signature", *_PLAIN_PATCH)
    patch = read_git(store.root, "--literal-pathspecs", *history, "--", *names).output
    return [line[1:].decode(errors="replace") for line in patch.splitlines() if line.startswith(b"+")]

"""Moving a removed worktree's pending thoughts from their backup into this store's inbox."""

import json
from contextlib import suppress
from pathlib import Path

from ustht_tui.files.document import read_bytes
from ustht_tui.files.git_command import read_git
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message
from ustht_tui.store.edit.store_edit import StoreEdit
from ustht_tui.store.entry import Block, Entry
from ustht_tui.store.format import raw
from ustht_tui.store.store import Store

_MAX_BYTES = 512 * 1024 * 1024
_PLAIN_PATCH = (
    "--patch",
    "--format=",
    "--text",
    "--no-textconv",
    "--no-ext-diff",
    "--no-color",
    "--unified=0",
)


def plan_rescue(store: Store, backup: Path) -> Plan:
    """Add the thoughts that neither this store nor a commit has. A commit's come with its merge."""
    by_file = _read(backup)
    committed = _committed(store, list(by_file))
    thoughts = [entry for entries in by_file.values() for entry in entries]
    known: set[tuple[str | None, str | None, str]] = set()
    for date in {entry.date for entry in thoughts}:
        for entry in store.entries_on(date, raw.AGENT, raw.OURS, raw.RECORD, raw.IGNORED):
            known.update((date, entry.time, wording) for wording in entry.wordings)
    new = [
        entry
        for entry in thoughts
        if (entry.date, entry.time, entry.text) not in known and (entry.time, entry.text) not in committed
    ]
    edits = StoreEdit(store, Message("git.rescued", count=len(new)))
    added = set()
    for entry in new:
        edits.put_back(entry)
        if entry.line_key in added:
            edits.note_said_again(entry.date, entry.text)
        added.add(entry.line_key)
    return edits.finish()


def _read(backup: Path) -> dict[str, list[Entry]]:
    """A backup's thoughts, by the file that held them. A line that can't be read is passed over."""
    by_file: dict[str, list[Entry]] = {}
    for line in (read_bytes(backup, _MAX_BYTES)[0] or b"").splitlines():
        with suppress(ValueError, TypeError, KeyError, RecursionError):
            row = json.loads(line)
            text = "\n".join(row["lines"]).encode(errors="replace").decode()
            entries, _ = raw.parse(text.split("\n"), Block(backup, f"raw/{row['day']}.md"), "pending")
            by_file.setdefault(str(row["file"]), []).extend(entries)
    return by_file


def _committed(store: Store, names: list[str]) -> set[tuple[str | None, str]]:
    """The time and text of each thought that a commit on any branch added to one of these files."""
    if not names:
        return set()
    history = ("log", "--all", "--full-history", "--no-show-signature", *_PLAIN_PATCH)
    patch = read_git(store.root, "--literal-pathspecs", *history, "--", *names).output
    added = [line[1:].decode(errors="replace") for line in patch.splitlines() if line.startswith(b"+")]
    entries, _ = raw.parse(added, Block(store.root, "raw/committed.md"), "pending")
    return {(entry.time, entry.text) for entry in entries}

"""Keeping and reverting edits to the library, as plans. Each refuses what is no longer as it was shown.

A file's *reviewed copy* has its contents as the person last accepted them. A memory is a file with a line in an
*index*, and that line is kept or reverted with it.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from pathlib import Path

from ustht_tui.files.document import Document, read_bytes, read_document
from ustht_tui.files.plan import Plan
from ustht_tui.library.access import require_inside
from ustht_tui.messages import Message, Refusal
from ustht_tui.review.library import copies
from ustht_tui.review.library.copies import Copy
from ustht_tui.review.library.file_edit import FileEdit
from ustht_tui.review.library.index_lines import Index


def plan_keep(changes: Sequence[FileEdit]) -> Plan:
    """Plan to accept the edits. Only the reviewed copies change."""
    plan = Plan(Message("changes.kept", what=_named(changes)))
    for change in changes:
        _require_as_shown(change)
    for index_path, memories in _memories_by_index(changes).items():
        copy = _reviewed(index_path)
        if copy.is_whole:
            now = _index_now(index_path)
            _set_copy(plan, index_path, copy.holding(Index(index_path, copy.data).taking(now, memories)))
    room = copies.room_left(copies.read_table("files"))
    for change in changes:
        for file in change.files:
            copy = Copy.of(file.data, copies.mode_of(file.real))._replace(left_at=file.reviewed.left_at)
            room -= len(copy.data or b"") - len(file.reviewed.data or b"")
            if room < 0:
                copy = copy._replace(data=None)
            _set_copy(plan, file.real, copy)
    return plan


def plan_revert(changes: Sequence[FileEdit]) -> Plan:
    """Plan to put the files back as they were reviewed, with the memories' lines in their indexes."""
    plan = Plan(Message("changes.reverted", what=_named(changes)))
    restored: dict[Path, Copy] = {}
    for change in changes:
        _require_as_shown(change)
        for file in change.files:
            path = Path(file.watched.path)
            if not file.reviewed.is_whole:
                raise Refusal("changes.no_copy", path=change.name)
            if path.is_relative_to(change.base) and not Path.home().is_relative_to(change.base):
                require_inside(path, change.base)
            restored[file.real] = file.reviewed
            if file.kind == "added" and file.is_owner and not change.library_kind.has_index:
                plan.prune(file.real.parent)
    _revert_index_lines(plan, changes, restored)
    for real, copy in restored.items():
        if copy.data is None:
            plan.delete(read_document(real))
        else:
            plan.write_bytes(read_document(real), copy.data, copy.mode)
    return plan


def _revert_index_lines(plan: Plan, changes: Sequence[FileEdit], restored: dict[Path, Copy]) -> None:
    """Add to `restored` each index, as it is to be once these memories' lines are reverted."""
    added = {change.main.real for change in changes if change.kind == "added"}
    for index_path, memories in _memories_by_index(changes, also=added).items():
        copy = restored.get(index_path) or _reviewed(index_path)
        if not copy.is_whole or index_path in added:
            continue
        # The line of a new memory goes even if it was kept on its own.
        reviewed = Index(index_path, Index(index_path, copy.data).without(added))
        if reviewed.document.checksum != copy.checksum:
            _set_copy(plan, index_path, copy.holding(reviewed.document.data))
        now = reviewed if index_path in restored else _index_now(index_path)
        restored[index_path] = copy._replace(data=now.taking(reviewed, memories))


def _named(changes: Sequence[FileEdit]) -> Message | str:
    """What a summary calls the edits: the name of one, or the number of several."""
    if len(changes) != 1:
        return Message("changes.count", count=len(changes))
    return changes[0].place if changes[0].is_bulk else changes[0].name


def _reviewed(real: Path) -> Copy:
    return copies.load(copies.place_of(real)) or Copy()


def _index_now(real: Path) -> Index:
    return Index(real, read_bytes(real)[0])


def _set_copy(plan: Plan, real: Path, copy: Copy) -> None:
    """Plan to make this the file's reviewed copy."""
    place = copies.place_of(real)
    plan.write_bytes(Document(place, read_bytes(place)[0]), copy.to_bytes(), 0o600)


def _memories_by_index(changes: Sequence[FileEdit], also: Collection[Path] = ()) -> dict[Path, set[Path]]:
    """The memories whose lines in their index have changed, and those in `also`, by index."""
    found = defaultdict(set)
    for change in changes:
        if change.index or (change.library_kind.has_index and change.main.real in also):
            found[Path(change.main.watched.owner)].add(change.main.real)
    return found


def _require_as_shown(change: FileEdit) -> None:
    """Refuse if a file of the edit, or its line in the index, has changed again since the row was made."""
    has_changed = any(read_bytes(file.real)[0] != file.data for file in change.files)
    if change.index:
        has_changed |= _index_now(change.index.real).lines_of(change.main.real) != change.index.now
    if has_changed:
        raise Refusal("changes.moved_on", path=change.name)

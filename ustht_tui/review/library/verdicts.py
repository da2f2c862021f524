"""Keeping and reverting, as plans. Each refuses what is no longer as it was shown."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from ustht_tui.files.document import Document, read_bytes, read_document
from ustht_tui.files.plan import Plan
from ustht_tui.library.access import require_inside
from ustht_tui.messages import Message, Refusal
from ustht_tui.review.change import FileEdit
from ustht_tui.review.library import copies
from ustht_tui.review.library.copies import Copy
from ustht_tui.review.library.index_lines import Index


def plan_keep(changes: Sequence[FileEdit]) -> Plan:
    """Only the reviewed copies change."""
    plan = Plan(Message("changes.kept", what=_named(changes)))
    for change in changes:
        _require_as_shown(change)
    for real, memories in _by_index(changes).items():
        copy, now = _reviewed(real), Index(real, read_bytes(real)[0])
        if copy.is_whole:
            _set_copy(plan, real, copy.holding(Index(real, copy.data).taking(now, memories)))
    room = copies.MAX_TOTAL_BYTES - sum(row.get("size", 0) for row in copies.read_table("files").values())
    for file in (file for change in changes for file in change.files):
        copy = Copy.of(file.data, copies.mode_of(file.real))
        room -= len(copy.data or b"") - len(file.reviewed.data or b"")
        _set_copy(plan, file.real, copy if room >= 0 else copy._replace(data=None))
    return plan


def plan_revert(changes: Sequence[FileEdit]) -> Plan:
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
            if file.kind == "added" and change.source != "memory" and file.watched.owner == str(file.real):
                plan.prune(file.real.parent)
    new = {change.files[0].real for change in changes if change.kind == "added"}
    for real, memories in _by_index(changes, new).items():
        copy = restored.get(real) or _reviewed(real)
        if copy.is_whole and real not in new:
            # The line of a new memory goes even if it was kept on its own.
            reviewed = Index(real, Index(real, copy.data).without(new))
            if reviewed.document.checksum != copy.checksum:
                _set_copy(plan, real, copy.holding(reviewed.document.data))
            now = reviewed if real in restored else Index(real, read_bytes(real)[0])
            restored[real] = copy._replace(data=now.taking(reviewed, memories))
    for real, copy in restored.items():
        if copy.data is None:
            plan.delete(read_document(real))
        else:
            plan.write_bytes(read_document(real), copy.data, copy.mode)
    return plan


def _named(changes: Sequence[FileEdit]) -> Message | str:
    if len(changes) == 1:
        return changes[0].place if changes[0].is_bulk else changes[0].name
    return Message("changes.count", count=len(changes))


def _reviewed(real: Path) -> Copy:
    return copies.load(copies.place_of(real)) or Copy()


def _set_copy(plan: Plan, real: Path, copy: Copy) -> None:
    place = copies.place_of(real)
    plan.write_bytes(Document(place, read_bytes(place)[0]), copy.to_bytes(), 0o600)


def _by_index(changes: Sequence[FileEdit], also: set[Path] | None = None) -> dict[Path, set[Path]]:
    found = defaultdict(set)
    for change in changes:
        main = change.files[0]
        if change.index or (change.source == "memory" and main.real in (also or ())):
            found[Path(main.watched.owner)].add(main.real)
    return found


def _require_as_shown(change: FileEdit) -> None:
    moved = any(read_bytes(file.real)[0] != file.data for file in change.files)
    if change.index:
        now = Index(change.index.real, read_bytes(change.index.real)[0])
        moved |= now.lines_of(change.files[0].real) != change.index.now
    if moved:
        raise Refusal("changes.moved_on", path=change.name)

"""The slow path of a hook: finding the project, reading its store, and saving the result for later calls."""

import os
from pathlib import Path

from ustht_tui import system
from ustht_tui.config.places import ledger_path, personal_ledger, personal_link, waiting_root
from ustht_tui.config.settings import user_config
from ustht_tui.features.changes import mdbase
from ustht_tui.features.conversations import relevant
from ustht_tui.features.guards import armed
from ustht_tui.features.recall import queries
from ustht_tui.features.recall.index import Index
from ustht_tui.features.recall.stamps import stamp_of
from ustht_tui.features.resort import suggestions
from ustht_tui.files.git import find_checkout
from ustht_tui.hook import prepared
from ustht_tui.hook.prepared import Places, Prepared
from ustht_tui.messages import Message
from ustht_tui.review.answers import REJECTED_PROPOSALS
from ustht_tui.session import acceptance, capture_queue
from ustht_tui.session.location import Location
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import restore_and_back_up
from ustht_tui.session.waiting_store import put_in_place
from ustht_tui.store.backups import backup
from ustht_tui.store.format import raw, stamps
from ustht_tui.store.format.layout import DEFINE, INDEX
from ustht_tui.store.locate import find_project, working_start
from ustht_tui.store.store import Store
from ustht_tui.store.store_files import FOLDER
from ustht_tui.store.waiting_place import owner_of
from ustht_tui.text.terms import listed


def has_store(folder: str) -> bool:
    store = Location(Path(folder)).store
    return store.exists and not store.is_waiting


def places_of(location: Location) -> Places:
    checkout = find_checkout(location.folder)
    return Places(
        start=str(location.start),
        folder=str(location.folder),
        project=str(location.project),
        state=str(location.state),
        store_state=str(location.store.journal.state),
        repository=system.real_path(checkout.common_dir) if checkout else "",
        in_checkout=os.path.relpath(location.folder, checkout.top) if checkout else "",
        store_left_out=location.settings.store_left_out,
    )


def prepare(session: Session, origin: str, current: str, began: int, notices: list[Message]) -> Prepared:
    """Catch up with what the store is owed, and work out the facts. The session has read its store.

    They are saved unless a file changed after `began`, in nanoseconds, which is before anything was read.
    """
    day = stamps.today()
    earlier = len(session.notices)
    put_in_place(session)
    notices += session.notices[earlier:]
    notices += restore_and_back_up(session)
    capture_queue.flush(session)
    index = Index.of(session)
    summary = queries.summary(index)
    facts = Prepared(
        places_of(session),
        version=summary.version,
        language=session.store.dialect.name,
        instant=session.store.define.instant and session.store.define.skill,
        scoped=_scoped(index) if summary.has_globs else {},
        waiting=_waiting(session),
        filler=sorted(listed("common") | listed("chatter")),
        guards=[
            armed.row_of(one.id, one.globs, guard) for one in queries.guarded(index) for guard in one.guards
        ],
    )
    watched = [*summary.paths, *map(str, _watched(session)), *map(str, _behind_waiting(session.store, day))]
    landmarks = _landmarks(session, origin, current)
    stamp = stamp_of(watched, prepared.context_of(origin, current, day, landmarks), read_at=began)
    is_owed = capture_queue.paths(session.state) or backup.left_behind(session.store)
    is_same_project = find_project(working_start(origin, current)) == session.project
    if stamp and is_same_project and not is_owed:
        prepared.save(origin, current, facts, stamp, watched, landmarks)
    return facts


def prepare_without_rules(location: Location, origin: str, current: str, began: int) -> None:
    """Save that the project has no store that is switched on, so that later calls of tools needn't look."""
    store = location.store
    behind = [
        ledger_path(store.review_state),
        store.root / DEFINE,
        personal_link(),
        *acceptance.deciding_files(location.project),
        *_switches_above(location),
    ]
    watched = list(map(str, behind))
    landmarks = _landmarks(location, origin, current)
    stamp = stamp_of(watched, prepared.context_of(origin, current, stamps.today(), landmarks), read_at=began)
    if stamp:
        prepared.save(origin, current, Prepared(places_of(location)), stamp, watched, landmarks)


def _scoped(index: Index) -> dict[str, dict[str, str]]:
    scoped: dict[str, dict[str, str]] = {}
    for entry in queries.in_force(index, with_globs=True):
        marks = scoped.setdefault(entry.globs or "", {})
        marks[relevant.mark_key(entry)] = relevant.mark_of(entry)
    return scoped


def _waiting(session: Session) -> dict[str, int]:
    """How much waits for review, of each kind that has any."""
    store = session.read_store()
    counts = {"thoughts": len(store.pending()), "changes": len(mdbase.waiting(session))}
    for part in session.each_store()[1:]:
        part.read_store()
        counts["changes"] += len(mdbase.waiting(part))
    if suggestions.path_of(store).exists():
        from ustht_tui.features.resort.gathering import rejected_keys

        counts["proposals"] = len(list(suggestions.waiting(store, rejected_keys(session))))
    return {kind: count for kind, count in counts.items() if count}


def _behind_waiting(store: Store, today: str) -> list[Path]:
    """The files, besides mdbase, in which something can come to wait or be decided."""
    names = ["raw", *store.names_on(today, raw.AGENT, raw.OURS)]
    for day in store.days():
        names += store.open_names(day)
    return [
        *(store.root / name for name in names),
        suggestions.path_of(store),
        REJECTED_PROPOSALS.path(store),
    ]


def _watched(location: Location) -> list[Path]:
    """The files, besides those that the index follows, whose change calls for preparing again."""
    store = location.store
    return [
        ledger_path(store.review_state),
        personal_ledger(),
        store.root / DEFINE,
        store.root / INDEX,
        user_config(),
        store.root / "config.toml",
        capture_queue.folder_in(location.state),
        *backup.paths_behind(store),
        *acceptance.deciding_files(location.project),
        *_switches_above(location),
    ]


def _switches_above(location: Location) -> list[Path]:
    """Where the person switches the project off. Outside git, a folder above may so become the project."""
    if not location.store.is_waiting:
        return [waiting_root(owner_of(location.project)) / DEFINE]
    return [waiting_root(folder) / DEFINE for folder in (location.start, *location.start.parents)]


def _landmarks(location: Location, origin: str, current: str) -> list[str]:
    """Each place where a store or a repository could change which project the two folders belong to."""
    starts = [Path(origin), Path(current)]
    for start in list(starts):
        if start.is_relative_to(location.folder):  # a worktree may borrow the store of its twin
            starts.append(location.project / start.relative_to(location.folder))
    found = set()
    for start in starts:
        for folder in (start, *start.parents):
            found.update([str(folder / FOLDER), str(folder / ".git")])
    return sorted(found)

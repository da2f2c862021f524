"""Proposals to bring imported entries in line with their documents."""

from collections.abc import Iterator, Set
from functools import partial
from typing import Literal

from ustht_tui.features.importing.drift import Drift
from ustht_tui.features.importing.filing import scope_key
from ustht_tui.features.importing.following import Follower
from ustht_tui.features.importing.sources import as_mark, from_mark
from ustht_tui.messages import Message
from ustht_tui.review.answers import IMPORTED_WORDINGS
from ustht_tui.review.proposal import EntryEdit, Proposal
from ustht_tui.store.edit.store_edit import StoreEdit
from ustht_tui.store.edit.verdicts import reword
from ustht_tui.store.entry import Entry, make_id
from ustht_tui.store.format import filed, stamps
from ustht_tui.store.merging.trail import STRUCK
from ustht_tui.store.store import Store
from ustht_tui.text.judging.identity import identity_key
from ustht_tui.text.judging.keys import key_of


def from_sources(store: Store, rejected: Set[str]) -> Iterator[Proposal]:
    """A proposal for each imported entry whose document changed, moved, went away or was superseded."""
    for drift in Follower(store).drifts():
        if drift and drift.key not in rejected:
            yield _proposal(drift)


def _proposal(drift: Drift) -> Proposal:
    entry = drift.entry
    kind: Literal["update", "deprecate"] = "update"
    title = f"{entry.text} → {drift.text or drift.source}"
    if drift.text:
        edit = EntryEdit(Message("upkeep.kind_update"), partial(_update, text=drift.text))
    elif drift.source:
        edit = EntryEdit(Message("upkeep.kind_update"), partial(_point_to, source=drift.source))
    elif drift.paths is not None:
        title = f"{entry.text} → {', '.join(drift.paths) or '**'}"
        edit = EntryEdit(Message("upkeep.kind_update"), partial(_rescope, paths=drift.paths))
    else:
        kind = "deprecate"
        title = entry.text
        edit = EntryEdit(Message("upkeep.kind_deprecate"), _strike)
    return Proposal(
        kind, (entry,), drift.why, safe=False, key=drift.key, title=title, sure=drift.sure, edit=edit
    )


def _strike(edits: StoreEdit, entry: Entry, successor: str | None = None) -> None:
    """Deprecate the entry, or mark it as superseded by the entry with the id `successor`."""
    lines = filed.with_marks(edits.lines_of(entry), retired=stamps.today(), superseded_by=successor)
    edits.rewrite(entry, lines)
    edits.note_step(entry, entry.text, STRUCK)


def _update(edits: StoreEdit, entry: Entry, text: str) -> None:
    """File the document's new wording in the entry's place. The old wording stays as history."""
    assert entry.dimension
    today = stamps.today()
    new_id = make_id(today, text)
    filed_ids = edits.plan.result.setdefault("ids", [])
    _strike(edits, entry, new_id)
    if new_id in filed_ids:  # the parts of a split entry share their successor
        return
    filed_ids.append(new_id)
    shape = entry.shape._replace(original=None)
    lines = filed.new_lines(text, edits.dialect, entry.marks.source, shape=shape)
    edits.file(entry.dimension, (today, text), lines, entry.marks.state)
    IMPORTED_WORDINGS.read(edits.store).update(edits.plan, [key_of(identity_key(text))])


def _rescope(edits: StoreEdit, entry: Entry, paths: tuple[str, ...]) -> None:
    """Give the entry its document's new globs."""
    reword(edits, entry, [entry.text], entry.shape._replace(paths=paths))
    key = scope_key(from_mark(entry.marks.source or ""), paths)
    IMPORTED_WORDINGS.read(edits.store).update(edits.plan, [key])


def _point_to(edits: StoreEdit, entry: Entry, source: str) -> None:
    """Make the entry's source mark name another file."""
    first, *following = edits.lines_of(entry)
    first = first.replace(f"{entry.marks.source}]", f"{as_mark(source)}]", 1)
    edits.rewrite(entry, [first, *following])

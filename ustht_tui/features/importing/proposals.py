"""Resort's proposals for entries that their source has left behind."""

from collections.abc import Iterator, Set
from functools import partial

from ustht_tui.features.importing.filing import memory_of
from ustht_tui.features.importing.following import Follower
from ustht_tui.features.importing.sources import as_mark
from ustht_tui.features.resort.model import OwnEdit, Proposal
from ustht_tui.messages import Message
from ustht_tui.store.edit.store_edit import StoreEdit
from ustht_tui.store.entry import Entry, make_id
from ustht_tui.store.format import filed, stamps
from ustht_tui.store.merging.trail import STRUCK
from ustht_tui.store.store import Store
from ustht_tui.text.judging.compare import identity_key
from ustht_tui.text.judging.keys import key_of


def from_sources(store: Store, dismissed: Set[str]) -> Iterator[Proposal]:
    for drift in Follower(store).drifts():
        if not drift or drift.key in dismissed:
            continue
        entry, new = drift.entry, drift.text or drift.source
        if drift.text:
            edit = OwnEdit(Message("upkeep.kind_update"), partial(_update, text=drift.text))
        elif drift.source:
            edit = OwnEdit(Message("upkeep.kind_update"), partial(_point_to, source=drift.source))
        else:
            edit = OwnEdit(Message("upkeep.kind_deprecate"), _strike)
        title = f"{entry.text} → {new}" if new else entry.text
        yield Proposal(
            "update" if new else "deprecate",
            (entry,),
            drift.why,
            False,
            drift.key,
            title,
            sure=drift.sure,
            edit=edit,
        )


def _strike(edits: StoreEdit, entry: Entry, successor: str | None = None) -> None:
    edits.rewrite(
        entry, filed.with_marks(edits.lines_of(entry), retired=stamps.today(), superseded_by=successor)
    )
    edits.note_step(entry, entry.text, STRUCK)


def _update(edits: StoreEdit, entry: Entry, text: str) -> None:
    """The old wording stays as history."""
    assert entry.dimension
    today, shape = stamps.today(), entry.shape._replace(original=None)
    new_id, filed_ids = make_id(today, text), edits.plan.result.setdefault("ids", [])
    _strike(edits, entry, new_id)
    if new_id not in filed_ids:  # the parts of a split entry share their successor
        filed_ids.append(new_id)
        lines = filed.new_lines(text, edits.dialect, entry.marks.source, shape=shape)
        edits.file(entry.dimension, today, lines, entry.marks.state)
        edits.plan.edit(memory_of(edits.store), "derived").append([key_of(identity_key(text))])


def _point_to(edits: StoreEdit, entry: Entry, source: str) -> None:
    first, *following = edits.lines_of(entry)
    edits.rewrite(entry, [first.replace(f"{entry.marks.source}]", f"{as_mark(source)}]", 1), *following])

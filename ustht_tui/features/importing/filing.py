"""Filing candidates word for word, each with its source."""

from collections.abc import Sequence
from typing import NamedTuple

from ustht_tui.features.importing.sources import as_mark
from ustht_tui.files.disk import confine
from ustht_tui.files.document import Document, read_document
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message
from ustht_tui.store.edit.store_edit import StoreEdit
from ustht_tui.store.edit.verdicts import target_dimension
from ustht_tui.store.entry import make_id
from ustht_tui.store.format import filed, stamps
from ustht_tui.store.store import Store
from ustht_tui.text.judging.compare import identity_key
from ustht_tui.text.judging.keys import key_of
from ustht_tui.text.secrets import is_withheld
from ustht_tui.text.withheld import held_notices


class Candidate(NamedTuple):
    text: str
    source: str  # the file's path inside the project
    line: int
    dimension: str
    passed: Message | None = None  # why it is imported only if the person asks for it


def memory_of(store: Store) -> Document:
    """Hashes of what was imported. They change in the import's own plan, so that undo takes them back too."""
    path = store.journal.state / "imported"
    confine(path, store.root)
    return read_document(path)


def known_wordings(store: Store) -> set[str]:
    return {identity_key(text) for entry in store.entries() for text in entry.wordings}


def plan_import(store: Store, candidates: Sequence[Candidate], *, secrets: bool = False) -> Plan:
    """Likely secrets and invisible text are held back unless `secrets` allows them."""
    edits, known, today = (
        StoreEdit(store, Message("upkeep.nothing_to_import")),
        known_wordings(store),
        stamps.today(),
    )
    homes = {name: target_dimension(store, name) for name in {c.dimension for c in candidates}}
    ids, hashes, sources, held = [], [], set(), []
    for text, source, line, dimension, _ in candidates:
        if (key := identity_key(text)) in known:
            continue
        known.add(key)
        if not secrets and is_withheld(text):
            held.append((f"{source}:{line}", text))
            continue
        lines = filed.new_lines(text, edits.dialect, as_mark(source))
        edits.file(homes[dimension], today, lines)
        ids.append(make_id(today, text))
        hashes.append(key_of(key))
        sources.add(source)
    if ids:
        edits.plan.edit(memory_of(store), "derived").append(hashes)
        edits.plan.summary = Message("upkeep.imported", count=len(ids), files=len(sources))
    edits.plan.notices += held_notices(held, "upkeep.import_held", "invisible.import_held")
    edits.plan.result.update(imported=len(ids), ids=ids, held=[place for place, _ in held])
    return edits.finish()

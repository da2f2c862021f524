"""Unchanged copies of mdbase in `export/`."""

from ustht_tui.files.disk import confine
from ustht_tui.files.document import read_document
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message
from ustht_tui.store.edit.verdicts import known_dimension
from ustht_tui.store.format.layout import INDEX
from ustht_tui.store.merging.sharing import keep_private
from ustht_tui.store.store import Store


def export(store: Store, dimension: str | None = None) -> Plan:
    """Copy one dimension, or all of them with the index. The layout is kept, so the index's links work."""
    if dimension is None:
        names = [name for name in (INDEX, *store.dimension_names()) if name in store.files]
    else:
        names = [file.name for file in store.dimension_files(known_dimension(store, dimension))]
    plan = Plan(Message("thoughts.exported", count=len(names), path=store.root / "export"))
    keep_private(store, plan)
    targets = [store.root / "export" / name.removeprefix("mdbase/") for name in names]
    for name, target in zip(names, targets, strict=True):
        source = store.document(name)
        if source.refusal:
            raise source.refusal
        confine(target, store.root)
        plan.write_bytes(read_document(target), source.data)
    plan.result["files"] = targets
    return plan

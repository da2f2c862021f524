"""The pending thoughts that an agent reworded, split or scoped. A typed `/ustht sortin` doesn't approve its words.

Each is an empty file in the store's `.tui/`, named by the thought's id, so that it can be written in a sandbox.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from ustht_tui.files import disk
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Refusal
from ustht_tui.store.entry import Entry
from ustht_tui.store.format.layout import is_raw_file
from ustht_tui.store.format.shape import Shape
from ustht_tui.store.store import Store

_FOLDER = "reworded"


def replaces_raw_lines(store: Store, plan: Plan) -> bool:
    """Whether a plan takes a line out of the inbox's files, as any rewording does. A capture doesn't."""
    changes = (change for change in plan.changes if is_raw_file(store.name_of(change.path)))
    return any(length for change in changes for _, length, _ in change.edits)


def _pending(store: Store) -> set[tuple[str, Shape]]:
    """What the pending thoughts say. Keywords don't count: the agent is asked for them, and they are never told."""
    return {(entry.id, entry.shape._replace(keywords=())) for entry in store.pending()}


@contextmanager
def noting(store: Store) -> Iterator[None]:
    """A context for applying an agent's plan, which notes the thoughts that it puts in the place of pending ones."""
    before = _pending(store)
    yield
    after = _pending(store)
    if not before - after:
        return
    folder = store.journal.state / _FOLDER
    with suppress(OSError, Refusal):
        disk.confine(folder / "id", store.root)
        for id, _ in after - before:
            disk.write_state(folder / id, b"")


def as_the_person_left_them(store: Store, commands: Sequence[str]) -> list[Entry]:
    """The pending thoughts, without those that an agent reworded, unless a typed command names them."""
    named = tuple(re.findall(r"\b[0-9a-f]{4,}\b", " ".join(commands).lower()))
    reworded = {id for id in disk.names_in(store.journal.state / _FOLDER) if not id.startswith(named)}
    return [entry for entry in store.pending() if entry.id not in reworded]

"""Filing candidates word for word, each with its source."""

from collections.abc import Sequence
from typing import NamedTuple

from ustht_tui.features.importing.sources import as_mark
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message
from ustht_tui.review.answers import IMPORTED_WORDINGS
from ustht_tui.store.edit.store_edit import StoreEdit
from ustht_tui.store.edit.verdicts import target_dimension
from ustht_tui.store.entry import make_id
from ustht_tui.store.format import filed, stamps
from ustht_tui.store.format.names import PLANS
from ustht_tui.store.format.shape import Shape
from ustht_tui.store.store import Store
from ustht_tui.text.judging.identity import Wordings, identity_key
from ustht_tui.text.judging.keys import key_of
from ustht_tui.text.secrets import is_withheld
from ustht_tui.text.withheld import held_notices


class Candidate(NamedTuple):
    """A statement of a document that could be imported, and where it would go."""

    text: str
    source: str  # the file's path inside the project
    line: int
    dimension: str
    passed: Message | None = None  # why it is imported only if the person asks for it
    paths: tuple[str, ...] = ()  # the globs that its document is for
    guess: str = ""  # the dimension that was suggested for it
    is_widened: bool = False  # its paths are those of several documents

    @property
    def is_undecided(self) -> bool:
        """Whether it is passed over because its decision record is only proposed."""
        return self.passed is not None and self.passed.code == "imports.undecided"

    @property
    def has_lapsed(self) -> bool:
        """Whether it is passed over because its decision record isn't in force: only proposed, or withdrawn."""
        return self.passed is not None and self.passed.code != "imports.no_cue"


def scope_key(source: str, paths: Sequence[str]) -> str:
    """The hash by which it is remembered that these globs were a document's, and not the person's choice."""
    return key_of("paths", source, *paths)


def known_wordings(store: Store) -> Wordings:
    """Every wording in the store, whatever its entry's status."""
    return Wordings(text for entry in store.entries() for text in entry.wordings)


def plan_import(store: Store, candidates: Sequence[Candidate], *, secrets: bool = False) -> Plan:
    """File the candidates that the store doesn't have, and remember them in the same plan, so that undo forgets them.

    Likely secrets and invisible text are held back unless `secrets` allows them.
    """
    edits = StoreEdit(store, Message("upkeep.nothing_to_import"))
    known = known_wordings(store)
    today = stamps.today()
    names = {candidate.dimension for candidate in candidates}
    dimensions = {name: target_dimension(store, name) for name in names}
    ids = []
    hashes = []
    sources = set()
    held = []  # the place and the text of each
    for candidate in candidates:
        key = identity_key(candidate.text)
        if candidate.text in known:
            continue
        known.add(candidate.text)
        if not secrets and is_withheld(candidate.text):
            held.append((f"{candidate.source}:{candidate.line}", candidate.text))
            continue
        guessed = candidate.dimension == candidate.guess == PLANS  # only a document's own marks make a task
        shape = Shape(paths=candidate.paths, guessed=guessed)
        lines = filed.new_lines(candidate.text, edits.dialect, as_mark(candidate.source), shape)
        edits.file(dimensions[candidate.dimension], (today, candidate.text), lines)
        ids.append(make_id(today, candidate.text))
        hashes.append(key_of(key))
        if not candidate.is_widened:
            hashes.append(scope_key(candidate.source, candidate.paths))
        sources.add(candidate.source)
    if ids:
        IMPORTED_WORDINGS.read(store).update(edits.plan, hashes)
        edits.plan.summary = Message("upkeep.imported", count=len(ids), files=len(sources))
    edits.plan.notices += held_notices(held, "upkeep.import_held", "invisible.import_held")
    edits.plan.result.update(imported=len(ids), ids=ids, held=[place for place, _ in held])
    return edits.finish()

"""A drift: how an imported entry differs from its document. These checks compare what was read, and open no file.

An entry's *places* are the statements of the document that have its wording.
"""

from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import NamedTuple

from ustht_tui.features.importing.sources import (
    SourceDocument,
)
from ustht_tui.messages import Message
from ustht_tui.store.entry import Entry, too_long
from ustht_tui.text.documents.statements import Statement
from ustht_tui.text.documents.succession import names_of
from ustht_tui.text.judging.keys import key_of
from ustht_tui.text.secrets import is_withheld

ALIKE = 0.55  # of their characters, for one wording to pass for a revision of another


class Drift(NamedTuple):
    """How an entry and its document have come apart.

    With a new `text`, `source` or `paths` the entry can be updated; with none, only deprecated.
    """

    entry: Entry
    why: Message
    text: str | None = None
    source: str | None = None
    sure: bool = True
    paths: tuple[str, ...] | None = None

    @property
    def can_update(self) -> bool:
        return bool(self.text or self.source) or self.paths is not None

    @property
    def key(self) -> str:
        """The key of its proposal. It changes with the document, so a rejection holds only until then."""
        new = (self.text or "", self.source or "", *(self.paths or ()))
        return key_of("source", self.why.code, self.entry.id, *new)


class Replacement(NamedTuple):
    """Lines of one document that another supersedes."""

    lines: range
    by: str  # the other's file name
    partly: bool


def deciding_statements(document: SourceDocument) -> list[Statement]:
    """The statements that decide something."""
    return [statement for statement in document.statements if statement.kind != "passed"]


def _is_withdrawn(statement: Statement) -> bool:
    """Whether the statement's decision record was rejected or replaced. One that is only proposed is not."""
    return statement.lapsed is not None and not statement.lapsed.is_undecided


def new_statements(
    document: SourceDocument, before: SourceDocument | None, in_store: set[Statement]
) -> dict[str, Statement]:
    """By text, the statements that no entry came from, that aren't withdrawn, and that weren't there `before`."""
    new = {}
    for statement in document.statements:
        if statement in in_store or _is_withdrawn(statement):
            continue
        if not before or not before.origins(statement.text):
            new[statement.text] = statement
    return new


def revision_of(old: str, new: dict[str, Statement]) -> Statement | None:
    """The new statement that is most like the old wording, or else has its words under another heading."""
    closest = get_close_matches(old, new, n=1, cutoff=ALIKE)
    if closest:
        return new[closest[0]]
    return next((statement for statement in new.values() if old.endswith(statement.own)), None)


def only_decision(document: SourceDocument, new: dict[str, Statement]) -> Statement | None:
    """The document's decision, if it has just one and that is new."""
    deciding = deciding_statements(document)
    if len(deciding) != 1:
        return None
    return new.get(deciding[0].text)


def completed(entry: Entry, name: str, places: list[Statement]) -> Drift | None:
    """A drift if the entry has only the sentence that announces commands, and the document has the commands too."""
    if not places or not all(place.opening and entry.text.endswith(place.opening) for place in places):
        return None
    whole = places[0]
    if is_withheld(whole.text) or too_long(whole.text):
        return None
    return Drift(entry, Message("imports.changed", source=f"{name}:{whole.line}"), whole.text)


def rescoped(entry: Entry, name: str, globs: tuple[str, ...]) -> Drift:
    why = Message("imports.for_all_files", source=name)
    if globs:
        why = Message("imports.for_other_files", source=name, globs=", ".join(globs))
    return Drift(entry, why, paths=globs)


def withdrawn(entry: Entry, name: str, places: list[Statement]) -> Drift | None:
    """A drift if the entry stands only in decision records that were rejected or replaced.

    A record that is only proposed gives none, since the person imported it on purpose.
    """
    if not places or not all(map(_is_withdrawn, places)):
        return None
    record = places[0].lapsed
    assert record
    return Drift(entry, Message("imports.lapsed", source=name, status=record.status))


def superseded(
    entry: Entry, name: str, places: list[Statement], replacements: list[Replacement]
) -> Drift | None:
    """A drift if another document supersedes every place of the entry."""
    for lines, by, partly in replacements:
        if places and all(place.line in lines for place in places):
            code = "imports.partly" if partly else "imports.replaced"
            return Drift(entry, Message(code, source=name, by=by), sure=not partly)
    return None


def replacements_in(
    file: Path, document: SourceDocument, siblings: dict[Path, SourceDocument]
) -> Iterator[Replacement]:
    """The parts of a document that the documents of its folder, itself included, say that they supersede."""
    lines_by_name = names_of(file.name, document.lines)
    for path, sibling in siblings.items():
        for claim in sibling.claims:
            lines = lines_by_name.get(claim.name)
            if not lines:
                continue
            names_itself = sibling is document and claim.line in lines
            if not names_itself:
                yield Replacement(lines, path.name, claim.partly)

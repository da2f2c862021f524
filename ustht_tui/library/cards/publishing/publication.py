"""What publishing does to a library's files, wherever that library is."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ustht_tui.files import disk
from ustht_tui.files.plan import Plan
from ustht_tui.library.access import as_document, require_no_link
from ustht_tui.library.cards.card import Card, utc_today
from ustht_tui.library.cards.checks import problems_in
from ustht_tui.library.cards.lifecycle import retirement
from ustht_tui.library.cards.location import CardLibrary
from ustht_tui.library.cards.publishing.edits import NO_CHANGES, Changes
from ustht_tui.library.cards.publishing.shape import Conventions
from ustht_tui.library.cards.registry import Registry
from ustht_tui.library.cards.stats import Counts, Stats
from ustht_tui.messages import Message, Problem, Refusal


class Unfit(Refusal):
    """A draft has errors."""

    def __init__(self, draft: Card, problems: list[Problem]) -> None:
        errors = [problem for problem in problems if problem.severity == "error"]
        super().__init__("publish.unfit", id=draft.id, count=len(errors), first=errors[0].message)
        self.problems = problems


class Placed(NamedTuple):
    draft: Card
    card: Card  # as it will be, and where
    replaced: Card | None
    conversion: Message | None


class Publication:
    """Raises Unfit, so that nothing unchecked can be planned."""

    def __init__(self, drafts: Sequence[Card], library: CardLibrary, changes: Changes = NO_CHANGES) -> None:
        self.library, self.changes = library, changes
        self.cards = library.cards()
        self._conventions = Conventions(library, self.cards)
        self.warnings: list[Problem] = []
        self.placed = [self._place(draft) for draft in drafts]
        standing = {card.path: card for card in (*self.cards, *(placed.card for placed in self.placed))}
        self.superseded = [
            (card, draft.id)
            for draft in drafts
            for card in standing.values()
            if card.id in draft.listed("supersedes") and card.id != draft.id and card.status != "retired"
        ]

    def _place(self, draft: Card) -> Placed:
        problems = problems_in(self._conventions.checklist(draft))
        if any(problem.severity == "error" for problem in problems):
            raise Unfit(draft, problems)
        self.warnings += problems
        # The draft must go at the end, so whatever would stop that is found before anything is pushed.
        require_no_link(draft.path)
        disk.writable_mode(draft.path)
        namesakes = [card for card in self.cards if card.id == draft.id]
        if any(card.path.resolve() == draft.path.resolve() for card in namesakes):
            raise Refusal("publish.inside_library", path=draft.path)
        path = namesakes[0].path if namesakes else self.library.folder / f"{draft.id}.md"
        if not namesakes and self.library.read(path).exists:
            raise Refusal("publish.path_taken", path=path)
        shaped, conversion = self._conventions.shaped(draft)
        card = Card(as_document(path, shaped.published_lines(utc_today())))
        return Placed(draft, card, next(iter(namesakes), None), conversion)

    @property
    def is_done(self) -> bool:
        """The library has all of it already."""
        replaced = {id for placed in self.placed for id in placed.draft.listed("supersedes")}
        retired = {card.id for card in self.cards if card.status == "retired"} & replaced
        drafts = (placed.draft for placed in self.placed if placed.draft.id not in retired)
        return self.changes == NO_CHANGES and all(map(self._conventions.holds, drafts))

    def cards_after(self) -> dict[Path, Card]:
        """Those that it writes."""
        after = {placed.card.path: placed.card for placed in self.placed}
        edits = [(path, values) for path, values in self.changes.fields.items() if path not in after]
        edits += [(card.path, retirement(card, successor)) for card, successor in self.superseded]
        for path, values in edits:
            card = after.get(path) or Card(self.library.read(path))
            after[path] = Card(as_document(path, card.with_fields(**values)))
        return after

    def plan(self) -> Plan:
        """Leaves the drafts alone: when they go depends on the library."""
        library, after = self.library, self.cards_after()
        plan = Plan(Message("publish.published", id=", ".join(placed.card.id for placed in self.placed)))
        for path, card in after.items():
            library.guard(path)
            plan.edit(library.read(path)).set_lines(card.lines)
        for placed in self.placed:
            plan.convert_to_utf8(library.read(placed.card.path))
        stats, new_rows = Stats(library), {}
        if not library.builds_registry:
            Registry(library).rebuild(plan, ({card.path: card for card in self.cards} | after).values())
            shown = (placed.card.id for placed in self.placed if not placed.card.is_hidden)
            new_rows = {id: Counts() for id in shown if id not in stats.rows}
        if counts := new_rows | self.changes.counts:  # a row of zeros is no reason to refuse an undo
            stats.set(plan, counts, "text" if self.changes.counts else "derived")
        items = [
            {"id": placed.card.id, "path": str(placed.card.path), "replaces": placed.replaced is not None}
            for placed in self.placed
        ]
        plan.result = {**(items[0] if items else {}), "cards": items}
        return plan

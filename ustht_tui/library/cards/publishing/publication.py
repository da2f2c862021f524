"""What publishing does to a library's files, wherever that library is.

A library is a folder of cards, with a *registry* that lists them and a *stats* file that counts feedback on them. A
*draft* is a card that isn't in a library yet.
"""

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
    """A draft, and the card that it will become."""

    draft: Card
    card: Card  # as it will be, and where
    replaced: Card | None
    conversion: Message | None  # says what changed, if its shape did


class Publication:
    """Drafts, and a checkout's edits, checked against a library and ready to be planned.

    Making one raises Unfit if a draft has errors, so that nothing unchecked can be planned.
    """

    def __init__(self, drafts: Sequence[Card], library: CardLibrary, changes: Changes = NO_CHANGES) -> None:
        self.library = library
        self.changes = changes
        self.cards = library.cards()
        self._conventions = Conventions(library, self.cards)
        self.warnings: list[Problem] = []
        self.placed = [self._place(draft) for draft in drafts]
        self.superseded = self._superseded_by(drafts)

    def _superseded_by(self, drafts: Sequence[Card]) -> list[tuple[Card, str]]:
        """Each card that a draft supersedes and that isn't retired yet, with that draft's id."""
        cards = {card.path: card for card in self.cards}
        cards.update({placed.card.path: placed.card for placed in self.placed})
        found = []
        for draft in drafts:
            ids = set(draft.listed("supersedes")) - {draft.id}
            found += [
                (card, draft.id) for card in cards.values() if card.id in ids and card.status != "retired"
            ]
        return found

    def _place(self, draft: Card) -> Placed:
        """Check a draft, and work out its card's path and text."""
        problems = problems_in(self._conventions.checklist(draft))
        if any(problem.severity == "error" for problem in problems):
            raise Unfit(draft, problems)
        self.warnings += problems
        # The draft must go at the end, so whatever would stop that is found before anything is pushed.
        require_no_link(draft.path)
        disk.writable_mode(draft.path)
        same_id = [card for card in self.cards if card.id == draft.id]
        if any(card.path.resolve() == draft.path.resolve() for card in same_id):
            raise Refusal("publish.inside_library", path=draft.path)
        replaced = next(iter(same_id), None)
        if replaced:
            path = replaced.path
        else:
            path = self.library.folder / f"{draft.id}.md"
            if self.library.read(path).exists:
                raise Refusal("publish.path_taken", path=path)
        shaped, conversion = self._conventions.shaped(draft)
        card = Card(as_document(path, shaped.published_lines(utc_today())))
        return Placed(draft, card, replaced, conversion)

    @property
    def is_done(self) -> bool:
        """Whether the library has all of it already."""
        drafts = [placed.draft for placed in self.placed]
        # A draft that another of these supersedes was retired as it was published, so it differs from its card.
        superseded = {id for draft in drafts for id in draft.listed("supersedes")}
        retired = {card.id for card in self.cards if card.status == "retired" and card.id in superseded}
        if self.changes != NO_CHANGES:
            return False
        return all(draft.id in retired or self._conventions.holds(draft) for draft in drafts)

    def cards_after(self) -> dict[Path, Card]:
        """The cards that publishing writes or edits, as they will be, by path."""
        after = {placed.card.path: placed.card for placed in self.placed}
        edits = [(path, values) for path, values in self.changes.fields.items() if path not in after]
        edits += [(card.path, retirement(card, successor)) for card, successor in self.superseded]
        for path, values in edits:
            card = after.get(path) or Card(self.library.read(path))
            after[path] = Card(as_document(path, card.with_fields(**values)))
        return after

    def plan(self) -> Plan:
        """Plan the writes to the cards, the registry and the stats.

        The registry is left alone if the library's repository generates it with a script of its own. The drafts
        aren't deleted here, since the right moment for that depends on the library.
        """
        library = self.library
        after = self.cards_after()
        plan = Plan(Message("publish.published", id=", ".join(placed.card.id for placed in self.placed)))
        for path, card in after.items():
            library.guard(path)
            plan.edit(library.read(path)).set_lines(card.lines)
        for placed in self.placed:
            plan.convert_to_utf8(library.read(placed.card.path))
        if not library.builds_registry:
            all_cards = {card.path: card for card in self.cards} | after
            Registry(library).rebuild(plan, all_cards.values())
        self._plan_stats(plan)
        items = [
            {"id": placed.card.id, "path": str(placed.card.path), "replaces": placed.replaced is not None}
            for placed in self.placed
        ]
        if items:
            plan.result.update(items[0])
        plan.result["cards"] = items
        return plan

    def _plan_stats(self, plan: Plan) -> None:
        """Add the changed feedback counts to a plan, and a row of zeros for each new card that isn't hidden.

        A repository that generates its own registry gets no rows of zeros.
        """
        stats = Stats(self.library)
        new_rows = {}
        if not self.library.builds_registry:
            public_ids = [placed.card.id for placed in self.placed if not placed.card.is_hidden]
            new_rows = {id: Counts() for id in public_ids if id not in stats.rows}
        # The last argument says what an undo does if the file has changed again: "text" refuses, and
        # "derived" skips the file.
        if self.changes.counts:
            stats.set(plan, new_rows | self.changes.counts, "text")
        elif new_rows:  # a row of zeros is no reason to refuse an undo
            stats.set(plan, new_rows, "derived")

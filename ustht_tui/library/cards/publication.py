"""What publishing a draft does to a library's files, wherever that library is."""

from ustht_tui.files import disk
from ustht_tui.files.document import Document
from ustht_tui.files.plan import Plan
from ustht_tui.library.access import require_no_link
from ustht_tui.library.cards.card import Card, read_card, utc_today
from ustht_tui.library.cards.checks import checklist, problems_in, summary_zh_demand
from ustht_tui.library.cards.lifecycle import retire
from ustht_tui.library.cards.location import CardLibrary
from ustht_tui.library.cards.registry import Registry
from ustht_tui.library.cards.stats import Counts, Stats
from ustht_tui.messages import Message, Problem, Refusal


class Unfit(Refusal):
    """The draft has errors."""

    def __init__(self, draft: Card, problems: list[Problem]) -> None:
        errors = [problem for problem in problems if problem.severity == "error"]
        super().__init__("publish.unfit", id=draft.id, count=len(errors), first=errors[0].message)
        self.problems = problems


class Publication:
    """Raises Unfit, so that nothing unchecked can be planned."""

    def __init__(self, draft: Card, library: CardLibrary) -> None:
        self.draft, self.library = draft, library
        self.cards = library.cards()
        demand = summary_zh_demand(self.cards, repository=library.nested)
        self.warnings = problems_in(checklist(draft, summary_zh=demand))
        if any(problem.severity == "error" for problem in self.warnings):
            raise Unfit(draft, self.warnings)
        # The draft must go at the end, so whatever would stop that is found before anything is pushed.
        require_no_link(draft.path)
        disk.writable_mode(draft.path)
        if any(card.path.resolve() == draft.path.resolve() for card in self.cards if card.id == draft.id):
            raise Refusal("publish.inside_library", path=draft.path)
        self.replaced = next((card for card in self.cards if card.id == draft.id), None)
        self.path = self.replaced.path if self.replaced else library.folder / f"{draft.id}.md"
        if not self.replaced and library.read(self.path).exists:
            raise Refusal("publish.path_taken", path=self.path)
        named = set(draft.listed("supersedes")) - {draft.id}
        self.superseded = [card for card in self.cards if card.id in named and card.status != "retired"]

    def plan(self) -> Plan:
        """Leaves the draft alone: when that goes depends on the library."""
        draft, library = self.draft, self.library
        plan = Plan(Message("publish.published", id=draft.id))
        text = "\n".join(draft.published_lines(utc_today())) + "\n"
        library.guard(self.path)
        plan.write(library.read(self.path), text)
        plan.convert_to_utf8(library.read(self.path))
        after = {card.path: card for card in self.cards}
        after[self.path] = Card(Document(self.path, text.encode(errors="replace")))
        for card in self.superseded:
            fresh = card if library.snapshot is not None else read_card(card.path)
            after[card.path] = retire(plan, library, fresh, draft.id)
        Registry(library).rebuild(plan, after.values())
        stats = Stats(library)
        if draft.id not in stats.rows:
            stats.set(plan, {draft.id: Counts()}, "derived")  # a row of zeros is no reason to refuse an undo
        plan.result = {"id": draft.id, "path": str(self.path), "replaces": self.replaced is not None}
        return plan

"""Going through the proposals of `resort`, which tidies the store's duplicates, conflicts and misfiled entries.

A pair is a proposal about two entries. Accepting it lets the second replace the first, `_REVERSE` does the opposite,
`_SAME` treats them as duplicates, and rejecting it keeps both.
"""

from functools import partial

from rich.console import RenderableType
from rich.text import Text

from ustht_tui.commands.execution import invoke_for_app
from ustht_tui.features.resort.gathering import prepare_search
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.review.accepting import plan_proposals
from ustht_tui.review.proposal import Proposal
from ustht_tui.store.entry import Entry
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.list_dialog import Verb
from ustht_tui.tui.flows import steps
from ustht_tui.tui.flows.review import ACCEPT, REJECT, ReviewFlow, Verdict
from ustht_tui.tui.flows.thoughts.sources import offer_source
from ustht_tui.tui.host import Host
from ustht_tui.tui.panes.compared import compared

_REVERSE = Verdict("← ", "good")
_SAME = Verdict("= ", "good")


async def do_resort(app: Host) -> None:
    """Search the store for proposals, and list them for the person's answers."""
    steps.require_writable(app)
    search = await app.busy(Message("app.planning"), lambda: prepare_search(app.session))
    review = ProposalReview(app)
    await review.open_and_search(Message("upkeep.comparing"), search, review.show)


class ProposalReview(ReviewFlow[Proposal]):
    """Answering proposals about the store's entries, wherever they came from."""

    title = Message("keys.resort")

    def show(self, proposals: list[Proposal]) -> None:
        """Fill the list, and count the proposals in its title."""
        name = say("keys.resort_short").capitalize()
        self.dialog.retitle(f"{name} · {say('app.proposals', count=len(proposals))}")
        self.dialog.fill(proposals, Message("app.no_proposals"))

    def verbs(self) -> list[Verb]:
        """The keys: four answers for a pair, two for any other proposal, apply, and accept all."""

        def on_pair() -> bool:
            return self.rows.current is not None and self.rows.current.is_pair

        def on_other() -> bool:
            return not on_pair()

        return [
            self.answer_verb("approve", Message("app.pair_replaces"), ACCEPT, on_pair),
            self.answer_verb("restore", Message("app.pair_reverse"), _REVERSE, on_pair),
            self.answer_verb("=", Message("app.pair_same"), _SAME, on_pair),
            self.answer_verb("ignore", Message("app.pair_both"), REJECT, on_pair),
            self.answer_verb("approve", Message("app.accept"), ACCEPT, on_other),
            self.answer_verb("ignore", Message("app.reject"), REJECT, on_other),
            Verb("open", Message("app.apply"), self._apply_answers),
            Verb("mark_all", Message("app.accept_all"), self._accept_all),
        ]

    def columns(self, row: Proposal) -> tuple[Text, Text]:
        return styled.line(row.title), styled.line(row.label, "muted")

    def explain(self, row: Proposal) -> list[RenderableType]:
        """The reason and the diff. A pair has no diff until it is answered: the person says which entry gives way."""
        blocks: list[RenderableType] = []
        if row.is_pair:
            first, second = row.entries
            blocks += [_side(1, first, second), _side(2, second, first)]
        blocks.append(styled.text(row.reason, "bold"))
        verdict = self.verdicts.get(row)
        if verdict == REJECT or (verdict is None and row.is_pair):
            return blocks
        try:
            plan = self._plan(_as_answered(row, verdict or ACCEPT))
            blocks += steps.diff_blocks(self.app, plan)
        except Refusal as refusal:
            blocks.append(styled.text(refusal.message, "warning"))
        return blocks

    def _plan(self, proposal: Proposal) -> Plan:
        """What accepting it would do. Within the app's own store that needs no new look at the files."""
        session = self.app.session
        is_own = proposal.entries and all(session.store.holds(entry.path) for entry in proposal.entries)
        if is_own and proposal.kind != "everywhere":
            return plan_proposals(session.store, [proposal])
        with session.restricted(dry=True):
            answers = {"accepted": [proposal], "rejected": [], "in_source": False}
            return invoke_for_app(session, "answer-proposals", **answers).plans[0]

    async def _accept_all(self) -> None:
        """Accept the unanswered proposals, except those where it would be a guess which entry gives way."""
        proposals = self.rows.choices()
        for proposal in proposals:
            if proposal.ordered and proposal.sure:
                self.verdicts.setdefault(proposal, ACCEPT)
        unanswered = sum(proposal not in self.verdicts for proposal in proposals)
        if unanswered:
            self.dialog.tell(styled.text(Message("app.pairs_left", count=unanswered), "warning"))

    async def _apply_answers(self) -> None:
        """Apply the accepted proposals and remember the rejected ones, as one change."""
        if not self.verdicts:
            label = self.app.keymap.label
            raise Refusal("app.nothing_decided", accept=label("approve"), reject=label("ignore"))
        accepted = [_as_answered(row, verdict) for row, verdict in self.verdicts.items() if verdict != REJECT]
        rejected = self.answered(REJECT)
        answers = {"accepted": accepted, "rejected": rejected}

        async def apply(in_source: bool) -> None:
            result = await self.apply("answer-proposals", **answers, in_source=in_source)
            steps.after_store_change(self.app, result)
            if not accepted:
                self.app.tell(Message("app.rejected_only", count=len(rejected)))

        entries = [entry for proposal in accepted for entry in proposal.entries]
        attempt = partial(invoke_for_app, self.app.session, "answer-proposals", **answers)
        await offer_source(self.app, entries, attempt, apply)


def _as_answered(proposal: Proposal, verdict: Verdict) -> Proposal:
    """The proposal to apply for a verdict that doesn't reject it."""
    if verdict == _REVERSE:
        return proposal.reversed()
    if verdict == _SAME:
        return proposal.as_same()
    return proposal


def _side(number: int, entry: Entry, other: Entry) -> Text:
    """One entry of a pair: its number, its text with the differences marked, and where and when it is from."""
    place = entry.dimension if entry.in_mdbase else say("app.inbox")
    origin = " · ".join(filter(None, (place, entry.date)))
    return Text.assemble(
        (f"{number} ", "key"), compared(entry.text, other.text), styled.text(f"  {origin}", "muted")
    )

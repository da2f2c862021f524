"""Going through resort's proposals."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from rich.console import RenderableType
from rich.text import Text

from ustht_tui.commands.result import Result
from ustht_tui.features.resort.answers import answer, gatherer
from ustht_tui.features.resort.proposals import Proposal, plan_proposals
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.tui import styled
from ustht_tui.tui.dialogs.list_dialog import ListDialog, Verb
from ustht_tui.tui.flows import steps
from ustht_tui.tui.host import Host
from ustht_tui.tui.panes.compared import compared


class _Answer(NamedTuple):
    sign: str
    applied: Callable[[Proposal], Proposal] | None  # None rejects it


_ACCEPT, _REJECT = _Answer("✓", lambda proposal: proposal), _Answer("✗", None)
_REVERSE, _SAME = _Answer("←", Proposal.reversed), _Answer("=", Proposal.as_same)


def _sides(proposal: Proposal) -> Iterator[Text]:
    for number, (entry, other) in enumerate((proposal.entries, proposal.entries[::-1]), 1):
        where = " · ".join(
            filter(None, (entry.dimension if entry.in_mdbase else say("app.inbox"), entry.date))
        )
        yield Text.assemble(
            (f"{number} ", "key"), compared(entry.text, other.text), styled.text(f"  {where}", "muted")
        )


async def do_resort(app: Host) -> None:
    steps.require_writable(app)
    store, answers = app.session.store, dict[Proposal, _Answer]()

    def draw(proposal: Proposal, width: int) -> Text:
        given = answers.get(proposal)
        sign = Text(f"{given.sign} ", "good" if given.applied else "error") if given else Text("· ", "muted")
        left = Text.assemble(sign, styled.line(proposal.title))
        return styled.columns(left, styled.line(proposal.label, "muted"), width)

    def explain(proposal: Proposal) -> list[RenderableType]:
        """A pair has no diff until it has an answer: which entry gives way is the person's to say."""
        blocks: list[RenderableType] = [*_sides(proposal)] if proposal.is_pair else []
        blocks.append(styled.text(proposal.reason, "bold"))
        applied = answers.get(proposal, _REJECT if proposal.is_pair else _ACCEPT).applied
        try:
            return [
                *blocks,
                *(steps.diff_blocks(app, plan_proposals(store, [applied(proposal)])) if applied else ()),
            ]
        except Refusal as refusal:
            return [*blocks, styled.text(refusal.message, "warning")]

    def verb(key: str, label: Message, given: _Answer, *, for_pairs: bool) -> Verb:
        async def give() -> None:
            if (proposal := review.rows.current) and answers.pop(proposal, None) is not given:
                answers[proposal] = given
                review.rows.step("down")

        return Verb(key, label, give, lambda: bool((row := review.rows.current) and row.is_pair) == for_pairs)

    async def accept_all() -> None:
        """But for those where it would be a guess which entry gives way."""
        for proposal in review.rows.choices():
            if proposal.ordered and proposal.sure:
                answers.setdefault(proposal, _ACCEPT)
        if left := sum(proposal not in answers for proposal in review.rows.choices()):
            review.tell(styled.text(Message("app.pairs_left", count=left), "warning"))

    async def apply() -> None:
        if not answers:
            raise Refusal(
                "app.nothing_decided", accept=app.keymap.label("approve"), reject=app.keymap.label("ignore")
            )
        chosen = [given.applied(proposal) for proposal, given in answers.items() if given.applied]
        refused = [proposal.key for proposal, given in answers.items() if not given.applied]
        plan = await app.busy(Message("app.writing"), lambda: answer(app.session, chosen, refused))
        await review.close()
        steps.after_store_change(app, Result.of(plan))
        if not chosen:
            app.tell(Message("app.rejected_only", count=len(answers)))

    review: ListDialog[Proposal] = ListDialog(Message("keys.resort"), draw, explain)
    review.decided = answers
    review.verbs = [
        verb("approve", Message("app.pair_replaces"), _ACCEPT, for_pairs=True),
        verb("restore", Message("app.pair_reverse"), _REVERSE, for_pairs=True),
        verb("=", Message("app.pair_same"), _SAME, for_pairs=True),
        verb("ignore", Message("app.pair_both"), _REJECT, for_pairs=True),
        verb("approve", Message("app.accept"), _ACCEPT, for_pairs=False),
        verb("ignore", Message("app.reject"), _REJECT, for_pairs=False),
        Verb("open", Message("app.apply"), apply),
        Verb("mark_all", Message("app.accept_all"), accept_all),
    ]
    gather = await app.busy(Message("app.planning"), lambda: gatherer(app.session))
    await app.ask(review)
    review.fill([], Message("upkeep.comparing"))

    async def search() -> None:
        proposals = await review.gather(
            lambda progress: gather(partial(progress, Message("upkeep.comparing")))
        )
        if proposals is not None:
            review.retitle(
                f"{say('keys.resort_short').capitalize()} · {say('app.proposals', count=len(proposals))}"
            )
            review.fill(proposals, Message("app.no_proposals"))

    await app.briefly(search())

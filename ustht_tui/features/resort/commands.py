"""`resort`"""

from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from typing import Any

from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, arg, command
from ustht_tui.features.resort import answers as rejections
from ustht_tui.features.resort.proposals import Proposal, plan_unattended, safe_folds, snapshot
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import change_store, preview
from ustht_tui.store.lookup import Ids


@command(
    "resort",
    "upkeep.resort",
    arg("--accept", help="upkeep.accept", metavar="KEY", nargs="+", action="extend"),
    arg("--reverse", help="upkeep.reverse", metavar="KEY", nargs="+", action="extend"),
    arg("--same", help="upkeep.same", metavar="KEY", nargs="+", action="extend"),
    arg("--reject", help="upkeep.reject", metavar="KEY", nargs="+", action="extend"),
    arg("--reconsider", help="upkeep.reconsider", action="store_true"),
    effects=Effect.STORE,
)
def resort(session: Session, arguments: Namespace) -> Result:
    session.require_writable()
    preview(session, lambda store: Plan(Message("upkeep.nothing_safe")))  # refuse before the long part
    answers = arguments.accept or arguments.reverse or arguments.same or arguments.reject
    if arguments.reconsider:
        if answers:
            raise UsageError("cli.one_of", choices="--accept / --reject, --reconsider")
        count = len(rejections.dismissed(session))
        rejections.reconsider(session)
        return Result.of(Plan(Message("upkeep.reconsidered", count=count)))
    if answers:
        return _decide(session, arguments)
    dismissed = rejections.dismissed(session)
    folds = proposal_items(session, safe_folds(snapshot(session.store), dismissed))
    plan = change_store(session, lambda store: plan_unattended(store, safe_folds(snapshot(store), dismissed)))
    # Found afterwards, so that these ids are the ones that the next command will see.
    proposals = [proposal for proposal in _proposals(session) if not proposal.safe]
    waiting = proposal_items(session, proposals)
    result = Result.of(
        plan, items=[fold for fold in folds if fold["key"] in plan.result["applied"]] + waiting
    )
    lines: list[str | Message] = [plan.summary]
    for proposal in proposals:
        lines += [
            f"{proposal.key}  [{proposal.label}]  {proposal.title}",
            f"    {proposal.reason}",
        ]
    result.lines = [*lines, *([Message("upkeep.waiting", count=len(waiting))] if waiting else [])]
    return result.with_problems(session.store.problems(), session.project)


def _proposals(session: Session) -> list[Proposal]:
    def progress(done: int, total: int) -> None:
        if total:
            session.progress(Message("upkeep.comparing"), done, total)

    session.read_store()
    return rejections.gatherer(session)(progress)


def proposal_items(session: Session, proposals: Sequence[Proposal]) -> list[dict[str, Any]]:
    ids = Ids(session.store.entries() if proposals else ())
    return [
        {
            "key": proposal.key,
            "kind": proposal.kind,
            "ids": [ids.of(entry) for entry in proposal.entries],
            "texts": [entry.text for entry in proposal.entries],
            "reason": proposal.reason,
            "safe": proposal.safe,
            "sure": proposal.sure,
            "ordered": proposal.ordered,
            "from": proposal.source,
            "to": proposal.target,
        }
        for proposal in proposals
    ]


def _named(proposals: list[Proposal], typed: str) -> Proposal:
    matches = [proposal for proposal in proposals if typed and proposal.key.startswith(typed.lower())]
    if len(matches) > 1:
        raise Refusal("thoughts.ambiguous_id", id=typed, ids=", ".join(match.key for match in matches[:6]))
    if not matches:
        raise Refusal("upkeep.no_such_proposal", key=typed)
    return matches[0]


def _pair(proposals: list[Proposal], typed: str) -> Proposal:
    if not (proposal := _named(proposals, typed)).is_pair:
        raise Refusal("upkeep.not_a_pair", key=proposal.key)
    return proposal


def _decide(session: Session, arguments: Namespace) -> Result:
    proposals, dismissed = _proposals(session), rejections.dismissed(session)
    answers = (
        [_named(proposals, key) for key in arguments.accept or ()],
        [_pair(proposals, key).reversed() for key in arguments.reverse or ()],
        [_pair(proposals, key).as_same() for key in arguments.same or ()],
    )
    accepted = [proposal for chosen in answers for proposal in chosen]
    named = (key if key in dismissed else _named(proposals, key).key for key in arguments.reject or ())
    rejected = list(dict.fromkeys(named))
    counts = Counter(
        [*rejected, *(key for chosen in answers for key in {proposal.key for proposal in chosen})]
    )
    if both := [key for key, count in counts.items() if count > 1]:
        raise UsageError("upkeep.both_verdicts", key=both[0])
    items = proposal_items(session, accepted)
    result = Result.of(rejections.answer(session, accepted, rejected), items=items)
    said = [
        *(result.lines if accepted else ()),
        *([Message("upkeep.rejected", count=len(rejected))] if rejected else ()),
    ]
    result.lines = said
    result.data.update(message=said[0], rejected=rejected)
    return result

"""The `resort` command: apply what is safe and list the other proposals, or take the person's answers to them.

A proposal is a suggested tidying of the store, named by its key. To fold identical entries is to keep one of them,
which is the only safe proposal.
"""

from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Any

from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, app_command, arg, command
from ustht_tui.features.importing.in_source import IN_SOURCE, change_with_sources, rewritten_by
from ustht_tui.features.personal.answers import apply_answers
from ustht_tui.features.resort.gathering import prepare_search, rejected_keys
from ustht_tui.features.resort.proposals import safe_folds
from ustht_tui.features.resort.snapshot import snapshot
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.review.accepting import plan_reconsider, plan_unattended, summary_of_answers
from ustht_tui.review.proposal import Proposal
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import change_store, preview
from ustht_tui.store.entry import Entry
from ustht_tui.store.lookup import Ids
from ustht_tui.store.store import Store

_MAX_KEYS_NAMED = 6


@command(
    "resort",
    "upkeep.resort",
    arg("--accept", help="upkeep.accept", metavar="KEY", nargs="+", action="extend"),
    arg("--reverse", help="upkeep.reverse", metavar="KEY", nargs="+", action="extend"),
    arg("--same", help="upkeep.same", metavar="KEY", nargs="+", action="extend"),
    arg("--reject", help="upkeep.reject", metavar="KEY", nargs="+", action="extend"),
    arg("--reconsider", help="upkeep.reconsider", action="store_true"),
    IN_SOURCE,
    effects=Effect.STORE,
)
def resort(session: Session, arguments: Namespace) -> Result:
    """Answer proposals by key, forget rejections (`--reconsider`), or without flags tidy up and list the rest."""
    session.require_writable()
    preview(session, lambda store: Plan(Message("upkeep.nothing_safe")))  # refuse before the long part
    answers = arguments.accept or arguments.reverse or arguments.same or arguments.reject
    if arguments.reconsider:
        if answers:
            raise UsageError("cli.one_of", choices="--accept / --reject, --reconsider")
        return Result.of(change_store(session, plan_reconsider))
    if answers:
        return _answer_by_key(session, arguments)
    return _fold_and_list(session)


@app_command("answer-proposals", effects=Effect.STORE)
def answer_proposals(session: Session, arguments: Namespace) -> Result:
    """Apply the `accepted` proposals and reject the `rejected`, as they stood on screen, without a second search."""
    rejected = [proposal.key for proposal in arguments.rejected]
    return apply_and_report(session, arguments.accepted, rejected, in_source=arguments.in_source)


def _fold_and_list(session: Session) -> Result:
    """Sort in the inbox, fold identical entries, and list the proposals that are left."""
    rejected = rejected_keys(session)

    def folds_in(store: Store) -> list[Proposal]:
        return safe_folds(snapshot(store), rejected)

    folds = proposal_items(session.store, folds_in(session.store))
    plan = change_store(session, lambda store: plan_unattended(store, folds_in(store)))
    folded = [fold for fold in folds if fold["key"] in plan.result["applied"]]
    # Found afterwards, so that these ids are the ones that the next command will see.
    waiting = [proposal for proposal in _search(session) if not proposal.safe]
    lines = [plan.summary, *proposal_lines(waiting)]
    if waiting:
        lines.append(Message("upkeep.waiting", count=len(waiting)))
    result = Result.of(plan, items=folded + proposal_items(session.store, waiting))
    result.lines = lines
    return result.with_problems(session.store.problems(), session.project)


def _search(session: Session) -> list[Proposal]:
    """Read the store again, and find its proposals."""
    session.read_store()
    search = prepare_search(session)
    return search(session.progress)


def _answer_by_key(session: Session, arguments: Namespace) -> Result:
    """Find the proposals that the typed keys name, and apply the answers if every key is sound."""
    if arguments.reject:  # it is never proposed again, and leaves no change to review
        session.require_person()
    proposals = _search(session)
    accepted_by_flag = (
        [_named(proposals, key) for key in arguments.accept or ()],
        [_named_pair(proposals, key).reversed() for key in arguments.reverse or ()],
        [_named_pair(proposals, key).as_same() for key in arguments.same or ()],
    )
    rejected = _keys_to_reject(session, proposals, arguments.reject or ())
    answer_counts = Counter(rejected)
    accepted: list[Proposal] = []
    for chosen in accepted_by_flag:
        answer_counts.update({proposal.key for proposal in chosen})
        accepted += chosen
    for key, count in answer_counts.items():
        if count > 1:
            raise UsageError("upkeep.both_verdicts", key=key)
    items = proposal_items(session.store, accepted)  # before the change alters their ids
    result = apply_and_report(session, accepted, rejected, in_source=arguments.in_source)
    result.items = items
    return result


def _keys_to_reject(session: Session, proposals: list[Proposal], typed_keys: Sequence[str]) -> list[str]:
    """The whole keys, each once. One that is rejected already is no longer proposed, but is no error."""
    rejected_before = rejected_keys(session)
    keys = []
    for typed in typed_keys:
        if typed in rejected_before:
            keys.append(typed)
        else:
            keys.append(_named(proposals, typed).key)
    return list(dict.fromkeys(keys))


def apply_and_report(
    session: Session, accepted: Sequence[Proposal], rejected: list[str], *, in_source: bool
) -> Result:
    """Make the answers one change. The result has a line for those accepted, and one for those rejected."""
    following = {proposal.entries[0].key for proposal in accepted if proposal.kind in ("update", "deprecate")}

    def concerned(store: Store, plan: Plan) -> list[Entry]:
        """An entry that only follows its source leaves nothing to change there."""
        return [entry for entry in rewritten_by(store, plan) if entry.key not in following]

    change = partial(change_with_sources, in_source=in_source, concerned=concerned)
    plan = apply_answers(session, accepted, rejected, change)
    lines = []
    if accepted:
        lines.append(summary_of_answers(applied=len(plan.result["applied"]), rejected=0))
    if rejected:
        lines.append(summary_of_answers(applied=0, rejected=len(rejected)))
    if plan.result.get("in_source"):
        lines[0] = Message("imports.with_source", change=lines[0], files=", ".join(plan.result["in_source"]))
    result = Result.of(plan)
    result.lines = lines
    result.data.update(message=lines[0], rejected=rejected)
    return result


def _named(proposals: list[Proposal], typed: str) -> Proposal:
    """The one proposal whose key starts with what was typed."""
    matches = [proposal for proposal in proposals if typed and proposal.key.startswith(typed.lower())]
    if len(matches) > 1:
        keys = ", ".join(match.key for match in matches[:_MAX_KEYS_NAMED])
        raise Refusal("thoughts.ambiguous_id", id=typed, ids=keys)
    if not matches:
        raise Refusal("upkeep.no_such_proposal", key=typed)
    return matches[0]


def _named_pair(proposals: list[Proposal], typed: str) -> Proposal:
    """The proposal that a typed key names. Refuses unless it is about a pair of entries."""
    proposal = _named(proposals, typed)
    if not proposal.is_pair:
        raise Refusal("upkeep.not_a_pair", key=proposal.key)
    return proposal


def proposal_lines(proposals: Sequence[Proposal]) -> list[str | Message]:
    """The proposals for people, each with its key and its reason."""
    lines: list[str | Message] = []
    for proposal in proposals:
        lines.append(f"{proposal.key}  [{proposal.label}]  {proposal.title}")
        lines.append(f"    {proposal.reason}")
    return lines


def proposal_items(store: Store, proposals: Sequence[Proposal]) -> list[dict[str, Any]]:
    """The proposals as JSON items."""
    if not proposals:
        return []
    ids = Ids(store.entries())
    return [
        {
            "key": proposal.key,
            "kind": proposal.kind,
            "ids": [ids.of(entry) for entry in proposal.entries],
            "texts": [entry.text for entry in proposal.entries],
            "summary": proposal.title,
            "reason": proposal.reason,
            "safe": proposal.safe,
            "sure": proposal.sure,
            "ordered": proposal.ordered,
            "from": proposal.source,
            "to": proposal.target,
        }
        for proposal in proposals
    ]

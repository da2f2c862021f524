"""The `propose` commands, by which an agent leaves a proposal for the person to accept or reject."""

from argparse import Namespace

from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result
from ustht_tui.commands.routing import holder
from ustht_tui.commands.table import Effect, arg, command, entry_id
from ustht_tui.features.resort.commands import proposal_items
from ustht_tui.features.resort.gathering import rejected_keys
from ustht_tui.features.resort.suggestions import plan_suggestion
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Refusal
from ustht_tui.review.proposal import Proposal
from ustht_tui.session.audience import refuse_ignored
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import change_store
from ustht_tui.store import lookup
from ustht_tui.store.edit.capture import checked_lines
from ustht_tui.store.edit.verdicts import target_dimension
from ustht_tui.store.store import Store

REASON = arg("--reason", help="propose.reason", metavar="TEXT", required=True)


def _record(session: Session, verb: str, ids: list[str], reason: str, to: str | None = None) -> Result:
    """Store a suggestion about the thoughts with these ids. `to` is a dimension, or the new wording."""
    if any(holder(session, id) is not session.store for id in ids):
        raise Refusal("personal.one_store")
    proposal: Proposal | None = None

    def planner(store: Store) -> Plan:
        nonlocal proposal
        target = to
        if verb == "move":
            target = target_dimension(store, to or "")
        entries = lookup.find(store, ids)
        refuse_ignored(session, entries)
        plan, proposal = plan_suggestion(store, verb, entries, target, reason, rejected_keys(session))
        return plan

    plan = change_store(session, planner, stack=session.caller.captures_onto)
    assert proposal
    return Result.of(plan, items=proposal_items(session.store, [proposal]))


@command(
    "propose supersede",
    "propose.supersede",
    arg("old", help="cli.old", metavar="OLD", type=entry_id),
    arg("new", help="cli.new", metavar="NEW", type=entry_id),
    REASON,
    effects=Effect.STORE,
)
def supersede(session: Session, arguments: Namespace) -> Result:
    return _record(session, "supersede", [arguments.old, arguments.new], arguments.reason)


@command(
    "propose duplicate",
    "propose.duplicate",
    arg("old", help="propose.copy", metavar="COPY", type=entry_id),
    arg("new", help="propose.kept", metavar="KEPT", type=entry_id),
    REASON,
    effects=Effect.STORE,
)
def duplicate(session: Session, arguments: Namespace) -> Result:
    return _record(session, "duplicate", [arguments.old, arguments.new], arguments.reason)


@command(
    "propose restate",
    "propose.restate",
    arg("id", help="cli.id", metavar="ID", type=entry_id),
    arg("text", help="shaping.wording", metavar="TEXT", nargs="+"),
    REASON,
    effects=Effect.STORE,
)
def restate(session: Session, arguments: Namespace) -> Result:
    wording = checked_lines(" ".join(arguments.text))
    return _record(session, "restate", [arguments.id], arguments.reason, wording)


@command(
    "propose move",
    "propose.move",
    arg("id", help="cli.id", metavar="ID", type=entry_id),
    arg("dimension", help="cli.dim", metavar="DIMENSION", nargs="?"),
    arg("--dim", help="cli.dim", metavar="D"),
    REASON,
    effects=Effect.STORE,
)
def move(session: Session, arguments: Namespace) -> Result:
    if (arguments.dimension is None) == (arguments.dim is None):
        raise UsageError("cli.one_of", choices="DIMENSION, --dim")
    return _record(session, "move", [arguments.id], arguments.reason, arguments.dim or arguments.dimension)

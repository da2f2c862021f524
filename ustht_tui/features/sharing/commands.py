"""`share` sets how much of the store git sees, and `reconcile` settles what two merged branches disagree on."""

from argparse import Namespace
from typing import Any

from ustht_tui.commands.entries import entry_item, named_entries
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, arg, command, entry_id, positive
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import change_store
from ustht_tui.store.edit.reconcile import answer
from ustht_tui.store.lookup import Ids
from ustht_tui.store.merging import git_filter, sharing
from ustht_tui.store.merging.rivals import outcome_of
from ustht_tui.store.store import Store


@command(
    "share",
    "git.share",
    arg("level", help="git.level", nargs="?", choices=tuple(sharing.LEVELS), type=str.lower),
    effects=Effect.STORE,
)
def share(session: Session, arguments: Namespace) -> Result:
    """Show or set the sharing level, and name the files that git tracks although the level keeps them out."""
    store = session.read_store()
    level = arguments.level or sharing.level_of(store)
    if arguments.level:
        if level == sharing.ALL:  # it would show git what nobody approved
            session.require_person()
        result = Result.of(change_store(session, lambda store: sharing.plan_share(store, level)))
        if level == sharing.ALL and session.writes:
            git_filter.take_back(store)
            session.review()  # so that git sees what was withheld
    else:
        result = Result([Message(sharing.SAYINGS[level])])
    tracked = set()
    if not session.dry:
        tracked = sharing.tracked_though_ignored(store)
    result.data.update(share=level, tracked=sorted(tracked))
    if tracked:
        result.notices.append(sharing.still_tracked(store, tracked, session.start))
    if not arguments.level:
        result.notices += _level_notices(store, level)
    return result


def _level_notices(store: Store, level: str) -> list[Message]:
    """A notice if the level in force isn't the one that the store has on record."""
    recorded = sharing.recorded_level(store)
    if recorded is None and not sharing.is_guarded(store):
        return [Message("git.private_from_next_capture")]
    if recorded == sharing.ALL and level != sharing.ALL:
        return [Message("git.private_here")]
    return []


@command(
    "reconcile",
    "git.reconcile",
    arg("id", help="cli.id", metavar="ID", type=entry_id, nargs="?"),
    arg("--keep", help="git.keep", metavar="N", type=positive),
    arg("--keep-all", help="git.keep_all", action="store_true"),
    effects=Effect.STORE,
)
def reconcile(session: Session, arguments: Namespace) -> Result:
    """List the thoughts of which a merge left rival versions, or for one of them keep one version or all."""

    def planner(store: Store) -> Plan:
        (entry,) = named_entries(store, [arguments.id])
        rivals = next((rivals for rivals in store.questions() if entry in rivals.entries), None)
        if not rivals:
            raise Refusal("git.no_disagreement", what=entry.text)
        if bool(arguments.keep) == arguments.keep_all or (arguments.keep or 0) > len(rivals.choices):
            raise Refusal("git.which_to_keep", count=len(rivals.choices))
        if arguments.keep_all:
            return answer(store, rivals, None)
        return answer(store, rivals, rivals.choices[arguments.keep - 1])

    if arguments.id:
        return Result.of(change_store(session, planner))
    if arguments.keep or arguments.keep_all:
        raise Refusal("git.which_thought")
    return _list_disagreements(session.read_store())


def _list_disagreements(store: Store) -> Result:
    """Each disagreement, with its versions numbered for `--keep`."""
    questions = store.questions()
    if not questions:
        return Result([Message("git.all_agreed")], items=[])
    ids = Ids(store.entries())
    lines: list[str | Message] = []
    items: list[dict[str, Any]] = []
    for rivals in questions:
        choices = [
            {**entry_item(store, entry, ids), "outcome": outcome_of(entry)} for entry in rivals.choices
        ]
        items.append({"id": choices[0]["id"], "choices": choices})
        lines.append(choices[0]["id"])
        for number, choice in enumerate(choices, 1):
            lines.append(f"  {number}  [{choice['outcome']}]  {choice['text']}")
    lines.append(Message("git.how_to_answer"))
    return Result(lines, items=items)

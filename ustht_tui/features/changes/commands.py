"""`changes`: what others did to mdbase and to the agents' own files, and the verdicts on it.

Such a change "waits" until the person keeps it, reverts it, or promotes it: copies what it added to another place,
such as a rule or a card.
"""

from argparse import Namespace
from collections.abc import Callable, Sequence
from typing import Any

from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, arg, command
from ustht_tui.features.changes import mdbase as decide
from ustht_tui.features.changes.library import waiting_edits
from ustht_tui.files.plan import Plan
from ustht_tui.library.kinds import HOMES
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.review.change import Change
from ustht_tui.review.library.file_edit import FileEdit
from ustht_tui.review.library.verdicts import plan_keep, plan_revert
from ustht_tui.review.mdbase.rows import EntryChange
from ustht_tui.session.file_changes import change_files
from ustht_tui.session.session import Session
from ustht_tui.session.together import together
from ustht_tui.session.undo import joined
from ustht_tui.text.display import hidden_part
from ustht_tui.text.secrets import has_secret, mask
from ustht_tui.text.withheld import headline

_ID = arg("id", help="changes.arg_id", metavar="ID")
_YES = arg("--yes", help="changes.arg_yes", action="store_true")


def _waiting(session: Session) -> list[Change]:
    """The unreviewed changes to mdbase, then those edits to the library that the caller may be shown."""
    in_store: list[EntryChange] = []
    for part in session.each_store():
        if part.store.exists:
            with part.store.journal.reading():
                part.read_store()
                in_store += decide.waiting(part)
    return [*in_store, *waiting_edits(session, write=not (session.readonly or session.dry))]


def _find(session: Session, named: Sequence[str | Change]) -> list[Change]:
    """Find the changes that these ids name. The app passes the rows themselves, as they were on screen."""
    by_id = {}
    if any(isinstance(name, str) for name in named):
        by_id = {change.id: change for change in _waiting(session)}
    found = []
    for name in named:
        if isinstance(name, Change):
            found.append(name)
        elif name in by_id:
            found.append(by_id[name])
        else:
            raise Refusal("changes.not_found", id=name)
    return list(dict.fromkeys(found))


def _item(change: Change, reveal: bool) -> dict[str, Any]:
    """A change as JSON. Secrets in its diff are masked unless `reveal`."""
    diff = "\n".join(change.diff())
    return {
        "id": change.id,
        "kind": change.kind,
        "source": change.source,
        "store": change.store,
        "path": str(change.path),
        "files": change.paths,
        "secret": change.is_withheld and has_secret(change.added),
        "invisible": change.is_withheld and bool(hidden_part(change.added)),
        "diff": diff if reveal else mask(diff),
    }


def _line(change: Change) -> str:
    """A change's line in the list."""
    name = change.name if change.is_bulk else change.place
    added, removed = change.counts
    line = f"{change.id}  {change.kind_label}  {name}  +{added} -{removed}"
    if isinstance(change, EntryChange):
        line += f"  {change.summary}"
    if change.is_withheld:
        line += f"  ! {headline(change.added)}"
    return line


@command("changes list", "changes.list")
def list_changes(session: Session, arguments: Namespace) -> Result:
    changes = _waiting(session)
    caveats = dict.fromkeys(change.caveat for change in changes)
    lines = [*map(_line, changes), *caveats] or [say("changes.none")]
    result = Result(lines, items=[_item(change, arguments.reveal) for change in changes])
    if session.store.exists and session.store.git_is_at_work and session.review().waiting:
        result.notices.append(Message("reviewed.git_at_work"))
    return result


@command("changes show", "changes.show", _ID)
def show_change(session: Session, arguments: Namespace) -> Result:
    """Show one change with its diff, its warnings, and the entries most like it."""
    from ustht_tui.features.changes.nearest import nearest_entries

    change = _find(session, [arguments.id])[0]
    item = _item(change, arguments.reveal)
    near = nearest_entries(session, change)
    item["nearest"] = [{"id": hit.id, "text": hit.text} for hit in near]
    lines = [_line(change), *item["diff"].split("\n")]
    if item["invisible"]:
        lines.append(say("invisible.warning", hidden=hidden_part(change.added)))
    if near:
        lines.append(say("changes.nearest"))
        lines += (f"{hit.id}  {hit.text}" for hit in near)
    return Result([*lines, change.caveat], items=[item], data=item)


def _require_consent(changes: Sequence[Change], given: bool) -> None:
    """Refuse a change that adds a likely secret or invisible text, unless consent was given."""
    if given:
        return
    for change in changes:
        if change.is_withheld:
            raise Refusal("changes.needs_yes", id=change.id, cause=headline(change.added))


def _result(plan: Plan, changes: Sequence[Change]) -> Result:
    """The plan's result, with the ids of the changes."""
    plan.result["ids"] = [change.id for change in changes]
    return Result.of(plan)


def _decide(
    session: Session,
    changes: Sequence[Change],
    in_store: Callable[[Session, Sequence[EntryChange]], Plan],
    in_library: Callable[[Sequence[FileEdit]], Plan],
) -> Result:
    """Apply a verdict as one step of undo: `in_store` applies it to mdbase, and `in_library` plans it for files."""
    rows = [change for change in changes if isinstance(change, EntryChange)]
    edits = [change for change in changes if isinstance(change, FileEdit)]
    if not rows:
        return _result(change_files(session, lambda: in_library(edits)), changes)
    if edits:
        in_library(edits)  # only plans, so that a refusal comes before mdbase is changed
    plan = _in_stores(session, rows, in_store)
    if edits:
        plan.followers.append(change_files(session, lambda: joined(in_library(edits))))
        plan.summary = Message(plan.summary.code, what=Message("changes.count", count=len(changes)))
    return _result(plan, changes)


def _in_stores(
    session: Session, rows: list[EntryChange], verdict: Callable[[Session, Sequence[EntryChange]], Plan]
) -> Plan:
    """Apply a verdict to each store's rows, as one change."""
    shares = [(part, [row for row in rows if part.store.holds(row.path)]) for part in session.each_store()]
    shares = [(part, share) for part, share in shares if share]
    if len(shares) == 1:
        return verdict(*shares[0])
    with together(session):
        plan, other = (verdict(part, share) for part, share in shares)
    plan.followers.append(other)
    plan.summary = Message(plan.summary.code, what=Message("changes.count", count=len(rows)))
    return plan


@command(
    "changes keep",
    "changes.keep",
    arg("ids", help="changes.arg_id", metavar="ID", nargs="*"),
    arg("--all", help="changes.arg_all", action="store_true"),
    _YES,
    effects=Effect.STORE | Effect.FILES,
)
def keep_changes(session: Session, arguments: Namespace) -> Result:
    """Accept the named changes, or `--all`, as reviewed. Only a person may.

    A change with a likely secret or invisible text needs `--yes`; `--all` keeps it, with a notice.
    """
    if bool(arguments.ids) == arguments.all:
        raise UsageError("changes.ids_or_all")
    session.require_writable()
    session.require_person()
    if arguments.all and session.request:
        raise Refusal("reviewed.keep_by_id")
    changes = _waiting(session) if arguments.all else _find(session, arguments.ids)
    if not changes:
        return _result(Plan(Message("changes.none")), [])
    _require_consent(changes, arguments.yes or arguments.all)
    result = _decide(session, changes, decide.keep, plan_keep)
    if session.dry:  # preview only the person's files that change, such as a written brief
        followers = result.plans[0].followers
        result.plans = [plan for plan in followers if plan.summary.code != "changes.kept"]
    if arguments.all:
        result.notices += [
            Message("changes.kept_risky", path=change.place, cause=headline(change.added))
            for change in changes
            if change.is_withheld
        ]
    return result


@command(
    "changes revert",
    "changes.revert",
    arg("ids", help="changes.arg_id", metavar="ID", nargs="+"),
    effects=Effect.STORE | Effect.FILES,
)
def revert_changes(session: Session, arguments: Namespace) -> Result:
    """Put back what was there before the named changes. Only a person may."""
    session.require_person()
    return _decide(session, _find(session, arguments.ids), decide.revert, plan_revert)


@command(
    "changes promote",
    "changes.promote",
    _ID,
    arg("--to", help="promote.arg_to", choices=tuple(sorted(HOMES)), required=True),
    arg("--name", help="promote.arg_name", metavar="NAME"),
    _YES,
    effects=Effect.FILES,
)
def promote_change(session: Session, arguments: Namespace) -> Result:
    """Copy what a change added to the place that `--to` names."""
    from ustht_tui.features.changes.promotion import plan_promotion

    change = _find(session, [arguments.id])[0]
    _require_consent([change], arguments.yes)
    return Result.of(
        change_files(session, lambda: plan_promotion(session.settings, change, arguments.to, arguments.name))
    )

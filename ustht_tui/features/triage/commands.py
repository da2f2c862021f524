"""Commands that decide about thoughts."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ustht_tui.commands.entries import listing, named_entries
from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, arg, command
from ustht_tui.features.changes import mdbase as review
from ustht_tui.features.triage.listing_commands import problems_in
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.session.consent import require_consent
from ustht_tui.session.interval import Interval
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import change_store
from ustht_tui.store.edit import capture, verdicts
from ustht_tui.store.edit.sortin import plan_sortin
from ustht_tui.store.entry import Entry
from ustht_tui.store.format.dialect import BACKLOG_STATES
from ustht_tui.store.store import Store
from ustht_tui.text.nearest import nearest

if TYPE_CHECKING:
    from ustht_tui.review.mdbase.rows import EntryChange

ID = arg("id", help="cli.id", metavar="ID")
IDS = arg("ids", help="cli.ids", metavar="ID", nargs="+")
OPTIONAL_IDS = arg("ids", help="cli.ids", metavar="ID", nargs="*")
_IGNORE_WORDS = ("show", "start", "end")
WHOLE_DIMENSION = arg("--dim", help="cli.dim_whole", metavar="D")


def decide(
    session: Session,
    named: Sequence[str | Entry],
    verdict: Callable[[Store, list[Entry]], Plan],
    *,
    yes: bool = True,
) -> Result:
    """Every verdict goes this way. One that brings pending thoughts into force passes on its `--yes`."""

    def planner(store: Store) -> Plan:
        entries = named_entries(store, named)
        require_consent((entry for entry in entries if entry.status == "pending"), given=yes)
        plan = verdict(store, entries)
        plan.result.setdefault("ids", [entry.id for entry in entries])
        return plan

    return Result.of(change_store(session, planner))


def _waiting_for(session: Session, named: Sequence[str | Entry]) -> "list[EntryChange]":
    """The changes that wait, if all these entries are in mdbase already, unreviewed."""
    if not all(isinstance(name, str) for name in named):
        return []
    with session.store.journal.reading():
        store = session.read_store()
        rows = review.waiting(session)
        entries = set(named_entries(store, named) if rows else ())
    rows = [row for row in rows if not entries.isdisjoint(row.entries)]
    return rows if entries <= {entry for row in rows for entry in row.entries} else []


YES = arg("--yes", help="cli.yes_secret", action="store_true")


@command("approve", "cli.approve", IDS, arg("--dim", help="cli.dim", metavar="D"), YES, effects=Effect.STORE)
def approve(session: Session, arguments: Namespace) -> Result:
    if arguments.dim is None and (rows := _waiting_for(session, arguments.ids)):
        require_consent((entry for row in rows for entry in row.entries), given=arguments.yes)
        return Result.of(review.keep(session, rows))
    return decide(
        session,
        arguments.ids,
        lambda s, entries: verdicts.approve(s, entries, arguments.dim),
        yes=arguments.yes,
    )


@command(
    "move", "cli.move", IDS, arg("--dim", help="cli.dim", metavar="D", required=True), effects=Effect.STORE
)
def move(session: Session, arguments: Namespace) -> Result:
    return decide(session, arguments.ids, lambda store, entries: verdicts.move(store, entries, arguments.dim))


@command(
    "edit", "cli.edit", ID, arg("text", help="cli.text", metavar="TEXT", nargs="+"), effects=Effect.STORE
)
def edit(session: Session, arguments: Namespace) -> Result:
    text = " ".join(arguments.text)
    result = decide(session, [arguments.id], lambda store, entries: verdicts.edit(store, entries[0], text))
    result.lines = [f"{result.data['id']}  {result.data['message']}"]
    return result


@command(
    "ignore",
    "cli.ignore",
    arg("ids", help="cli.ignore_words", metavar="ID", nargs="*"),
    arg("--last", help="cli.last", action="store_true"),
    arg("--text", help="cli.ignore_text", metavar="TEXT"),
    effects=Effect.STORE,
)
def ignore(session: Session, arguments: Namespace) -> Result:
    if bool(arguments.ids) + arguments.last + (arguments.text is not None) > 1:
        raise UsageError("cli.one_of", choices="ID, --last, --text")
    word = "".join(typed for typed in arguments.ids[:1] if isinstance(typed, str))
    if word.strip("0123456789abcdef-") and (meant := nearest(word, _IGNORE_WORDS, 0.6)) not in (None, word):
        raise UsageError("cli.unknown_command", word=f"ignore {word}", nearest=f"ignore {meant}")
    if len(arguments.ids) > 1 and word.lower().strip("0123456789abcdef-"):
        raise Refusal("cli.ignore_takes_ids", word=word)
    if arguments.ids == ["show"]:
        store = session.read_store()
        return listing(store, store.ignored(), "cli.none_ignored", problems_in(store, "ignored"))
    if arguments.ids in (["start"], ["end"]):
        return _interval(session, start=arguments.ids == ["start"])
    if arguments.text is not None:
        return Result.of(
            change_store(session, lambda s: capture.ignore_text(s, arguments.text), needs_skill=False)
        )
    if isinstance(next(iter(arguments.ids), None), str) and (
        lost := review.lost_among(session, arguments.ids)
    ):
        return Result.of(review.let_go(session, lost))
    if arguments.ids:
        return decide(session, arguments.ids, verdicts.ignore)
    return Result.of(change_store(session, _ignore_last))


def _ignore_last(store: Store) -> Plan:
    pending = store.pending()
    dated = [entry for entry in pending if entry.date] or pending
    if not dated:
        return Plan(Message("cli.no_last"))
    same_minute = [entry for entry in dated if (entry.date, entry.time) == (dated[-1].date, dated[-1].time)]
    written = {name: signature.modified_ns for name, signature in store.files.items()}
    last = max(reversed(same_minute), key=lambda entry: written.get(entry.block.name, 0))
    return verdicts.ignore(store, [last], "last")


def _interval(session: Session, *, start: bool) -> Result:
    if not session.caller.runs_several:
        raise Refusal("cli.interval_elsewhere")
    if not start and not session.interval:
        return Result.of(Plan(Message("cli.no_interval")))
    plan = change_store(
        session, lambda store: Plan(Message(f"cli.interval_{'started' if start else 'ended'}"))
    )
    session.interval = (session.interval or Interval(session.store)) if start else None
    return Result.of(plan)


def _entries_or_dimension(
    session: Session, arguments: Namespace, verdict: Callable[[Store, list[Entry]], Plan], *, deprecated: bool
) -> Result:
    if bool(arguments.ids) == (arguments.dim is not None):
        raise UsageError("cli.one_of", choices="ID, --dim")
    if arguments.ids:
        return decide(session, arguments.ids, verdict)
    return Result.of(
        change_store(session, lambda s: verdicts.deprecate_dimension(s, arguments.dim, deprecated))
    )


@command("restore", "cli.restore", OPTIONAL_IDS, WHOLE_DIMENSION, effects=Effect.STORE)
def restore(session: Session, arguments: Namespace) -> Result:
    if arguments.dim is None and (lost := review.lost_among(session, arguments.ids)):
        return Result.of(review.bring_back(session, lost))
    return _entries_or_dimension(session, arguments, verdicts.restore, deprecated=False)


@command("deprecate", "cli.deprecate", OPTIONAL_IDS, WHOLE_DIMENSION, effects=Effect.STORE)
def deprecate(session: Session, arguments: Namespace) -> Result:
    return _entries_or_dimension(session, arguments, verdicts.deprecate, deprecated=True)


@command(
    "supersede",
    "cli.supersede",
    arg("old", help="cli.old", metavar="OLD"),
    arg("new", help="cli.new", metavar="NEW"),
    YES,
    effects=Effect.STORE,
)
def supersede(session: Session, arguments: Namespace) -> Result:
    named = [arguments.old, arguments.new]
    return decide(session, named, lambda s, both: verdicts.supersede(s, both[0], both[-1]), yes=arguments.yes)


@command(
    "backlog",
    "cli.backlog",
    arg("ids", help="cli.id", metavar="ID", nargs=1),
    arg("state", help="cli.backlog_state", choices=BACKLOG_STATES),
    effects=Effect.STORE,
)
def backlog(session: Session, arguments: Namespace) -> Result:
    return decide(
        session, arguments.ids, lambda s, entries: verdicts.set_backlog_state(s, entries, arguments.state)
    )


@command("sortin", "cli.sortin", effects=Effect.STORE)
def sortin(session: Session, arguments: Namespace) -> Result:
    plan, store = change_store(session, plan_sortin), session.store
    inbox = (store.raw_file(name) for day in store.days() for name in store.open_names(day))
    unread = [*store.unreadable(), *(stray for file in inbox for stray in file.strays)]
    unread = list({(problem.path, problem.line): problem for problem in unread}.values())
    if not plan.changes and any(p.path and p.path.is_relative_to(store.root / "raw") for p in unread):
        plan.summary = Message("thoughts.nothing_readable")
    if not plan.changes and (waiting := review.waiting(session)):
        plan.notices.append(Message("reviewed.count", count=len(waiting)))
    questions = (rivals.problem for rivals in store.questions())
    return Result.of(plan).with_problems([*unread, *questions], session.project)

"""Commands that decide about thoughts.

mdbase holds the filed thoughts, in one file for each dimension (topic). An interval is the time between `ignore
start` and `ignore end`, in which every new thought is ignored.
"""

from argparse import Namespace
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from ustht_tui.commands.entries import listing, named_entries
from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result
from ustht_tui.commands.routing import holder
from ustht_tui.commands.table import Effect, app_command, arg, command, entry_id
from ustht_tui.features.changes import mdbase as review
from ustht_tui.features.importing.in_source import IN_SOURCE, change_with_sources
from ustht_tui.features.triage.listing_commands import problems_in
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Problem, Refusal
from ustht_tui.session.audience import note_left_out, refuse_ignored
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

ID = arg("id", help="cli.id", metavar="ID", type=entry_id)
IDS = arg("ids", help="cli.ids", metavar="ID", type=entry_id, nargs="+")
OPTIONAL_IDS = arg("ids", help="cli.ids", metavar="ID", type=entry_id, nargs="*")
WHOLE_DIMENSION = arg("--dim", help="cli.dim_whole", metavar="D")
YES = arg("--yes", help="cli.yes_secret", action="store_true")
_IGNORE_WORDS = ("show", "start", "end")  # which `ignore` takes in place of ids
_ID_CHARACTERS = "0123456789abcdef-"


def decide(
    session: Session,
    named: Sequence[str | Entry],
    verdict: Callable[[Store, list[Entry]], Plan],
    *,
    yes: bool = True,
    in_source: bool | None = None,
) -> Result:
    """Find the named entries, and apply the plan that `verdict` makes for them.

    If `yes` is false, a pending thought with a likely secret is refused. Commands that file one pass their `--yes`.
    Those that can end or reword an imported entry pass their `--in-source`.
    """

    def planner(store: Store) -> Plan:
        entries = named_entries(store, named)
        if verdict is not verdicts.ignore:  # which doesn't quote one that is ignored already
            refuse_ignored(session, entries)
        require_consent((entry for entry in entries if entry.status == "pending"), given=yes)
        plan = verdict(store, entries)
        plan.result.setdefault("ids", [entry.id for entry in entries])
        return plan

    def imported(store: Store, plan: Plan) -> list[Entry]:
        """Also one that the plan leaves as it is: it may have been retired earlier, without its source."""
        return [entry for entry in named_entries(store, named) if entry.marks.source]

    if in_source is None:
        return Result.of(change_store(session, planner))
    return Result.of(change_with_sources(session, planner, in_source=in_source, concerned=imported))


def _waiting_for(session: Session, named: Sequence[str | Entry]) -> "list[EntryChange]":
    """The unreviewed changes to mdbase that contain the named entries; none unless every entry is in one."""
    if not all(isinstance(name, str) for name in named):
        return []
    with session.store.journal.reading():
        store = session.read_store()
        rows = review.waiting(session)
        if not rows:
            return []
        entries = set(named_entries(store, named))
    rows = [row for row in rows if not entries.isdisjoint(row.entries)]
    held = {entry for row in rows for entry in row.entries}
    return rows if entries <= held else []


@command(
    "approve",
    "cli.approve",
    IDS,
    arg("--dim", help="cli.dim", metavar="D"),
    arg("--everywhere", help="personal.approve_everywhere", action="store_true"),
    YES,
    effects=Effect.STORE,
)
def approve(session: Session, arguments: Namespace) -> Result:
    """File pending thoughts in mdbase, or keep entries that an agent has filed there unreviewed."""
    if arguments.everywhere and not session.store.is_personal:
        from ustht_tui.features.personal.moving import move_to_other_store

        return Result.of(
            move_to_other_store(session, arguments.ids, dimension=arguments.dim, yes=arguments.yes)
        )
    if arguments.dim is None:
        rows = _waiting_for(session, arguments.ids)
        if rows:
            require_consent((entry for row in rows for entry in row.entries), given=arguments.yes)
            return Result.of(review.keep(session, rows))
    return decide(
        session,
        arguments.ids,
        lambda store, entries: verdicts.approve(store, entries, arguments.dim),
        yes=arguments.yes,
    )


@command(
    "move", "cli.move", IDS, arg("--dim", help="cli.dim", metavar="D", required=True), effects=Effect.STORE
)
def move(session: Session, arguments: Namespace) -> Result:
    """Move the named thoughts to the dimension `--dim`."""
    return decide(session, arguments.ids, lambda store, entries: verdicts.move(store, entries, arguments.dim))


@command(
    "edit",
    "cli.edit",
    ID,
    arg("text", help="cli.text", metavar="TEXT", nargs="+"),
    IN_SOURCE,
    effects=Effect.STORE,
)
def edit(session: Session, arguments: Namespace) -> Result:
    """Reword a thought, and print its id afterwards."""
    from ustht_tui.features.conversations.edited import note_edited

    text = " ".join(arguments.text)
    edited: list[Entry] = []

    def verdict(store: Store, entries: list[Entry]) -> Plan:
        edited[:] = entries
        # An agent's change to mdbase waits for review. In the inbox, only the original shows that there was one.
        keep_original = bool(session.agent) and entries[0].status == "pending"
        return verdicts.edit(store, entries[0], text, keep_original=keep_original)

    result = decide(session, [arguments.id], verdict, in_source=arguments.in_source)
    if not session.dry:
        note_edited(session.state, edited[0], result.data["id"])
    result.lines = [f"{result.data['id']}  {result.data['message']}"]
    return result


@app_command("new-thought", effects=Effect.STORE)
def new_thought(session: Session, arguments: Namespace) -> Result:
    """Put `text` in the inbox exactly as typed, suggesting `dimension`, even where `add` would ignore it."""

    def planner(store: Store) -> Plan:
        return capture.add(store, arguments.text, arguments.dimension, keep_lines=True)

    return Result.of(change_store(session, planner))


@app_command("save-file", effects=Effect.STORE | Effect.FILES)
def save_file(session: Session, arguments: Namespace) -> Result:
    """Save the `lines` that the person made of the document `original`, having set out to edit `thought`."""
    from ustht_tui.features.triage.hand_edit import apply_hand_edit  # a verdict does without

    return Result.of(apply_hand_edit(session, arguments.original, arguments.lines, arguments.thought))


@command(
    "ignore",
    "cli.ignore",
    arg("ids", help="cli.ignore_words", metavar="ID", type=entry_id, nargs="*"),
    arg("--last", help="cli.last", action="store_true"),
    arg("--text", help="cli.ignore_text", metavar="TEXT"),
    IN_SOURCE,
    effects=Effect.STORE,
)
def ignore(session: Session, arguments: Namespace) -> Result:
    """Ignore the named thoughts, a new `--text`, or else the last thought.

    `show` lists what is ignored. Between `start` and `end`, every thought that arrives is ignored. Given the ids of
    decisions that git took out of the store, it stops offering to bring them back.
    """
    ids = arguments.ids
    if sum([bool(ids), arguments.last, arguments.text is not None]) > 1:
        raise UsageError("cli.one_of", choices="ID, --last, --text")
    if arguments.text is not None:
        plan = change_store(
            session, lambda store: capture.ignore_text(store, arguments.text), needs_skill=False
        )
        return Result.of(plan)
    if not ids:
        return Result.of(change_store(session, _ignore_last))
    if isinstance(ids[0], Entry):
        return decide(session, ids, verdicts.ignore, in_source=arguments.in_source)
    _refuse_stray_words(ids)
    if ids == ["show"]:
        return _list_ignored(session)
    if ids == ["start"]:
        return _start_interval(session)
    if ids == ["end"]:
        return _end_interval(session)
    lost = review.lost_among(session, ids)
    if lost:
        return Result.of(review.let_go(session, lost))
    return decide(session, ids, verdicts.ignore, in_source=arguments.in_source)


def _list_ignored(session: Session) -> Result:
    """List the ignored thoughts. An agent gets them only if the person typed the command."""
    store = session.read_store()
    if session.agent and store.ignored():
        note_left_out(session)
        return Result(items=[], data={"problems": []})
    return listing(store, store.ignored(), "cli.none_ignored", problems_in(store, "ignored"))


def _refuse_stray_words(typed: list[str]) -> None:
    """Refuse a misspelt `show`, `start` or `end`, and a sentence where ids belong."""
    word = typed[0]
    if word.strip(_ID_CHARACTERS):
        meant = nearest(word, _IGNORE_WORDS, 0.6)
        if meant not in (None, word):
            raise UsageError("cli.unknown_command", word=f"ignore {word}", nearest=f"ignore {meant}")
    if len(typed) > 1 and word.lower().strip(_ID_CHARACTERS):
        raise Refusal("cli.ignore_takes_ids", word=word)


def _ignore_last(store: Store) -> Plan:
    """Ignore the newest pending thought. Within one minute, that is the last in the file written last."""
    pending = store.pending()
    if not pending:
        return Plan(Message("cli.no_last"))
    dated = [entry for entry in pending if entry.date] or pending
    newest = dated[-1]
    same_minute = [entry for entry in dated if (entry.date, entry.time) == (newest.date, newest.time)]
    written = {name: signature.modified_ns for name, signature in store.files.items()}
    last = max(reversed(same_minute), key=lambda entry: written.get(entry.block.name, 0))
    return verdicts.ignore(store, [last], "last")


def _start_interval(session: Session) -> Result:
    """From now on, ignore each thought that arrives while this session runs."""
    _require_lasting_session(session)
    plan = _announce_interval(session, "started")
    session.interval = session.interval or Interval(session.store)
    return Result.of(plan)


def _end_interval(session: Session) -> Result:
    """Stop ignoring what arrives."""
    _require_lasting_session(session)
    if not session.interval:
        return Result.of(Plan(Message("cli.no_interval")))
    plan = _announce_interval(session, "ended")
    session.interval = None
    return Result.of(plan)


def _announce_interval(session: Session, state: str) -> Plan:
    """Return a plan that only says that the interval has "started" or "ended".

    It is applied like any change, which checks the store and ignores what has arrived during an open interval.
    """
    return change_store(session, lambda store: Plan(Message(f"cli.interval_{state}")))


def _require_lasting_session(session: Session) -> None:
    """Refuse an interval in a single shell command, with which it would end at once."""
    if not session.caller.runs_several:
        raise Refusal("cli.interval_elsewhere")


def _entries_or_dimension(
    session: Session, arguments: Namespace, verdict: Callable[[Store, list[Entry]], Plan], *, deprecated: bool
) -> Result:
    """Give the verdict on the named entries, or set whether the whole of `--dim` is `deprecated`."""
    if bool(arguments.ids) == (arguments.dim is not None):
        raise UsageError("cli.one_of", choices="ID, --dim")
    in_source = arguments.in_source if deprecated else None
    if arguments.ids:
        return decide(session, arguments.ids, verdict, in_source=in_source)
    planner = partial(verdicts.deprecate_dimension, dimension=arguments.dim, deprecated=deprecated)
    return Result.of(change_with_sources(session, planner, in_source=bool(in_source)))


@command("restore", "cli.restore", OPTIONAL_IDS, WHOLE_DIMENSION, effects=Effect.STORE)
def restore(session: Session, arguments: Namespace) -> Result:
    """Bring back what was ignored or retired, or a decision that git took out of the store, as by a reset."""
    if arguments.dim is None:
        lost = review.lost_among(session, arguments.ids)
        if lost:
            return Result.of(review.bring_back(session, lost))
    return _entries_or_dimension(session, arguments, verdicts.restore, deprecated=False)


@command("deprecate", "cli.deprecate", OPTIONAL_IDS, WHOLE_DIMENSION, IN_SOURCE, effects=Effect.STORE)
def deprecate(session: Session, arguments: Namespace) -> Result:
    """Retire the named entries, or the whole dimension `--dim`."""
    return _entries_or_dimension(session, arguments, verdicts.deprecate, deprecated=True)


@command(
    "supersede",
    "cli.supersede",
    arg("old", help="cli.old", metavar="OLD", type=entry_id),
    arg("new", help="cli.new", metavar="NEW", type=entry_id),
    YES,
    IN_SOURCE,
    effects=Effect.STORE,
)
def supersede(session: Session, arguments: Namespace) -> Result:
    """Retire the entry `old` in favour of `new`."""
    if holder(session, arguments.old) is not holder(session, arguments.new):
        from ustht_tui.features.personal.moving import supersede_across

        return Result.of(supersede_across(session, arguments.old, arguments.new, yes=arguments.yes))

    def verdict(store: Store, entries: list[Entry]) -> Plan:
        return verdicts.supersede(store, entries[0], entries[-1])  # one entry, if both ids name the same

    return decide(
        session, [arguments.old, arguments.new], verdict, yes=arguments.yes, in_source=arguments.in_source
    )


@command(
    "backlog",
    "cli.backlog",
    arg("ids", help="cli.id", metavar="ID", type=entry_id, nargs=1),
    arg("state", help="cli.backlog_state", choices=BACKLOG_STATES),
    IN_SOURCE,
    effects=Effect.STORE,
)
def backlog(session: Session, arguments: Namespace) -> Result:
    """Set a backlog entry's state."""
    return decide(
        session,
        arguments.ids,
        lambda store, entries: verdicts.set_backlog_state(store, entries, arguments.state),
        in_source=arguments.in_source,
    )


@command("sortin", "cli.sortin", effects=Effect.STORE)
def sortin(session: Session, arguments: Namespace) -> Result:
    """File every pending thought, and name what couldn't be read or still waits."""
    plan = change_store(session, plan_sortin)
    store = session.store
    unread = _unread(store)
    if not plan.changes:
        if any(problem.path and problem.path.is_relative_to(store.root / "raw") for problem in unread):
            plan.summary = Message("thoughts.nothing_readable")
        waiting = review.waiting(session)
        if waiting:
            plan.notices.append(Message("reviewed.count", count=len(waiting)))
    questions = (rivals.problem for rivals in store.questions())
    return Result.of(plan).with_problems([*unread, *questions], session.project)


def _unread(store: Store) -> list[Problem]:
    """The files that can't be read, and the inbox's lines that are no thought; one problem for each place."""
    problems = list(store.unreadable())
    for day in store.days():
        for name in store.open_names(day):
            problems += store.raw_file(name).strays
    return list({(problem.path, problem.line): problem for problem in problems}.values())

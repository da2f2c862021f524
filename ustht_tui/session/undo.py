"""Undo and redo over all journals: the project's store's, the personal store's, and the user's for other files."""

from itertools import pairwise
from pathlib import Path

from ustht_tui.files.document import read_document
from ustht_tui.files.history import DONE, UNDONE, Logged
from ustht_tui.files.journal import Journal
from ustht_tui.files.plan import Plan
from ustht_tui.files.record import Record
from ustht_tui.files.replay import Conflict, replay
from ustht_tui.messages import Message, Refusal
from ustht_tui.review.mdbase.notes import REVIEWED, SKILL_KEPT
from ustht_tui.session.audience import ignored_wordings, is_ignored_file, quotes_any
from ustht_tui.session.file_changes import change_files
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import change_store
from ustht_tui.session.together import Half, both_halves, plan_reversal, together, token_of
from ustht_tui.store.store import Store

_JOINED = "joined"
_HALVES_APART_NS = 5 * 10**9  # at most, for the log to list a change to both stores once
_PERSONS_ONLY = (
    "changes.kept",
    "changes.reverted",
    "thoughts.skill_on",
    "thoughts.skill_off",
    "thoughts.instant_on",
    "thoughts.instant_off",
    "personal.now_everywhere",
    "personal.now_here",
)


def joined(plan: Plan) -> Plan:
    """Mark a plan so that one undo takes back it and the change before it, which may be in the other journal."""
    plan.notes[_JOINED] = True
    return plan


def undo(session: Session, *, skip: bool = False) -> Plan:
    """Take back the newest change, or with `skip` only drop it from the history.

    The app's undo passes over what an agent added with `ustht add`.
    """
    return _reverse_newest(session, session.caller.undoes, UNDONE, "undo", skip)


def redo(session: Session, *, skip: bool = False) -> Plan:
    """Make the last undone change again, or with `skip` only drop it from the history."""
    return _reverse_newest(session, (UNDONE,), DONE, "redo", skip)


def _reverse_newest(
    session: Session, stacks: tuple[str, ...], onto: str, verb: str, skip: bool, second: bool = False
) -> Plan:
    """Reverse the newest change on some stacks, and put the reversal `onto` another.

    `verb` is "undo" or "redo", for the messages. `skip` drops the change from the history instead. `second` is set
    for the other half of a joined change.
    """
    session.require_writable()
    while True:
        found = _newest(session, stacks)
        if not found:
            return Plan(Message(f"session.nothing_to_{verb}"))
        journal, path = found
        lock = journal.reading if session.dry else journal.writing
        with lock():
            if _newest(session, stacks) != found:  # another ustht got there first
                continue
            if skip:
                if not session.dry:
                    journal.history.drop(path)
                return Plan(Message("session.skipped"))
            record = journal.load(path)
            token = token_of(record)
            if not token:
                owner = session.on(session.store_of(path))
                plan = _reverse(owner, journal, record, path.name, onto, verb, second)
                if not (plan.changes or REVIEWED in plan.notes or session.dry):
                    journal.history.drop(path)
        if token:  # outside that lock, since the project's must be taken first
            halves = both_halves(session, record)
            if len(halves) < 2 and onto == DONE and not session.dry:  # a later change has ended its redo
                journal.history.drop(path)
                continue
            if len(halves) < 2:
                raise Conflict("personal.half_gone", change=record.summary)
            with together(halves[0].session, token):
                if not all(half.path.exists() for half in halves):
                    continue
                plan = _reverse_halves(halves, onto, verb, second)
        if record.notes.get(_JOINED) and not (second or session.dry):
            rest = _reverse_newest(session, stacks, onto, verb, skip, second=True)
            plan.followers.append(rest)
            if journal.root:
                plan.summary = rest.summary
        return plan


def _newest(session: Session, stacks: tuple[str, ...]) -> tuple[Journal, Path] | None:
    """The newest record on these stacks in any journal."""
    tops = []
    for journal in session.journals:
        path = journal.history.top(*stacks)
        if path:
            tops.append((journal, path))
    return max(tops, key=lambda top: top[1].name, default=None)


def _reverse_halves(halves: list[Half], onto: str, verb: str, second: bool) -> Plan:
    """Reverse a change to both stores. The plan for the older half follows that for the newer."""
    plan, other = (
        _reverse(half.session, half.session.store.journal, half.record, half.path.name, onto, verb, second)
        for half in halves
    )
    if not plan.changes:  # a result says whether its first plan changed anything
        plan, other = other, plan
    plan.followers.append(other)
    plan.notices += other.notices
    return plan


def _reverse(
    session: Session, journal: Journal, record: Record, name: str, onto: str, verb: str, second: bool
) -> Plan:
    """Apply the reverse of the record called `name`, through the journal that holds it."""

    def mark(plan: Plan) -> Plan:
        """Join the reversal of a joined change's second half to the first, so that they come back together."""
        return joined(plan) if second else plan

    original = record.summary
    if record.replaces:  # it is itself an undo or a redo
        original = original.values.get("change", original)
    summary = Message(f"session.{verb}ne", change=original)
    if original.code in _PERSONS_ONLY:
        session.require_person()
    if journal.root:
        if session.agent and _involves_ignored(session.read_store(), record):
            raise Refusal("session.ignored_refused")
        # The skill's own switch can always be undone; nothing else can while it is off.
        only_switch = {file.path.name for file in record.files} == {"define.ini"}
        return change_store(
            session,
            lambda store: mark(plan_reversal(store, record, summary)),
            stack=onto,
            replaces=name,
            needs_skill=not (only_switch or SKILL_KEPT in record.notes),
        )
    return change_files(session, lambda: mark(_reverse_files(record, summary)), stack=onto, replaces=name)


def _involves_ignored(store: Store, record: Record) -> bool:
    """Whether reversing a change would bring back an ignored thought, or quote one."""
    if any(is_ignored_file(store, file.path) for file in record.files):
        return True
    return quotes_any(record.summary, ignored_wordings(store))


def _reverse_files(record: Record, summary: Message) -> Plan:
    """Plan the reverse of a change outside the store, and the removal of the folders that it created."""
    plan = Plan(summary)
    for file in record.files:
        replay(plan, file.reversed(), read_document(file.path))
    for folder in record.notes.get("folders", ()):
        plan.prune(Path(folder))
    return plan


def log(session: Session) -> list[Logged]:
    """What ustht changed, oldest first."""
    lines = [(line, journal) for journal in session.journals for line in journal.history.logged()]
    lines.sort(key=lambda pair: pair[0].stamp)
    logged = [line for line, _ in lines[:1]]
    for (earlier, its_journal), (line, journal) in pairwise(lines):
        is_other_half = journal is not its_journal and line.summary == earlier.summary
        if not (is_other_half and line.stamp - earlier.stamp < _HALVES_APART_NS):
            logged.append(line)
    return logged

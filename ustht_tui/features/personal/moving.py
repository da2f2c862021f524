"""Making entries personal, or the project's. A pending thought is approved on the way."""

from collections.abc import Sequence

from ustht_tui.agents.registry import INSTRUCTION_FILES
from ustht_tui.commands.entries import named_entries
from ustht_tui.commands.routing import holder
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.review.mdbase.notes import REVIEWED
from ustht_tui.review.mdbase.own import delta_of
from ustht_tui.review.mdbase.versions import Delta
from ustht_tui.session.audience import refuse_ignored
from ustht_tui.session.consent import require_consent
from ustht_tui.session.kept_briefs import written_briefs
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import change_store, make_on_first_use, make_personal_store, preview
from ustht_tui.session.together import together
from ustht_tui.store.edit import transfer, verdicts
from ustht_tui.store.edit.shaping import require_open
from ustht_tui.store.edit.store_edit import StoreEdit
from ustht_tui.store.entry import Entry
from ustht_tui.store.locate import is_in_project
from ustht_tui.store.store import Store


def move_to_other_store(
    session: Session, named: Sequence[str | Entry], *, dimension: str | None = None, yes: bool = False
) -> Plan:
    """Move entries of the session's store to the other one, as one change. Only the person may.

    Returns the plan of their departure, which has that of their arrival among its followers.
    """
    session.require_writable()
    session.require_person()
    move = Move(session, named, dimension, yes)
    preview(move.target, move.plan_arrival)  # refuse before the personal store is made
    preview(session, move.plan_departure)
    make_personal_store(session.on(session.personal), session.store.dialect.name)
    make_on_first_use(move.target)
    with together(session):
        arrival = change_store(move.target, move.plan_arrival)
        departure = change_store(session, move.plan_departure)
    departure.followers.insert(0, arrival)
    departure.notices += arrival.notices
    if move.target.store.is_personal and not session.dry:
        departure.notices += _copies_in_project(session, move.entries)
    return departure


class Move:
    """The two plans of a move. The arrival is planned first, and finds the entries."""

    def __init__(
        self, source: Session, named: Sequence[str | Entry], dimension: str | None = None, yes: bool = False
    ) -> None:
        self._source = source
        self.target = source.on(_other_store(source))
        self._named = named
        self._dimension = dimension
        self._yes = yes
        self.entries: list[Entry] = []

    @property
    def _summary(self) -> Message:
        what = verdicts.name_of(self.entries)
        if self.target.store.is_personal:
            return Message("personal.now_everywhere", what=what)
        return Message("personal.now_here", what=what)

    def plan_arrival(self, target: Store) -> Plan:
        """File the entries in the other store. Those that weren't reviewed stay so, and none is added twice."""
        source = self._source.read_store()
        self.entries = named_entries(source, self._named)
        for entry in self.entries:
            require_open(entry)
        exposed = (entry for entry in self.entries if entry.status == "pending" or source.is_personal)
        require_consent(exposed, given=self._yes)
        unreviewed = self._source.review().unreviewed
        standing = self._standing(target)
        dimensions = {}
        for entry in transfer.with_copies(source, self.entries):
            if entry.marks.overruled or _as_told(entry) in standing:
                continue
            dimensions[entry] = self._dimension_of(entry)
            if entry.is_current and entry not in unreviewed:
                standing.add(_as_told(entry))
        plan = transfer.plan_arrival(
            target, source, dimensions, self._summary, is_chosen=bool(self._dimension), unreviewed=unreviewed
        )
        if plan.changes:
            reviewed = {(entry.key, entry.shape.terms) for entry in dimensions if entry not in unreviewed}
            came = delta_of(target, plan).came
            accepted = frozenset(v for v in came if ((v.date, v.text), v.shape.terms) in reviewed)
            plan.notes[REVIEWED] = Delta(came=accepted).to_json()
        return plan

    def plan_departure(self, source: Store) -> Plan:
        entries = named_entries(source, self.entries)
        plan = transfer.plan_departure(source, transfer.with_copies(source, entries), self._summary)
        plan.notes[REVIEWED] = delta_of(source, plan).to_json()
        plan.result.update(ids=[entry.id for entry in entries], store=self.target.store.name)
        return plan

    def _standing(self, target: Store) -> set[object]:
        """What the other store already tells."""
        if not target.exists:
            return set()
        unreviewed = self.target.review().unreviewed
        return {_as_told(entry) for entry in target.filed() if entry.in_force and entry not in unreviewed}

    def _dimension_of(self, entry: Entry) -> str:
        if self._dimension and entry in self.entries:
            return self._dimension
        if entry.in_mdbase and entry.dimension:
            return entry.dimension
        return self._source.store.router.route(entry).dimension


def _as_told(entry: Entry) -> object:
    """A value that is equal for two entries if one makes the other needless."""
    return (entry.text, entry.shape.terms, entry.is_retired)


def _other_store(session: Session) -> Store:
    if not session.store.is_personal:
        return session.personal
    project = session.project_store
    can_be_made = project.is_waiting and is_in_project(session.start, INSTRUCTION_FILES)
    if project.is_personal or not (project.exists or can_be_made):
        raise Refusal("session.no_store", path=session.project)
    return project


def _copies_in_project(session: Session, entries: Sequence[Entry]) -> list[Message]:
    """A notice for each of the person's own files that still has a moved rule: its source, or a brief not kept."""
    sources = dict.fromkeys(entry.marks.source for entry in entries if entry.marks.source)
    notices = [Message("personal.still_in_source", path=source) for source in sources]
    notices += [problem.message for problem in written_briefs(session).stale()]
    return notices


def supersede_across(session: Session, old: str | Entry, new: str | Entry, *, yes: bool) -> Plan:
    """Strike out an entry as replaced by one in the other store, which is approved there if it is pending."""
    losing = session.on(holder(session, old))
    winning = session.on(holder(session, new))
    (newer,) = named_entries(winning.read_store(), [new])
    refuse_ignored(session, [newer])
    require_open(newer)

    def plan_approving(store: Store) -> Plan:
        entries = named_entries(store, [newer])
        require_consent((entry for entry in entries if entry.status == "pending"), given=yes)
        return verdicts.approve(store, entries)

    def plan_striking(store: Store) -> Plan:
        (older,) = named_entries(store, [old])
        refuse_ignored(session, [older])
        require_open(older)
        if older.status == "pending":
            require_consent([older], given=yes)
        summary = Message("thoughts.superseded", old=older.text, new=newer.text)
        if not store.is_personal:  # its history keeps the summary, in the project
            summary = Message("personal.superseded", old=older.text)
        edits = StoreEdit(store, summary)
        verdicts.strike_as_superseded(newer.id, edits, older)
        edits.plan.result["ids"] = [older.id, newer.id]
        return edits.finish()

    preview(losing, plan_striking)  # refuse before anything is written
    with together(session):
        approval = change_store(winning, plan_approving)
        plan = change_store(losing, plan_striking)
    plan.followers.append(approval)
    return plan

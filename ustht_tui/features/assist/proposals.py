"""The stored advice as proposals. A key follows from what one is about, so a rejection holds for a new answer too."""

from collections.abc import Callable, Iterator, Set
from contextlib import suppress
from functools import cached_property, partial
from itertools import combinations

from ustht_tui.agents.registry import title_of
from ustht_tui.features.assist import edits
from ustht_tui.features.assist.advice import Advice, AdviceLog
from ustht_tui.features.harvest import finds
from ustht_tui.features.importing.sources import SourceDocument, checked_path, read_source
from ustht_tui.features.resort.proposals import pair_key
from ustht_tui.features.resort.snapshot import Snapshot, snapshot
from ustht_tui.messages import Message, Refusal, say
from ustht_tui.review.answers import REJECTED_WORDINGS
from ustht_tui.review.proposal import AssistKind, EntryEdit, Proposal, ResortKind
from ustht_tui.session.audience import reading_agent
from ustht_tui.session.session import Session
from ustht_tui.store import scope
from ustht_tui.store.entry import Entry
from ustht_tui.store.format.shape import MAX_GUARDS
from ustht_tui.text.judging.keys import key_of

# In the order in which they are listed.
JOB_OF_VERB = {
    "keep": "inbox",
    "drop": "inbox",
    "conflict": "rules",
    "duplicate": "rules",
    "file_conflict": "rules",
    "file_duplicate": "rules",
    "combine": "rules",
    "note": "rules",
    "add": "conversations",
}


def advised(session: Session, rejected: Set[str], job: str | None = None) -> list[Proposal]:
    """The proposals that still apply, of one job or of all. An agent gets none: they quote other tools' logs."""
    if reading_agent(session):
        return []
    verbs = [verb for verb in JOB_OF_VERB if job in (None, JOB_OF_VERB[verb])]
    advice = [each for each in AdviceLog(session).advice() if each.verb in verbs]
    if not advice:
        return []
    advice.sort(key=lambda each: verbs.index(each.verb))
    return _Proposer(session, rejected).proposals(advice)


class _Proposer:
    """Makes proposals of advice, against the store as it is now."""

    def __init__(self, session: Session, rejected: Set[str]) -> None:
        self._session = session
        self._store = session.store
        self._rejected = rejected
        self._snapshot: Snapshot = snapshot(self._store)
        self._current = {entry.id: entry for entry in self._snapshot.entries if entry.is_current}
        self._documents: dict[str, SourceDocument | None] = {}

    def proposals(self, advice: list[Advice]) -> list[Proposal]:
        """The proposals. An edit to an entry that an earlier one names is left out, so all can be accepted together."""
        found = {proposal.key: proposal for proposal in self._for_inbox(advice)}
        taken = {entry for proposal in found.values() for entry in proposal.entries}
        for each in advice:
            for proposal in self._for_rest(each):
                is_blocked = proposal.edit and not taken.isdisjoint(proposal.entries)
                if not (is_blocked or proposal.key in self._rejected):
                    found.setdefault(proposal.key, proposal)
                    taken.update(proposal.entries)
        return list(found.values())

    def _for_inbox(self, advice: list[Advice]) -> list[Proposal]:
        """A proposal for each pending thought. One that a later thought replaces joins that thought's proposal."""
        verdicts: dict[Entry, Advice] = {}
        for each in advice:
            if JOB_OF_VERB[each.verb] != "inbox" or not each.thoughts:
                continue
            entry = self._current.get(each.thoughts[-1])
            if entry and entry.status == "pending" and _key("inbox", entry) not in self._rejected:
                verdicts[entry] = each
        proposals = []
        taken: set[Entry] = set()
        for entry in sorted(verdicts, key=self._snapshot.said_at, reverse=True):
            if entry in taken:
                continue
            chain = [entry]
            taken.add(entry)
            for link in chain:
                if link in verdicts:
                    older = [other for other in self._entries(verdicts[link]) if other not in taken]
                    chain += older
                    taken.update(older)
            proposals.append(_verdict(verdicts[entry], chain[1:], entry))
        return proposals[::-1]

    def _entries(self, advice: Advice) -> list[Entry]:
        return [self._current[id] for id in advice.thoughts if id in self._current]

    def _for_rest(self, advice: Advice) -> Iterator[Proposal]:
        entries = self._entries(advice)
        if advice.verb == "add":
            yield from self._decision(advice)
        elif advice.verb in ("duplicate", "conflict"):
            yield from self._pairs(advice, entries)
        elif not entries or len(entries) < len(advice.thoughts) or not all(e.in_force for e in entries):
            return
        elif advice.verb == "combine":
            yield from _combined(advice, tuple(entries))
        elif advice.verb == "note":
            yield from _annotation(advice, entries[0])
        elif advice.file and self._file_says(advice):
            yield _against_file(advice, entries[0])

    def _pairs(self, advice: Advice, entries: list[Entry]) -> Iterator[Proposal]:
        """A proposal for each pair. Of duplicates the advised one stays, and of contradictions the later one."""
        if advice.verb == "duplicate":
            for old in entries[:-1]:
                yield self._pair("duplicate", advice, old, entries[-1])
            return
        for old, new in combinations(sorted(entries, key=self._snapshot.said_at), 2):
            yield self._pair("conflict", advice, old, new)

    def _pair(self, kind: ResortKind, advice: Advice, old: Entry, new: Entry) -> Proposal:
        key = pair_key(self._snapshot, old, new)
        pair = Proposal(kind, (old, new), _reason(advice), False, key, f"{old.text} → {new.text}")
        if kind == "duplicate":
            is_safe_to_fold = _same_scope(old, new) and set(old.shape.guards) <= set(new.shape.guards)
            return pair.as_same()._replace(title=f"{old.text} ≈ {new.text}", ordered=is_safe_to_fold)
        if self._snapshot.tells_order(old, new):
            return pair
        reason = Message("upkeep.unordered", why=pair.reason)
        return pair._replace(title=f"{old.text} ↔ {new.text}", reason=reason, ordered=False)

    def _file_says(self, advice: Advice) -> bool:
        """Whether the instruction file still has the quoted statement."""
        if advice.file not in self._documents:
            self._documents[advice.file] = None
            with suppress(Refusal):
                path = checked_path(self._session.folder.resolve(), advice.file)
                self._documents[advice.file] = read_source(path, [])
        document = self._documents[advice.file]
        return bool(document and document.places([advice.quote]))

    @cached_property
    def _known(self) -> set[str]:
        """Harvest's keys of every wording that the store has, or that was rejected there."""
        entries = [entry for part in self._session.each_store() for entry in part.store.entries()]
        known = {finds.key_of(text) for entry in entries for text in entry.wordings}
        with suppress(Refusal):
            known |= REJECTED_WORDINGS.read(self._store).keys
        return known

    def _decision(self, advice: Advice) -> Iterator[Proposal]:
        text = advice.wording or advice.quote
        if self._known.isdisjoint(map(finds.key_of, (text, advice.quote))):
            key = key_of("assist-add", finds.key_of(advice.quote))
            reason = Message("assist.quoting", says=_reason(advice), quote=advice.quote)
            edit = EntryEdit(Message("assist.kind_add"), partial(edits.add, advice))
            yield Proposal("add", (), reason, False, key, text, target=advice.dimension or None, edit=edit)


def _key(subject: str, *entries: Entry) -> str:
    return key_of(f"assist-{subject}", *sorted(entry.id for entry in entries))


def _reason(advice: Advice) -> Message:
    reason = advice.reason or Message("assist.for_notes")
    return Message("assist.says", tool=title_of(advice.tool), reason=reason)


def _same_scope(one: Entry, other: Entry) -> bool:
    return (one.shape.paths, one.shape.until) == (other.shape.paths, other.shape.until)


def _edit(
    kind: AssistKind,
    advice: Advice,
    entries: tuple[Entry, ...],
    key: str,
    title: str,
    write: Callable[..., None],
) -> Proposal:
    edit = EntryEdit(Message(f"assist.kind_{kind}"), write)
    return Proposal(kind, entries, _reason(advice), False, key, title, edit=edit)


def _verdict(advice: Advice, replaced: list[Entry], entry: Entry) -> Proposal:
    """Propose to keep or drop a pending thought. The title says all that accepting would do."""
    key = _key("inbox", entry)
    if advice.verb == "drop":
        return _edit("drop", advice, (entry,), key, entry.text, edits.drop)
    title = entry.text
    if advice.wording not in ("", entry.text):
        title = f"{entry.text} → {advice.wording}"
    parts = [title, advice.dimension]
    parts += [say("assist.replaces", what=old.text) for old in replaced]
    parts.append(scope.note_for_person(edits.completed(entry.shape, advice)))
    title = " · ".join(filter(None, parts))
    proposal = _edit("keep", advice, (*replaced, entry), key, title, partial(edits.keep, advice))
    return proposal._replace(target=advice.dimension or None)


def _combined(advice: Advice, entries: tuple[Entry, ...]) -> Iterator[Proposal]:
    """Propose to merge entries, unless they are for different files or days, or have too many guards."""
    if not all(_same_scope(entries[0], entry) for entry in entries):
        return
    if len(edits.guards_of(entries)) > MAX_GUARDS:
        return
    title = f"{' + '.join(entry.text for entry in entries)} → {advice.wording}"
    key = _key("combine", *entries)
    yield _edit("combine", advice, entries, key, title, partial(edits.combine, advice))


def _annotation(advice: Advice, entry: Entry) -> Iterator[Proposal]:
    shape = edits.completed(entry.shape, advice)
    if shape != entry.shape:
        title = f"{entry.text} · {scope.note_for_person(shape)}"
        yield _edit("annotate", advice, (entry,), _key("note", entry), title, partial(edits.annotate, advice))


def _against_file(advice: Advice, entry: Entry) -> Proposal:
    """Propose to deprecate an entry that an instruction file repeats or contradicts.

    That is never sure: the file may be wrong, and not every agent reads it.
    """
    code = "assist.file_duplicate"
    if advice.verb == "file_conflict":
        code = "assist.file_conflict"
    reason = Message(code, says=_reason(advice), file=advice.file, quote=advice.quote)
    key = key_of("assist-file", entry.id, advice.quote)
    edit = EntryEdit(Message("upkeep.kind_deprecate"), edits.strike)
    return Proposal("deprecate", (entry,), reason, False, key, entry.text, sure=False, edit=edit)

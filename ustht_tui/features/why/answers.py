"""How one thought reaches one agent, why, and the step that would mend it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from ustht_tui.agents.adapter import Agent
from ustht_tui.features.conversations.delivery import Fate
from ustht_tui.features.conversations.draft import key_of
from ustht_tui.features.why.reach import Reach
from ustht_tui.files.diff import short_place
from ustht_tui.messages import Message
from ustht_tui.session.location import Location
from ustht_tui.store.brief import told_text
from ustht_tui.store.brief_block import item_key
from ustht_tui.store.entry import Entry
from ustht_tui.store.ranks import Rank
from ustht_tui.text.secrets import has_secret, is_withheld

How = Literal["start", "file", "on-demand", "never"]
BEST_FIRST: tuple[How, ...] = ("start", "file", "on-demand", "never")


class Answer(NamedTuple):
    """How a thought reaches an agent in a new conversation."""

    agent: Agent
    delivery: How
    reason: Message
    mend: Message | None = None
    notes: tuple[Message, ...] = ()
    path: Path | None = None  # the file that the agent loads it from
    line: int | None = None


class _Cause(NamedTuple):
    """Why no hook tells a thought as it now stands, whatever the agent."""

    reason: Message
    mend: Message | None
    keeps_reviewed: bool = False  # hooks go on telling the version that was last reviewed


class Question:
    """One thought, to be asked about for each agent. `id` is its name in commands."""

    def __init__(self, location: Location, entry: Entry, id: str, *, is_unreviewed: bool) -> None:
        self._entry = entry
        self._id = id
        self._key = key_of(id)
        self._location = location
        self._told = told_text(entry, location.store.dialect.name)
        self._cause = _cause(entry, id, is_unreviewed)

    def answers(self, found: Sequence[Reach]) -> list[Answer]:
        """An answer for each agent. There are none if the entry came into force after those were read."""
        return list(filter(None, map(self._answer, found)))

    def _answer(self, reach: Reach) -> Answer | None:
        fate = reach.fates.get(self._key)
        cause = self._cause
        if not (fate or cause):
            fate = reach.fate_as_personal(self._told)
        file = self._entry.block.name
        if self._entry.path in reach.unreadable:
            cause = _Cause(Message("why.unreadable", file=file), Message("why.doctor"), keeps_reviewed=True)
        if cause and not (cause.keeps_reviewed and fate):
            return self._untold(reach, cause)
        if not fate:
            return None
        answer = self._in_force(reach, fate)
        if cause:
            note = Message("why.as_reviewed", cause=cause.reason)
            return answer._replace(mend=answer.mend or cause.mend, notes=(note, *answer.notes))
        return answer

    def _in_force(self, reach: Reach, fate: Fate) -> Answer:
        """The answer for an entry that the start hook has decided on."""
        agent = reach.agent
        text = fate.entry.text
        if fate.path:
            line = reach.lines.find(item_key(text), item_key(text).rpartition(": ")[2])
            if line and line.path == fate.path:
                return self._from_file(agent, fate.path, line.number)
            return self._from_file(agent, fate.path, None)
        line = reach.lines.find(text)
        notes = []
        if line and line.cut_at:
            notes.append(Message("why.cut_off", place=self._place(line.path, line.number), line=line.cut_at))
        elif line and (reach.obstacle or fate.delivery != "start"):
            return self._from_file(agent, line.path, line.number)
        elif line:
            notes.append(Message("why.twice", place=self._place(line.path, line.number)))
        if reach.obstacle:
            return Answer(agent, "never", reach.obstacle, reach.obstacle, tuple(notes))
        if fate.entry.globs and reach.follows_files:
            notes.append(Message("why.at_its_files"))
        elif fate.entry.globs and agent.hooks.prompt_can_tell:
            notes.append(Message("why.when_named"))
        if fate.delivery == "start":
            return Answer(agent, "start", Message("why.in_brief"), reach.caveat, tuple(notes))
        return self._crowded_out(reach, fate)._replace(notes=tuple(notes))

    def _from_file(self, agent: Agent, path: Path, line: int | None) -> Answer:
        reason = Message("why.loads", place=self._place(path, line))
        return Answer(agent, "file", reason, path=path, line=line)

    def _crowded_out(self, reach: Reach, fate: Fate) -> Answer:
        """The answer for an entry that the brief has no room for."""
        if reach.agent.hooks.prompt_can_tell:
            reason = Message("why.no_room")
        else:
            reason = Message("why.no_room_recall_only")
        if reach.room.is_short:
            mend = reach.more_room
        elif len(fate.entry.text) > reach.room.carried:
            mend = Message("why.shorten", id=self._id)
        elif fate.entry.rank == Rank.PINNED:
            mend = reach.more_room
        else:
            mend = Message("why.pin", id=self._id)
        return Answer(reach.agent, "on-demand", reason, mend)

    def _untold(self, reach: Reach, cause: _Cause) -> Answer:
        """The answer for a thought that no hook tells. A file that the agent loads may say it all the same."""
        entry = self._entry
        path = reach.stale.get(entry.text) or reach.stale.get(item_key(self._told))
        line = reach.lines.find(self._told, entry.text)
        number = None
        if line and not line.cut_at:
            path = line.path
            number = line.number
        if not path:
            return Answer(reach.agent, "never", cause.reason, cause.mend)
        place = self._place(path, number)
        mend = Message("why.take_out", place=place)
        if entry.status == "pending":
            mend = Message("why.approve", id=self._id)
        reason = Message("why.said_anyway", cause=cause.reason, place=place)
        return Answer(reach.agent, "file", reason, mend, path=path, line=number)

    def _place(self, path: Path, line: int | None) -> str:
        return short_place(path, line, self._location.folder)


def _cause(entry: Entry, id: str, is_unreviewed: bool) -> _Cause | None:
    """What keeps a thought from every hook. None if it is reviewed, in force and fit to be told."""
    if entry.status == "pending":
        return _Cause(Message("why.pending"), Message("why.approve", id=id))
    if entry.status == "ignored":
        return _Cause(Message("why.ignored"), Message("why.to_inbox", id=id))
    if not entry.in_mdbase:
        return _Cause(Message("why.missing"), Message("why.restore", id=id))
    if is_unreviewed:
        return _Cause(Message("why.unreviewed"), Message("why.review"), keeps_reviewed=True)
    if not entry.in_force:
        return _ended(entry, id)
    told = "\n".join((entry.text, *entry.shape.paths))
    if not is_withheld(told):
        return None
    if has_secret(told):
        return _Cause(Message("why.secret"), Message("why.edit", id=id))
    return _Cause(Message("why.invisible"), Message("why.edit", id=id))


def _ended(entry: Entry, id: str) -> _Cause:
    """Why a filed entry is no longer in force."""
    marks = entry.marks
    if entry.is_expired:
        return _Cause(Message("why.expired", date=entry.shape.until), Message("why.extend", id=id))
    if entry.status == "active":
        return _Cause(Message("why.done"), Message("why.reopen", id=id))
    if marks.superseded_by:
        return _Cause(Message("why.superseded", id=marks.superseded_by), None)
    if marks.retired is None and not marks.overruled:
        reason = Message("why.dimension_deprecated", name=entry.dimension)
        return _Cause(reason, Message("why.restore_dimension", name=entry.dimension))
    return _Cause(Message("why.struck_out"), Message("why.restore", id=id))

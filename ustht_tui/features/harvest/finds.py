"""Grouping what the person said in past conversations into decisions, and comparing each with the store.

A saying is one time that they typed a decision. A lead is the wording that stands for a group. An agent was "told" an
entry if one of ustht's hooks gave it the entry's text.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import date, datetime
from hashlib import sha256
from typing import NamedTuple

from ustht_tui.features.conversations.conversation import Conversation
from ustht_tui.features.conversations.log import HookLog
from ustht_tui.features.harvest.sayings import Saying
from ustht_tui.messages import Message
from ustht_tui.review.answers import REJECTED_WORDINGS
from ustht_tui.session.location import Location
from ustht_tui.session.session import Progress
from ustht_tui.store.entry import Entry
from ustht_tui.store.format import stamps
from ustht_tui.text.gist import gist
from ustht_tui.text.judging.policy import PairPolicy
from ustht_tui.text.judging.related import RelatedIndex

_MAX_COMPARED = 5000  # wordings, the latest first; older ones are grouped only where they are the same
_ENTRIES_PER_REPORT = 200
_WORDINGS_PER_REPORT = 50
_WEEKDAYS = (
    "harvest.monday",
    "harvest.tuesday",
    "harvest.wednesday",
    "harvest.thursday",
    "harvest.friday",
    "harvest.saturday",
    "harvest.sunday",
)


def key_of(text: str) -> str:
    """A short hash of a wording's gist. It ignores introductory words, and doesn't depend on which logs exist."""
    return sha256(gist(text).encode(errors="replace")).hexdigest()[:8]


def local_time(saying: Saying) -> datetime:
    return datetime.fromtimestamp(saying.at)


class Find:
    """One decision, however often and in whichever words it was said."""

    def __init__(self, sayings: list[Saying]) -> None:
        self.sayings = sayings  # oldest first
        self.entry: Entry | None = None  # in force or pending, and says the same
        self.again: list[Saying] = []  # said although the entry was there
        self.told = 0  # how many of those were said to an agent that had been told it
        self.rejected = False

    @property
    def last(self) -> Saying:
        return self.sayings[-1]

    @property
    def wordings(self) -> dict[str, Saying]:
        """The last saying of each wording, by key, the oldest first."""
        last_by_text = {saying.text: saying for saying in self.sayings}
        in_order = sorted(last_by_text.values(), key=lambda saying: saying.at)
        return {key_of(saying.text): saying for saying in in_order}

    @property
    def tools(self) -> list[str]:
        return sorted({saying.tool for saying in self.sayings})

    @property
    def how_often(self) -> Message:
        """How many times it was said, and when last."""
        count = len(self.sayings)
        code = "harvest.said_often" if count > 1 else "harvest.said_once"
        return Message(code, count=count, when=_day_in_words(local_time(self.last).date()))

    @property
    def standing(self) -> Message | None:
        """What the store already knows of it; None for a new decision."""
        if self.rejected:
            return Message("harvest.was_rejected")
        if not self.entry:
            return None
        if not self.entry.in_force:
            return Message("harvest.in_inbox", id=self.entry.id)
        if not self.again:
            return Message("harvest.in_force", id=self.entry.id)
        code = "harvest.again_told" if self.told else "harvest.again_untold"
        return Message(code, id=self.entry.id, count=len(self.again), told=self.told)


def _day_in_words(day: date) -> Message:
    days_ago = (stamps.now().date() - day).days
    if days_ago == 0:
        return Message("harvest.today")
    if days_ago == 1:
        return Message("harvest.yesterday")
    if 1 < days_ago < len(_WEEKDAYS):
        return Message(_WEEKDAYS[day.weekday()])
    return Message("harvest.on", day=day)


class Known(NamedTuple):
    """What grouping needs from the store. It is taken beforehand, so that grouping can run beside the app."""

    entries: list[Entry]
    rejected: set[str]  # the keys of wordings
    conversations: list[Conversation]


def known_to(location: Location) -> Known:
    store = location.store
    return Known(store.entries(), REJECTED_WORDINGS.read(store).keys, HookLog(location.state).conversations())


def finds_in(sayings: Sequence[Saying], known: Known, progress: Progress) -> list[Find]:
    """Group the sayings into decisions: those said most often first, then the latest, and the rejected last."""
    if not sayings:
        return []
    by_key = _latest_first_by_key(sayings)
    current = _current_by_key(known.entries)
    refused = _refused(by_key, known) - current.keys()

    def report(done: int) -> None:
        progress(Message("harvest.grouping"), done, len(current) + len(by_key))

    finds = _group(by_key, current, refused, report)
    for find in finds:
        find.sayings.sort(key=lambda saying: saying.at)
        if find.entry and find.entry.in_force:
            _count_again(find, find.entry, known.conversations)
    return sorted(finds, key=lambda find: (find.rejected, -len(find.sayings), not find.again, -find.last.at))


def _latest_first_by_key(sayings: Sequence[Saying]) -> dict[str, list[Saying]]:
    """The sayings of each wording. They are gathered by text first, so that each text's key is computed once."""
    by_text: dict[str, list[Saying]] = defaultdict(list)
    for saying in reversed(sayings):
        by_text[saying.text].append(saying)
    by_key: dict[str, list[Saying]] = defaultdict(list)
    for text, same in by_text.items():
        by_key[key_of(text)] += same
    return by_key


def _current_by_key(entries: list[Entry]) -> dict[str, Entry]:
    """The pending entries and those in force, by the key of each of their wordings. One in force wins a key."""
    current = {key_of(text): entry for entry in entries if entry.is_current for text in entry.wordings}
    in_force = {key_of(text): entry for entry in entries if entry.in_force for text in entry.wordings}
    return current | in_force


def _refused(by_key: dict[str, list[Saying]], known: Known) -> set[str]:
    """The keys of the wordings that were rejected here, ignored in the inbox, or struck out and not said since."""
    refused = set(known.rejected)
    for entry in known.entries:
        if entry.is_current:
            continue
        key = key_of(entry.text)
        if key not in by_key:
            continue
        ended = entry.marks.retired or entry.marks.done or entry.date or ""
        day_ended = ended[: len("YYYY-MM-DD")]
        if entry.status == "ignored" or _day_of(by_key[key][0]) <= day_ended:
            refused.add(key)
    return refused


def _group(
    by_key: dict[str, list[Saying]],
    current: dict[str, Entry],
    refused: set[str],
    report: Callable[[int], None],
) -> list[Find]:
    """Join each wording to an entry or a later wording that says the same, or else let it lead a group of its own.

    A wording is compared only with leads, so a chain of small differences can't join unlike wordings.
    """
    leads = RelatedIndex()
    for done, entry in enumerate(current.values()):
        if done % _ENTRIES_PER_REPORT == 0:
            report(done)
        leads.add(entry.text)
    for key in sorted(refused & by_key.keys()):  # so that a rewording of it is rejected too
        leads.add(by_key[key][0].text)
    groups: dict[str, Find] = {}
    for done, (key, said) in enumerate(by_key.items()):
        if done % _WORDINGS_PER_REPORT == 0:
            report(len(current) + done)
        lead_key = key
        if key not in current and key not in refused and done < _MAX_COMPARED:
            lead_key = key_of(_join_or_lead(leads, said[0].text))
        find = groups.setdefault(lead_key, Find([]))
        find.sayings += said
        find.entry = current.get(lead_key)
        find.rejected = lead_key in refused
    return list(groups.values())


def _join_or_lead(leads: RelatedIndex, text: str) -> str:
    """The lead that says the same as `text`. If there is none, `text` becomes a lead itself."""
    for lead, relation in leads.related(text, PairPolicy(closest=1)):
        if relation.kind == "duplicate":
            return lead
    leads.add(text)
    return text


def _count_again(find: Find, entry: Entry, conversations: list[Conversation]) -> None:
    """Note on `find` which sayings came after the entry was in force, and how many after the agent had been told.

    mdbase keeps only the day, so a saying on that day counts only if the agent had been told by then.
    """
    one_line = " ".join(entry.text.split())
    first_told = _first_told(entry, conversations)
    day_filed = entry.date or _day_of(find.sayings[0])
    for saying in find.sayings:
        if saying.told:
            was_told = any(one_line in line for line in saying.told)
        else:  # the agent's log shows no telling, so our own log decides
            was_told = first_told.get(saying.conversation, saying.at) < saying.at
        if was_told:
            find.told += 1
        if was_told or _day_of(saying) > day_filed:
            find.again.append(saying)


def _first_told(entry: Entry, conversations: list[Conversation]) -> dict[str, float]:
    """When a hook first told the entry, by conversation."""
    key = f"mdbase:{entry.id}"
    first_told = {}
    for conversation in conversations:
        times = [telling.at for telling in conversation.tellings if key in telling.keys]
        if times:
            first_told[conversation.id] = min(times)
    return first_told


def _day_of(saying: Saying) -> str:
    return f"{local_time(saying):%Y-%m-%d}"

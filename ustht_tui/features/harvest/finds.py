"""Sayings grouped into decisions, each set beside what the store already has."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import date, datetime
from hashlib import sha256
from typing import NamedTuple

from ustht_tui.features.conversations.log import Conversation
from ustht_tui.features.harvest.sayings import Saying
from ustht_tui.messages import Message
from ustht_tui.session.session import Progress
from ustht_tui.store.entry import Entry
from ustht_tui.store.format import stamps
from ustht_tui.text.gist import gist
from ustht_tui.text.judging.related import RelatedIndex

_MAX_COMPARED = 5000  # wordings, the latest first; older ones are grouped only where they are the same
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
    """The same for a sentence with another lead-in, and stays the same as logs come and go."""
    return sha256(gist(text).encode(errors="replace")).hexdigest()[:8]


def moment(saying: Saying) -> datetime:
    return datetime.fromtimestamp(saying.at)


class Find:
    """One decision, however often and in whichever words it was said."""

    def __init__(self, sayings: list[Saying]) -> None:
        self.sayings = sayings  # oldest first
        self.entry: Entry | None = None  # in force or pending, and says the same
        self.again: list[Saying] = []  # said although the entry was there
        self.told = 0  # how many of those to an agent that had been told it
        self.rejected = False

    @property
    def last(self) -> Saying:
        return self.sayings[-1]

    @property
    def wordings(self) -> dict[str, Saying]:
        """The last saying of each, by key."""
        return {key_of(text): saying for text, saying in self._by_text().items()}

    def _by_text(self) -> dict[str, Saying]:
        latest = {saying.text: saying for saying in self.sayings}
        return dict(sorted(latest.items(), key=lambda pair: pair[1].at))

    @property
    def tools(self) -> list[str]:
        return sorted({saying.tool for saying in self.sayings})

    @property
    def how_often(self) -> Message:
        count, when = len(self.sayings), _in_words(moment(self.last).date())
        return Message("harvest.said_often" if count > 1 else "harvest.said_once", count=count, when=when)

    @property
    def standing(self) -> Message | None:
        if self.rejected:
            return Message("harvest.was_rejected")
        if not self.entry:
            return None
        id, count = self.entry.id, len(self.again)
        if not self.entry.in_force:
            return Message("harvest.in_inbox", id=id)
        if not count:
            return Message("harvest.in_force", id=id)
        code = "harvest.again_told" if self.told else "harvest.again_untold"
        return Message(code, id=id, count=count, told=self.told)


def _in_words(day: date) -> Message:
    ago = (stamps.now().date() - day).days
    if ago in (0, 1):
        return Message("harvest.yesterday" if ago else "harvest.today")
    return Message(_WEEKDAYS[day.weekday()]) if 0 < ago < 7 else Message("harvest.on", day=day)


class Known(NamedTuple):
    """Taken from the store beforehand, so that grouping can run beside the app."""

    entries: list[Entry]
    rejected: set[str]
    conversations: list[Conversation]


def finds_in(sayings: Sequence[Saying], known: Known, progress: Progress) -> list[Find]:
    """Those said most often first, then the latest."""
    by_text: dict[str, list[Saying]] = defaultdict(list)
    for saying in reversed(sayings):
        by_text[saying.text].append(saying)
    by_key: dict[str, list[Saying]] = defaultdict(list)
    for text, same in by_text.items():
        by_key[key_of(text)] += same
    current = {key_of(text): e for e in known.entries if e.is_current and by_key for text in e.wordings}
    current |= {key: e for e in known.entries if e.in_force for key in map(key_of, e.wordings) if key}
    refused = _refused(by_key, known) - current.keys()
    total = len(current) + len(by_key)
    finds = _group(by_key, current, refused, lambda done: progress(Message("harvest.grouping"), done, total))
    for find in finds:
        find.sayings.sort(key=lambda saying: saying.at)
        if find.entry and find.entry.in_force:
            _count_again(find, find.entry, known.conversations)
    return sorted(finds, key=lambda find: (find.rejected, -len(find.sayings), not find.again, -find.last.at))


def _refused(by_key: dict[str, list[Saying]], known: Known) -> set[str]:
    """Rejected here, ignored in the inbox, or struck out and not said since."""
    refused = set(known.rejected)
    for entry in known.entries:
        if not entry.is_current and (said := by_key.get(key := key_of(entry.text))):
            ended = entry.marks.retired or entry.marks.done or entry.date or ""
            if entry.status == "ignored" or f"{moment(said[0]):%Y-%m-%d}" <= ended[:10]:
                refused.add(key)
    return refused


def _group(
    by_key: dict[str, list[Saying]], current: dict[str, Entry], refused: set[str], step: Callable[[int], None]
) -> list[Find]:
    """A wording joins an entry or a later wording, never one that has itself joined: likeness doesn't chain."""
    leads, groups = RelatedIndex(), dict[str, Find]()
    for done, entry in enumerate(current.values() if by_key else ()):
        if done % 200 == 0:
            step(done)
        leads.add(entry.text)
    for key in sorted(refused & by_key.keys()):  # in other words, it is still turned down
        leads.add(by_key[key][0].text)
    for done, (key, said) in enumerate(by_key.items()):
        if done % 50 == 0:
            step(len(current) + done)
        if key not in current and key not in refused and done < _MAX_COMPARED:
            nearest = leads.related(said[0].text, limit=1)
            if nearest and nearest[0][1].kind == "duplicate":
                key = key_of(nearest[0][0])
            else:
                leads.add(said[0].text)
        find = groups.setdefault(key, Find([]))
        find.sayings += said
        find.entry, find.rejected = current.get(key), key in refused
    return list(groups.values())


def _count_again(find: Find, entry: Entry, conversations: list[Conversation]) -> None:
    """mdbase keeps only the day, so a saying on that day counts only if the agent had been told by then."""
    line, key = " ".join(entry.text.split()), f"mdbase:{entry.id}"
    first_told = {
        conversation.id: min(times)
        for conversation in conversations
        if (times := [telling.at for telling in conversation.tellings if key in telling.keys])
    }
    born = entry.date or f"{moment(find.sayings[0]):%Y-%m-%d}"
    for saying in find.sayings:
        day = f"{moment(saying):%Y-%m-%d}"
        told = any(line in given for given in saying.told) or (
            not saying.told and first_told.get(saying.conversation, saying.at) < saying.at
        )
        if told or day > born:
            find.again.append(saying)
            find.told += told

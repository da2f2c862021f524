"""Rivals: the entries that a merge made of one thought. Either one of them is plainly right, or a person must say.

The *trail* is the log of what each changed thought was and became; an entry is *outdated* if the trail shows a
change away from it. A *record* is the kept inbox line of an approved thought.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ustht_tui.messages import Message, Problem
from ustht_tui.store import scope
from ustht_tui.store.entry import UNDATED, Entry
from ustht_tui.store.format import raw
from ustht_tui.store.merging.repeated import is_repeated
from ustht_tui.store.merging.trail import IGNORED, STRUCK, fingerprint, place_of, version_of
from ustht_tui.store.store_files import StoreFiles
from ustht_tui.text.secrets import mask


class Rivals(NamedTuple):
    """All the entries of one thought, and those among them that may be the right one."""

    entries: list[Entry]
    choices: list[Entry]  # one for each outcome that may be right; none if it was ignored in another clone

    @property
    def first(self) -> Entry:
        return (self.choices or self.entries)[0]

    @property
    def is_question(self) -> bool:
        """Whether several outcomes may be right, so that the person must choose."""
        return len(self.choices) > 1

    @property
    def overruled(self) -> list[Entry]:
        """The entries kept from agents until this is resolved: all but the choices, or all if a choice drops it."""
        dropped = any(place_of(choice) in (STRUCK, IGNORED) for choice in self.choices)
        return [entry for entry in self.entries if dropped or entry not in self.choices]

    @property
    def problem(self) -> Problem:
        """The doctor's warning: a question to answer, or an old copy to remove."""
        first = self.first
        what = " ".join(mask(first.text).split())[:200]
        if self.is_question:
            return Problem("warning", Message("git.disagreement", what=what), first.path, first.line)
        surplus = next(entry for entry in self.entries if entry not in self.choices)
        return Problem("warning", Message("git.old_copy", what=what), surplus.path, surplus.line)


def outcome_of(entry: Entry) -> Message:
    """What one side decided, in words."""
    place = _place_in_words(entry)
    if entry.shape.terms and place_of(entry) not in (STRUCK, IGNORED):
        return Message("shaping.with_scope", outcome=place, scope=scope.note_for_person(entry.shape))
    return place


def _place_in_words(entry: Entry) -> Message:
    if entry.status == "pending":
        return Message("git.in_inbox")
    if entry.status == "ignored":
        return Message("thoughts.status_ignored")
    if entry.marks.retired is not None:
        return Message("git.struck_in", dimension=entry.dimension)
    if entry.marks.state:
        return Message("git.in_backlog", state=Message(f"thoughts.state_{entry.marks.state}"))
    return Message("git.approved_to", dimension=entry.dimension)


def find_rivals(store: StoreFiles, pending: Sequence[Entry]) -> list[Rivals]:
    """Find the thoughts that stand more than once in mdbase, `ignored/` and these pending lines."""
    entries = [entry for name in store.dimension_names() for entry in store.dimension_file(name).entries]
    entries += filter(_was_decided, store.ignored())
    entries += filter(store.trail.knows, pending)
    found = (
        _judge(store, group) for family in _families(store, entries) for group in _thoughts(store, family)
    )
    several = [rivals for rivals in found if len(rivals.entries) > 1]
    judged = {entry for rivals in several for entry in rivals.entries}
    revived = [Rivals([entry], []) for entry in entries if _is_revived(store, entry) and entry not in judged]
    return several + revived


def _is_revived(store: StoreFiles, entry: Entry) -> bool:
    """Whether a merge brought back an entry that someone ignored. Their `ignored/` may never have left their clone."""
    trail = store.trail
    if not (entry.in_mdbase and trail.was_ignored(entry) and trail.is_outdated(entry)):
        return False
    # A raw line that is on record as sorted was approved again here, by the skill's script.
    is_recorded = any(record.key == entry.key for record in _sorted_by_skill(store, entry.date))
    return not (is_recorded or is_repeated(store, entry))


def _sorted_by_skill(store: StoreFiles, date: str | None) -> Iterator[Entry]:
    """The day's inbox lines that the agent's skill, and not ustht, marked as sorted."""
    return (record for record in store.records(date) if raw.read_name(record.block.name).role != raw.RECORD)


def _was_decided(entry: Entry) -> bool:
    """Whether an ignored entry was once pending or approved. One ignored by suffix or in an interval never was."""
    return entry.marks.reason in (None, "triage", "last")


def _families(store: StoreFiles, entries: list[Entry]) -> Iterator[list[Entry]]:
    """Entries with the same wording, or with wordings of which one was edited into another."""
    kin: dict[str, set[str]] = {}
    for _, old, new in store.trail.rewordings:
        joined = kin.get(old, {old}) | kin.get(new, {new})
        kin.update(dict.fromkeys(joined, joined))
    counts = Counter(entry.text for entry in entries)
    families: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        wordings = kin and kin.get(fingerprint(entry.text))
        if wordings:
            families[min(wordings)].append(entry)
        elif counts[entry.text] > 1:
            families[entry.text].append(entry)
    for family in families.values():
        if len(family) == 1:
            continue
        ids = {entry.id for entry in family}
        # An entry that another of the family supersedes, or that was repeated on purpose, is no rival.
        family = [e for e in family if e.marks.superseded_by not in ids and not is_repeated(store, e)]
        if len(family) > 1:
            yield family


def _thoughts(store: StoreFiles, family: list[Entry]) -> Iterator[list[Entry]]:
    """Cut entries of related wording into groups that are each one thought.

    They are grouped by date. A merge can leave a line under another day, so entries on a day with no capture of
    these words join the day that has one, if they share a file with it or the trail knows the wording. A day with
    several captures is left out, since those are real repeats.
    """
    by_date: dict[str | None, list[Entry]] = defaultdict(list)
    for entry in family:
        by_date[entry.date].append(entry)
    texts = {entry.text for entry in family}
    captures = {
        date: len(
            {e.time for e in (*store.records(date), *store.entries_on(date, raw.IGNORED)) if e.text in texts}
            | {entry.time for entry in same_day if entry.status == "pending"}
        )
        for date, same_day in by_date.items()
    }
    changed = any(map(store.trail.knows, family))
    home = min(by_date, key=lambda date: (captures[date] != 1, date or UNDATED))
    files = {entry.block.name for entry in by_date[home] if captures[home] or entry.marks.source}
    for date, same_day in by_date.items():
        if date != home and not captures[date]:
            by_date[home] += (entry for entry in same_day if changed or entry.block.name in files)
            same_day[:] = (entry for entry in same_day if entry not in by_date[home])
    return (same_day for date, same_day in by_date.items() if same_day and captures[date] <= 1)


def _least_outdated(store: StoreFiles, entries: list[Entry]) -> list[Entry]:
    """The latest of a thought's entries, where the trail shows a change away from each.

    The next version may be private, like a step from `ignored/` back to the inbox, or be in another store.
    """
    left = [entry for entry in entries if not _is_revived(store, entry)]
    filed = {version_of(entry): entry for entry in left if entry.in_mdbase}.values()
    earlier = {version_of(old) for old in filed for new in filed if store.trail.led_to(old, new)}
    return [entry for entry in left if version_of(entry) not in earlier] or left


def _judge(store: StoreFiles, entries: list[Entry]) -> Rivals:
    """Work out which of one thought's entries may be right, going by the trail."""
    current = [entry for entry in entries if not store.trail.is_outdated(entry)]
    current = current or _least_outdated(store, entries)
    decided = {entry.text for entry in current if entry.status != "pending"}
    current = [entry for entry in current if entry.status != "pending" or entry.text not in decided]
    # Striking a line out by hand leaves no trail.
    struck = {(entry.text, entry.dimension) for entry in current if place_of(entry) == STRUCK}
    current = [
        entry
        for entry in current
        if not (entry.in_mdbase and place_of(entry) != STRUCK and (entry.text, entry.dimension) in struck)
    ]
    if all(place_of(entry) in (STRUCK, IGNORED) for entry in current):
        current = current[:1]  # both sides dropped it
    outcomes: dict[object, Entry] = {}
    for entry in current:
        outcomes.setdefault(version_of(entry), entry)
    return Rivals(entries, list(outcomes.values()))

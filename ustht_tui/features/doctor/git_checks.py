"""The doctor's checks of what git has done to a store or would commit, and the fixes for what a merge left.

Rivals are versions of one thought that a merge left side by side; they are a question if the person has to choose. A
raw line is a thought as it was captured. It is stranded if it is marked as processed, but mdbase lacks it under that
date.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from ustht_tui.features.doctor.finding import Finding, excerpt, warning_about
from ustht_tui.files.document import Document
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Problem, Refusal
from ustht_tui.store import lookup
from ustht_tui.store.edit.reconcile import keep_one
from ustht_tui.store.edit.store_edit import StoreEdit
from ustht_tui.store.entry import UNDATED, Entry
from ustht_tui.store.format.layout import ATTRIBUTES, DEFINE
from ustht_tui.store.format.names import GENERAL
from ustht_tui.store.merging import conflicts, sharing
from ustht_tui.store.store import Store


def merge_findings(store: Store) -> Iterator[Finding]:
    """Missing git attributes, and what a merge left: doubled settings, rival versions and decided lines."""
    if _wants_attributes(store):
        yield Finding(Problem("warning", Message("git.no_attributes"), store.root / ATTRIBUTES), fixable=True)
    for position in store.define.doubled():
        doubled = Problem("warning", Message("git.doubled_setting"), store.root / DEFINE, position + 1)
        yield Finding(doubled, fixable=True)
    for rivals in store.rivals():
        yield Finding(rivals.problem, not rivals.is_question, rivals.first)
    for entry in _leftovers(store):
        message = Message("git.decided_line", what=excerpt(entry))
        yield Finding(Problem("warning", message, entry.path, entry.line), fixable=True)


def secrets_git_would_take(store: Store, secrets: list[Problem]) -> Iterator[Finding]:
    """One warning for each file that git sees and that has a secret, on the line of the first."""
    if not secrets:
        return
    seen = sharing.seen_by_git(store)
    first_lines = {secret.path: secret.line for secret in reversed(secrets) if secret.path in seen}
    for path, line in first_lines.items():
        yield Finding(Problem("warning", Message("git.would_take_secret"), path, line))


def _wants_attributes(store: Store) -> bool:
    """Whether git sees the store, but has no attributes that say how to merge it."""
    return bool(store.checkout and sharing.lacks_attributes(store) and sharing.seen_by_git(store))


def _leftovers(store: Store) -> list[Entry]:
    """The decided lines that are back in the inbox, if git may have put them there."""
    if not store.checkout:
        return []
    return [entry for day in store.days() for entry in store.day(day).leftovers]


def misdated(store: Store, stranded: Iterable[Entry]) -> dict[Entry, str | None]:
    """The entries that a merge left under the wrong date's heading, each with the right date, from its raw line."""
    if not store.is_merged_by_union:
        return {}
    days = {record.text: record.date for record in stranded}
    if not days:
        return {}
    rivals = {entry for found in store.rivals() for entry in found.entries}
    right_days = {}
    for entry in store.filed():
        if entry.text not in days or not entry.date or entry in rivals:
            continue
        if all(record.key != entry.key for record in store.records(entry.date)):
            right_days[entry] = days.pop(entry.text)
    return right_days


def misdated_findings(store: Store, stranded: Iterable[Entry]) -> Iterator[Finding]:
    """A fixable warning for each entry that a merge left under the wrong date."""
    for entry, date in misdated(store, stranded).items():
        message = Message("git.misdated", date=date or UNDATED, what=excerpt(entry))
        yield warning_about(entry, message, fixable=True)


def mend_merge(store: Store) -> tuple[Plan, int]:
    """Plan one round of fixes for what a merge left, and count them.

    Conflict markers and git's attributes get a round of their own, since entries can be judged only after that. The
    next removes doubled settings, decided lines in the inbox and rivals that need no choice, and corrects dates.
    """
    edits = StoreEdit(store, Message("health.nothing_to_fix"))
    fixed = sum(_keep_both_sides(edits.plan, store.document(name)) for name in store.files)
    if _wants_attributes(store):
        sharing.add_attributes(store, edits.plan)
        fixed += 1
    if fixed:
        return edits.plan, fixed
    doubled = store.define.doubled()
    leftovers = _leftovers(store)
    settled = [rivals for rivals in store.rivals() if not rivals.is_question]
    for position in doubled:
        edits.plan.edit(store.define.document).remove(position)
    edits.withdraw(*leftovers)
    for rivals in settled:
        if rivals.choices:
            keep_one(edits, rivals, rivals.first)
        else:
            for entry in rivals.entries:
                edits.remove(entry)
    moved = misdated(store, lookup.stranded(store)) if store.is_merged_by_union else {}
    for entry, date in moved.items():
        edits.unfile(entry)
        edits.file(entry.dimension or GENERAL, (date, entry.text), edits.lines_of(entry), entry.marks.state)
    return edits.finish(), len(doubled) + len(leftovers) + len(settled) + len(moved)


def _keep_both_sides(plan: Plan, document: Document) -> bool:
    """Plan to resolve a file's conflict markers by keeping both sides, and say whether that is possible."""
    with suppress(Refusal):
        lines = conflicts.both_sides(document)
        if lines is not None:
            plan.edit(document).set_lines(lines)
            return True
    return False

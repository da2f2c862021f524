"""What our latest changes expect to find in mdbase, so that another writer's damage to them can be seen.

The other writer is the agent's skill, whose `sortin` files the inbox in mdbase without a lock, and then marks the
inbox file as processed.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from ustht_tui.store.entry import Entry, Key
from ustht_tui.store.format.dialect import UNDATED_TITLES
from ustht_tui.store.format.dimension import read_heading
from ustht_tui.store.format.layout import is_dimension_file, is_raw_file
from ustht_tui.store.races.unsettled import Change, hunk_entries, is_inbox_file


class Claim:
    """What the latest change to a thought expects of it."""

    def __init__(self, change: Change, copies: int) -> None:
        self.change = change
        # Each inbox file that lost the thought's line, with the change that took it.
        self.taken_from: list[tuple[str, Change]] = []
        self.copies = copies  # at most, in mdbase, besides what the skill sorts in
        self.filed: tuple[Entry, list[str]] | None = None  # the entry that it put in mdbase, with its lines
        self.removed: list[list[str]] = []  # the lines of each copy that it took out


def latest_claims(changes: list[Change], marked_by_skill: Callable[[str], bool]) -> dict[Key, Claim]:
    """For each thought that the changes touched, what the latest of them expects.

    `marked_by_skill` says whether the skill's sortin has marked a raw file as processed.
    """
    claims: dict[Key, Claim] = {}
    unclear: set[str] = set()
    # The claims whose lines are still there. Repeats have several.
    filings: dict[Key, list[Claim]] = defaultdict(list)
    for change in changes:
        before = Counter({(date, text): count for date, text, count in change.noted("copies")})
        # A copy that was there already is the skill's only if its sortin went on to mark that raw file.
        before.subtract((date, text) for name, date, text in change.noted("racing") if marked_by_skill(name))
        placed = {entry.key for name in filter(is_raw_file, change.files) for entry in change.moves(name)[1]}
        for key, claim in _claims_of(change, before, unclear).items():
            was_leftover = key in claims and not (claim.filed or claim.removed or key in placed)
            if was_leftover:
                # The skill may have filed the leftover, and that copy is no reason to expect one more.
                claim.copies = min(claim.copies, claims[key].copies)
                claim.taken_from += claims[key].taken_from
            standing = filings[key]
            for lines in claim.removed:
                taken = [earlier for earlier in standing if earlier.filed and earlier.filed[1] == lines]
                if taken:
                    standing.remove(taken[-1])
            if claim.filed:
                standing.append(claim)
            elif claim.copies <= 0:
                standing.clear()
            elif standing:
                claim.filed = standing[-1].filed
                claim.removed = standing[-1].removed
            claims[key] = claim
    return {key: claim for key, claim in claims.items() if key[1] not in unclear}


def _claims_of(change: Change, before: Counter[Key], unclear: set[str]) -> dict[Key, Claim]:
    """What one change expects of each thought, given the copies that there were before it.

    The journal keeps only the nearest heading above an edit. If that isn't the date's heading, the entry's date is
    unknown: its text is added to `unclear`, and the caller expects nothing of it. So is the text of an entry that
    the change took out without having counted it, as when lines are only put in another order.
    """
    claims: dict[Key, Claim] = {}

    def claim_on(entry: Entry) -> Claim:
        return claims.setdefault(entry.key, Claim(change, before[entry.key]))

    for name, date, _, text, _ in change.noted("rescued"):
        claims[date, text] = Claim(change, before[date, text])
        claims[date, text].taken_from.append((name, change))
    for name in change.files:
        if is_inbox_file(name):
            withdrawn, _ = change.moves(name)
            for entry in withdrawn:
                claim_on(entry).taken_from.append((name, change))
        if not is_dimension_file(name):
            continue
        for heading, added, (entry, lines) in _filed_moves(change, name):
            if not entry.date and heading and read_heading(heading).title not in UNDATED_TITLES:
                unclear.add(entry.text)
            claim = claim_on(entry)
            if added:
                claim.copies += 1
                claim.filed = (entry, lines)
            else:
                claim.copies -= 1
                claim.removed.append(lines)
                if entry.key not in before:
                    unclear.add(entry.text)
    return claims


def _filed_moves(change: Change, name: str) -> Iterator[tuple[str, bool, tuple[Entry, list[str]]]]:
    """Yield `(heading, was added, (entry, lines))` for each entry that the change put in a file or took out.

    The heading is the one recorded above the edit, or "" if the edited lines have their own above the entry.
    """
    file = change.files[name]
    if file.kind != "list":
        return
    for hunk in file.hunks:
        for added, lines in ((False, hunk.old), (True, hunk.new)):
            for entry, own_lines in hunk_entries(name, file, hunk.heading, lines):
                heading = "" if entry.block.start else hunk.heading
                yield heading, added, (entry, own_lines)

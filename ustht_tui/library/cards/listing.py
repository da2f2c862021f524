"""Drafts and cards as the library lists them: their items, badges and details."""

from collections import Counter
from difflib import unified_diff
from functools import cached_property, partial
from pathlib import Path

from ustht_tui.agents.registry import INSTRUCTION_FILES
from ustht_tui.config.settings import Settings
from ustht_tui.files.diff import short_path
from ustht_tui.library.cards import mode
from ustht_tui.library.cards.card import STATUSES, VERIFY_FIELDS, Card
from ustht_tui.library.cards.checks import (
    Check,
    card_problems,
    problems_in,
    secrets_in,
)
from ustht_tui.library.cards.duplicates import duplicates
from ustht_tui.library.cards.location import (
    CardLibrary,
    card_libraries,
    drafts_folder,
    read_folder,
    unique_ids,
)
from ustht_tui.library.cards.lookup import LibraryCard, read_cards, retirable, verify_detail
from ustht_tui.library.cards.publishing.pushes import Push, pushes_file, read_pushes, waiting_in
from ustht_tui.library.cards.publishing.shape import Conventions
from ustht_tui.library.cards.reviews import DraftVerdict, read_reviews, rejections, reviews_file
from ustht_tui.library.cards.similar import similar
from ustht_tui.library.cards.stats import why_retire
from ustht_tui.library.item import Detail, Item, Listing
from ustht_tui.library.weight import not_loaded
from ustht_tui.messages import Message, Problem

_TYPE_ORDER = ("principle", "engineering", "coding", "research", "environment", "writing")
_SHOWN_CANDIDATES = 12  # for retirement, in the overview
_STATUS_BADGES = {
    "stale": "cards.badge_stale",
    "retired": "cards.badge_retired",
    "draft": "cards.badge_draft",
}
_FIELD_LINES = {
    "last_verified": "cards.verified_line",
    "supersedes": "cards.supersedes_line",
    "superseded_by": "cards.superseded_line",
}


def _item(source: str, id: str, card: Card) -> Item:
    """An item with what drafts and cards have in common."""
    item = Item(source, id, card.name, card.description, card.type or None, card.path, body=card.body)
    item.fields = {
        "title": card.title,
        "status": card.status or None,
        "shape": "flat" if card.flat else "v3",
        "tags": card.listed("tags"),
        "last_verified": card.field("last_verified") or None,
        "verify": {name.removeprefix("verify_"): card.field(name) for name in VERIFY_FIELDS},
    }
    return item


def _by_type(item: Item) -> tuple[int, str]:
    """The sort key that groups items by type. Unknown types come last, by name."""
    if item.type in _TYPE_ORDER:
        return _TYPE_ORDER.index(item.type), ""
    return len(_TYPE_ORDER), item.type or ""


def load_drafts(settings: Settings, root: Path | None = None) -> Listing:
    """List the drafts, each checked against the library that it would be published to."""
    folder = drafts_folder(settings, root)
    libraries = card_libraries(settings)
    listing = Listing(
        watched=[folder, reviews_file(), pushes_file(), *(library.folder for library in libraries)]
    )
    drafts = read_folder(folder, listing.problems)
    listing.problems = not_loaded(listing.problems)
    reviews = read_reviews()
    if drafts:
        listing.items = sorted(_draft_items(drafts, libraries, rejections(reviews)), key=_by_type)
    verdicts = Counter(review.verdict for review in reviews)
    listing.fields = {"accepted": verdicts["accepted"], "rejected": verdicts["rejected"]}
    lines = (
        Message("cards.review_counts", waiting=len(drafts), **listing.fields),
        Message("cards.drafts_place", path=short_path(folder, settings.project)),
        Message("cards.publishes_to", path=short_path(libraries[-1].folder, settings.project)),
    )
    listing.overview = [Detail(Message("cards.title_review"), lines)]
    return listing


def _draft_items(
    drafts: list[Card], libraries: list[CardLibrary], rejected: list[DraftVerdict]
) -> list[Item]:
    """An item for each draft, with its problems and whether it is ready to be published."""
    *other_libraries, target = libraries
    target_cards = target.cards()
    all_cards = [card for library in other_libraries for card in library.cards()] + target_cards
    conventions = Conventions(target, target_cards)
    pushes = read_pushes()
    by_id = dict(zip(unique_ids(drafts), drafts, strict=True))
    duplicate_problems = dict(duplicates(by_id))
    items = []
    for id, draft in by_id.items():
        item = _item("drafts", id, draft)
        checks = conventions.checklist(draft)
        item.in_details = not_loaded(problems_in(checks))
        item.problems = list(item.in_details)
        if id in duplicate_problems:
            item.problems.append(duplicate_problems[id])
        if any(problem.severity == "error" for problem in item.problems):
            item.badge = Message("cards.badge_unready")
            item.fields.update(ready=False, state="unready")
        else:
            item.badge = Message("cards.badge_ready")
            item.fields.update(ready=True, state="ready")
        item.details = partial(_draft_details, draft, checks, all_cards, target_cards, rejected)
        push = waiting_in(pushes, draft)
        if push:
            _mark_pushed(item, push, merged=conventions.holds(draft))
        items.append(item)
    return items


def _mark_pushed(item: Item, push: Push, *, merged: bool) -> None:
    """Show on a draft's item that it was pushed to a branch, which has been `merged` or is still open."""
    lines: list[str | Message]
    if merged:
        state = "merged"
        item.badge = Message("cards.badge_merged")
        lines = [Message("cards.merged_line", branch=push.branch)]
    else:
        state = "waiting"
        item.badge = Message("cards.badge_waiting")
        lines = [Message("cards.waiting_line", branch=push.branch)]
    if push.pull_request:
        lines.append(push.pull_request)
    item.fields.update(ready=False, state=state)
    item.fields.update(branch=push.branch, pull_request=push.pull_request, with_edits=push.with_edits)
    status = Detail(Message("cards.title_status"), tuple(lines))
    other_details = item.details
    item.details = lambda: [status, *other_details()]


def _draft_details(
    draft: Card,
    checks: list[Check],
    all_cards: list[Card],
    target_cards: list[Card],
    rejected: list[DraftVerdict],
) -> list[Detail]:
    """A draft's checklist, what it resembles, its diff against each card that it replaces, and its verify fields."""
    alike = _likenesses(draft, all_cards, rejected)
    rows = [*_checklist_rows(draft, checks), (not alike, Message("cards.check_new"))]
    details = [Detail(Message("cards.title_checklist"), checks=tuple(rows))]
    if alike:
        details.append(Detail(Message("cards.title_similar"), tuple(alike)))
    if draft.head.present:
        replaced_ids = {draft.id, *draft.listed("supersedes")}
        details += [_diff_against(card, draft) for card in target_cards if card.id in replaced_ids]
    return [*details, verify_detail(draft)]


def _checklist_rows(draft: Card, checks: list[Check]) -> list[tuple[bool, Message]]:
    """A draft's checklist as rows of (passed, text). A check on a part that isn't written yet doesn't pass."""
    is_unwritten = {
        "cards.check_trigger": not draft.section("trigger"),
        "cards.check_verify": not (draft.field("verify_command") and draft.field("verify_expected")),
    }
    rows = []
    for check in checks:
        failures = [_failure(check, problem) for problem in check.problems]
        if is_unwritten.get(check.title.code):
            failures.append(Message("cards.check_unjudged", check=check.title))
        if failures:
            rows += [(False, failure) for failure in failures]
        else:
            rows.append((True, check.title))
    return rows


def _failure(check: Check, problem: Problem) -> Message:
    """A checklist's row for one problem, with its line if it has one."""
    if problem.line:
        return Message("cards.check_failed_at", check=check.title, cause=problem.message, line=problem.line)
    return Message("cards.check_failed", check=check.title, cause=problem.message)


def _likenesses(draft: Card, cards: list[Card], rejected: list[DraftVerdict]) -> list[Message]:
    """A line for each card that a draft resembles, and for each rejected draft that it resembles or repeats."""
    lines = []
    others = [card for card in cards if card.id != draft.id]
    for card, score in similar(draft, others):
        lines.append(Message("cards.similar_card", id=card.id, percent=round(score * 100), title=card.title))
    same_id = [verdict for verdict in rejected if verdict.id == draft.id]
    alike = [verdict for verdict, _ in similar(draft, rejected)]
    for verdict in dict.fromkeys(same_id + alike):
        lines.append(Message("cards.like_rejected", id=verdict.id, date=verdict.date))
    return lines


def _diff_against(card: Card, draft: Card) -> Detail:
    """A diff from a published card to the draft that would replace it."""
    lines = [line for index, line in enumerate(draft.lines) if index not in draft.source_lines]
    diff = unified_diff(card.lines, lines, card.path.name, draft.path.name, n=2, lineterm="")
    return Detail(Message("cards.title_replaces", id=card.id), diff=tuple(diff))


class _CardListing(Listing):
    """A listing that looks for a card's secrets and duplicates only when it is shown or checked, to be quick."""

    def __init__(self, cards: list[LibraryCard]) -> None:
        super().__init__([_card_item(entry) for entry in cards])
        self._cards = {entry.id: entry.card for entry in cards}
        self._unchecked = dict(self._cards)

    @cached_property
    def _duplicate_problems(self) -> dict[str, Problem]:
        return dict(duplicates(self._cards))

    def _add_slow_problems(self, item: Item) -> None:
        """Add an item's secrets and its duplicate to its problems, once."""
        card = self._unchecked.pop(item.id, None)
        if card:
            item.problems += secrets_in(card)
            if item.id in self._duplicate_problems:
                item.problems.append(self._duplicate_problems[item.id])

    def find(self, typed: str) -> Item:
        """Find a card's item, and add its secrets and its duplicate to its problems."""
        item = super().find(typed)
        self._add_slow_problems(item)
        return item

    def all_problems(self) -> list[Problem]:
        """Every problem, after looking for the secrets and duplicates of all cards."""
        for item in self.items:
            self._add_slow_problems(item)
        return super().all_problems()


def load_cards(settings: Settings, root: Path | None = None) -> Listing:
    """List the published cards, with an overview of the libraries, the mode and the research profile."""
    libraries = card_libraries(settings, root)
    cards, problems = read_cards(libraries)
    modes = mode.Modes(settings.project)
    profile, profile_problems = mode.research_profile()
    listing = _CardListing(cards)
    listing.problems = [*problems, *modes.problems, *profile_problems]
    listing.items.sort(key=_card_order)
    listing.watched = [path for library in libraries for path in (library.folder, library.stats)]
    listing.watched += [mode.lock_file(), mode.profile_file()]
    listing.watched += (settings.project / name for name in INSTRUCTION_FILES)
    listing.fields = {"mode": modes.current.name}

    statuses = Counter(entry.card.status for entry in cards)
    summary = Message("cards.status_counts", **{name: statuses[name] for name in STATUSES})
    folders = (short_path(library.folder, settings.project) for library in libraries)
    listing.overview = [Detail(Message("cards.title_library"), (summary, *folders))]
    candidates = _retirement_lines(cards)
    if candidates:
        listing.overview.append(Detail(Message("cards.title_retirable"), tuple(candidates)))
    listing.overview.append(Detail(Message("cards.title_mode"), (modes.current.sentence(),)))
    if profile:
        listing.overview.append(Detail(Message("cards.title_profile"), tuple(profile)))
    return listing


def _card_order(item: Item) -> tuple[tuple[int, str], bool, int, str]:
    """The sort key for cards: by type, retired ones last, and then the most helpful first."""
    return _by_type(item), item.fields["status"] == "retired", -item.fields["score"], item.id


def _retirement_lines(cards: list[LibraryCard]) -> list[Message]:
    """A line for each of the first candidates for retirement, and one that counts the rest."""
    candidates = retirable(cards)
    shown = candidates[:_SHOWN_CANDIDATES]
    lines = [Message("cards.candidate", id=entry.id, reason=reason) for entry, reason in shown]
    if len(candidates) > len(shown):
        lines.append(Message("cards.more_candidates", count=len(candidates) - len(shown)))
    return lines


def _card_item(entry: LibraryCard) -> Item:
    """A published card's item. Its badge is its score, with its status if that isn't `valid`."""
    card = entry.card
    counts = entry.counts
    item = _item("cards", entry.id, card)
    item.links = [*card.listed("supersedes"), *card.listed("superseded_by")]
    item.problems = card_problems(card)
    if entry.id != card.id:
        message = Message("cards.id_repeats", id=card.id, unique=entry.id)
        item.problems.append(Problem("warning", message, card.path, card.line_of("id")))
    item.fields.update(counts._asdict(), score=counts.score, retire_reason=why_retire(card, counts))
    score = f"{counts.score:+d}" if counts.score else "0"
    item.badge = score
    if card.status in _STATUS_BADGES:
        item.badge = Message(_STATUS_BADGES[card.status], score=score)
    item.details = partial(_card_details, entry)
    return item


def _card_details(entry: LibraryCard) -> list[Detail]:
    """A card's status, feedback and warnings, and its verify fields."""
    card = entry.card
    lines = [Message("cards.status_line", status=card.status or "–")]
    for name, code in _FIELD_LINES.items():
        if card.field(name):
            lines.append(Message(code, text=card.field(name)))
    lines.append(Message("cards.counts_line", **entry.counts._asdict()))
    reason = why_retire(card, entry.counts)
    if reason:
        lines.append(Message("cards.candidate_line", reason=reason))
    lines += [Message("cards.secret_line", line=line) for line in card.secret_lines]
    return [Detail(Message("cards.title_status"), tuple(lines)), verify_detail(card)]

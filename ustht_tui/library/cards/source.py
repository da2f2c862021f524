"""Drafts and cards as the library lists them."""

from collections import Counter
from difflib import unified_diff
from functools import cached_property, partial
from pathlib import Path
from typing import Any, NamedTuple

from ustht_tui.agents.tools import INSTRUCTION_FILES
from ustht_tui.config.settings import Settings
from ustht_tui.files.diff import short_path
from ustht_tui.library.cards import mode
from ustht_tui.library.cards.card import STATUSES, VERIFY_FIELDS, Card, read_card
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
from ustht_tui.library.cards.publishing.pushes import Push, pushes_file, read_pushes, waiting_in
from ustht_tui.library.cards.publishing.shape import Conventions
from ustht_tui.library.cards.reviews import DraftVerdict, read_reviews, rejections, reviews_file
from ustht_tui.library.cards.similar import similar
from ustht_tui.library.cards.stats import Counts, Stats, why_retire
from ustht_tui.library.item import Detail, Item, Listing, find_id
from ustht_tui.messages import Message, Problem

_GROUPS = ("principle", "engineering", "coding", "research", "environment", "writing")
_SHOWN_CANDIDATES = 12


class LibraryCard(NamedTuple):
    id: str  # what commands take: the card's own, unless that repeats
    card: Card
    library: CardLibrary
    counts: Counts


def read_cards(libraries: list[CardLibrary]) -> tuple[list[LibraryCard], list[Problem]]:
    found, problems = [], list[Problem]()
    for library in libraries:
        stats = Stats(library)
        problems += [stats.problem] if stats.problem else []
        found += [(card, library, stats.of(card.id)) for card in library.cards(problems)]
    ids = unique_ids([card for card, _, _ in found])
    return [LibraryCard(id, *rest) for id, rest in zip(ids, found, strict=True)], problems


def find_cards(settings: Settings, root: Path | None, typed: list[str]) -> list[LibraryCard]:
    """Read afresh, for a plan."""
    cards = {entry.id: entry for entry in read_cards(card_libraries(settings, root))[0]}
    names = {id: entry.card.name for id, entry in cards.items()}
    ids = dict.fromkeys(find_id(one, names) for one in typed)
    return [cards[id]._replace(card=read_card(cards[id].card.path)) for id in ids]


def find_card(settings: Settings, root: Path | None, typed: str) -> LibraryCard:
    return find_cards(settings, root, [typed])[0]


def find_drafts(folder: Path, typed: list[str], *, whole: bool = False) -> list[Card]:
    """Read afresh, for a plan."""
    drafts = read_folder(folder)
    by_id = dict(zip(unique_ids(drafts), drafts, strict=True))
    names = {id: draft.name for id, draft in by_id.items()}
    return [
        read_card(by_id[id].path) for id in dict.fromkeys(find_id(one, names, whole=whole) for one in typed)
    ]


def find_draft(folder: Path, typed: str, *, whole: bool = False) -> Card:
    return find_drafts(folder, [typed], whole=whole)[0]


def _item(source: str, id: str, card: Card) -> Item:
    fields: dict[str, Any] = {
        "title": card.title,
        "status": card.status or None,
        "shape": "flat" if card.flat else "v3",
        "tags": card.listed("tags"),
        "last_verified": card.field("last_verified") or None,
        "verify": {name.removeprefix("verify_"): card.field(name) for name in VERIFY_FIELDS},
    }
    links = [*card.listed("supersedes"), *card.listed("superseded_by")] if source == "cards" else []
    item = Item(source, id, card.name, card.description, card.type or None, card.path, body=card.body)
    item.fields, item.links = fields, links
    return item


def _group(item: Item) -> tuple[int, str]:
    return (_GROUPS.index(item.type), "") if item.type in _GROUPS else (len(_GROUPS), item.type or "")


def verify_detail(card: Card) -> Detail:
    codes = ("cards.verify_command", "cards.verify_expected", "cards.verify_next")
    named = zip(codes, map(card.field, VERIFY_FIELDS), strict=True)
    return Detail(
        Message("cards.title_verify"), tuple(Message(code, text=text or "–") for code, text in named)
    )


def load_drafts(settings: Settings, root: Path | None = None) -> Listing:
    folder, libraries = drafts_folder(settings, root), card_libraries(settings)
    listing = Listing(
        watched=[folder, reviews_file(), pushes_file(), *(library.folder for library in libraries)]
    )
    drafts, reviews = read_folder(folder, listing.problems), read_reviews()
    target = libraries[-1].cards() if drafts else []
    published = [*(card for library in libraries[:-1] if drafts for card in library.cards()), *target]
    conventions, rejected, pushes = Conventions(libraries[-1], target), rejections(reviews), read_pushes()
    by_id = dict(zip(unique_ids(drafts), drafts, strict=True))
    repeated = dict(duplicates(by_id))
    for id, draft in by_id.items():
        item, checks = _item("drafts", id, draft), conventions.checklist(draft)
        item.problems = [*problems_in(checks), *filter(None, [repeated.get(id)])]
        ready = all(problem.severity != "error" for problem in item.problems)
        item.badge = Message("cards.badge_ready" if ready else "cards.badge_unready")
        item.fields.update(ready=ready, state="ready" if ready else "unready")
        item.details = partial(_draft_details, draft, checks, published, target, rejected)
        if push := waiting_in(pushes, draft):
            _show_pushed(item, push, merged=conventions.holds(draft))
        listing.items.append(item)
    listing.items.sort(key=_group)
    verdicts = Counter(review.verdict for review in reviews)
    listing.fields = {"accepted": verdicts["accepted"], "rejected": verdicts["rejected"]}
    lines = (
        Message("cards.review_counts", waiting=len(drafts), **listing.fields),
        Message("cards.drafts_place", path=short_path(folder, settings.project)),
        Message("cards.publishes_to", path=short_path(libraries[-1].folder, settings.project)),
    )
    listing.overview = [Detail(Message("cards.title_review"), lines)]
    return listing


def _show_pushed(item: Item, push: Push, *, merged: bool) -> None:
    item.badge = Message("cards.badge_merged" if merged else "cards.badge_waiting")
    item.fields.update(ready=False, state="merged" if merged else "waiting")
    item.fields.update(branch=push.branch, pull_request=push.pull_request, with_edits=push.with_edits)
    line = Message("cards.merged_line" if merged else "cards.waiting_line", branch=push.branch)
    pushed, rest = (
        Detail(Message("cards.title_status"), (line, *filter(None, [push.pull_request]))),
        item.details,
    )
    item.details = lambda: [pushed, *rest()]


def _draft_details(
    draft: Card, checks: list[Check], published: list[Card], target: list[Card], rejected: list[DraftVerdict]
) -> list[Detail]:
    rows: list[tuple[bool, Message]] = []
    unwritten = {
        "cards.check_trigger": not draft.section("trigger"),
        "cards.check_verify": not (draft.field("verify_command") and draft.field("verify_expected")),
    }
    for check in checks:
        failed = [Message("cards.check_failed", check=check.title, cause=p.message) for p in check.problems]
        failed += (
            [Message("cards.check_unjudged", check=check.title)] if unwritten.get(check.title.code) else []
        )
        rows += [(False, message) for message in failed] or [(True, check.title)]
    alike = [
        Message("cards.similar_card", id=card.id, percent=round(score * 100), title=card.title)
        for card, score in similar(draft, (card for card in published if card.id != draft.id))
    ]
    again = {r.id: r for r in rejected if r.id == draft.id} | {r.id: r for r, _ in similar(draft, rejected)}
    alike += [Message("cards.like_rejected", id=review.id, date=review.date) for review in again.values()]
    rows.append((not alike, Message("cards.check_new")))
    details = [Detail(Message("cards.title_checklist"), checks=tuple(rows))]
    details += [Detail(Message("cards.title_similar"), tuple(alike))] if alike else []
    for card in target if draft.head.present else ():
        if card.id in (draft.id, *draft.listed("supersedes")):
            lines = [line for index, line in enumerate(draft.lines) if index not in draft.source_lines]
            diff = unified_diff(card.lines, lines, card.path.name, draft.path.name, n=2, lineterm="")
            details.append(Detail(Message("cards.title_replaces", id=card.id), diff=tuple(diff)))
    return [*details, verify_detail(draft)]


class _CardListing(Listing):
    """Cards are searched for secrets and duplicates when they are shown or checked, which keeps a long list quick."""

    def __init__(self, cards: list[LibraryCard]) -> None:
        super().__init__([_card_item(entry) for entry in cards])
        self._unsearched = {entry.id: entry.card for entry in cards}
        self._cards = dict(self._unsearched)

    @cached_property
    def _repeated(self) -> dict[str, Problem]:
        return dict(duplicates(self._cards))

    def _searched(self, item: Item) -> Item:
        if card := self._unsearched.pop(item.id, None):
            item.problems += [*secrets_in(card), *filter(None, [self._repeated.get(item.id)])]
        return item

    def find(self, typed: str) -> Item:
        return self._searched(super().find(typed))

    def all_problems(self) -> list[Problem]:
        for item in self.items:
            self._searched(item)
        return super().all_problems()


def load_cards(settings: Settings, root: Path | None = None) -> Listing:
    libraries = card_libraries(settings, root)
    cards, problems = read_cards(libraries)
    modes, (facts, profile_problems) = mode.Modes(settings.project), mode.research_profile()
    listing = _CardListing(cards)
    listing.problems = [*problems, *modes.problems, *profile_problems]
    listing.items.sort(key=lambda i: (_group(i), i.fields["status"] == "retired", -i.fields["score"], i.id))
    listing.watched = [path for library in libraries for path in (library.folder, library.stats)]
    listing.watched += [mode.lock_file(), mode.profile_file()]
    listing.watched += (settings.project / name for name in INSTRUCTION_FILES)
    listing.fields = {"mode": modes.current.name}

    statuses = Counter(entry.card.status for entry in cards)
    summary = Message("cards.status_counts", **{name: statuses[name] for name in STATUSES})
    folders = (short_path(library.folder, settings.project) for library in libraries)
    listing.overview = [Detail(Message("cards.title_library"), (summary, *folders))]
    if candidates := [Message("cards.candidate", id=e.id, reason=why) for e, why in retirable(cards)]:
        if (more := len(candidates) - _SHOWN_CANDIDATES) > 0:
            candidates[_SHOWN_CANDIDATES:] = [Message("cards.more_candidates", count=more)]
        listing.overview.append(Detail(Message("cards.title_retirable"), tuple(candidates)))
    listing.overview.append(Detail(Message("cards.title_mode"), (modes.current.sentence(),)))
    listing.overview += [Detail(Message("cards.title_profile"), tuple(facts))] if facts else []
    return listing


def retirable(cards: list[LibraryCard]) -> list[tuple[LibraryCard, Message]]:
    """Worst first."""
    found = [(entry, why) for entry in cards if (why := why_retire(entry.card, entry.counts))]
    return sorted(found, key=lambda pair: (pair[0].counts.score, -pair[0].counts.consulted))


def _card_item(entry: LibraryCard) -> Item:
    card, counts = entry.card, entry.counts
    item = _item("cards", entry.id, card)
    item.problems = card_problems(card)
    if entry.id != card.id:
        message = Message("cards.id_repeats", id=card.id, unique=entry.id)
        item.problems.append(Problem("warning", message, card.path, card.line_of("id")))
    item.fields.update(counts._asdict(), score=counts.score)
    score = f"{counts.score:+d}" if counts.score else "0"
    shown = {"stale": "cards.badge_stale", "retired": "cards.badge_retired", "draft": "cards.badge_draft"}
    item.badge = Message(shown[card.status], score=score) if card.status in shown else score
    item.fields["retire_reason"] = why_retire(card, counts)
    item.details = partial(_card_details, entry)
    return item


def _card_details(entry: LibraryCard) -> list[Detail]:
    card, counts = entry.card, entry.counts
    lines = [Message("cards.status_line", status=card.status or "–")]
    for code, name in (
        ("cards.verified_line", "last_verified"),
        ("cards.supersedes_line", "supersedes"),
        ("cards.superseded_line", "superseded_by"),
    ):
        lines += [Message(code, text=card.field(name))] if card.field(name) else []
    lines.append(Message("cards.counts_line", **counts._asdict()))
    if why := why_retire(card, counts):
        lines.append(Message("cards.candidate_line", reason=why))
    lines += [Message("cards.secret_line", line=line) for line in card.secret_lines]
    return [Detail(Message("cards.title_status"), tuple(lines)), verify_detail(card)]

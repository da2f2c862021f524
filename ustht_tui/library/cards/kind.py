"""Drafts and published cards as kinds of the library. A card is a markdown file that records one lesson."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ustht_tui.library.interface import LibraryKind, Watchlist

if TYPE_CHECKING:
    from ustht_tui.config.settings import Settings
    from ustht_tui.files.plan import Plan
    from ustht_tui.library.item import Item, Listing, Promotion, Stale


class DraftsKind(LibraryKind):
    """Cards that aren't published yet. Agents' edits to them need no review, since publishing is one."""

    name = "drafts"
    promoted_as = "card"
    duplicate_codes = ("cards.duplicate",)
    can_merge = True
    actions = ("publish", "reject", "change_type", "merge", "both_stand")
    footer = ("publish", "reject", "change_type", "edit")

    def load(self, settings: Settings, root: Path | None) -> Listing:
        """Read and check the drafts, in their usual folder or below `root`."""
        from ustht_tui.library.cards.listing import load_drafts

        return load_drafts(settings, root)

    def plan_promotion(self, settings: Settings, promotion: Promotion) -> Plan:
        """Plan a new draft that holds the given text, word for word."""
        from ustht_tui.library.cards.drafts import plan_from_thought

        return plan_from_thought(settings, promotion.name, promotion.text, promotion.origin)

    def removal_command(self, item: Item, kept: Item | None) -> list[str]:
        """The command that takes a draft out of use: `reject`, whichever item is `kept`."""
        return ["reject", item.id]

    def types_for(self, item: Item) -> Sequence[str]:
        """The types that a draft can be given. One with flat frontmatter has a domain in place of a type."""
        from ustht_tui.library.cards.card import DOMAINS, TYPES

        if item.fields.get("shape") == "flat":
            return DOMAINS
        return TYPES


class CardsKind(LibraryKind):
    """Published cards. They are never deleted, only retired or superseded."""

    name = "cards"
    edits_named_by_path = True
    duplicate_codes = ("cards.duplicate",)
    can_merge = True
    actions = ("publish", "verify", "helped", "no_effect", "card_status", "supersede_card", "both_stand")
    footer = ("verify", "helped", "no_effect", "card_status", "resort")
    drafted_in = "drafts"

    def load(self, settings: Settings, root: Path | None) -> Listing:
        """Read and check the published cards, in the usual libraries or below `root`."""
        from ustht_tui.library.cards.listing import load_cards

        return load_cards(settings, root)

    def signs_of_copy(self, id: str, description: str) -> list[object]:
        """A card in a second library has the same description, or the same id before its `~`."""
        signs: list[object] = [("id", id.partition("~")[0])]
        if description:
            signs.append(("description", description))
        return signs

    def watch(self, watchlist: Watchlist, settings: Settings) -> None:
        """Register each library's folder and cards, but no drafts, so that agents' edits to them are reviewed."""
        from ustht_tui.library.cards.location import CardLibrary, card_libraries, drafts_folder
        from ustht_tui.library.walk import markdown_files

        if not settings.path("library.cards"):
            watchlist.watch(CardLibrary(settings.project, nested=True).folder)  # before it exists, too
        drafts = drafts_folder(settings)
        for library in card_libraries(settings):
            watchlist.watch(library.folder)
            for path in markdown_files(library.folder):
                if not path.is_relative_to(drafts) and not watchlist.has_file(path):
                    watchlist.add_file(self, path)

    def stale_items(self, listing: Listing) -> Iterator[Stale]:
        """The cards that are candidates for retirement, unless the person has dismissed that."""
        from ustht_tui.library.answers import Mutes
        from ustht_tui.library.item import Stale
        from ustht_tui.messages import Problem

        mutes = Mutes()
        for item in listing.items:
            reason = item.fields["retire_reason"]
            if not reason:
                continue
            problem = Problem("warning", reason, item.path)
            if not mutes.hide(problem):
                yield Stale(item, reason, problem)

    def removal_command(self, item: Item, kept: Item | None) -> list[str]:
        """The command that takes a card out of use: supersede it by `kept` if given, or else retire it."""
        if kept:
            return ["supersede", item.id, kept.id]
        return ["status", item.id, "retired"]


KINDS = (DraftsKind(), CardsKind())

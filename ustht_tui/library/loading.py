"""Reading the library, as far as the one who asks may see it."""

from collections.abc import Iterable
from pathlib import Path

from ustht_tui.config.settings import Settings
from ustht_tui.library.item import Item, Listing
from ustht_tui.library.kinds import KINDS
from ustht_tui.library.privacy import may_show


def load_listing(source: str, settings: Settings, root: Path | None = None) -> Listing:
    """Read the library kind `source`. If an agent is asking (`settings.reader`), leave out what it may not see.

    `root` is one folder to read, at any depth, instead of the usual places.
    """
    listing = KINDS[source].load(settings, root)
    if settings.reader:
        listing.keep_only(lambda path: may_show(settings, source, path))
    return listing


def load_all_items(settings: Settings) -> list[Item]:
    """Read the items of every kind."""
    items = []
    for source in KINDS:
        items += load_listing(source, settings).items
    return items


def each_once(items: Iterable[Item]) -> list[Item]:
    """Drop the items whose file a preferred kind lists too: AGENTS.md is both Codex's rule and instructions."""
    items = list(items)
    listed = {(item.source, item.path) for item in items}
    return [item for item in items if (KINDS[item.source].overlaps, item.path) not in listed]

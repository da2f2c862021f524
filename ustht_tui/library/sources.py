"""One record for each kind of thing in the library. Every start imports this, so loaders are only named."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from ustht_tui.config.settings import Settings
    from ustht_tui.library.item import Listing


class Source(NamedTuple):
    name: str
    loader: str  # `module:function` in this package: `(settings, root) -> Listing`, which never writes
    promoted_as: str | None = None  # the word after `promote --to`
    repair: str | None = None  # the verb of the command that repairs it
    deletable: bool = False  # it has a `delete` verb
    editable: bool = True  # whether the footer offers to edit it
    configurable: bool = False  # it has the verbs `set` and `assign`
    compared_with: tuple[str, ...] = ()  # the sources whose changes can change its problems


SOURCES = {
    source.name: source
    for source in (
        Source("drafts", "cards.source:load_drafts", "card"),
        Source("cards", "cards.source:load_cards", editable=False),
        Source(
            "memory",
            "memory.source:load_memory",
            "memory",
            "index",
            deletable=True,
            compared_with=("rules", "instructions"),
        ),
        Source(
            "skills",
            "skills.source:load_skills",
            "skill",
            "fix",
            deletable=True,
            configurable=True,
            compared_with=("rules",),
        ),
        Source(
            "rules",
            "skills.source:load_rules",
            "rule",
            "fix",
            deletable=True,
            configurable=True,
            compared_with=("skills",),
        ),
        Source(
            "instructions", "instructions.source:load_instructions", "instructions", "fix", deletable=True
        ),
    )
}


def load(source: str, settings: Settings, root: Path | None = None) -> Listing:
    """`root` is one folder to read, at any depth, instead of the usual places."""
    module, function = SOURCES[source].loader.split(":")
    listing: Listing = getattr(import_module(f"ustht_tui.library.{module}"), function)(settings, root)
    if settings.reader:
        from ustht_tui.library.privacy import may_show

        listing.keep_only(lambda path: may_show(settings, source, path))
    return listing

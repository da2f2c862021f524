"""The library's sources by name. Each loader is `(settings, root) -> Listing`, and never writes."""

from importlib import import_module
from pathlib import Path

from ustht_tui.config.settings import Settings
from ustht_tui.library.item import Listing

SOURCES = {
    "drafts": ("cards.source", "load_drafts"),
    "cards": ("cards.source", "load_cards"),
    "memory": ("memory.source", "load_memory"),
    "skills": ("skills.source", "load_skills"),
    "rules": ("skills.source", "load_rules"),
}


def load(source: str, settings: Settings, root: Path | None = None) -> Listing:
    """`root` is one folder to read, at any depth, instead of the usual places."""
    module, function = SOURCES[source]
    listing: Listing = getattr(import_module(f"ustht_tui.library.{module}"), function)(settings, root)
    return listing

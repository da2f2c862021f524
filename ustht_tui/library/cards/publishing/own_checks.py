"""The checks that a card repository defines for itself. They are offered as gates, and run only when asked."""

from ustht_tui.library.cards.location import CardLibrary

_SCRIPTS = ("build:registry", "validate", "check:registry")
_INSTALL = "npm ci --ignore-scripts"  # a new worktree has no packages


def own_checks(library: CardLibrary) -> dict[str, str]:
    """Each command, in order, with the script that it stands for."""
    scripts = library.scripts
    found = {f"npm run {name}": str(scripts[name]) for name in _SCRIPTS if name in scripts}
    locked = library.read(library.root / "package-lock.json").exists
    return {_INSTALL: "", **found} if found and locked else found

"""Instruction files, such as CLAUDE.md and AGENTS.md, as a kind of the library."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from ustht_tui.library.interface import LibraryKind, Watchlist

if TYPE_CHECKING:
    from ustht_tui.config.settings import Settings
    from ustht_tui.files.plan import Plan
    from ustht_tui.library.item import Listing, Promotion


class InstructionsKind(LibraryKind):
    name = "instructions"
    overlaps = "rules"
    is_private = True
    edits_named_by_path = True
    promoted_as = "instructions"
    promotion_options = ("tool", "file")  # a line in a file has no name
    actions = ("repair", "delete")
    footer = ("repair", "delete", "edit", "context")
    repair_verb = "fix"
    previews_every_change = True  # in the inbox, `x` on the same file only reverts an edit

    def load(self, settings: Settings, root: Path | None) -> Listing:
        """Read and check the instruction files of the project and the person, or those below `root`."""
        from ustht_tui.library.instructions.source import load_instructions

        return load_instructions(settings, root)

    def may_show(self, reader: str, path: Path, project: Path) -> bool:
        """Whether the agent named `reader` may see this file: any but another agent's personal one."""
        from ustht_tui.library.privacy import tool_of_personal_file

        return tool_of_personal_file(path, project) in (None, reader)

    def watch(self, watchlist: Watchlist, settings: Settings) -> None:
        """Register the instruction files, so that agents' edits to them are reviewed by the person.

        That includes the usual paths at which there is no file yet, and the markdown files that instructions import,
        even missing ones. The repository's other files don't count.
        """
        from ustht_tui.library.instructions.collection import Instructions

        found = Instructions(settings.project)
        watchlist.watch_sparsely(found.top)
        watchlist.watch(*(path for path, level in found.possible.items() if level != "nested"))
        for chain in found.chains.values():
            watchlist.watch(*(failed.target for failed in chain.failed if _is_prose(failed.target)))
        for path, level in found.files.items():
            if level == "import":
                if not _is_prose(path):
                    continue
                watchlist.watch(path)  # being imported for the first time doesn't make a file new
            watchlist.add_file(self, path, may_be_sparse=True)

    def plan_promotion(self, settings: Settings, promotion: Promotion) -> Plan:
        """Plan to append the text as a list item to the named instruction file, or else to the usual one.

        Refuses if a symbolic link would lead the write out of the project.
        """
        from ustht_tui.library.instructions.collection import Instructions
        from ustht_tui.library.instructions.editing import plan_add

        files = Instructions(settings.project)
        return files.fenced(plan_add(files, promotion.text, promotion.tool, promotion.file))


def _is_prose(path: Path) -> bool:
    """Whether an imported file is instructions. A README or a manifest isn't: editing those is ordinary work."""
    return path.suffix == ".md" and path.stem != "README"


KINDS = (InstructionsKind(),)

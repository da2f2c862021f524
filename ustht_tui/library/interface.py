"""The interface of a library kind: all that shared code may ask about cards, memory, skills and the rest.

Each kind subclasses `LibraryKind` in the `kind.py` of its own folder, and is listed in `library/kinds.py`.
Every start imports those files, so a method imports what it needs when it is called.

To *watch* a file is to hold an agent's edit to it for the person's review. To *promote* a text, such as a recorded
decision, is to make an item of it. An item is *aside* if it is listed for the person, but never given to agents.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ustht_tui.config.settings import Settings
    from ustht_tui.files.plan import Plan
    from ustht_tui.library.item import Item, Listing, Promotion, Stale


class Watchlist(ABC):
    """Collects the folders and files of each kind in which an agent's edits are to be reviewed by the person."""

    @abstractmethod
    def watch(self, *paths: Path) -> None:
        """Watch folders or single files, existing or not. A file that is added there later counts as new."""

    @abstractmethod
    def watch_sparsely(self, folder: Path) -> None:
        """Watch a folder, such as a repository, in which only the files given to `add_file` count."""

    @abstractmethod
    def has_file(self, path: Path) -> bool:
        """Whether this file was added already, by any kind and through any link."""

    @abstractmethod
    def add_file(
        self, kind: LibraryKind, path: Path, *, owner: Path | None = None, may_be_sparse: bool = False
    ) -> None:
        """Add a file that exists now.

        `owner` is its index if the kind `has_index`, or else the main file of the folder that it belongs to.
        `may_be_sparse` lets it count as part of a folder given to `watch_sparsely`. Otherwise a file in such a
        folder is watched by itself.
        """


class LibraryKind(ABC):
    """One kind of item in the library. Only `name` and `load` are required; the defaults make it read-only."""

    # Reading

    name: str  # its command, its branch in the app, and the `source` of its items
    compared_with: tuple[str, ...] = ()  # the kinds whose changes can change its problems
    overlaps: str | None = None  # a kind that lists some of the same files, and is preferred for those
    has_items_aside = False  # whether `items_aside` can give any, so that `list` takes `--all`

    @abstractmethod
    def load(self, settings: Settings, root: Path | None) -> Listing:
        """Read and check every item, writing nothing. `root` is one folder to read instead of the usual places."""

    def items_aside(self, settings: Settings, root: Path | None, *, everywhere: bool) -> list[Item]:
        """Read the items that only the person is shown. `everywhere` adds those of other projects."""
        return []

    def folders_of_other_projects(self) -> list[Path]:
        """The folders that `items_aside` reads when it is asked for other projects."""
        return []

    def signs_of_copy(self, id: str, description: str) -> list[object]:
        """Values that an item shares only with its copies, so that a search gives just one of them."""
        return []

    # Who may read it

    is_private = False  # whether `may_show` can refuse

    def may_show(self, reader: str, path: Path, project: Path) -> bool:
        """Whether the agent `reader` may see this file or folder without the person's permission."""
        return True

    # Reviewing what agents edit

    # Whether a file's owner is an index with a line for it, and not the main file of a folder.
    has_index = False
    is_installed_in_bulk = False  # whether many edits in one folder are an installation, and one row
    edits_named_by_path = False  # whether an edit's row shows the whole path, and not just the file's name
    file_name_is_topic = False  # whether a file's name makes a good name for a copy of its text

    def watch(self, watchlist: Watchlist, settings: Settings) -> None:  # noqa: B027 (optional)
        """Add the folders and files in which an agent's edit waits for review."""

    # Promoting a thought or an edit to it

    promoted_as: str | None = None  # the word after `promote --to`
    promotion_options: tuple[str, ...] = ("name",)  # those of `name`, `tool` and `file` that it uses
    is_mostly_steps = False  # whether only an item's requirements are compared with a thought

    def plan_promotion(self, settings: Settings, promotion: Promotion) -> Plan:
        """Plan a new item that holds the promoted text. A kind with `promoted_as` must have this."""
        raise NotImplementedError

    # Tidying

    contradiction_codes: tuple[str, ...] = ()  # the problems that say that two items contradict each other
    duplicate_codes: tuple[str, ...] = ()  # the problems that say that two items repeat each other
    # For such a code, the kinds in which to look for the other item, if not in the item's own.
    other_item_in: Mapping[str, tuple[str, ...]] = MappingProxyType({})
    can_merge = False  # whether it has the command `merge ID INTO`

    def stale_items(self, listing: Listing) -> Iterable[Stale]:
        """The items that may no longer hold, most urgent first."""
        return ()

    def removal_command(self, item: Item, kept: Item | None) -> list[str]:
        """The verb and arguments that most gently take an item out of use, perhaps in favour of `kept`."""
        return ["delete", item.id]

    # In the app

    actions: tuple[str, ...] = ()  # the ids of the actions that it has beyond those of every kind
    footer: tuple[str, ...] = ()  # the ids of the actions that its footer shows beyond those of every kind
    repair_verb: str | None = None  # the command behind the action `repair`
    drafted_in: str | None = None  # the kind in which its items are written before they are published
    previews_every_change = False  # whether a key asks first even for one item
    row_shows_description = False

    def group_title(self, item: Item) -> str | None:
        """The heading under which the item is listed."""
        return item.type

    def items_for(self, verb: str, items: list[Item]) -> list[Item]:
        """Those of the marked items that a command applies to. Raises `Refusal` if there are none."""
        return items

    def types_for(self, item: Item) -> Sequence[str]:
        """The types that an item can be given. If empty, they are the choices of the command `type`."""
        return ()

    def editable_fields(self, item: Item) -> dict[str, str] | None:
        """The item's present values for the command `edit`, or None to edit its whole file as text."""
        return None

"""One skill or rule, as it was found."""

import os
import re
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ustht_tui.agents.adapter import AGENTS_FILE
from ustht_tui.files.depth import walk
from ustht_tui.files.diff import short_path
from ustht_tui.files.document import Document
from ustht_tui.files.encoding import without_strays
from ustht_tui.library.skills.places import TOOL_NAMES, Kind, Place
from ustht_tui.messages import Message, Problem

if TYPE_CHECKING:
    from ustht_tui.library.frontmatter import Frontmatter

SKILL_FILE = "SKILL.md"
RULE_FILE = "RULE.md"
SUPPORT_FOLDERS = ("scripts", "references", "assets")
MAX_MAIN_CHARACTERS = 100_000
MAX_SUPPORT_BYTES = 1024 * 1024
MAX_DESCRIPTION = 1024

_NOT_CONTENT = (".git", "node_modules", "__pycache__", ".venv")


def files_under(folder: Path, problems: list[Problem] | None = None) -> list[Path]:
    """List the files below a folder, without entering links, caches, or other skills that lie inside."""
    found: list[Path] = []
    for here, folders, names in walk(folder, problems):
        folders[:] = [
            name
            for name in folders
            if name not in _NOT_CONTENT and not os.path.exists(here / name / SKILL_FILE)
        ]
        found += (here / name for name in names if not name.endswith((".pyc", ".pyo")))
    return sorted(found)


def is_true(value: object) -> bool:
    """Whether a frontmatter value is one of YAML's words for true."""
    return str(value).lower() in ("true", "yes", "on")


class Resource:
    """A skill or a rule: its main file, parsed on first use, and the place in which it was found."""

    def __init__(self, kind: Kind, place: Place, document: Document) -> None:
        self.kind: Kind = kind
        self.place = place
        self.document = document
        self.path = document.path
        self.key = self._key()  # what its own tool calls it
        self.id = self.key  # made unique by the collection
        self.unread: list[Problem] = []  # what `support_files` couldn't read, once that has been asked for

    @cached_property
    def lines(self) -> list[str]:
        return [without_strays(line) for line in self.document.lines()]

    @cached_property
    def head(self) -> "Frontmatter":
        from ustht_tui.library import frontmatter  # loads YAML, which finding the files doesn't need

        return frontmatter.parse(self.lines, self.path)

    @property
    def body_start(self) -> int:
        if self.head.present:
            return self.head.end
        return 0

    @cached_property
    def body(self) -> str:
        return "\n".join(self.lines[self.body_start :])

    @cached_property
    def description(self) -> str:
        return self.head.text("description").strip()

    @cached_property
    def declared_name(self) -> str:
        return self.head.text("name").strip()

    def _key(self) -> str:
        """Work out the name by which its tool knows it."""
        folder_name = self.path.parent.name
        if self.kind == "skills" and self.place.is_agents_plugin:
            plugin = self.place.owner.partition("@")[0]
            return f"{plugin}:{folder_name}"
        if self.place.holds_commands:
            return ":".join(self.path.relative_to(self.place.folder).with_suffix("").parts)
        if self.kind == "skills" and self.place.tool == "determinflow":
            return self.declared_name or folder_name
        if self.kind == "skills" or self.path.name == RULE_FILE:
            return folder_name
        inside = self.path.relative_to(self.place.folder)
        if self.is_agents_file:
            return inside.as_posix()
        return inside.with_suffix("").as_posix()

    @property
    def name(self) -> str:
        return self.declared_name or self.key

    @property
    def declared_priority(self) -> int | None:
        """The whole part of `metadata.priority`, if that is a number."""
        number = re.fullmatch(r"([-+]?[0-9]{1,18})(\.[0-9]*)?", self.head.text("metadata", "priority"))
        return int(number[1]) if number else None

    @property
    def tool_name(self) -> str:
        return TOOL_NAMES.get(self.place.tool, "Agent Skills")

    @property
    def is_agents_file(self) -> bool:
        """Whether it is an AGENTS.md."""
        return self.path.name == AGENTS_FILE

    @property
    def is_mdc_rule(self) -> bool:
        """Whether it is a rule of a tool that takes `.mdc` files, which apply as their frontmatter says."""
        return self.kind == "rules" and self.place.support.has_mdc_rules

    @property
    def is_synced(self) -> bool:
        """Whether its agent fetched it from the person's account."""
        synced = self.place.support.synced_folder
        return synced is not None and self.path.is_relative_to(self.place.folder / synced)

    @property
    def found_in(self) -> Path:
        return self.place.folder

    @property
    def is_personal(self) -> bool:
        return self.place.layer == "user"

    @property
    def has_late_frontmatter(self) -> bool:
        """Whether its frontmatter starts below the first line."""
        return bool(self.head.start)

    def field(self, key: str) -> str:
        """A frontmatter value as text, or ""."""
        return self.head.text(key)

    def is_set(self, key: str) -> bool:
        """Whether a frontmatter value is true."""
        return is_true(self.head.get(key))

    @property
    def has_folder(self) -> bool:
        """Whether the folder around the main file belongs to it."""
        if self.kind == "skills":
            return not self.place.holds_commands
        return self.path.name == RULE_FILE

    @property
    def read_only(self) -> Message | None:
        """Why it may not be changed, or None if it may."""
        if self.place.layer == "plugin":
            return Message(
                "skills.read_only_plugin",
                id=self.id,
                owner=self.place.owner,
                path=short_path(self.path.parent, None),
            )
        if self.place.layer == "core":
            return Message("skills.read_only_core", id=self.id, path=short_path(self.path.parent, None))
        return None

    @cached_property
    def support_files(self) -> list[Path]:
        """The files in its folder, other than the main one."""
        folder = self.path.parent
        if not self.has_folder:
            return []
        if folder != self.place.folder:
            return [path for path in files_under(folder, self.unread) if path != self.path]
        # The folder may be a whole repository, most of which isn't the skill's.
        files = []
        for name in SUPPORT_FOLDERS:
            if not (folder / name).is_symlink():
                files += files_under(folder / name, self.unread)
        return files

    def name_of(self, path: Path) -> str:
        """Return a support file's path inside the resource's folder."""
        return path.relative_to(self.path.parent).as_posix()

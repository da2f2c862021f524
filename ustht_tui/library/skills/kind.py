"""Skills and rules as kinds of the library. A *resource* is either one. To *promote* a text is to make one of it."""

from __future__ import annotations

import re
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING

from ustht_tui.library.interface import LibraryKind, Watchlist
from ustht_tui.messages import Message

if TYPE_CHECKING:
    from ustht_tui.config.settings import Settings
    from ustht_tui.files.plan import Plan
    from ustht_tui.library.item import Listing, Promotion
    from ustht_tui.library.skills.places import Kind

_LITTER = (".pyc", ".swp", ".tmp", "~", ".DS_Store")
_DESCRIPTION_CHARACTERS = 200
_CHINESE_CHARACTER = "[\u3400-\u9fff]"


class _ResourceKind(LibraryKind):
    """What skills and rules have in common."""

    name: Kind
    is_installed_in_bulk = True
    promotion_options = ("name", "tool")
    duplicate_codes = ("skills.duplicate", "skills.also_in_rule")
    other_item_in = MappingProxyType({"skills.also_in_rule": ("rules", "skills")})
    actions = ("repair", "delete", "configure", "assign")
    footer = ("repair", "delete", "edit")
    repair_verb = "fix"

    def watch(self, watchlist: Watchlist, settings: Settings) -> None:
        """Register the person's own skills or rules, so that agents' edits to them are reviewed.

        Those that a tool or a plugin installs and updates itself are left out, and so are temporary files.
        """
        from ustht_tui.library.skills.collection import Resources
        from ustht_tui.library.skills.places import synced_folders, system_folders

        tools_own = [*synced_folders(), *system_folders()]
        collection = Resources(self.name, settings, None)
        watchlist.watch(*collection.named_folders)
        for place in collection.places:
            # The folder of an AGENTS.md holds much else.
            holds_other_files = self.name == "rules" and place.has_rules_in_one_file
            if place.layer not in ("plugin", "core") and not holds_other_files:
                watchlist.watch(place.folder)
        for resource in collection.resources:
            is_installed = any(resource.path.is_relative_to(resource.place.folder / own) for own in tools_own)
            if resource.read_only or is_installed or watchlist.has_file(resource.path):
                continue
            owner = resource.path if resource.has_folder else None
            for path in (resource.path, *resource.support_files):
                if not path.name.endswith(_LITTER):
                    watchlist.add_file(self, path, owner=owner)

    def plan_promotion(self, settings: Settings, promotion: Promotion) -> Plan:
        """Plan a new skill or rule that holds the given text, above a comment that says where it came from.

        Refuses if a symbolic link would lead the write out of the project.
        """
        from ustht_tui.library.skills.collection import Resources
        from ustht_tui.library.skills.creation import plan_new

        collection = Resources(self.name, settings, None)
        origin = promotion.origin.replace("-->", "")
        body = f"{promotion.text}\n\n<!-- source: {origin} -->"
        description = self.describe_promoted(promotion.text)
        plan = plan_new(collection, promotion.name, description, body, promotion.tool, promotion.paths)
        return collection.fenced(plan)

    def describe_promoted(self, text: str) -> str:
        """The description of a new item that holds this text. A rule's own text is short enough to need none."""
        return ""


class SkillsKind(_ResourceKind):
    name = "skills"
    compared_with = ("rules",)
    promoted_as = "skill"
    is_mostly_steps = True

    def load(self, settings: Settings, root: Path | None) -> Listing:
        """Read and check the skills, in the usual folders or below `root`."""
        from ustht_tui.library.skills.source import load_skills

        return load_skills(settings, root)

    def describe_promoted(self, text: str) -> str:
        """Write a new skill's description: a stock sentence, in the text's language, that quotes its opening."""
        from ustht_tui.text.secrets import for_agents

        opening = " ".join(for_agents(text).split())
        if len(opening) > _DESCRIPTION_CHARACTERS:
            opening = f"{opening[:_DESCRIPTION_CHARACTERS].rstrip()}…"
        language = "zh" if re.search(_CHINESE_CHARACTER, text) else "en"
        return Message("promote.skill_description", text=opening).render(language)


class RulesKind(_ResourceKind):
    name = "rules"
    compared_with = ("skills",)
    is_private = True
    file_name_is_topic = True
    promoted_as = "rule"

    def load(self, settings: Settings, root: Path | None) -> Listing:
        """Read and check the rules, in the usual folders or below `root`."""
        from ustht_tui.library.skills.source import load_rules

        return load_rules(settings, root)

    def may_show(self, reader: str, path: Path, project: Path) -> bool:
        """Whether the agent named `reader` may see this rule: any but another agent's personal one."""
        from ustht_tui.library.privacy import tool_of_personal_file

        return tool_of_personal_file(path, project) in (None, reader)


KINDS = (SkillsKind(), RulesKind())

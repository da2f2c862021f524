"""How Codex finds, lists and switches skills."""

import os
import re
from functools import cached_property
from pathlib import Path

from ustht_tui.agents.codex.settings import user_settings
from ustht_tui.agents.fields import Record, records_in
from ustht_tui.agents.loading.settings import Layers, read, strings
from ustht_tui.agents.skills import UNDISCOVERABLE, Skill, SkillSettings, SkillSupport, open_for_switch
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message

_ONLY_BY_HAND = re.compile(r"(?mi)^[^#\n]*\ballow_implicit_invocation: *false")


class CodexSkillSettings(SkillSettings):
    """The entries of `[[skills.config]]`, which count only in the user's file. The last about a skill wins."""

    @cached_property
    def _entries(self) -> list[Record]:
        return records_in(Layers([user_settings()]).get("skills", "config"))

    def files(self) -> list[Path]:
        return [user_settings()]

    def off_in(self, skill: Skill) -> Path | None:
        """The user's settings file, if its last entry about this skill switches it off."""
        own = _entries_about(skill, self._entries)
        if own and own[-1].get("enabled") is False:
            return user_settings()
        return None

    def switch(self, plan: Plan, skill: Skill, *, on: bool) -> Path:
        """Plan to switch a skill on or off in the user's settings file, and return that file."""
        import tomlkit

        entry = {"path": str(skill.path), "enabled": on}
        by_hand = f"[[skills.config]] {tomlkit.dumps(entry)}".replace("\n", " ").strip()
        settings = open_for_switch(user_settings(), "toml", by_hand)
        entries = settings.array("skills", "config")
        own = _entries_about(skill, records_in(entries))
        if own and "name" not in own[-1]:  # an entry by name may be about other skills too
            own[-1]["enabled"] = on
        else:
            entries.append(entry)
        settings.save(plan)
        return settings.path


def _entries_about(skill: Skill, entries: list[Record]) -> list[Record]:
    """The entries that have the skill's name or its path."""
    found = []
    for entry in entries:
        paths = [os.path.realpath(os.path.expanduser(path)) for path in strings(entry.get("path"))]
        if entry.get("name") == skill.name or os.path.realpath(skill.path) in paths:
            found.append(entry)
    return found


class CodexSkills(SkillSupport):
    older_folders = (".codex/skills",)
    system_folder = ".system"
    refused_faults = UNDISCOVERABLE | {
        "skills.invalid_yaml",
        "skills.not_utf8",
        "skills.bom",
        "skills.long_name",
    }
    needs_frontmatter_first = True
    retries_yaml_quoted = True
    lists_namesakes = True
    lists_descriptions = False
    has_switches = True
    settings_class = CodexSkillSettings

    def why_held_back(self, skill: Skill) -> Message | None:
        """Why Codex doesn't list a skill: its `agents/openai.yaml` lets only the person invoke it. Else None."""
        if _ONLY_BY_HAND.search(read(skill.path.parent / "agents/openai.yaml").text):
            return Message("context.by_hand")
        return None

    def listed_text(self, skill: Skill) -> str:
        """A skill's line in the list that Codex gives the model: its name and its file."""
        return f"{skill.name}: (file: {skill.path.relative_to(skill.found_in).as_posix()})"


SKILLS = CodexSkills()

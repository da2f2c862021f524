"""How Gemini CLI finds, lists and switches skills."""

import json
from functools import cached_property
from pathlib import Path

from ustht_tui.agents.gemini import GEMINI, SETTINGS_FILE
from ustht_tui.agents.gemini.settings import settings_at, user_settings
from ustht_tui.agents.loading.settings import Layers, strings
from ustht_tui.agents.skills import (
    SHARED_FOLDER,
    UNDISCOVERABLE,
    Skill,
    SkillSettings,
    SkillSupport,
    open_for_switch,
)
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message


class GeminiSkillSettings(SkillSettings):
    """The lists `skills.disabled`. A skill is off if any file's list has its name."""

    @cached_property
    def _layers(self) -> Layers:
        return settings_at(self.start)

    @cached_property
    def _disabled(self) -> dict[Path, list[str]]:
        return {path: strings(names) for path, names in self._layers.each("skills", "disabled").items()}

    def files(self) -> list[Path]:
        return list(self._layers.tables)

    def off_in(self, skill: Skill) -> Path | None:
        """The first settings file that lists this skill as disabled, if any."""
        return next((path for path, names in self._disabled.items() if skill.name in names), None)

    def switch(self, plan: Plan, skill: Skill, *, on: bool) -> Path:
        """Plan to switch a skill on or off, and return the settings file to name to the person.

        Switching on takes its name out of every file's list. Switching off adds it to the user's list for a personal
        skill, and otherwise to the project's.
        """
        own_file = user_settings() if skill.is_personal else self.start / SETTINGS_FILE
        if on:
            for path, names in self._disabled.items():
                _set_disabled(plan, path, [name for name in names if name != skill.name])
        else:
            _set_disabled(plan, own_file, [*self._disabled.get(own_file, []), skill.name])
        return self.off_in(skill) or own_file


def _set_disabled(plan: Plan, path: Path, names: list[str]) -> None:
    """Plan to make `names` the list of disabled skills in one settings file."""
    by_hand = json.dumps({"skills": {"disabled": names}}, ensure_ascii=False)
    settings = open_for_switch(path, GEMINI.settings_syntax, by_hand)
    settings.table("skills")["disabled"] = names
    settings.save(plan)


class GeminiSkills(SkillSupport):
    search_folders = (SHARED_FOLDER, GEMINI.skills_folder)
    searches_parents = False
    one_level_only = True
    refused_faults = UNDISCOVERABLE | {"skills.no_name"}
    needs_frontmatter_first = True
    has_switches = True
    settings_class = GeminiSkillSettings

    def why_held_back(self, skill: Skill) -> Message | None:
        """Always None, since Gemini CLI lists every skill that it accepts."""
        return None


SKILLS = GeminiSkills()

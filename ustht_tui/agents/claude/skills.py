"""How Claude Code finds, lists and switches skills. It loads a skill whatever its frontmatter."""

import json
import os
from functools import cached_property
from pathlib import Path

from ustht_tui.agents.claude import plugins
from ustht_tui.agents.claude.settings import saved_state, settings_at
from ustht_tui.agents.loading.settings import Layers
from ustht_tui.agents.skills import (
    PluginFolder,
    Skill,
    SkillSettings,
    SkillSupport,
    name_and_description,
    open_for_switch,
)
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message

_OVERRIDES = "skillOverrides"
_OFF_STATES = ("off", "user-invocable-only")
_BUDGET_VARIABLE = "SLASH_COMMAND_TOOL_CHAR_BUDGET"
# Sizes in characters. The list gets a hundredth of the model's window, at three characters a token.
_LARGEST_WINDOW = 3_000_000
_BUILT_IN_SKILLS = 6_500  # what its own skills take of that
_TOO_MUCH_FOR_MOST = 15_000  # with no budget set, only the largest window holds more
_MAX_DESCRIPTION = 1536
_MAX_FIRST_LINE = 100  # which stands in for a missing description


class ClaudeSkillSettings(SkillSettings):
    @cached_property
    def _layers(self) -> Layers:
        return settings_at(self.start)

    def files(self) -> list[Path]:
        """The files whose change can alter which skills are loaded."""
        return [plugins.installations_file(), *self._layers.tables]

    def off_in(self, skill: Skill) -> Path | None:
        """The settings file whose override keeps this skill from the model, if any."""
        if self._layers.get(_OVERRIDES, skill.key) in _OFF_STATES:
            return next(iter(self._layers.each(_OVERRIDES, skill.key)))
        return None

    def switch(self, plan: Plan, skill: Skill, *, on: bool) -> Path:
        """Plan to switch a skill on or off in the personal settings file, and return that file."""
        personal = next(iter(self._layers.tables))
        state = None  # no override at all
        if not on:
            state = "off"
        elif set(self._layers.each(_OVERRIDES, skill.key)) - {personal}:  # another file has one to outdo
            state = "on"
        by_hand = json.dumps({_OVERRIDES: {skill.key: state}}, ensure_ascii=False)
        settings = open_for_switch(personal, "json", by_hand)
        if state:
            settings.table(_OVERRIDES)[skill.key] = state
        else:
            settings.table(_OVERRIDES).pop(skill.key, None)
        settings.save(plan)
        return personal

    def hides_description(self, skill: Skill) -> bool:
        return bool(self._layers.get(_OVERRIDES, skill.key) == "name-only")

    def is_signed_in(self) -> bool:
        return bool(saved_state().get("oauthAccount"))

    def list_limit(self) -> int:
        """How many characters of the person's skills Claude Code lists at most."""
        return self._budget(default=_LARGEST_WINDOW // 100 - _BUILT_IN_SKILLS)

    def list_warning_size(self) -> int:
        """Past how many characters the person should hear that the list of skills may be cut."""
        return self._budget(default=_TOO_MUCH_FOR_MOST)

    def _budget(self, default: int) -> int:
        """The characters left for the person's skills by the budget that they have set, or else `default`."""
        fixed = str(self._layers.get("env", _BUDGET_VARIABLE) or os.environ.get(_BUDGET_VARIABLE, ""))
        if fixed.isascii() and fixed.isdigit():
            return max(0, int(fixed) - _BUILT_IN_SKILLS)
        share = self._layers.get("skillListingBudgetFraction")
        if isinstance(share, float) and 0 < share <= 1:
            return max(0, int(share * _LARGEST_WINDOW) - _BUILT_IN_SKILLS)
        return default


class ClaudeSkills(SkillSupport):
    older_folders = (".claude/commands",)
    commands_folder = "commands"
    synced_folder = "synced"
    one_level_only = True
    prompt_files = (".claude/agents/*.md", ".claude/commands/*.md")
    names_by_folder = True
    personal_hides_project = True
    has_switches = True
    settings_class = ClaudeSkillSettings
    rule_scope_key = "paths"

    def why_held_back(self, skill: Skill) -> Message | None:
        """Why a skill isn't listed at the start: only the person may invoke it, or it is for certain paths."""
        reason = super().why_held_back(skill)
        if not reason and skill.field("paths"):
            return Message("context.for_paths", globs=skill.field("paths"))
        return reason

    def listed_text(self, skill: Skill) -> str:
        """A skill's line in the list that the model gets: its name, its description and when to use it."""
        description = skill.description or _first_line(skill.body)
        if skill.has_late_frontmatter:  # it is taken for text, of which this is the first line
            description = "---"
        about = " - ".join(part for part in (description, skill.field("when_to_use")) if part)
        return name_and_description(skill.key, about[:_MAX_DESCRIPTION])

    def plugin_folders(self, project: Path) -> list[PluginFolder]:
        return plugins.plugin_folders(project)

    def plugin_holding(self, path: Path) -> str | None:
        """The id of the plugin that this file came with, if any."""
        return plugins.plugin_holding(path)


def _first_line(body: str) -> str:
    for line in body.splitlines():
        if line.strip():
            return line.strip("# ")[:_MAX_FIRST_LINE]
    return ""


SKILLS = ClaudeSkills()

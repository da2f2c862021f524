"""Switching a skill off through its agent's own settings."""

from pathlib import Path

from ustht_tui.agents.skills import SkillSettings
from ustht_tui.files.diff import short_path
from ustht_tui.files.plan import Plan
from ustht_tui.library.skills.places import support_of
from ustht_tui.library.skills.resource import Resource
from ustht_tui.messages import Message


def has_switch(resource: Resource) -> bool:
    """Whether its agent can switch this skill off. A plugin's skills come and go with their plugin."""
    return resource.kind == "skills" and resource.place.support.has_switches and not resource.read_only


class Switches:
    """Every agent's settings for skills, as they are for one that is started in `start`. Each is read once."""

    def __init__(self, start: Path) -> None:
        self.start = start
        self._by_tool: dict[str, SkillSettings] = {}

    def of(self, tool: str) -> SkillSettings:
        """One agent's settings for skills."""
        if tool not in self._by_tool:
            self._by_tool[tool] = support_of(tool).settings_class(self.start)
        return self._by_tool[tool]

    def off_in(self, resource: Resource) -> Path | None:
        """The settings file that switches this skill off, if any."""
        if not has_switch(resource):
            return None
        return self.of(resource.place.tool).off_in(resource)

    def hides_description(self, resource: Resource) -> bool:
        """Whether its agent is set to list only this skill's name."""
        return has_switch(resource) and self.of(resource.place.tool).hides_description(resource)

    def plan(self, resource: Resource, *, on: bool) -> Plan:
        """Plan to switch a skill on or off."""
        plan = Plan(Message("skills.unchanged", id=resource.id))
        plan.result.update(id=resource.id, path=str(resource.path), enabled=on)
        is_on = self.off_in(resource) is None
        if on == is_on:
            return plan
        path = self.of(resource.place.tool).switch(plan, resource, on=on)
        code = "skills.switched_on" if on else "skills.switched_off"
        plan.summary = Message(
            code, id=resource.id, tool=resource.tool_name, path=short_path(path, self.start)
        )
        return plan

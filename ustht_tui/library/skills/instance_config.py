"""DeterminFlow's JSON files. Changes are made to `data` in memory, then `save`d into a plan.

DeterminFlow is an agent framework, and an *instance* is one installation of it. A skill's or rule's *switches* are
its settings, such as `enabled`.
"""

from pathlib import Path
from typing import Any

from ustht_tui.files.depth import files_below
from ustht_tui.files.settings_file import BadShape, BadSyntax, Policy, SettingsFault, SettingsFile
from ustht_tui.library.access import read_or_stand_in
from ustht_tui.library.skills.places import Instance, Kind
from ustht_tui.messages import Message, Problem, Refusal

DEFAULT_GROUP = "default"
DEFAULTS: dict[Kind, dict[str, Any]] = {
    "skills": {"enabled": True, "priority": 50, "auto_inject": False, "workflow_only": False},
    "rules": {"enabled": True, "workflow_only": False},
}


def _cause(path: Path, fault: SettingsFault) -> Message:
    """Say what is wrong with a JSON file."""
    if isinstance(fault, BadSyntax):
        return Message("skills.bad_json", cause=fault.cause)
    return Message("skills.bad_shape", key=fault.key or path.name)


def _unusable(path: Path, fault: SettingsFault) -> Refusal:
    return Refusal("skills.config_unusable", path=path, line=fault.line, cause=_cause(path, fault))


class JsonFile(SettingsFile):
    """One of an instance's files. One that isn't what it should be reads as empty, and has a `problem`."""

    def __init__(self, path: Path) -> None:
        super().__init__(read_or_stand_in(path), Policy("json", _unusable))
        odd_key = self._odd_part(self.data)
        if odd_key:
            self.fault = BadShape(self.line_of(odd_key), odd_key)
        self.problem = next((found for found in self.document.problems() if found.severity == "error"), None)
        if self.fault and not self.problem:
            self.problem = Problem("error", _cause(path, self.fault), path, self.fault.line)
        if self.problem:
            self.data = {}

    def _odd_part(self, data: dict[str, Any]) -> str | None:
        """The key whose value has the wrong shape, if any."""
        return None

    def require_sound(self) -> None:
        """Refuse if the file is malformed or can't be read."""
        if self.problem:
            line = self.problem.line or 1
            raise Refusal("skills.config_unusable", path=self.path, line=line, cause=self.problem.message)


def _is_group(group: object) -> bool:
    return isinstance(group, dict) and isinstance(group.get("id"), str)


def _is_entry(entry: object) -> bool:
    """Whether one id's entry has the right shape: an object whose `group_ids`, if any, are strings."""
    if not isinstance(entry, dict):
        return False
    ids = entry.get("group_ids", [])
    return isinstance(ids, list) and all(isinstance(id, str) for id in ids)


class InstanceConfig(JsonFile):
    """An instance's settings for its skills or rules.

    One section holds each id's switches, the other its groups; `auto_inject` is in both.
    """

    def __init__(self, instance: Instance, kind: Kind) -> None:
        self.instance = instance
        self.kind: Kind = kind
        self.switches_section = f"{kind.removesuffix('s')}_configs"
        self.sections = (self.switches_section, kind)
        super().__init__(instance.config / f"{kind}_config.json")

    def _odd_part(self, data: dict[str, Any]) -> str | None:
        """The first key whose value is malformed: `groups`, a section, or an id in a section. None if there is none."""
        groups = data.get("groups", [])
        if not isinstance(groups, list) or not all(_is_group(group) for group in groups):
            return "groups"
        for section in self.sections:
            if not isinstance(data.get(section, {}), dict):
                return section
            for key, entry in data.get(section, {}).items():
                if not _is_entry(entry):
                    return str(key)
        return None

    def neighbours(self) -> list[Path]:
        """The config's other files: prompts, agent definitions and the like, which may name a resource or a group."""
        own = ("skills_config.json", "rules_config.json")
        return [
            path for path in files_below(self.path.parent) if path.suffix == ".json" and path.name not in own
        ]

    def ids(self) -> list[str]:
        """List the ids that have an entry in either section."""
        return list(dict.fromkeys(key for section in self.sections for key in self.data.get(section, {})))

    def switches(self, key: str) -> dict[str, Any]:
        """Return a copy of an id's entry in the section of switches."""
        return dict(self.data.get(self.switches_section, {}).get(key, {}))

    def membership(self, key: str) -> dict[str, Any]:
        """Return a copy of an id's entry in the section of groups."""
        return dict(self.data.get(self.kind, {}).get(key, {}))

    def groups_of(self, key: str) -> list[str]:
        return list(self.membership(key).get("group_ids", []))

    @property
    def groups(self) -> list[dict[str, Any]]:
        """The groups, of which the default one always exists."""
        listed: list[dict[str, Any]] = self.data.get("groups", [])
        if any(group["id"] == DEFAULT_GROUP for group in listed):
            return listed
        return [{"id": DEFAULT_GROUP, "name": DEFAULT_GROUP, "description": ""}, *listed]

    def set_switch(self, key: str, name: str, value: object, in_force: dict[str, Any] | None = None) -> None:
        """Set one switch. A new entry starts from the settings `in_force`, so that only this one changes."""
        in_force = in_force or {}
        section = self.data.setdefault(self.switches_section, {})
        if key not in section:
            section[key] = {known: in_force.get(known, usual) for known, usual in DEFAULTS[self.kind].items()}
        section[key][name] = value
        if name == "auto_inject":
            self._membership_entry(key)[name] = value

    def set_groups(self, key: str, groups: list[str]) -> None:
        self._membership_entry(key)["group_ids"] = groups

    def _membership_entry(self, key: str) -> dict[str, Any]:
        """Return an id's entry in the section of groups, to change in place. A missing one is added."""
        fresh: dict[str, Any] = {}
        if self.kind == "rules":
            fresh["agent_types"] = []
        entry: dict[str, Any] = self.data.setdefault(self.kind, {}).setdefault(key, fresh)
        return entry

    def enrol(self, key: str) -> None:
        """Give a new resource the default settings, and the group that agents see unless told otherwise."""
        self.data["groups"] = self.groups
        for name, value in DEFAULTS[self.kind].items():
            self.set_switch(key, name, value)
        self.set_groups(key, [DEFAULT_GROUP])

    def forget(self, key: str) -> None:
        """Remove an id from both sections."""
        for section in self.sections:
            self.data.get(section, {}).pop(key, None)

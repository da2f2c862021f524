"""DeterminFlow's JSON files. Changes are made to `data` in memory, then `save`d into a plan."""

import json
import re
from pathlib import Path
from typing import Any

from ustht_tui.files.depth import files_below
from ustht_tui.files.plan import Plan
from ustht_tui.library.access import read_or_stand_in
from ustht_tui.library.skills.places import Instance, Kind
from ustht_tui.messages import Message, Problem, Refusal
from ustht_tui.text import json_text

DEFAULT_GROUP = "default"
DEFAULTS: dict[Kind, dict[str, Any]] = {
    "skills": {"enabled": True, "priority": 50, "auto_inject": False, "workflow_only": False},
    "rules": {"enabled": True, "workflow_only": False},
}


class JsonFile:
    """A file that isn't what it should be reads as empty, has a `problem`, and is never rewritten."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.document = read_or_stand_in(path)
        self.text = "".join(f"{line}\n" for line in self.document.lines())
        self.data: dict[str, Any] = {}
        self.problem = next((found for found in self.document.problems() if found.severity == "error"), None)
        if self.text.strip() and not self.problem:
            self._parse()
        self._as_read = json.dumps(self.data)

    def _parse(self) -> None:
        try:
            data = json.loads(self.text)
        except (ValueError, RecursionError) as error:
            message = Message("skills.bad_json", cause=getattr(error, "msg", str(error)))
            self.problem = Problem("error", message, self.path, getattr(error, "lineno", 1))
            return
        if odd := self._odd_part(data) if isinstance(data, dict) else self.path.name:
            self.problem = Problem(
                "error", Message("skills.bad_shape", key=odd), self.path, self.line_of(odd)
            )
        else:
            self.data = data

    def _odd_part(self, data: dict[str, Any]) -> str | None:
        """The key whose value has the wrong shape."""
        return None

    def line_of(self, key: str) -> int:
        found = re.search(rf"{re.escape(json.dumps(key, ensure_ascii=False))}\s*:", self.text)
        return self.text.count("\n", 0, found.start()) + 1 if found else 1

    def require_sound(self) -> None:
        if self.problem:
            line = self.problem.line or 1
            raise Refusal("skills.config_unusable", path=self.path, line=line, cause=self.problem.message)

    def save(self, plan: Plan) -> None:
        self.require_sound()
        if json.dumps(self.data) != self._as_read:
            plan.write(self.document, json_text.rewrite(self.text, self.data))
            change = plan.edit(self.document)
            change.open_end = change.was_open_ended


class InstanceConfig(JsonFile):
    """One section holds each id's switches, the other its groups; `auto_inject` is in both."""

    def __init__(self, instance: Instance, kind: Kind) -> None:
        self.instance = instance
        self.kind: Kind = kind
        self.switches_section = f"{kind[:-1]}_configs"
        self.sections = (self.switches_section, kind)
        super().__init__(instance.config / f"{kind}_config.json")

    def _odd_part(self, data: dict[str, Any]) -> str | None:
        groups = data.get("groups", [])
        if not isinstance(groups, list) or not all(
            isinstance(group, dict) and isinstance(group.get("id"), str) for group in groups
        ):
            return "groups"
        for section in self.sections:
            if not isinstance(data.get(section, {}), dict):
                return section
            for key, entry in data.get(section, {}).items():
                ids = entry.get("group_ids", []) if isinstance(entry, dict) else None
                if not isinstance(ids, list) or not all(isinstance(group, str) for group in ids):
                    return str(key)
        return None

    def neighbours(self) -> list[Path]:
        """Prompts, agent definitions and the like, which may name a resource or a group."""
        own = ("skills_config.json", "rules_config.json")
        return [
            path for path in files_below(self.path.parent) if path.suffix == ".json" and path.name not in own
        ]

    def ids(self) -> list[str]:
        return list(dict.fromkeys(key for section in self.sections for key in self.data.get(section, {})))

    def switches(self, key: str) -> dict[str, Any]:
        return dict(self.data.get(self.switches_section, {}).get(key, {}))

    def membership(self, key: str) -> dict[str, Any]:
        return dict(self.data.get(self.kind, {}).get(key, {}))

    def groups_of(self, key: str) -> list[str]:
        return list(self.membership(key).get("group_ids", []))

    @property
    def groups(self) -> list[dict[str, Any]]:
        listed: list[dict[str, Any]] = self.data.get("groups", [])
        if any(group["id"] == DEFAULT_GROUP for group in listed):
            return listed
        return [{"id": DEFAULT_GROUP, "name": DEFAULT_GROUP, "description": ""}, *listed]

    def set_switch(self, key: str, name: str, value: object, in_force: dict[str, Any] | None = None) -> None:
        """A new entry starts from the settings `in_force`, so that only this one changes."""
        fresh = {known: (in_force or {}).get(known, usual) for known, usual in DEFAULTS[self.kind].items()}
        self.data.setdefault(self.switches_section, {}).setdefault(key, fresh)[name] = value
        if name == "auto_inject":
            self._membership_entry(key)[name] = value

    def set_groups(self, key: str, groups: list[str]) -> None:
        self._membership_entry(key)["group_ids"] = groups

    def _membership_entry(self, key: str) -> dict[str, Any]:
        fresh: dict[str, Any] = {"agent_types": []} if self.kind == "rules" else {}
        entry: dict[str, Any] = self.data.setdefault(self.kind, {}).setdefault(key, fresh)
        return entry

    def enrol(self, key: str) -> None:
        """Give a new resource the default settings, and the group that agents see unless told otherwise."""
        self.data["groups"] = self.groups
        for name, value in DEFAULTS[self.kind].items():
            self.set_switch(key, name, value)
        self.set_groups(key, [DEFAULT_GROUP])

    def forget(self, key: str) -> None:
        for section in self.sections:
            self.data.get(section, {}).pop(key, None)

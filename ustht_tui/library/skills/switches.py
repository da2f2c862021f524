"""Switching a skill off through its tool's own setting."""

import json
import os
from functools import cached_property
from pathlib import Path
from typing import Any

from ustht_tui.agents.claude.settings import settings_at as claude_layers
from ustht_tui.agents.gemini.settings import settings_at as gemini_layers
from ustht_tui.agents.loading import settings
from ustht_tui.agents.tools import CLAUDE, CODEX, GEMINI
from ustht_tui.files.diff import short_path
from ustht_tui.files.document import read_document
from ustht_tui.files.plan import Plan
from ustht_tui.library.access import json_or_none
from ustht_tui.library.skills.resource import Resource
from ustht_tui.messages import Message, Refusal
from ustht_tui.text import json_text

SWITCHABLE = (CLAUDE.name, CODEX.name, GEMINI.name)
_CLAUDE_OFF = ("off", "user-invocable-only")


def has_switch(resource: Resource) -> bool:
    """A plugin's skills come and go with their plugin."""
    return resource.kind == "skills" and resource.place.tool in SWITCHABLE and not resource.read_only


def _names(entry: Any, resource: Resource) -> bool:
    """Whether an entry of Codex's `skills.config` is about this skill."""
    if not isinstance(entry, dict):
        return False
    paths = [os.path.realpath(os.path.expanduser(path)) for path in settings.strings(entry.get("path"))]
    return entry.get("name") == resource.name or os.path.realpath(resource.path) in paths


class Switches:
    def __init__(self, start: Path) -> None:
        self.start = start

    @cached_property
    def claude(self) -> settings.Layers:
        return claude_layers(self.start)

    @cached_property
    def _codex(self) -> list[Any]:
        """Codex takes these from the user's file only."""
        entries = settings.Layers([CODEX.home / "config.toml"]).get("skills", "config")
        return entries if isinstance(entries, list) else []

    @cached_property
    def _gemini(self) -> dict[Path, Any]:
        return gemini_layers(self.start).each("skills", "disabled")

    def override(self, resource: Resource) -> Any:
        is_claudes = has_switch(resource) and resource.place.tool == CLAUDE.name
        return self.claude.get("skillOverrides", resource.key) if is_claudes else None

    def off_in(self, resource: Resource) -> Path | None:
        """The file that keeps this skill from the model."""
        if not has_switch(resource):
            return None
        if resource.place.tool == CODEX.name:
            states = [entry.get("enabled") for entry in self._codex if _names(entry, resource)]
            return CODEX.home / "config.toml" if states[-1:] == [False] else None
        if resource.place.tool == GEMINI.name:
            return next(
                (p for p, off in self._gemini.items() if resource.name in settings.strings(off)), None
            )
        is_off = self.override(resource) in _CLAUDE_OFF
        return next(iter(self.claude.each("skillOverrides", resource.key))) if is_off else None

    def plan(self, resource: Resource, *, on: bool) -> Plan:
        """In the most personal file that the tool offers."""
        off_in, tool = self.off_in(resource), resource.place.tool
        plan = Plan(Message("skills.unchanged", id=resource.id))
        plan.result.update(id=resource.id, path=str(resource.path), enabled=on)
        if on == (off_in is None):
            return plan
        if tool == CODEX.name:
            path = CODEX.home / "config.toml"
            _switch_for_codex(plan, path, resource, on)
        elif tool == GEMINI.name:
            own = GEMINI.home if resource.place.layer == "user" else self.start / GEMINI.folder
            path = off_in or own / "settings.json"
            for file in self._gemini if on else [path]:
                others = [name for name in settings.strings(self._gemini.get(file)) if name != resource.name]
                _put(plan, file, "skills", "disabled", others if on else [*others, resource.name])
        else:
            path = next(iter(self.claude.tables))
            elsewhere = set(self.claude.each("skillOverrides", resource.key)) - {path}
            _put(plan, path, "skillOverrides", resource.key, ("on" if elsewhere else None) if on else "off")
        values = {"id": resource.id, "tool": resource.tool_name, "path": short_path(path, self.start)}
        plan.summary = Message("skills.switched_on" if on else "skills.switched_off", **values)
        return plan


def _put(plan: Plan, path: Path, table: str, key: str, value: object) -> None:
    """None removes the key."""
    document = read_document(path)
    text = "".join(f"{line}\n" for line in document.lines())
    data = json_or_none(text) if text.strip() else {}
    if not isinstance(data, dict) or not isinstance(data.setdefault(table, {}), dict):
        wanted = json.dumps({table: {key: value}}, ensure_ascii=False)
        raise Refusal("skills.unusable_settings", path=short_path(path, None), setting=wanted)
    data[table][key] = value
    if value is None:
        del data[table][key]
    plan.write(document, json_text.rewrite(text, data))


def _switch_for_codex(plan: Plan, path: Path, resource: Resource, on: bool) -> None:
    import tomlkit

    document = read_document(path)
    entry = {"path": str(resource.path), "enabled": on}
    try:
        config: Any = tomlkit.parse("".join(f"{line}\n" for line in document.lines()))
        entries = config.setdefault("skills", tomlkit.table(True)).setdefault("config", tomlkit.aot())
        own = [found for found in entries if _names(found, resource)]
        if own and "name" not in own[-1]:  # an entry by name may be about other skills too
            own[-1]["enabled"] = on
        else:
            entries.append(entry)
    except (tomlkit.exceptions.TOMLKitError, AttributeError, TypeError, ValueError) as error:
        wanted = f"[[skills.config]] {tomlkit.dumps(entry)}".replace("\n", " ").strip()
        raise Refusal("skills.unusable_settings", path=short_path(path, None), setting=wanted) from error
    plan.write(document, tomlkit.dumps(config))

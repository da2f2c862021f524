"""Copying DeterminFlow's core skills to its runtime folder, and updating the copies that nobody customised.

DeterminFlow is an agent framework, and an *instance* is one installation of it. It ships its *core* skills read-only,
and loads the editable copies in its *runtime* folder.
"""

import os
import stat
from collections.abc import Iterator
from difflib import unified_diff
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ustht_tui.files.document import Document
from ustht_tui.files.plan import Plan
from ustht_tui.library.access import read_or_stand_in
from ustht_tui.library.skills.instance_config import InstanceConfig, JsonFile
from ustht_tui.library.skills.places import Instance
from ustht_tui.library.skills.resource import SKILL_FILE, Resource, files_under
from ustht_tui.messages import Message, Refusal

State = Literal["missing", "current", "outdated", "customised"]


class Installed(JsonFile):
    """The record of the hash that each file had when it was copied. A copy that still has it was never edited."""

    def __init__(self, instance: Instance) -> None:
        super().__init__(instance.data / "skills/.core-resources.json")

    def _odd_part(self, data: dict[str, Any]) -> str | None:
        """Return "files" if that key's value is malformed, or None if it is an object of objects, as it should be."""
        files = data.get("files", {})
        if isinstance(files, dict) and all(isinstance(entry, dict) for entry in files.values()):
            return None
        return "files"

    def is_unedited(self, name: str, copy: Document) -> bool:
        """Whether a runtime copy is still as it was installed."""
        entry = self.data.get("files", {}).get(name, {})
        return bool(entry.get("installed_hash") == _hash(copy))

    def record(self, name: str, document: Document) -> None:
        """Note that this content was installed under this name."""
        entry = self.data.setdefault("files", {}).setdefault(name, {})
        entry["installed_hash"] = _hash(document)


def _hash(document: Document) -> str:
    return sha256(document.data).hexdigest()


class Copy(NamedTuple):
    """A file of a core skill, and its copy in the runtime folder."""

    name: str  # `<skill>/<path>`
    core: Document
    runtime: Document
    state: State

    def diff(self) -> Iterator[str]:
        """Yield the lines of a unified diff from core to the copy, if both are text."""
        names = (f"core/{self.name}", f"runtime/{self.name}")
        if self.core.encoding.certain and self.runtime.encoding.certain:
            yield from unified_diff(self.core.lines(), self.runtime.lines(), *names, n=2, lineterm="")


def _copies(instance: Instance, skill: Path, installed: Installed) -> Iterator[Copy]:
    """Compare each file in the folder of a core skill with its runtime copy."""
    for path in files_under(skill):
        name = path.relative_to(instance.core).as_posix()
        core = read_or_stand_in(path)
        runtime = read_or_stand_in(instance.data / "skills" / name)
        state: State
        if not runtime.exists:
            state = "missing"
        elif runtime.data == core.data:
            state = "current"
        elif installed.is_unedited(name, runtime):
            state = "outdated"
        else:
            state = "customised"
        yield Copy(name, core, runtime, state)


def copies_of(resource: Resource) -> list[Copy]:
    """List the files that a runtime skill has from core; none if it is the instance's own."""
    instance = resource.place.instance
    if not instance or resource.kind != "skills" or resource.place.layer != "runtime":
        return []
    return list(_copies(instance, instance.core / resource.path.parent.name, Installed(instance)))


def plan_provision(config: InstanceConfig) -> Plan:
    """Plan to copy each core file whose runtime copy is missing or outdated. Customised copies are kept."""
    instance = config.instance
    if not os.path.isdir(instance.core):
        raise Refusal("skills.no_core", path=instance.core)
    installed = Installed(instance)
    skills = sorted(path for path in instance.core.iterdir() if path.is_dir() and path.name != "__pycache__")
    copies = [copy for skill in skills for copy in _copies(instance, skill, installed)]
    due = [copy for copy in copies if copy.state in ("missing", "outdated")]
    kept = [copy.name for copy in copies if copy.state == "customised"]
    if due:
        plan = Plan(Message("skills.provisioned", count=len(due)))
    else:
        plan = Plan(Message("skills.up_to_date"))
    for copy in due:
        if copy.core.refusal:
            raise copy.core.refusal
        if copy.state == "missing" and copy.core.path.name == SKILL_FILE:
            _require_free_id(instance, copy.name.partition("/")[0])
        permissions = copy.core.path.stat().st_mode & 0o777
        # The owner may always write, or a read-only installation would give copies that can't be customised.
        plan.write_bytes(copy.runtime, copy.core.data, permissions | stat.S_IWUSR)
    for copy in copies:
        if copy.state != "customised":
            installed.record(copy.name, copy.core)
    installed.save(plan)
    plan.notices += [Message("skills.kept_customised", name=name) for name in kept]
    plan.result.update(copied=[copy.name for copy in due], kept=kept)
    return plan


def _require_free_id(instance: Instance, key: str) -> None:
    """Refuse to install the skill `key` if a plugin has one with the same id."""
    for place in instance.places("skills"):
        if place.layer == "plugin" and os.path.exists(place.folder / key / SKILL_FILE):
            raise Refusal("skills.duplicate_aborts", id=key, other=place.folder / key)

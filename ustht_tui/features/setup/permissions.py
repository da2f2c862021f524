"""Letting an agent run the commands that we teach it without asking, and taking that back."""

import shlex
from contextlib import suppress
from pathlib import Path

from ustht_tui.agents.fields import as_record
from ustht_tui.agents.setup import OWN_FILE_MARK, Listed, OwnFile
from ustht_tui.features.setup import program
from ustht_tui.features.setup.agent_settings import AgentSettings
from ustht_tui.features.setup.notes import INSTALLED, Existed
from ustht_tui.features.setup.personal import plan_ignoring, plan_unignoring
from ustht_tui.features.setup.place import Place
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal


def _lists(place: Place) -> list[Listed]:
    return place.setup.allowing_lists(program.typed_path(place.agent), in_home=place.is_home)


def _files(place: Place) -> list[OwnFile]:
    return place.setup.allowing_files(program.typed_path(place.agent))


def _value_at(settings: AgentSettings, keys: tuple[str, ...]) -> object:
    value: object = settings.data
    for key in keys:
        value = as_record(value).get(key)
    return value


def _note_key(*keys: str) -> str:
    return "/".join(keys)


def _ours(settings: AgentSettings, listed: Listed, noted: Existed) -> list[str]:
    """The values of the list that an install added. Where another machine installed, they are those that we would."""
    present = _value_at(settings, listed.keys)
    if not (isinstance(present, list) and settings.had_hooks):
        return []
    texts = [value for value in present if isinstance(value, str)]
    if noted.keys() <= {INSTALLED}:
        return [value for value in texts if value in listed.values]
    return [value for value in texts if noted.get(_note_key(*listed.keys, value)) is False]


def add_to_lists(settings: AgentSettings, place: Place, noted: Existed) -> Existed:
    """Add our values, in place of those of an earlier install. Returns what the file had before."""
    existed: Existed = {}
    for listed in _lists(place):
        ours = _ours(settings, listed, noted)
        if not ours:
            for depth in range(1, len(listed.keys) + 1):
                keys = listed.keys[:depth]
                existed[_note_key(*keys)] = _value_at(settings, keys) is not None
        present = settings.array(*listed.keys)
        for value in ours:
            if value not in listed.values:
                present.remove(value)
        for value in listed.values:
            existed[_note_key(*listed.keys, value)] = value in present and value not in ours
            if value not in present:
                present.append(value)
    return existed


def remove_from_lists(settings: AgentSettings, place: Place, noted: Existed) -> None:
    """Remove our values, and whatever was added only to hold them."""
    for listed in _lists(place):
        ours = dict.fromkeys(_ours(settings, listed, noted))
        if not ours:
            continue
        for value in ours:
            settings.array(*listed.keys).remove(value)
        for depth in range(len(listed.keys), 0, -1):
            *parents, key = listed.keys[:depth]
            parent = settings.table(*parents)
            if not parent[key] and not noted.get(_note_key(*parents, key)):
                del parent[key]


def can_be_allowed(place: Place) -> bool:
    """Whether installing allows the commands."""
    return bool(_lists(place) or _files(place)) and _is_safe(place)


def _is_safe(place: Place) -> bool:
    """Whether a rule is safe. It isn't if it would let a program out of the sandbox that the agent can rewrite."""
    if place.is_home or place.folder == Path.home() or not place.setup.leaves_sandbox:
        return True
    return not Path(shlex.split(program.typed_path(place.agent))[0]).is_relative_to(place.folder)


def plan_files(plan: Plan, place: Place) -> None:
    """Write the files of rules and any plugins, refusing a namesake that somebody else put there."""
    if not _is_safe(place):
        plan.notices.append(Message("reach.inside_sandbox", title=place.agent.title))
        return
    for file in (*_files(place), *place.setup.plugins()):
        document = place.read(file.name)
        if document.exists and OWN_FILE_MARK not in document.text:
            raise Refusal("reach.not_ours", path=document.path)
        if file.is_personal and not place.is_home:
            plan_ignoring(plan, place.folder, file.name)
        plan.write(document, f"{file.comment} {OWN_FILE_MARK}\n{file.text}\n")


def plan_removing_files(plan: Plan, place: Place) -> None:
    for file in (*_files(place), *place.setup.plugins()):
        if not place.path(file.name).parent.is_dir():
            continue
        document = place.read(file.name)
        if OWN_FILE_MARK in document.text:
            plan.delete(document)
            plan.prune(document.path.parent)
        if file.is_personal and not place.is_home:
            plan_unignoring(plan, place.folder, file.name)


def is_allowed(place: Place) -> bool:
    """Whether the place has the rules. Those for this machine's path don't count, since a teammate's differs."""
    shared = [file for file in _files(place) if not file.is_personal]
    if shared:
        return all(place.path(file.name).is_file() for file in shared)
    for name in place.hook_names:
        with suppress(Refusal):
            settings = AgentSettings(place, name)
            for listed in _lists(place):
                present = _value_at(settings, listed.keys)
                if isinstance(present, list) and listed.values[0] in present:
                    return True
    return False

"""The skills that an agent started in a folder lists for its model, and those that it leaves out."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from ustht_tui.agents.loading.row import Row
from ustht_tui.agents.loading.settings import down_to
from ustht_tui.agents.registry import KNOWN_AGENTS
from ustht_tui.files.diff import short_path
from ustht_tui.library.access import read_or_stand_in
from ustht_tui.library.skills import places
from ustht_tui.library.skills.checks import why_dropped
from ustht_tui.library.skills.collection import Resources, files_in
from ustht_tui.library.skills.loading import listed_text
from ustht_tui.library.skills.places import Place
from ustht_tui.library.skills.resource import Resource
from ustht_tui.library.skills.switches import Switches
from ustht_tui.messages import Message, Problem


def _places(tool: str, start: Path) -> list[Place]:
    """The folders in which an agent looks for skills, the one that wins a name first."""
    agent = KNOWN_AGENTS[tool]
    names = agent.skills.search_folders
    if not names:
        usual = [*places.user_places("skills"), *places.places_down_to("skills", start)]
        own = sorted((place for place in usual if place.tool == tool), key=lambda place: place.holds_commands)
        return [*own, *places.plugin_places(start, [tool])]
    personal = [Path.home() / name for name in names if name not in agent.skills.project_only_folders]
    personal.append(agent.home / "skills")
    folders = down_to(start) if agent.skills.searches_parents else [start]
    in_project = [folder / name for folder in reversed(folders) for name in names]
    return [
        *(Place(tool, "project", folder, "project") for folder in in_project if folder not in personal),
        *(Place(tool, "user", folder, "user") for folder in personal),
    ]


def skills_of(tool: str, start: Path) -> list[Resource]:
    """The skills that an agent finds, each once, however many links lead to it."""
    found: dict[str, Resource] = {}
    for place in _places(tool, start):
        for path in files_in("skills", place, []):
            real = os.path.realpath(path)
            if real not in found:
                found[real] = Resource("skills", place, read_or_stand_in(path))
    return list(found.values())


def _rows(skills: Iterable[Resource], switches: Switches) -> Iterator[Row]:
    """A row for each of one agent's skills, before any limit on the whole list."""
    first_named: dict[str, Path] = {}
    for skill in skills:
        support = skill.place.support
        name = skill.key if support.names_by_folder else skill.name
        text = listed_text(skill)
        dropped = why_dropped(skill)
        if not dropped and not support.lists_namesakes:
            first = first_named.setdefault(name, skill.path)
            if first != skill.path:
                dropped = Message("context.hidden", file=short_path(first, switches.start))
        reason = _why_never_listed(skill, switches, dropped)
        if reason:
            yield Row(skill.path, "skill", "never", reason, text, name=name)
            continue
        reason = support.why_held_back(skill)
        if reason:
            yield Row(skill.path, "skill", "on-demand", reason, skill.body, name=name)
            continue
        if switches.hides_description(skill):
            text = name
        is_described = text != name and support.lists_descriptions
        reason = Message("context.described" if is_described else "context.named")
        yield Row(skill.path, "skill", "start", reason, text, name=name)


def _why_never_listed(skill: Resource, switches: Switches, dropped: Message | None) -> Message | None:
    """Why the model never hears of a skill. `dropped` is the reason that lies in the files, if there is one."""
    if not skill.place.enabled:
        return Message("context.plugin_off")
    off_in = switches.off_in(skill)
    if off_in:
        return dropped or Message("context.switched_off", file=short_path(off_in, switches.start))
    if skill.is_synced and not switches.of(skill.place.tool).is_signed_in():
        return Message("context.signed_out")
    return dropped


def skill_rows(tool: str, start: Path) -> list[Row]:
    """A row for each skill that an agent finds. Past its limit for the list, a skill loses its description."""
    switches = Switches(start)
    skills = skills_of(tool, start)
    rows = list(_rows(skills, switches))
    limit = switches.of(tool).list_limit()
    if limit is None:
        return rows
    room = limit - sum(_line_length(row.name) for row in rows if row.loaded == "start")
    for index, (row, skill) in enumerate(zip(rows, skills, strict=True)):
        description = row.text[len(row.name) :]
        if row.loaded != "start" or not description:
            continue
        if len(description) <= room:
            room -= len(description)
        else:
            reason = Message("context.past_budget", limit=limit)
            line = skill.head.line_of("description") or 1
            rows[index] = row._replace(reason=reason, text=row.name, lost=description, cut_line=line)
    return rows


def over_budget(collection: Resources) -> Iterator[Problem]:
    """A warning for each agent whose list of skills is longer than it is likely to show."""
    if collection.kind != "skills":
        return
    for tool in KNOWN_AGENTS:
        skills = [resource for resource in collection.resources if resource.place.tool == tool]
        if not skills:
            continue
        limit = collection.switches.of(tool).list_warning_size()
        if limit is None or sum(_line_length(listed_text(skill)) for skill in skills) <= limit:
            continue  # judging each skill is slow, and can only shorten the list
        listed = [row for row in _rows(skills, collection.switches) if row.loaded == "start"]
        count = sum(_line_length(row.text) for row in listed)
        if count > limit:
            message = Message("context.over_budget", skills=len(listed), count=count, limit=limit)
            yield Problem("warning", message, skills[0].place.folder)


def _line_length(text: str) -> int:
    """The characters that a text takes as a line of the agent's list of skills."""
    return len(f"- {text}\n")

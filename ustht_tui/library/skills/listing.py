"""The skills that an agent started in a folder lists for its model, and those that it leaves out."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from ustht_tui.agents.claude.settings import saved_state as claude_state
from ustht_tui.agents.loading import readers
from ustht_tui.agents.loading.row import Row, When
from ustht_tui.agents.loading.settings import down_to
from ustht_tui.agents.tools import AGENTS, CLAUDE, CODEX, CURSOR, GEMINI
from ustht_tui.files.diff import short_path
from ustht_tui.library.access import read_or_stand_in
from ustht_tui.library.skills import places
from ustht_tui.library.skills.checks import why_dropped
from ustht_tui.library.skills.collection import Resources, files_in
from ustht_tui.library.skills.loading import held_back, listed_text
from ustht_tui.library.skills.places import Place
from ustht_tui.library.skills.plugins import plugin_places
from ustht_tui.library.skills.resource import Resource
from ustht_tui.library.skills.switches import Switches
from ustht_tui.messages import Message, Problem

# Claude Code gives the list a hundredth of the model's window, at three characters a token.
_LARGEST_WINDOW = 3_000_000
_BUILT_IN = 6_500  # characters that its own skills take of that
_MANY = 15_000  # with no budget set, this is too much for all but the largest window
_SHARED = CODEX.skills_folder
_FOLDERS = {
    GEMINI.name: (_SHARED, GEMINI.skills_folder),
    CURSOR.name: (CURSOR.skills_folder, _SHARED, CLAUDE.skills_folder, f"{CODEX.folder}/skills"),
    "copilot": (".github/skills", _SHARED, CLAUDE.skills_folder),
    "opencode": (".opencode/skills", _SHARED, CLAUDE.skills_folder),
}


def _places(tool: str, start: Path) -> list[Place]:
    """The one that wins a name first."""
    if tool not in _FOLDERS:
        found = [*places.user_places("skills"), *places.places_down_to("skills", start)]
        found = sorted((place for place in found if place.tool == tool), key=lambda p: p.holds_commands)
        return [*found, *(plugin_places(start) if tool == CLAUDE.name else ())]
    folders = [start] if tool == GEMINI.name else reversed(down_to(start))
    homes = {name: agent.home for name, agent in readers.READERS.items()}
    personal = [Path.home() / name for name in _FOLDERS[tool]]
    personal.append((homes.get(tool) or AGENTS[tool].home) / "skills")
    shared = (folder / name for folder in folders for name in _FOLDERS[tool])
    return [
        *(Place(tool, "project", folder, "project") for folder in shared if folder not in personal),
        *(Place(tool, "user", folder, "user") for folder in personal),
    ]


def skills_of(tool: str, start: Path) -> list[Resource]:
    found: dict[str, Resource] = {}
    for place in _places(tool, start):
        for path in files_in("skills", place, []):
            if (real := os.path.realpath(path)) not in found:
                found[real] = Resource("skills", place, read_or_stand_in(path))
    return list(found.values())


def _budget(switches: Switches) -> int | None:
    """What is left for the person's own skills, if they have set it."""
    variable = "SLASH_COMMAND_TOOL_CHAR_BUDGET"
    fixed = str(switches.claude.get("env", variable) or os.environ.get(variable, ""))
    if fixed.isascii() and fixed.isdigit():
        return max(0, int(fixed) - _BUILT_IN)
    share = switches.claude.get("skillListingBudgetFraction")
    return (
        max(0, int(share * _LARGEST_WINDOW) - _BUILT_IN)
        if isinstance(share, float) and 0 < share <= 1
        else None
    )


def _judged(skills: Iterable[Resource], switches: Switches) -> Iterator[Row]:
    first: dict[str, Path] = {}
    for skill in skills:
        tool = skill.place.tool
        name = skill.key if tool == CLAUDE.name else skill.name
        text, reason = listed_text(skill), why_dropped(skill)
        if not reason and tool != CODEX.name and first.setdefault(name, skill.path) != skill.path:
            reason = Message("context.hidden", file=short_path(first[name], switches.start))
        if not skill.place.enabled:
            reason = Message("context.plugin_off")
        elif off_in := switches.off_in(skill):
            reason = reason or Message("context.switched_off", file=short_path(off_in, switches.start))
        elif skill.is_synced and not claude_state().get("oauthAccount"):
            reason = Message("context.signed_out")
        loaded: When = "never"
        if not reason and (reason := held_back(skill)):
            loaded, text = "on-demand", skill.body
        elif not reason:
            text = name if switches.override(skill) == "name-only" else text
            described = text != name and tool != CODEX.name
            loaded, reason = "start", Message("context.described" if described else "context.named")
        yield Row(skill.path, "skill", loaded, reason, text, name=name)


def skill_rows(tool: str, start: Path) -> list[Row]:
    switches, skills = Switches(start), skills_of(tool, start)
    rows = list(_judged(skills, switches))
    if tool != CLAUDE.name:
        return rows
    limit = _budget(switches)
    limit = _LARGEST_WINDOW // 100 - _BUILT_IN if limit is None else limit
    room = limit - sum(len(f"- {row.name}\n") for row in rows if row.loaded == "start")
    for index, (row, skill) in enumerate(zip(rows, skills, strict=True)):
        about = row.text[len(row.name) :] if row.loaded == "start" else ""
        if len(about) <= room or not about:
            room -= len(about)
        else:
            reason, line = Message("context.past_budget", limit=limit), skill.head.line_of("description") or 1
            rows[index] = row._replace(reason=reason, text=row.name, lost=about, cut_line=line)
    return rows


def over_budget(collection: Resources) -> Iterator[Problem]:
    skills = [r for r in collection.resources if (r.kind, r.place.tool) == ("skills", CLAUDE.name)]
    limit = _budget(collection.switches) if skills else None
    limit = _MANY if limit is None else limit
    if sum(len(listed_text(skill)) + 3 for skill in skills) <= limit:
        return
    listed = [row for row in _judged(skills, collection.switches) if row.loaded == "start"]
    if (count := sum(len(f"- {row.text}\n") for row in listed)) > limit:
        message = Message("context.over_budget", skills=len(listed), count=count, limit=limit)
        yield Problem("warning", message, skills[0].place.folder)

"""Planning the install into the agents' home folders, which holds for every project, and taking it back."""

import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from ustht_tui.agents.adapter import Agent
from ustht_tui.agents.registry import AGENTS
from ustht_tui.config.settings import Settings
from ustht_tui.features.setup import skill
from ustht_tui.features.setup.health import is_on_this_machine
from ustht_tui.features.setup.install import plan_removal, plan_setup
from ustht_tui.features.setup.installed import user_hooks
from ustht_tui.features.setup.notes import THE_FILE, Notes
from ustht_tui.features.setup.place import Place
from ustht_tui.files.disk import missing_folders
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message


def agents_here() -> list[Agent]:
    """The agents that have a folder in the person's home, or a program on their PATH."""
    return [agent for agent in AGENTS.values() if is_on_this_machine(agent) or shutil.which(agent.name)]


class Homes:
    """The home folders of some agents, changed by one plan."""

    def __init__(self, agents: Sequence[Agent]) -> None:
        self._places = [Place.home_of(agent) for agent in agents]
        self._notes = {place: Notes(place) for place in self._places}
        self.files: dict[Agent, list[Path]] = {}  # those that the last plan bears on, changed or not

    def plan_install(self, settings: Settings) -> Plan:
        """Plan the hooks, the allowed commands and the skill."""
        plan = Plan(Message("files.some_change"))
        for place, notes in self._notes.items():
            earlier = plan.paths
            plan_setup(plan, place, notes, settings, hooks_in=place.hook_names[0], server=False)
            if not _is_planned(plan, skill.skill_path(place)):
                skill.plan_install(plan, place)
            paths = [place.path(place.hook_names[0]), *plan.paths[len(earlier) :], skill.skill_path(place)]
            self.files[place.agent] = list(dict.fromkeys(paths))
            self._note_folders(place)
        plan.result.clear()
        return plan

    def plan_removal(self) -> Plan:
        """Plan to take back all that was installed, with the folders that were made for it."""
        plan = Plan(Message("files.some_change"))
        for place, notes in self._notes.items():
            earlier = plan.paths
            plan_removal(plan, place, notes)
            path = skill.skill_path(place)
            if not (_is_planned(plan, path) or self._is_needed(path)):
                skill.plan_deleting(plan, place)
            self.files[place.agent] = list(filter(plan.touches, plan.paths[len(earlier) :]))
        self._prune_made_folders(plan)
        return plan

    def save_notes(self) -> None:
        for notes in self._notes.values():
            notes.save()

    def _folders(self, place: Place) -> Iterator[Path]:
        """The folders above a place's files."""
        for path in self.files[place.agent]:
            yield from path.parents

    def _note_folders(self, place: Place) -> None:
        """Note which folders are yet to be made. Only a first install can tell that the others are the person's."""
        is_first = not user_hooks(place.agent)
        for folder in self._folders(place):
            is_missing = bool(missing_folders(folder))
            if is_missing or is_first:
                self._notes[place].add(folder, {THE_FILE: not is_missing})

    def _prune_made_folders(self, plan: Plan) -> None:
        """Prune the folders that an install made, and none that the person had."""
        pruned = dict.fromkeys(map(Path, plan.notes.pop("prune", ())), True)
        for place, notes in self._notes.items():
            for folder in self._folders(place):
                existed = notes.of(folder).get(THE_FILE)
                if existed is not None:
                    pruned[folder] = not existed
        for folder, is_ours in pruned.items():
            if is_ours:
                plan.prune(folder)

    def _is_needed(self, path: Path) -> bool:
        """Whether an agent that stays set up has this very skill, as by a link."""
        leaving = [place.agent for place in self._places]
        staying = [agent for agent in AGENTS.values() if agent not in leaving and user_hooks(agent)]
        return any(_is_same(skill.skill_path(Place.home_of(agent)), path) for agent in staying)


def _is_planned(plan: Plan, path: Path) -> bool:
    return any(_is_same(planned, path) for planned in plan.paths)


def _is_same(one: Path, other: Path) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)

"""`setup`: one install for every project, and accepting a store that came with a clone."""

import os
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from ustht_tui.agents.adapter import Agent
from ustht_tui.agents.registry import AGENTS
from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result, problem_line
from ustht_tui.commands.table import Effect, app_command, arg, command
from ustht_tui.config.places import config_folder, data_folder, personal_link, state_folder
from ustht_tui.config.settings import Settings
from ustht_tui.features.projects.projects import remember, remembered_projects
from ustht_tui.features.setup.capture_off import is_off_unasked
from ustht_tui.features.setup.everywhere import Homes, agents_here
from ustht_tui.features.setup.installed import is_set_up_everywhere, user_hooks
from ustht_tui.features.setup.obstacles import obstacles, what_to_approve
from ustht_tui.features.setup.permissions import can_be_allowed
from ustht_tui.features.setup.place import Place
from ustht_tui.features.setup.strangers import has_own_folder
from ustht_tui.files.diff import short_path
from ustht_tui.files.disk import names_in
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.session import acceptance
from ustht_tui.session.file_changes import change_files
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import change_store
from ustht_tui.store.edit import capture
from ustht_tui.store.store_files import FOLDER

_LINES = {"create": "setup.create", "update": "setup.update", "delete": "setup.delete"}


@command(
    "setup",
    "setup.help",
    arg("tools", help="setup.arg_tools", nargs="*", metavar="TOOL", type=str.lower),
    arg("--remove", help="setup.arg_remove", action="store_true"),
    arg("--yes", help="setup.arg_yes", action="store_true"),
    effects=Effect.STORE | Effect.FILES,
)
def setup(session: Session, arguments: Namespace) -> Result:
    """Install into the agents' home folders, or take that back. Without `--yes` it only shows what it would do."""
    session = session.on(session.project_store)
    named = _named_agents(arguments.tools or [])
    work = _remove if arguments.remove else _install
    if not (arguments.yes or session.dry):
        session.require_writable()
        with session.restricted(dry=True):
            preview = work(session, named)
        if preview.data["changed"]:
            return _asking(preview)
    return work(session, named)


def _named_agents(names: list[str]) -> list[Agent]:
    for name in names:
        if name not in AGENTS:
            known = ", ".join(AGENTS)
            raise UsageError("setup.unknown_tool", tool=name, known=known)
    return [AGENTS[name] for name in dict.fromkeys(names)]


def _asking(preview: Result) -> Result:
    """The preview, as the refusal that a yes lifts."""
    preview.plans = []
    preview.data["changed"] = False
    preview.error = Message("setup.needs_yes")
    preview.question = Message("setup.question")
    return preview


def _install(session: Session, named: list[Agent]) -> Result:
    agents = named or agents_here()
    if not agents:
        raise Refusal("setup.no_agents", known=", ".join(AGENTS))
    if session.writes:
        acceptance.note_stores_in_use()
    is_first = not is_set_up_everywhere()
    is_stranger = has_own_folder(session) and not acceptance.is_accepted(session.project)
    accepts = is_stranger and not session.agent
    homes = Homes(agents)
    changed: set[Path] = set()

    def planner() -> Plan:
        plan = homes.plan_install(Settings(data_folder()))  # the person's own, without a project's
        changed.update(change.path for change in plan.changes)
        plan.summary = Message("setup.installed" if changed else "setup.current", titles=_titles(agents))
        if accepts:
            acceptance.plan_accepting(plan, session.project)
        if accepts and not changed:
            plan.summary = Message("setup.accepted", path=session.project / FOLDER)
        return plan

    planner()  # broken settings are refused before capture is switched on
    switched = _switch_capture_on(session, is_first=is_first, here_too=not is_stranger)
    plan = change_files(session, planner)
    result = _result(homes, plan)
    result.plans[:0] = switched
    result.data.update(changed=bool(plan.changes or switched), accepted=accepts)
    result.data["to_approve"] = [what_to_approve(agent, everywhere=True) for agent in agents]
    lines = [*result.lines, *_permissions(agents)]
    if switched:
        lines.append(Message("setup.capture_on"))
    if accepts:
        lines.append(Message("setup.accepts", path=session.project / FOLDER))
    if not session.dry:
        homes.save_notes()
        if has_own_folder(session) and not is_stranger:
            acceptance.note_own(session.project)
        remember(session)
        lines.append(plan.summary)
        if changed:
            lines += result.data["to_approve"]
        result.notices += _capture_still_off(session)
        result.remarks += _in_the_way(session, agents)
    elif not result.data["changed"]:
        lines.append(plan.summary)
    result.lines = lines
    return result


def _result(homes: Homes, plan: Plan) -> Result:
    """The plan's result, which lists each agent's files and what becomes of them."""
    actions = {}
    for change in plan.changes:
        actions[change.path] = "update" if change.document.exists else "create"
        if change.delete:
            actions[change.path] = "delete"
    items = []
    lines: list[str | Message] = []
    for agent, paths in homes.files.items():
        if any(path in actions for path in paths):
            lines.append(agent.title)
        for path in paths:
            items.append({"tool": agent.name, "path": path, "action": actions.get(path, "none")})
            if path in actions:
                lines.append(Message(_LINES[actions[path]], path=short_path(path, None)))
    result = Result.of(plan, items=items)
    result.lines = lines
    return result


def _titles(agents: list[Agent]) -> str:
    return ", ".join(agent.title for agent in agents)


def _permissions(agents: list[Agent]) -> Iterator[Message]:
    """Say who may run the three commands unasked, who outside a sandbox, and who will ask."""
    places = [place for place in map(Place.home_of, agents) if can_be_allowed(place)]
    inside = [place.agent for place in places if not place.setup.leaves_sandbox]
    outside = [place.agent for place in places if place.setup.leaves_sandbox]
    if inside:
        yield Message("reach.allowed", title=_titles(inside))
    if outside:
        yield Message("reach.allowed_outside", title=_titles(outside))
    for agent in agents:
        if Place.home_of(agent).setup.always_asks:
            yield Message("reach.always_asks", title=agent.title)


def _switch_capture_on(session: Session, *, is_first: bool, here_too: bool) -> list[Plan]:
    """Switch capture on in the personal store, and in this project's. After the first setup it stays as it is set."""
    parts = []
    if is_first or not session.personal.exists:
        parts.append(session.on(session.personal))
    if is_first and here_too and has_own_folder(session) and not session.store.root.is_symlink():
        parts.append(session)
    plans = []
    for part in parts:
        define = part.read_store().define
        if define.skill and not define.instant:
            plans.append(change_store(part, lambda store: capture.switch(store, "instant", True)))
    return plans


def _capture_still_off(session: Session) -> list[Message]:
    """Name each of the person's stores that goes on capturing nothing."""
    notices = []
    has_own_store = has_own_folder(session) and session.store.exists and not session.store.stands_in
    if has_own_store and not session.read_store().define.instant:
        notices.append(Message("setup.capture_off_here"))
    for project in remembered_projects(session):
        if project != session.project and is_off_unasked(session.in_project(project)):
            notices.append(Message("waiting.capture_off_in", path=short_path(project, None)))
    return notices


def _in_the_way(session: Session, agents: list[Agent]) -> Iterator[str]:
    for agent in agents:
        for found in obstacles(session, agent):
            if found.blocks_all:
                yield problem_line(found.problem, session.folder)


def _remove(session: Session, named: list[Agent]) -> Result:
    session.require_person()
    homes = Homes(named or list(AGENTS.values()))

    def planner() -> Plan:
        plan = homes.plan_removal()
        touched = [agent for agent, paths in homes.files.items() if paths]
        plan.summary = Message("setup.absent")
        if touched:
            plan.summary = Message("setup.removed", titles=_titles(touched))
        return plan

    plan = change_files(session, planner)
    result = _result(homes, plan)
    kept = _kept_data(session)
    result.data["kept"] = [{"path": path, "holds": holds} for path, holds in kept.items()]
    lines = list(result.lines)
    if not session.dry:
        homes.save_notes()
        lines.append(plan.summary)
    stays_set_up = named and any(user_hooks(agent) for agent in AGENTS.values() if agent not in named)
    if kept and not stays_set_up:
        lines.append(Message("setup.kept"))
        lines += [
            Message("setup.holds", path=short_path(path, None), what=what) for path, what in kept.items()
        ]
        lines.append(Message("setup.how_to_delete"))
    result.lines = lines
    return result


def _kept_data(session: Session) -> dict[Path, Message]:
    """The folders that hold the person's data, each with what it holds."""
    kept = {personal_link(): Message("setup.holds_personal")}
    for name in names_in(data_folder()):
        kept.setdefault(data_folder() / name, Message("setup.holds_data"))
    kept[data_folder() / "waiting"] = Message("setup.holds_waiting")
    kept[state_folder()] = Message("setup.holds_state")
    kept[config_folder()] = Message("setup.holds_config")
    for project in (session.project, *remembered_projects(session), *acceptance.accepted_projects()):
        kept[project / FOLDER] = Message("setup.holds_store")
        kept[project / ".git/ustht"] = Message("setup.holds_backup")
    return {path: holds for path, holds in kept.items() if os.path.exists(path)}


@app_command("accept-store", effects=Effect.FILES)
def accept_store(session: Session, arguments: Namespace) -> Result:
    """Let the hooks tell this project's store."""

    def planner() -> Plan:
        plan = Plan(Message("setup.accepted", path=session.project / FOLDER))
        acceptance.plan_accepting(plan, session.project)
        return plan

    return Result.of(change_files(session, planner))

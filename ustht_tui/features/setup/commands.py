"""`agent install`, `agent uninstall` and `agent status`."""

from argparse import Namespace
from importlib.util import find_spec

from ustht_tui.agents.adapter import Agent
from ustht_tui.agents.registry import AGENTS
from ustht_tui.agents.setup import ALLOWED_COMMANDS
from ustht_tui.commands.parser import UsageError
from ustht_tui.commands.result import Result, problem_line
from ustht_tui.commands.table import Effect, arg, command
from ustht_tui.features.changes.first_look import take_first_look
from ustht_tui.features.conversations.conversation import Conversation
from ustht_tui.features.conversations.log import HookLog
from ustht_tui.features.conversations.presence import LIVE, QUIET
from ustht_tui.features.projects.projects import remember
from ustht_tui.features.setup import health
from ustht_tui.features.setup.install import plan_removal, plan_setup
from ustht_tui.features.setup.installed import user_hooks
from ustht_tui.features.setup.notes import Notes
from ustht_tui.features.setup.obstacles import obstacles, what_to_approve
from ustht_tui.features.setup.permissions import can_be_allowed
from ustht_tui.features.setup.place import Place
from ustht_tui.features.setup.skill import plan_install, plan_uninstall
from ustht_tui.features.setup.strangers import has_own_folder
from ustht_tui.files.diff import change_lines, short_path
from ustht_tui.files.plan import FileChange, Plan
from ustht_tui.messages import Message, Refusal, current_language, say
from ustht_tui.session.acceptance import note_own
from ustht_tui.session.file_changes import change_files
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import change_store, init_store
from ustht_tui.store.edit import capture
from ustht_tui.store.format.define import on_off
from ustht_tui.store.locate import is_home
from ustht_tui.store.store_files import FOLDER
from ustht_tui.text.times import when

TOOL = arg("tool", help="agent.tool", choices=tuple(AGENTS), type=str.lower)


@command(
    "agent install",
    "agent.install",
    TOOL,
    arg("--instant", help="agent.instant", action="store_true"),
    arg("--no-hooks", help="agent.no_hooks", action="store_true"),
    arg("--shared", help="agent.shared", action="store_true"),
    arg("--mcp", help="agent.mcp", action="store_true"),
    effects=Effect.STORE | Effect.FILES,
)
def install(session: Session, arguments: Namespace) -> Result:
    """Install an agent's skill, its hooks unless `--no-hooks`, and with `--mcp` our server.

    `--instant` also switches instant capture on, creating a store if there is none.
    """
    if arguments.no_hooks and arguments.shared:
        raise UsageError("cli.one_of", choices="--no-hooks, --shared")
    _stay_out_of_home(session)
    agent = AGENTS[arguments.tool]
    hooks_in = _file_for_hooks(agent, arguments)
    define = session.read_store().define if session.has_store else None
    if arguments.instant and define and not define.skill:
        raise Refusal("session.skill_off")
    # An agent may do the first setup. After that, whether to capture is the person's choice.
    is_agents_switch = session.agent and arguments.instant and define and not define.instant
    if is_agents_switch and any(setup.hook_files for setup in health.setups(session)):
        session.require_person()

    place = Place(agent, session.folder)
    result = _shown(session, _install_files(session, place, hooks_in, server=arguments.mcp))
    result.data.update(hooks=None, mcp=arguments.mcp)
    to_approve = []
    if hooks_in:
        result.data["hooks"] = place.for_hooks.path(hooks_in)
        to_approve.append(what_to_approve(agent))
    if arguments.mcp:
        to_approve.append(Message("agent.trust_server"))
        if not find_spec("mcp"):
            result.notices.append(Message("mcp.missing"))

    instant = bool(define and define.instant)
    if arguments.instant and (session.store.is_waiting or not instant):
        plans = _turn_instant_on(session)
        result.plans += plans
        result.lines = [*result.lines, *(plan.summary for plan in plans)]
        result.data["changed"] = True
        instant = True
    elif not instant:
        offer = "agent.offer_instant" if define else "agent.offer_store"
        result.notices.append(Message(offer, tool=arguments.tool))
    if not session.dry:
        result.lines = [*result.lines, *to_approve]
    if hooks_in:
        _add_outcome(result, session, place)
    if hooks_in and session.writes and not session.agent and has_own_folder(session):
        note_own(session.project)
    remember(session)
    take_first_look(session)
    result.data.update(instant=on_off(instant), to_approve=to_approve)
    return result


def _file_for_hooks(agent: Agent, arguments: Namespace) -> str | None:
    """The settings file that gets the hooks: the shared one for `--shared`, else the agent's first, or None."""
    if arguments.no_hooks:
        return None
    if arguments.shared:
        return agent.hooks.shared_file
    return agent.hooks.files[0]


def _add_outcome(result: Result, session: Session, place: Place) -> None:
    """Say which commands are allowed, and what still keeps the hooks from the agent."""
    result.data["allowed"] = _allowed_commands(can_be_allowed(place))
    if result.data["allowed"]:
        code = "reach.allowed_outside" if place.setup.leaves_sandbox else "reach.allowed"
        result.lines = [*result.lines, Message(code, title=place.agent.title)]
    if place.setup.always_asks:
        result.lines = [*result.lines, Message("reach.always_asks", title=place.agent.title)]
    if not session.dry:
        in_the_way = (found for found in obstacles(session, place.agent) if found.blocks_all and found.path)
        result.remarks += [problem_line(found.problem, place.folder) for found in in_the_way]


def _allowed_commands(allows: bool) -> list[str]:
    return list(ALLOWED_COMMANDS) if allows else []


def _install_files(session: Session, place: Place, hooks_in: str | None, *, server: bool) -> Plan:
    """Write the skill, the hooks, the allowed commands and the server as one change."""
    notes = Notes(place)

    def planner() -> Plan:
        plan = Plan(Message("files.some_change"))
        plan_setup(plan, place, notes, session.settings, hooks_in=hooks_in, server=server)
        plan_install(plan, place)  # last, since a preview is read for the hooks
        return _naming_settings(plan, "agent.installed", session)

    plan = change_files(session, planner)
    if not session.dry:
        notes.save()
    return plan


def _stay_out_of_home(session: Session) -> None:
    """If the store that was found is the home folder's, work on the folder where the command started instead.

    In the home folder, an agent's project settings are its settings for every project. A session that stays open
    can't change its folder, so it is refused.
    """
    if is_home(session.folder) and session.start != session.folder:
        if session.caller.stays_open:
            raise Refusal("agent.would_be_global", path=session.start)
        session.move_to(session.start)


def _settings_in(plan: Plan) -> list[FileChange]:
    """The plan's changes to other files than the skill."""
    return [change for change in plan.changes if change.path != plan.result["path"]]


def _naming_settings(plan: Plan, code: str, session: Session) -> Plan:
    """If the plan changes more than the skill, give it a summary of this code that names every file."""
    if _settings_in(plan):
        files = ", ".join(short_path(change.path, session.folder) for change in plan.changes)
        plan.summary = Message(code, tool=plan.result["tool"], path=files)
    return plan


def _shown(session: Session, plan: Plan) -> Result:
    """The result, with the settings' diff, since hooks run commands. A dry run and the app's preview have it."""
    result = Result.of(plan)
    if not (session.dry or session.caller.has_panes):
        diff = [line for change in _settings_in(plan) for line in change_lines(change, session.folder)]
        result.lines = [*diff, plan.summary]
    return result


def _turn_instant_on(session: Session) -> list[Plan]:
    """Switch instant capture on, in a new store if there is none."""
    plans = []
    if session.store.is_waiting:  # an install in the project gives it a store of its own
        session.store.move_to(session.project / FOLDER)
    if not session.store.exists:
        plans.append(init_store(session, current_language()))
    if not session.store.exists:  # a dry run has made no store to plan on
        return [*plans, Plan(Message("thoughts.instant_on"))]
    return [*plans, change_store(session, lambda store: capture.switch(store, "instant", True))]


@command("agent uninstall", "agent.uninstall", TOOL, effects=Effect.FILES)
def uninstall(session: Session, arguments: Namespace) -> Result:
    """Remove an agent's skill, our hooks, allowed commands and server, and our `.gitignore` lines, as one change."""
    _stay_out_of_home(session)
    place = Place(AGENTS[arguments.tool], session.folder)
    notes = Notes(place)

    def planner() -> Plan:
        plan = plan_uninstall(place)
        plan_removal(plan, place, notes)
        return _naming_settings(plan, "agent.removed", session)

    plan = change_files(session, planner)
    if not session.dry:
        notes.save()
    if user_hooks(place.agent) and not is_home(place.folder):
        plan.notices.append(Message("setup.still_everywhere", title=place.agent.title, tool=place.agent.name))
    return _shown(session, plan)


@command("agent status", "agent.status")
def status(session: Session, arguments: Namespace) -> Result:
    """Show what is installed for each agent, the live conversations, and any problems."""
    from ustht_tui.features.watching.reading import RosterReader

    if not session.caller.stays_open:
        _stay_out_of_home(session)
    session.store.refresh()
    setups = health.setups(session)
    states = {(each.tool, each.id): each.state for each in RosterReader(session.state).read([])}
    heard = HookLog(session.state).conversations()
    conversations = [(found, states.get((found.tool, found.id), QUIET)) for found in heard]
    lines = [_status_line(setup) for setup in setups]
    lines += [
        f"{say('hooks.live')}  {health.about(found)}" for found, state in conversations if state in LIVE
    ]
    result = Result(
        lines,
        items=[_setup_item(setup) for setup in setups],
        data={"conversations": [_conversation_item(found, state) for found, state in conversations]},
    )
    return result.with_problems(health.agent_problems(session, setups), session.folder)


def _status_line(setup: health.Setup) -> str:
    line = f"{setup.agent.name:<9}{setup.sentence}"
    if setup.allows:
        line += f" · {say('reach.allows')}"
    if setup.mcp:
        line += " · MCP"
    return line


def _setup_item(setup: health.Setup) -> dict[str, object]:
    return {
        "tool": setup.agent.name,
        "skill": setup.skill,
        "hooks": bool(setup.hook_files),
        "hook_files": setup.hook_files,
        "mcp": setup.mcp,
        "allowed": _allowed_commands(setup.allows),
        "told": bool(setup.hook_files) and not setup.is_cut_off,
        "last_seen": when(setup.run.at) if setup.run else None,
    }


def _conversation_item(conversation: Conversation, state: str) -> dict[str, object]:
    return {
        "tool": conversation.tool,
        "id": conversation.id,
        "live": state in LIVE,
        "state": state,
        "last_seen": when(conversation.seen),
        "tokens": conversation.tokens,
    }

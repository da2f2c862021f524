"""`agent install` and `agent uninstall`."""

from argparse import Namespace

from ustht_tui.agents.tools import AGENTS
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, arg, command
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal, current_language
from ustht_tui.thoughts.edit import capture
from ustht_tui.thoughts.format.define import on_off
from ustht_tui.workspace.agent import plan_install, plan_uninstall
from ustht_tui.workspace.session import Session

TOOL = arg("tool", help="agent.tool", choices=tuple(AGENTS), type=str.lower)


@command(
    "agent install",
    "agent.install",
    TOOL,
    arg("--instant", help="agent.instant", action="store_true"),
    effects=Effect.STORE | Effect.FILES,
)
def install(session: Session, arguments: Namespace) -> Result:
    define = session.read_store().define if session.store.exists else None
    if arguments.instant and define and not define.skill:
        raise Refusal("session.skill_off")
    result = Result.of(session.change_files(lambda: plan_install(session.project, arguments.tool)))
    instant = bool(define and define.instant)
    if arguments.instant and not instant:
        result.plans += _turn_instant_on(session)
        result.lines = [plan.summary for plan in result.plans]
        result.data["changed"] = instant = True
    elif not instant:
        result.notices.append(
            Message("agent.offer_instant" if define else "agent.offer_store", tool=arguments.tool)
        )
    result.data["instant"] = on_off(instant)
    return result


def _turn_instant_on(session: Session) -> list[Plan]:
    plans = [] if session.store.exists else [session.init_store(current_language())]
    if not session.store.exists:  # a dry run has made no store to plan on
        return [*plans, Plan(Message("thoughts.instant_on"))]
    return [*plans, session.change_store(lambda store: capture.switch(store, "instant", True))]


@command("agent uninstall", "agent.uninstall", TOOL, effects=Effect.FILES)
def uninstall(session: Session, arguments: Namespace) -> Result:
    return Result.of(session.change_files(lambda: plan_uninstall(session.project, arguments.tool)))

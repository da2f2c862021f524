"""Answering a warning that two things in the library clash."""

from ustht_tui.messages import Message, Refusal
from ustht_tui.tui.flows import commands, steps
from ustht_tui.tui.host import Host


async def do_both_stand(app: Host) -> None:
    problems = (problem for item in steps.targets(app) for problem in item.problems)
    if not (pairs := [problem for problem in problems if "pair" in problem.message.values]):
        raise Refusal("app.no_clash")
    await commands.show(app, Message("keys.both_stand"), await commands.dismiss(app, pairs))

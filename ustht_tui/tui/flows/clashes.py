"""Answering a warning that two things in the library clash."""

from ustht_tui.messages import Message, Refusal
from ustht_tui.tui.flows import commands, steps
from ustht_tui.tui.host import Host


async def do_both_stand(app: Host) -> None:
    values = (problem.message.values for item in steps.targets(app) for problem in item.problems)
    if not (keys := [found["pair"] for found in values if "pair" in found]):
        raise Refusal("app.no_clash")
    await commands.show(app, Message("keys.both_stand"), await commands.run(app, ["dismiss", *keys]))

"""`hook`. The shell's `ustht hook …` skips the parser, whose status 2 for a mistake would block the person's prompt."""

import sys
from argparse import Namespace

from ustht_tui.agents.registry import AGENTS
from ustht_tui.commands.result import Result
from ustht_tui.commands.table import arg, command
from ustht_tui.hook.answer import answer
from ustht_tui.session.session import Session


@command("hook", "hooks.help", arg("tool", help="agent.tool", choices=tuple(AGENTS)), shell_only=True)
def hook(session: Session, arguments: Namespace) -> Result:
    return Result(answer([arguments.tool], sys.stdin.buffer.read, str(session.start)).splitlines())

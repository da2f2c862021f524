"""Keeping the commands that an agent may run unasked to what they are for.

An allow rule matches how a command begins, and so covers every flag after its name. The flags that reach further
must come first, where no rule of ours matches and the agent's own permissions apply.
"""

from pathlib import Path

from ustht_tui.agents.setup import ALLOWED_COMMANDS
from ustht_tui.cli.conversation import in_conversation
from ustht_tui.commands.parser import before_text
from ustht_tui.messages import Refusal
from ustht_tui.session.session import Session


def refuse_wider_flags(session: Session, typed: list[str], *, has_directory: bool) -> None:
    """Refuse an agent's allowed command if it would show secrets, or if its `-C` leads to another project."""
    if not typed or typed[0] not in ALLOWED_COMMANDS:
        return
    if "--reveal" in before_text(typed):
        raise Refusal("reach.flag_first", command=typed[0], flag="--reveal")
    if has_directory and session.project != in_conversation(Session(Path.cwd()), typed, stays=True).project:
        raise Refusal("reach.flag_first", command=typed[0], flag="-C DIR")

"""The guards that hold in a project, in the form in which a hook checks them before each call."""

from __future__ import annotations

import zlib

from ustht_tui.text.guard import Guard
from ustht_tui.text.shell.screen import may_write, names_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ustht_tui.agents.tool_call import ToolCall

    Row = list[Any]  # an `Armed` as JSON: its cues, and then its own arguments

_WRITING = ">"  # the cue of a guard that any change to a file may concern


class Armed:
    """A guard, with the id and the globs of its entry."""

    def __init__(self, rule: str, scope: Sequence[str], fields: Sequence[Any]) -> None:
        self.rule = rule
        self.scope = scope
        self.guard = Guard(*fields)

    @property
    def key(self) -> str:
        """Its name in a conversation's log. Rewording the rule doesn't change that."""
        return f"{zlib.crc32(ascii((*self.guard, *self.scope)).encode()):08x}"


def row_of(rule: str, scope: Sequence[str], fields: Sequence[Any]) -> Row:
    """A guard with its cues: sets of words, of which a line must have one whole to concern it."""
    guard = Guard(*fields)
    cues = []
    if guard.kind != "command":
        cues.append([_WRITING])
    if guard.kind in ("command", "needs"):
        cues += _cues_of(guard.pattern)
    if guard.before:
        cues += _cues_of(guard.before)
    return [cues, rule, scope, fields]


def _cues_of(pattern: str) -> list[list[str]]:
    from ustht_tui.features.guards.check import spelling_of

    return [sorted(names_in(start)) for start in spelling_of(pattern).starts()]


def concerned(rows: Sequence[Row], call: ToolCall) -> list[Armed]:
    """The guards that a call could breach, or whose step it could do or undo."""
    names = names_in(call.bash_line)
    if may_write(call.bash_line) or call.writes:
        names.add(_WRITING)
    return [Armed(*row) for cues, *row in rows if any(map(names.issuperset, cues))]

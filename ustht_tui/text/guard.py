"""A guard: the part of a rule that can be checked before a tool runs. Hooks import it, so it avoids `typing`."""

from __future__ import annotations

from collections import namedtuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

KINDS = ("command", "path", "text", "needs")
DEFAULT_BEFORE = "git commit"


class Guard(namedtuple("Guard", "kind pattern within before unless remind", defaults=("", "", "", False))):
    """One check. A pattern is a command, a glob or literal text, and never a regular expression."""

    __slots__ = ()

    kind: str
    pattern: str  # the command, files or text that it stops, or the command that must run first
    within: str  # of `text`: a glob for the files that it watches; "" for all
    before: str  # of `needs`: the command that has to wait
    unless: str  # of `command`: a spelling that passes, as `uv run pytest` may where `pytest` is stopped
    remind: bool  # it stops once in a conversation, and lets the second try go

    def to_json(self) -> dict[str, object]:
        """As commands print it, with the flags' names."""
        return {
            "kind": self.kind,
            "pattern": self.pattern,
            "in": self.within or None,
            "before": self.before or None,
            "unless": self.unless or None,
            "remind": self.remind,
        }


def shared_out(guards: Sequence[Guard], texts: Sequence[str]) -> list[tuple[Guard, ...]]:
    """The guards of each part of a split rule. Each goes to the first part that has most of its words."""
    shares: list[tuple[Guard, ...]] = [() for _ in texts]
    for guard in guards:
        words = [word.strip("*/.") for word in guard.pattern.casefold().split()]
        counts = [sum(word in text.casefold() for word in words) for text in texts]
        shares[counts.index(max(counts))] += (guard,)
    return shares

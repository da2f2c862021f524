"""Saying why text is kept from agents: for a likely secret, or for invisible text."""

from collections.abc import Iterator, Sequence

from ustht_tui.messages import Message
from ustht_tui.text.display import hidden_part
from ustht_tui.text.invisible import has_invisible
from ustht_tui.text.secrets import has_secret

_MAX_NAMED = 10


def held_notices(held: Sequence[tuple[str, str]], for_secrets: str, for_invisible: str) -> Iterator[Message]:
    """One notice for each cause. `held` pairs an id or a place with its text."""
    for code, applies in ((for_secrets, has_secret), (for_invisible, has_invisible)):
        names = [name for name, text in held if applies(text)]
        if names:
            listed = ", ".join(names[:_MAX_NAMED])
            yield Message(code, count=len(names), ids=listed, places=listed)


def headline(text: str) -> Message:
    """The line that says why a text is withheld."""
    if not has_invisible(text):
        return Message("app.secret")
    if has_secret(text):
        return Message("invisible.found_with_secret")
    return Message("invisible.found")


def invisible_lines(lines: Sequence[str]) -> Iterator[tuple[Message, int]]:
    """A message for each line that has invisible text, with the line's number from 1."""
    for number, line in enumerate(lines, 1):
        if has_invisible(line):
            yield Message("invisible.in_line", hidden=hidden_part(line)), number

"""What the detail says of how an entry reaches each agent: the lines of `ustht why`."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from rich.text import Text

from ustht_tui.messages import Message
from ustht_tui.store.entry import Entry
from ustht_tui.tui import styled
from ustht_tui.tui.panes.view import View

if TYPE_CHECKING:
    from ustht_tui.features.why.answers import Answer

_shown = lru_cache(256)(styled.text)  # most lines are the same for every entry
_STYLES = {
    "start": "good",
    "file": "good",
    "on-demand": "warning",
    "never": "warning",
    "reason": "muted",
    "time": "muted",
    "warning": "warning",
    "mend": "",
}


def of_entry(view: View, entry: Entry) -> list[Text]:
    """The lines for a filed entry. There are none until that has been worked out for it."""
    found = view.delivery_sync.reaches
    if found is None or not entry.in_mdbase:
        return []
    if not found:
        if not entry.in_force:
            return []
        return [styled.text(Message("why.no_agent", key=view.keymap.label("agents")), "muted")]
    from ustht_tui.features.why.answers import Question

    question = Question(view.session, entry, entry.id, is_unreviewed=entry in view.change_sync.unreviewed)
    return lines(view, entry, question.answers(found))


def lines(view: View, entry: Entry, answers: Sequence[Answer]) -> list[Text]:
    from ustht_tui.features.why.wording import lines_of

    assert view.agent_sync, "the store is loaded before any answer is"
    contrary = view.delivery_sync.contrary_to(entry)
    said = lines_of(entry.id, answers, view.agent_sync.usage, contrary, view.delivery_sync.folder)
    return [_shown(str(message), _STYLES[role]) for role, message in said]

"""The shell's side of suggestions: the list of them, and a preview's trial on the past."""

from collections.abc import Sequence
from typing import Any

from ustht_tui.commands.entries import named_entries
from ustht_tui.commands.result import Result
from ustht_tui.features.conversations.usage import Usage
from ustht_tui.features.guards.offers import offered, was_said_again
from ustht_tui.messages import Message
from ustht_tui.session.audience import reading_agent, refuse_ignored
from ustht_tui.session.session import Session
from ustht_tui.store.entry import Entry
from ustht_tui.store.lookup import Ids
from ustht_tui.store.scope import describe_guard
from ustht_tui.text.guard import Guard
from ustht_tui.text.terms import terms


def named_entry(session: Session, named: str | Entry) -> Entry:
    (entry,) = named_entries(session.read_store(), [named])
    refuse_ignored(session, [entry])
    return entry


def suggestions(session: Session, named: str | Entry | None) -> Result:
    """The guards that one entry is offered, or all entries in force are."""
    if named:
        items = _items(session, [named_entry(session, named)])
    else:
        items = []
        for part in session.each_store():
            items += _items(part, [entry for entry in part.read_store().filed() if entry.in_force])
    if not items:
        return Result([Message("offers.none")], items=[])
    lines: list[Message | str] = []
    for item in items:
        rule = item["text"].partition("\n")[0]
        lines.append(f"{item['id']}  [{item['description']}]  {rule}")
    lines.append(Message("offers.how_to_accept"))
    return Result(lines, items=items)


def _items(session: Session, entries: Sequence[Entry]) -> list[dict[str, Any]]:
    ids = Ids(session.store.entries())
    return [
        {
            "id": ids.of(entry),
            "store": session.store.name,
            "text": entry.text,
            **guard.to_json(),
            "description": describe_guard(guard),
        }
        for entry in entries
        for guard in offered(entry, session.folder)
    ]


def offer_after_repeat(session: Session, rule: Entry, id: str, usage: Usage) -> Message | None:
    """For a rule without a guard that the person had to say again, how to give it one."""
    if rule.shape.guards:
        return None
    others = [entry for entry in session.store.entries() if entry.is_current and entry is not rule]
    if not was_said_again(rule, _nearest(rule, others), usage):
        return None
    if offered(rule, session.folder):
        return Message("offers.again_suggested", id=id)
    return Message("offers.again_by_hand", id=id)


def _nearest(rule: Entry, others: list[Entry]) -> list[Entry]:
    """Those of the others that have half of a rule's words. Comparing each in full would be slow."""
    wanted = set(terms(rule.text))
    return [other for other in others if 2 * len(wanted.intersection(terms(other.text))) >= len(wanted)]


def add_trial(session: Session, result: Result, entry: Entry, guards: Sequence[Guard]) -> None:
    """Add to a preview what the guards would have stopped. No agent is shown other conversations."""
    if not session.dry or reading_agent(session):
        return
    from ustht_tui.features.guards.past import try_on_past

    trial = try_on_past(session, guards, entry.shape.paths, session.progress)
    result.lines = [*result.lines, trial.summary(), *trial.lines()]
    result.data["past"] = trial.to_json()

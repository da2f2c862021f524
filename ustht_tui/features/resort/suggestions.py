"""What agents have proposed. It waits in `.tui/`, names thoughts by id, and changes nothing until it is accepted."""

import json
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from ustht_tui.files import disk
from ustht_tui.files.document import Document, read_document
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.review.proposal import EntryEdit, Proposal
from ustht_tui.store.edit.capture import checked_lines
from ustht_tui.store.edit.shaping import write_restated
from ustht_tui.store.entry import Entry
from ustht_tui.store.store import Store
from ustht_tui.text.judging.keys import key_of
from ustht_tui.text.secrets import for_agents, is_withheld

_MAX_KEPT = 200  # suggestions; the oldest give way
_MAX_REASON = 500  # characters
_THOUGHTS_PER_VERB = {"supersede": 2, "duplicate": 2, "move": 1, "restate": 1}
_KIND_OF_PAIR: dict[str, Literal["conflict", "duplicate"]] = {
    "supersede": "conflict",
    "duplicate": "duplicate",
}


class Suggestion(NamedTuple):
    """An agent's proposal as it is stored: one line of JSON."""

    verb: str  # supersede, duplicate, move or restate
    thoughts: list[tuple[str | None, str]]  # date and id; the last one stays in force
    target: str | None  # a dimension, or the new wording
    reason: str

    @property
    def key(self) -> str:
        return key_of(self.verb, *(id for _, id in self.thoughts), self.target or "")


def path_of(store: Store) -> Path:
    """The file that holds the store's suggestions."""
    return store.journal.state / "proposals.jsonl"


def _read_file(store: Store) -> Document:
    disk.confine(path_of(store), store.root)
    return read_document(path_of(store))


def _parse(line: str) -> Suggestion | None:
    """The suggestion on a line, or None if the line is damaged."""
    try:
        stored = json.loads(line)
        thoughts = [(date and str(date), str(id)) for date, id in stored["thoughts"]]
        if len(thoughts) != _THOUGHTS_PER_VERB[stored["verb"]]:
            return None
        target = stored["target"] and str(stored["target"])
        return Suggestion(stored["verb"], thoughts, target, str(stored["reason"]))
    except (ValueError, TypeError, LookupError, RecursionError):
        return None


def _by_key(document: Document) -> dict[str, Suggestion]:
    """The file's sound suggestions."""
    suggestions = map(_parse, document.lines())
    return {suggestion.key: suggestion for suggestion in suggestions if suggestion}


def _current_entry(store: Store, date: str | None, id: str) -> Entry | None:
    """The entry with this date and id, if it is pending or in force."""
    filed = [entry for copies in store.filed_on(date).values() for entry in copies]
    for entry in (*store.day(date).pending, *filed):
        if entry.is_current and entry.id == id:
            return entry
    return None


def _as_proposal(store: Store, suggestion: Suggestion) -> Proposal | None:
    """The suggestion as a proposal, or None once a thought of it is gone or decided, or it has been done."""
    entries = []
    for date, id in suggestion.thoughts:
        entry = _current_entry(store, date, id)
        if not entry:
            return None
        entries.append(entry)
    reason = Message("propose.says", reason=suggestion.reason)
    if suggestion.verb == "restate":
        return _restatement(entries[0], suggestion, reason)
    if suggestion.verb == "move":
        return _move(entries[0], suggestion, reason)
    title = " → ".join(entry.text for entry in entries)
    kind = _KIND_OF_PAIR[suggestion.verb]
    return Proposal(kind, tuple(entries), reason, safe=False, key=suggestion.key, title=title)


def _move(entry: Entry, suggestion: Suggestion, reason: Message) -> Proposal | None:
    """The proposal to move an entry, or None if it is in that dimension already."""
    if entry.dimension == suggestion.target:
        return None
    return Proposal(
        "move",
        (entry,),
        reason,
        safe=False,
        key=suggestion.key,
        title=f"{entry.text} → {suggestion.target}",
        source=entry.dimension,
        target=suggestion.target,
    )


def _restatement(entry: Entry, suggestion: Suggestion, reason: Message) -> Proposal | None:
    """The proposal to reword an entry. The wording is checked again, since anything may have written the file."""
    try:
        text = checked_lines(suggestion.target or "")
    except Refusal:
        return None
    if text == entry.text or is_withheld(text):
        return None
    edit = EntryEdit(Message("propose.kind_restate"), partial(write_restated, text))
    title = f"{entry.text} → {text}"
    return Proposal("restate", (entry,), reason, safe=False, key=suggestion.key, title=title, edit=edit)


def waiting(store: Store, rejected: Collection[str]) -> Iterator[Proposal]:
    """The agents' proposals that still apply and weren't rejected. There are none if their file can't be read."""
    try:
        suggestions = _by_key(_read_file(store))
    except Refusal:
        return
    for key, suggestion in suggestions.items():
        if key in rejected:
            continue
        proposal = _as_proposal(store, suggestion)
        if proposal:
            yield proposal


def plan_suggestion(
    store: Store,
    verb: str,
    entries: Sequence[Entry],
    target: str | None,
    reason: str,
    rejected: Collection[str],
) -> tuple[Plan, Proposal]:
    """Check an agent's suggestion and plan to store it. Also returns the proposal that the person will see."""
    for entry in entries:
        if not entry.is_current:
            raise Refusal("propose.not_current", id=entry.id)
    reason = " ".join(for_agents(reason).split())[:_MAX_REASON]
    if not reason:
        raise Refusal("propose.no_reason")
    if len({entry.id for entry in entries}) < _THOUGHTS_PER_VERB[verb]:
        raise Refusal("propose.same_thought")
    if verb == "restate" and is_withheld(target or ""):
        raise Refusal("propose.withheld")
    if verb == "restate" and target == entries[0].text:
        raise Refusal("propose.same_wording", id=entries[0].id)
    suggestion = Suggestion(verb, [(entry.date, entry.id) for entry in entries], target, reason)
    proposal = _as_proposal(store, suggestion)
    if not proposal:
        raise Refusal("propose.already_there", id=entries[0].id, name=target)
    if suggestion.key in rejected:
        raise Refusal("propose.was_rejected")
    document = _read_file(store)
    if suggestion.key in _by_key(document):
        return Plan(Message("propose.already_waiting", key=suggestion.key)), proposal
    lines = [*document.lines(), json.dumps(suggestion._asdict(), ensure_ascii=False)]
    plan = Plan(Message("propose.recorded", key=suggestion.key))
    plan.edit(document).set_lines(lines[-_MAX_KEPT:])
    return plan, proposal

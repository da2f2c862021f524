"""What agents have proposed. It waits in `.tui/`, names thoughts by id, and changes nothing until it is accepted."""

import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ustht_tui.features.resort.model import OwnEdit, Proposal
from ustht_tui.files import disk
from ustht_tui.files.document import Document, read_document
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.store.edit.capture import checked_lines
from ustht_tui.store.edit.shaping import write_restated
from ustht_tui.store.entry import Entry
from ustht_tui.store.store import Store
from ustht_tui.text.judging.keys import key_of
from ustht_tui.text.secrets import for_agents, is_withheld

_MAX_KEPT = 200
_MAX_REASON = 500
_THOUGHTS = {"supersede": 2, "duplicate": 2, "move": 1, "restate": 1}


class Suggestion(NamedTuple):
    verb: str  # supersede, duplicate, move or restate
    thoughts: list[tuple[str | None, str]]  # date and id; the last one stays in force
    target: str | None  # a dimension, or the new wording
    reason: str

    @property
    def key(self) -> str:
        return key_of(self.verb, *(id for _, id in self.thoughts), self.target or "")


def path_of(store: Store) -> Path:
    return store.journal.state / "proposals.jsonl"


def _document(store: Store) -> Document:
    disk.confine(path_of(store), store.root)
    return read_document(path_of(store))


def _read(line: str) -> Suggestion | None:
    with suppress(ValueError, TypeError, LookupError, RecursionError):
        stored = json.loads(line)
        thoughts = [(date and str(date), str(id)) for date, id in stored["thoughts"]]
        if len(thoughts) == _THOUGHTS[stored["verb"]]:
            return Suggestion(
                stored["verb"], thoughts, stored["target"] and str(stored["target"]), str(stored["reason"])
            )
    return None


def _current(store: Store, date: str | None, id: str) -> Entry | None:
    filed = (entry for copies in store.filed_on(date).values() for entry in copies)
    return next((e for e in (*store.day(date).pending, *filed) if e.is_current and e.id == id), None)


def _proposal(store: Store, suggestion: Suggestion) -> Proposal | None:
    """None once a thought of it is gone or decided, or it has been done."""
    entries = tuple(filter(None, (_current(store, *thought) for thought in suggestion.thoughts)))
    if len(entries) < len(suggestion.thoughts):
        return None
    reason, last = Message("propose.says", reason=suggestion.reason), entries[-1]
    if suggestion.verb == "restate":
        return _restatement(last, suggestion, reason)
    if suggestion.verb != "move":
        title = " → ".join(entry.text for entry in entries)
        return Proposal(
            "conflict" if suggestion.verb == "supersede" else "duplicate",
            entries,
            reason,
            False,
            suggestion.key,
            title,
        )
    if last.dimension == suggestion.target:
        return None
    title = f"{last.text} → {suggestion.target}"
    return Proposal("move", entries, reason, False, suggestion.key, title, last.dimension, suggestion.target)


def _restatement(entry: Entry, suggestion: Suggestion, reason: Message) -> Proposal | None:
    """The wording is checked again, since anything may have written the file."""
    with suppress(Refusal):
        if (text := checked_lines(suggestion.target or "")) != entry.text and not is_withheld(text):
            edit = OwnEdit(Message("propose.kind_restate"), partial(write_restated, text))
            return Proposal(
                "restate", (entry,), reason, False, suggestion.key, f"{entry.text} → {text}", edit=edit
            )
    return None


def waiting(store: Store, dismissed: Collection[str]) -> Iterator[Proposal]:
    with suppress(Refusal):
        for key, suggestion in {
            found.key: found for found in map(_read, _document(store).lines()) if found
        }.items():
            if key not in dismissed and (proposal := _proposal(store, suggestion)):
                yield proposal


def plan_suggestion(
    store: Store,
    verb: str,
    entries: Sequence[Entry],
    target: str | None,
    reason: str,
    dismissed: Collection[str],
) -> tuple[Plan, Proposal]:
    for entry in entries:
        if not entry.is_current:
            raise Refusal("propose.not_current", id=entry.id)
    if not (reason := " ".join(for_agents(reason).split())[:_MAX_REASON]):
        raise Refusal("propose.no_reason")
    suggestion = Suggestion(verb, [(entry.date, entry.id) for entry in entries], target, reason)
    if len({entry.id for entry in entries}) < _THOUGHTS[verb]:
        raise Refusal("propose.same_thought")
    if verb == "restate" and is_withheld(target or ""):
        raise Refusal("propose.withheld")
    if verb == "restate" and target == entries[0].text:
        raise Refusal("propose.same_wording", id=entries[0].id)
    if not (proposal := _proposal(store, suggestion)):
        raise Refusal("propose.already_there", id=entries[0].id, name=target)
    if suggestion.key in dismissed:
        raise Refusal("propose.was_rejected")
    document = _document(store)
    lines = document.lines()
    if any((earlier := _read(line)) and earlier.key == suggestion.key for line in lines):
        return Plan(Message("propose.already_waiting", key=suggestion.key)), proposal
    plan = Plan(Message("propose.recorded", key=suggestion.key))
    plan.edit(document).set_lines(
        [*lines[1 - _MAX_KEPT :], json.dumps(suggestion._asdict(), ensure_ascii=False)]
    )
    return plan, proposal

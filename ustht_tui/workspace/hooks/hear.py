"""Capturing the lasting decisions in a prompt, and honouring `/ustht ignore`."""

import re
import time
from functools import partial
from typing import NamedTuple

from ustht_tui.files.history import CAPTURED
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message
from ustht_tui.text.decisions import decisions_in
from ustht_tui.text.display import fold
from ustht_tui.text.gist import gist
from ustht_tui.thoughts.edit import capture
from ustht_tui.thoughts.store import Store
from ustht_tui.workspace.hooks.heard import gist_checksum, heard_already
from ustht_tui.workspace.hooks.log import Conversation, Heard, HookLog
from ustht_tui.workspace.session import Session

_PREFIX = r"[/$](?:ustht|user-thoughts)(?![a-z0-9])"  # Codex calls a skill with `$`
_COMMAND = re.compile(rf"(?:{_PREFIX}|^ustht\b).*", re.MULTILINE)
_IGNORE = re.compile(r"(?:ustht|user-thoughts|&&)\s*ignore(?![a-z0-9])(?:\s+(start|end)(?![a-z0-9]))?")


class Ignoring(NamedTuple):
    """What a message says about capture."""

    this: bool  # nothing in it is to be captured
    onward: bool  # nor in later ones
    last: bool = False  # it takes back the last thought


def ignoring_in(message: str, so_far: bool) -> Ignoring:
    text = fold(message).strip()
    forms = [form for command in _COMMAND.findall(text) for form in _IGNORE.findall(command)]
    edges = [form for form in forms if form in ("start", "end")]
    is_command = bool(re.match(_PREFIX, text))  # the skill passes it on, `/ustht add …` included
    takes_back = bool(re.fullmatch(rf"{_PREFIX}\s+ignore(?:\s+--last)?\W*", text))
    return Ignoring(
        so_far or is_command or bool(forms), edges[-1] == "start" if edges else so_far, takes_back
    )


def hear(
    session: Session, log: HookLog, conversation: Conversation, message: str, in_force: list[str]
) -> Message | None:
    """Returns what the agent should know of a typed message. `in_force` are the entries nearest to it."""
    ignoring = ignoring_in(message, conversation.ignoring)
    conversation.ignoring, last_heard, conversation.just_heard = ignoring.onward, conversation.just_heard, []
    if ignoring.last and last_heard:
        return _take_back(session, last_heard)
    if ignoring.this or not session.store.define.instant:
        return None
    known, new = set(map(gist, in_force)), []
    for sentence in decisions_in(message):
        earlier = heard_already(lambda: session.store, log, sentence)
        if earlier and earlier.is_current:
            conversation.just_heard += [earlier.id] * (earlier.id in last_heard)
        elif gist(sentence) not in known:
            known.add(gist(sentence))
            new.append(sentence)
    for sentence in new:
        added = session.change_store(partial(capture.add, text=sentence), stack=CAPTURED, quick=True).result
        log.note_heard(
            [Heard(added["id"], added["date"], conversation.tool, time.time(), gist_checksum(sentence))]
        )
        conversation.just_heard.append(added["id"])
    return Message("hooks.captured", count=len(new)) if new else None


def _take_back(session: Session, ids: list[str]) -> Message | None:
    from ustht_tui.thoughts.edit import verdicts

    def planner(store: Store) -> Plan:
        return verdicts.ignore(store, [entry for entry in store.pending() if entry.id in ids], "last")

    return Message("hooks.taken_back") if session.change_store(planner, stack=CAPTURED).changes else None

"""Capturing sentences that the person picked in a conversation."""

from argparse import Namespace
from collections.abc import Sequence
from datetime import datetime

from ustht_tui.commands.result import Result
from ustht_tui.commands.table import Effect, app_command
from ustht_tui.features.capture.capture_log import gist_checksum
from ustht_tui.features.conversations.log import Heard, HookLog
from ustht_tui.features.watching.roster import Listed
from ustht_tui.features.watching.timeline import Said
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.session.consent import require_consent
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import change_store
from ustht_tui.session.undo import joined
from ustht_tui.store.edit import verdicts
from ustht_tui.store.edit.capture import checked_lines
from ustht_tui.store.edit.store_edit import StoreEdit
from ustht_tui.store.entry import make_id
from ustht_tui.store.store import Store
from ustht_tui.text.gist import gist


@app_command("capture-said", effects=Effect.STORE)
def capture_said(session: Session, arguments: Namespace) -> Result:
    """Put the sentences `said` in a `conversation` in the inbox, dated when they were said."""
    conversation: Listed = arguments.conversation
    if any(said.hides_secret for said in arguments.said):
        raise Refusal("watch.has_secret")
    heard: list[Heard] = []
    plan = change_store(session, lambda store: _plan_capture(store, conversation.tool, arguments.said, heard))
    if not session.dry:
        for each in heard:
            HookLog(session.state).note_heard(conversation.id, each)
    return Result.of(plan)


def _plan_capture(store: Store, tool: str, sentences: Sequence[Said], heard: list[Heard]) -> Plan:
    """Add each sentence that the store doesn't have, and list those in `heard`. The result has the ids of all."""
    heard.clear()
    current = (entry for entry in store.entries() if entry.is_current)
    ids = {gist(wording): entry.id for entry in current for wording in entry.wordings}
    edits = StoreEdit(store, Message("watch.already"))
    for said in sentences:
        text = checked_lines(said.sentence.text)
        if gist(text) in ids:
            continue
        when = datetime.fromtimestamp(said.at)
        day = f"{when:%Y-%m-%d}"
        edits.add_pending(text, day, f"{when:%H:%M}", None)
        ids[gist(text)] = make_id(day, text)
        heard.append(Heard(make_id(day, text), day, tool, said.at, gist_checksum(text)))
        what = text if len(heard) == 1 else Message("thoughts.several", count=len(heard))
        edits.plan.summary = Message("thoughts.added", what=what)
    edits.plan.result = {"ids": [ids[gist(checked_lines(said.sentence.text))] for said in sentences]}
    return edits.finish()


@app_command("approve-captured", effects=Effect.STORE)
def approve_captured(session: Session, arguments: Namespace) -> Result:
    """Approve the pending thoughts with these `ids`. If they are `just_captured`, one undo takes back both."""

    def planner(store: Store) -> Plan:
        entries = [entry for entry in store.pending() if entry.id in arguments.ids]
        require_consent(entries, given=False)
        plan = verdicts.approve(store, entries)
        return joined(plan) if arguments.just_captured else plan

    return Result.of(change_store(session, planner))

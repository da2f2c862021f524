"""Capturing the lasting decisions in a prompt, and taking them back."""

import time
from functools import partial

from ustht_tui.features.capture.capture_log import gist_checksum, heard_already
from ustht_tui.features.conversations.log import Conversation, Heard, HookLog
from ustht_tui.files.history import CAPTURED
from ustht_tui.files.plan import Plan
from ustht_tui.messages import Message, Refusal
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import change_store, keep_worktree_inboxes
from ustht_tui.store.edit import capture
from ustht_tui.store.store import Store
from ustht_tui.text.decisions import decisions_in
from ustht_tui.text.gist import gist
from ustht_tui.text.ignoring import Ignoring


class Hearing:
    """What became of one typed message."""

    def __init__(self) -> None:
        self.captured: list[str] = []
        self.took_back = False
        self.notices: list[Message] = []  # for the person
        self.failure: Message | None = None


def hear(
    session: Session,
    log: HookLog,
    conversation: Conversation,
    typed: str,
    ignoring: Ignoring,
    in_force: list[str],
) -> Hearing:
    """Capture a message's decisions, as far as `ignoring` allows. `in_force` are the entries nearest to it."""
    hearing = Hearing()
    last_heard = conversation.just_heard
    conversation.just_heard = []
    hearing.notices += keep_worktree_inboxes(session)
    try:
        if ignoring.last and last_heard:
            hearing.took_back = _take_back(session, last_heard)
        if ignoring.this or not session.store.define.instant:
            return hearing
        known = set(map(gist, in_force))
        for sentence in decisions_in(typed):
            earlier = heard_already(lambda: session.store, log, sentence)
            if earlier and earlier.is_current:
                if earlier.id in last_heard:
                    conversation.just_heard.append(earlier.id)
            elif gist(sentence) not in known:
                known.add(gist(sentence))
                plan = _capture(session, log, conversation, sentence)
                hearing.captured.append(plan.result["text"])
                hearing.notices += filter(_is_about_git, plan.notices)
    except Refusal as refusal:
        hearing.failure = refusal.message
    return hearing


def _is_about_git(notice: Message) -> bool:
    return notice.code.partition(".")[0] == "git"


def _capture(session: Session, log: HookLog, conversation: Conversation, sentence: str) -> Plan:
    planner = partial(capture.add, text=sentence, keep_lines=True)
    plan = change_store(session, planner, stack=CAPTURED, quick=True)
    added = plan.result
    log.note_heard(
        [Heard(added["id"], added["date"], conversation.tool, time.time(), gist_checksum(sentence))]
    )
    conversation.just_heard.append(added["id"])
    return plan


def _take_back(session: Session, ids: list[str]) -> bool:
    from ustht_tui.store.edit import verdicts

    def planner(store: Store) -> Plan:
        return verdicts.ignore(store, [entry for entry in store.pending() if entry.id in ids], "last")

    return bool(change_store(session, planner, stack=CAPTURED).changes)

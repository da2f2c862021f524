"""Capturing the lasting decisions of a prompt, and taking them back."""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial

from ustht_tui import system
from ustht_tui.features.capture.capture_log import gist_checksum, heard_already
from ustht_tui.features.conversations.conversation import Conversation
from ustht_tui.features.conversations.draft import key_of
from ustht_tui.features.conversations.log import Heard, HookLog
from ustht_tui.features.conversations.usage import SAID_AGAIN, note_usage
from ustht_tui.files.history import CAPTURED
from ustht_tui.files.plan import Plan
from ustht_tui.files.state import lock_wait
from ustht_tui.messages import Message, Refusal
from ustht_tui.session import capture_queue
from ustht_tui.session.session import Session
from ustht_tui.session.store_changes import change_store, make_on_first_use, preview
from ustht_tui.store.edit import capture
from ustht_tui.store.store import Store
from ustht_tui.text.gist import gist


class Capture:
    """The decisions of one message, on their way to the inbox."""

    def __init__(self, session: Session, conversation: Conversation, conversation_id: str) -> None:
        self.captured: list[str] = []
        self.notices: list[Message] = []  # for the person
        self.failure: Message | None = None  # for the doctor
        self._session = session
        self._conversation = conversation
        self._conversation_id = conversation_id
        self._log = HookLog(session.state)

    def take(self, sentences: Sequence[str], in_force: Sequence[str], last_heard: Sequence[str]) -> None:
        """Capture each sentence, unless it is in force or was captured before.

        `in_force` are the entries nearest to the message, and `last_heard` the ids from the previous message.
        """
        try:
            with ExitStack() as held:
                has_lock = self._lock_store(held)
                self._session.read_store()
                self._take_new(sentences, in_force, last_heard, has_lock)
        except Refusal as refusal:
            self.failure = refusal.message
        # Hooks that found the lock taken count on its holder to look at the queue afterwards.
        with lock_wait.at_most(0):
            capture_queue.flush(self._session)

    def _lock_store(self, held: ExitStack) -> bool:
        """Take the store's lock, so that two conversations that say the same make one thought. False if it is busy."""
        try:
            make_on_first_use(self._session)
            held.enter_context(self._session.store.journal.writing())
        except Refusal as refusal:
            if refusal.message.code != "files.busy" and not self._session.follow_store():
                raise
            return False
        return not self._session.follow_store()

    def _take_new(
        self, sentences: Sequence[str], in_force: Sequence[str], last_heard: Sequence[str], has_lock: bool
    ) -> None:
        session = self._session
        rules = set(map(gist, in_force))
        known = rules | set(map(gist, capture_queue.texts(session.state)))
        for sentence in sentences:
            earlier = heard_already(lambda: session.store, self._log, sentence)
            if gist(sentence) in rules:
                self._note_repeat(gist(sentence))
            if earlier and earlier.is_current:
                if earlier.id in last_heard:
                    self._conversation.just_heard.append(earlier.id)
            elif gist(sentence) not in known:
                known.add(gist(sentence))
                self._add(sentence, has_lock)

    def _note_repeat(self, said: str) -> None:
        """Record that the person had to say a rule again, and offer them the guard that it suggests."""
        from ustht_tui.features.guards.offers import offered

        filed = (entry for part in self._session.each_store() for entry in part.read_store().filed())
        rule = next((entry for entry in filed if entry.in_force and gist(entry.text) == said), None)
        if rule is None:
            return
        note_usage(self._log.folder, SAID_AGAIN, "", [key_of(rule.id)])
        if not rule.shape.guards and offered(rule, self._session.folder):
            self.notices.append(Message("offers.again_suggested", id=rule.id))

    def _add(self, sentence: str, has_lock: bool) -> None:
        """Put a sentence in the inbox, or in the queue for it while the lock is taken or its file is in use."""
        session = self._session
        planner = partial(capture.add, text=sentence, keep_lines=True)
        try:
            if has_lock:
                plan = change_store(session, planner, stack=CAPTURED, quick=True)
            else:
                plan = preview(session, planner)
                capture_queue.put(session.state, plan.result["text"])
        except Refusal as refusal:
            if not system.is_in_use(refusal.__cause__):
                raise
            plan = capture.unwritten(sentence)
            capture_queue.put(session.state, plan.result["text"])
        added = plan.result
        heard = Heard(
            added["id"], added["date"], self._conversation.tool, time.time(), gist_checksum(sentence)
        )
        self._log.note_heard(self._conversation_id, heard)
        self._conversation.just_heard.append(added["id"])
        self.captured.append(added["text"])
        self.notices += [notice for notice in plan.notices if notice.code.startswith("git.")]


def take_back(session: Session, ids: Sequence[str]) -> bool:
    """Move the thoughts with these ids from the inbox to ignored. Returns whether any was still there."""
    from ustht_tui.store.edit import verdicts

    def planner(store: Store) -> Plan:
        return verdicts.ignore(store, [entry for entry in store.pending() if entry.id in ids], "last")

    if change_store(session, planner, stack=CAPTURED).changes:
        return True
    if not session.settings.store_left_out:
        return False
    # The person's app or shell has moved the thoughts into the store that they are yet to accept.
    return bool(change_store(session.with_store(), planner, stack=CAPTURED, needs_skill=False).changes)

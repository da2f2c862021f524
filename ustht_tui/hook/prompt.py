"""A prompt: tell what has changed and what bears on it, and capture its decisions.

Each step first asks a cheap question, and imports what it needs only if there is something to do.
"""

from __future__ import annotations

import os
from contextlib import suppress
from unicodedata import normalize

from ustht_tui.config.user_folders import request_path
from ustht_tui.features.capture.ignoring import IgnoreInterval
from ustht_tui.features.capture.screen import may_hold_decision
from ustht_tui.features.conversations.conversation import ENDED, Conversation, ConversationLog
from ustht_tui.features.conversations.origin import note_origin
from ustht_tui.hook import telling, waiting
from ustht_tui.hook.call import Call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ustht_tui.features.conversations.draft import Draft
    from ustht_tui.features.recall.queries import Recalled
    from ustht_tui.text.ignoring import Ignoring

_QUERY_CHARACTERS = 1500
_NAMING_CHARACTERS = 10_000  # at each end of a prompt, where any word is looked up as a file
_HITS = 8
_SOURCES = ("mdbase", "cards", "memory")
_SKILL_NAMES = ("ustht", "user-thoughts")
_PUNCTUATION = str.maketrans(",!?，。！？", "       ")


def handle(call: Call) -> None:
    _Prompt(call).answer()


class _Prompt:
    """The handling of one prompt."""

    def __init__(self, call: Call) -> None:
        self._call = call
        self._event = call.event
        self._interval = IgnoreInterval(call.event, call.places.state, call.places.store_state)
        message = call.event.persons_message(call.origin)
        self._is_small_talk = _is_small_talk(call, message)
        self._typed = message.strip() if self._is_small_talk else _typed_part(message)
        self._ignoring = _ignoring_in(message)
        self._draft: Draft | None = None
        self._captured: list[str] = []

    @property
    def draft(self) -> Draft:
        """The reply for the agent, begun when there is first something to say."""
        if self._draft is None:
            self._draft = telling.new_draft(self._call)
        return self._draft

    def answer(self) -> None:
        call = self._call
        self._note_at_once()
        call.require_store()
        with telling.open_own_log(call) as log:
            conversation = log.conversation
            conversation.subagents = []  # one that was cancelled had no event at its end
            is_first = not conversation.tool or conversation.state == ENDED
            start_follows = self._event.agent.hooks.starts_beside_prompt and is_first
            telling.note_event(call, log, "prompt", has_forgotten=call.was_compacted(conversation))
            if telling.is_behind(call, conversation) and not start_follows:
                telling.catch_up(call, self.draft, conversation)
            if self._typed:
                self._answer_typed(conversation)
            waiting.show_news(call, conversation, len(self._captured))
            self._finish(log)

    def _finish(self, log: ConversationLog) -> None:
        """Deliver the reply, if there is one, and save the log."""
        if self._draft is None:
            log.save()
        else:
            telling.send(self._call, log, self._draft, self._captured)

    def _note_at_once(self) -> None:
        """Record what must hold even if the rest fails. An ignore comes first, since it waits for no lock."""
        if self._ignoring and self._ignoring.onward is not None:
            self._set_interval(is_open=self._ignoring.onward)
        note_origin(self._event.conversation, self._call.origin)
        if not self._event.agent.signs.conversation:
            from ustht_tui.features.conversations.running_commands import end_commands

            end_commands(self._event.agent.name, self._event.conversation)
        if self._typed and (self._ignoring or self._has_request()):
            self._note_commands()

    def _set_interval(self, is_open: bool) -> None:
        try:
            self._interval.set(is_open)
        except OSError as error:
            from ustht_tui.files.document import cause_of

            self._notify("hooks.interval_unrecorded", cause=cause_of(error))

    def _has_request(self) -> bool:
        """Whether the conversation's previous prompt held a `/ustht` command, which this one ends."""
        return os.path.exists(
            request_path(self._call.places.state, self._event.agent.name, self._event.conversation)
        )

    def _note_commands(self) -> None:
        """Record the `/ustht` commands that the person typed, so that running them counts as their doing."""
        from ustht_tui.features.capture.requests import note_typed_commands
        from ustht_tui.messages import Refusal

        session = self._call.session
        if session.has_store:
            with suppress(OSError, Refusal):  # then what the agent runs waits for review
                note_typed_commands(session, self._event.agent.name, self._event.conversation, self._typed)

    def _answer_typed(self, conversation: Conversation) -> None:
        """Do what only a person's own words call for."""
        last_heard = conversation.just_heard
        conversation.just_heard = []
        may_capture = self._may_capture(conversation)
        hits = []
        if self._ignoring and _says_allow(self._typed):
            from ustht_tui.hook.guarding import allow

            allow(self._call, conversation, self.draft)
        elif not self._is_small_talk:
            hits = self._tell_relevant(conversation)
        if self._ignoring and self._ignoring.last and last_heard:
            self._take_back(last_heard)
        if may_capture and may_hold_decision(self._typed):
            self._capture(conversation, hits, last_heard)

    def _may_capture(self, conversation: Conversation) -> bool:
        """Whether capture is on, and neither this message nor an interval says to ignore."""
        ignoring = self._ignoring
        instant = self._call.prepared.instant
        if ignoring and ignoring.onward is False:
            conversation.ignoring = False
        self._interval.check_guess()
        if self._interval.is_open:
            if instant and self._interval.is_guessed:
                self._notify("hooks.interval_guessed", call=self._event.agent.call)
            return False
        return instant and not conversation.ignoring and not (ignoring and ignoring.this)

    def _tell_relevant(self, conversation: Conversation) -> list[Recalled]:
        """Tell the rules for the files that the message names, and its best matches. Returns all its matches."""
        from pathlib import Path

        from ustht_tui.features.conversations import relevant
        from ustht_tui.features.recall import queries
        from ustht_tui.text.typed import ends_of

        places = self._call.places
        index = self._call.index
        reader = self._event.agent.name
        query = queries.Query(self._typed[:_QUERY_CHARACTERS], _HITS, _SOURCES, reader, strict=True)
        hits = queries.search_by_words(index, query)
        if not self._event.can_tell:
            return hits
        if self._call.prepared.scoped:
            scoped = queries.in_force(index, with_globs=True)
            ends = ends_of(self._typed, _NAMING_CHARACTERS)
            relevant.tell_for_files(
                self.draft, conversation, scoped, ends, Path(places.start), Path(places.folder)
            )
        relevant.tell_matches(self.draft, conversation, hits)
        return hits

    def _take_back(self, ids: list[str]) -> None:
        """Ignore the thoughts that were captured from the previous message."""
        from ustht_tui.features.capture.prompt import take_back
        from ustht_tui.messages import Refusal

        try:
            if take_back(self._call.session, ids) and self._event.can_tell:
                self.draft.add("hooks.taken_back")
        except Refusal as refusal:
            self._call.failure = refusal.message

    def _capture(self, conversation: Conversation, hits: list[Recalled], last_heard: list[str]) -> None:
        """Put the message's decisions in the inbox, except those that are among its `hits`."""
        from ustht_tui.text.decisions import decisions_in

        sentences = decisions_in(self._typed)
        if not sentences:
            return
        from ustht_tui.features.capture.prompt import Capture

        capture = Capture(self._call.session, conversation, self._event.conversation)
        capture.take(sentences, [hit.bare for hit in hits if hit.source == "mdbase"], last_heard)
        self._call.notices += capture.notices
        self._call.failure = capture.failure
        self._captured = capture.captured
        if capture.captured and self._event.can_tell:
            self.draft.add("hooks.captured", count=len(capture.captured))

    def _notify(self, code: str, **values: object) -> None:
        """Show the person a message."""
        from ustht_tui.messages import Message

        self._call.notices.append(Message(code, **values))


def _is_small_talk(call: Call, message: str) -> bool:
    """Whether the message is known to be only words such as "ok, go on", on which nothing can bear."""
    if not call.saved:
        return False
    filler = set(call.saved.filler)
    words = message.lower().translate(_PUNCTUATION).split()
    return all(word.rstrip(".") in filler for word in words)


def _says_allow(typed: str) -> bool:
    """Whether the message has `/ustht allow` as a command, and doesn't only mention it."""
    import re

    from ustht_tui.review.mdbase.requests import typed_commands

    commands = typed_commands(normalize("NFKC", typed))
    return any(re.match(r"(?ai)(?:guard\s+--)?allow\b(?!\s*[?吗])", command) for command in commands)


def _typed_part(message: str) -> str:
    from ustht_tui.text.typed import typed_part

    return typed_part(message)


def _ignoring_in(message: str) -> Ignoring | None:
    """What the message says about capture, or None if it doesn't name our skill at all."""
    folded = normalize("NFKC", message).casefold()
    if not any(name in folded for name in _SKILL_NAMES):
        return None
    from ustht_tui.text.ignoring import ignoring_in

    return ignoring_in(message)

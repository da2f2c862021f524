"""One event, in the project where its conversation began. Each event's handler is given a `Call`."""

from __future__ import annotations

import os
import time
from functools import cached_property

from ustht_tui import system
from ustht_tui.agents.event import HookEvent
from ustht_tui.config.user_folders import GLANCE, log_stem
from ustht_tui.features.conversations.origin import origin_of
from ustht_tui.hook import prepared
from ustht_tui.hook.prepared import Places, Prepared

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ustht_tui.config.settings import Settings
    from ustht_tui.features.conversations.conversation import Conversation
    from ustht_tui.features.recall.index import Index
    from ustht_tui.messages import Message
    from ustht_tui.session.session import Session


class Call:
    """`session` loads most of ustht. The rest needs none while the project is unchanged."""

    def __init__(
        self, event: HookEvent, given_folder: str | None, deliver: Callable[[str], None], part: int = 1
    ) -> None:
        self.began = time.time_ns()
        self.event = event
        self.part = part  # which of the event's hooks this is, where it has several
        self.subagent = event.subagent  # the one to be told; "" for the conversation's own agent
        self.notices: list[Message] = []  # for the person
        self.failure: Message | None = None  # for the doctor: something went wrong, but the call went on
        self.reply = ""  # as it was delivered
        self.is_stopped = False  # by a guard
        self._deliver = deliver
        known_origin = origin_of(event.conversation)
        self.is_first = known_origin is None  # no hook has seen this conversation yet
        self.origin = known_origin or _first_folder(event, given_folder)
        self._current = self.origin  # a tool may run in any folder, and its paths are absolute
        if not event.is_of_tool:
            self._current = system.real_path(event.folder or self.origin)
        self._loaded = prepared.load(self.origin, self._current)  # None if it is missing or outdated
        if self._loaded and self._loaded.places.store_left_out and event.kind == "start":
            self._loaded = None  # this agent may be one that runs the project's own hooks

    @property
    def is_prepared(self) -> bool:
        """Whether the project is unchanged since it was prepared, with rules or without."""
        return self._loaded is not None

    @property
    def saved(self) -> Prepared | None:
        """What was prepared, if it still holds and the project has rules."""
        if self._loaded and self._loaded.version:
            return self._loaded
        return None

    @cached_property
    def session(self) -> Session:
        """It leaves out a stranger's store, so no handler can tell that."""
        from ustht_tui.features.setup.strangers import screen_for_hook
        from ustht_tui.session.session import Session
        from ustht_tui.store.locate import working_start

        session = Session(working_start(self.origin, self._current))
        screen_for_hook(session, self.event.agent)
        return session

    @cached_property
    def places(self) -> Places:
        """Known also where there is no store."""
        if self.saved:
            return self.saved.places
        from ustht_tui.hook.prepare import places_of

        return places_of(self.session)

    @cached_property
    def settings(self) -> Settings:
        from pathlib import Path

        from ustht_tui.config.settings import Settings

        return Settings(Path(self.places.project), store_left_out=self.places.store_left_out)

    @property
    def index(self) -> Index:
        from pathlib import Path

        from ustht_tui.features.recall.index import Index

        return Index(self.settings, Path(self.places.state))

    def require_store(self) -> None:
        """Raise a Refusal unless the project has a store that is switched on."""
        if self.saved or self.session.rules_hold():
            return
        from ustht_tui.messages import Refusal

        raise Refusal("session.skill_off")

    def has_rules(self) -> bool:
        """Whether the project has a store that is switched on. Either answer is cheap the next time."""
        if self._loaded:
            return bool(self._loaded.version)
        if self.session.has_store and self.session.rules_hold():
            return True
        from ustht_tui.hook.prepare import prepare_without_rules

        prepare_without_rules(self.session, self.origin, self._current, self.began)
        return False

    @cached_property
    def prepared(self) -> Prepared:
        """The project's facts, worked out again if they are outdated. Call `require_store` first."""
        if self.saved:
            return self.saved
        from ustht_tui.hook.prepare import prepare

        return prepare(self.session, self.origin, self._current, self.began, self.notices)

    @property
    def transcript_with_marks(self) -> str | None:
        """The transcript, if only a mark in it tells of a compaction."""
        transcript = self.event.transcript
        if self.event.agent.hooks.compaction_mark and not self.subagent and os.path.isfile(transcript or ""):
            return transcript
        return None

    def was_compacted(self, conversation: Conversation) -> bool:
        """Whether the transcript has gained the mark of a compaction since the conversation's log last looked."""
        transcript = self.transcript_with_marks
        if not transcript:
            return False
        read_before = conversation.transcript_read
        conversation.transcript_read = os.path.getsize(transcript)
        return self.has_mark_after(read_before)

    def has_mark_after(self, read_before: int) -> bool:
        """Whether that mark follows these bytes of the transcript. With none, there is nothing to compare."""
        if not read_before:
            return False
        mark = self.event.agent.hooks.compaction_mark
        try:
            with open(self.event.transcript or "", "rb") as file:
                if read_before <= os.fstat(file.fileno()).st_size:  # otherwise it was rewritten
                    file.seek(read_before)
                return any(mark in line for line in file)
        except OSError:
            return False

    def note(self, kind: str, /, **values: object) -> None:
        """Put a happening on the conversation's timeline, if it has a log. No value may quote a prompt."""
        from ustht_tui.features.conversations.happenings import note_happening

        stem = log_stem(self.places.state, self.event.conversation, self.subagent)
        if os.path.exists(stem + GLANCE):
            note_happening(stem, kind, values)

    def send(self, for_agent: str, *, stopping: bool = False) -> None:
        """Deliver the reply, with the notices for the person. Nothing is delivered if both are empty."""
        lines = [notice.render(self.settings.language) for notice in dict.fromkeys(self.notices)]
        self.reply = self.event.reply(for_agent, "\n".join(lines), stopping=stopping)
        if self.reply:
            self._deliver(self.reply)
        self.is_stopped = stopping


def _first_folder(event: HookEvent, given: str | None) -> str:
    """Where a conversation that no hook has seen yet began. `-C` counts where the event's folder has no store."""
    first = system.real_path(event.project_folder or event.folder or given or ".")
    if not given:
        return first
    from ustht_tui.hook.prepare import has_store

    if has_store(first):
        return first
    return system.real_path(given)

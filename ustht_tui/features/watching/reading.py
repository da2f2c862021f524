"""Reading the conversations and one timeline, again and again. What hasn't changed is not read twice."""

import os
import time
from contextlib import suppress
from pathlib import Path

from ustht_tui.agents.registry import KNOWN_AGENTS
from ustht_tui.agents.transcripts.events import Event, Typed
from ustht_tui.agents.transcripts.listing import Listing, Summary
from ustht_tui.agents.transcripts.reader import LogReader
from ustht_tui.agents.transcripts.transcript import Transcript
from ustht_tui.config.user_folders import (
    CONVERSATION_PREFIX,
    HAPPENINGS,
    LOG_FOLDER,
    SUBAGENT_PREFIX,
    log_stem,
)
from ustht_tui.features.conversations.conversation import Conversation, ConversationLog
from ustht_tui.features.conversations.happenings import read_happenings
from ustht_tui.features.watching.roster import Listed, roster
from ustht_tui.features.watching.timeline import EARLIER, Moment, Remark, timeline
from ustht_tui.files.document import Signature
from ustht_tui.files.state import newest_first
from ustht_tui.messages import Message

_CHECKING_SECONDS = 0.15  # in one reading, of a long log


def stamp_of(path: str | Path) -> Signature | None:
    """The signature of a file, or of what a link leads to."""
    with suppress(OSError, ValueError):
        return Signature.of(os.stat(path))
    return None


def _reader_of(tool: str) -> LogReader | None:
    agent = KNOWN_AGENTS.get(tool)
    return agent.logs if agent else None


class RosterReader:
    """Lists the conversations that hooks heard in the project with this state folder."""

    def __init__(self, state: Path) -> None:
        self._folder = state / LOG_FOLDER
        self._listing = Listing([], lambda folder: True)  # a hook named each of its logs
        self._heard: dict[str, tuple[object, Conversation]] = {}  # by stem, with the log's stamp

    def read(self, past: list[Summary]) -> list[Listed]:
        """Those conversations, among the `past` ones that the agents' logs tell of."""
        heard = self._read_heard()
        summaries = list(past)
        for conversation in heard:
            summaries += self._summaries(conversation)
        return roster(heard, summaries)

    def _summaries(self, conversation: Conversation) -> list[Summary]:
        """That of a conversation's own log, and those of its subagents' that hooks heard."""
        reader = _reader_of(conversation.tool)
        if not (reader and conversation.transcript):
            return []
        logs = [Path(conversation.transcript)]
        if any(other.parent == conversation.id for _, other in self._heard.values()):
            logs += reader.subagent_logs(logs[0], conversation.id)
        return list(filter(None, (self._listing.summary(reader, log) for log in logs)))

    def _read_heard(self) -> list[Conversation]:
        earlier = self._heard
        self._heard = {}
        paths = [
            *newest_first(self._folder, CONVERSATION_PREFIX),
            *newest_first(self._folder, SUBAGENT_PREFIX),
        ]
        for stem in dict.fromkeys(os.path.splitext(path)[0] for path in paths):
            stamp = stamp_of(f"{stem}.jsonl")
            if stem in earlier and earlier[stem][0] == stamp:
                self._heard[stem] = earlier[stem]
            else:
                self._heard[stem] = (stamp, ConversationLog(stem).conversation)
        return [conversation for _, conversation in self._heard.values() if conversation.tool]


class TimelineReader:
    """Follows one conversation."""

    def __init__(self, state: Path, listed: Listed) -> None:
        self.key = listed.key
        self.log = listed.log
        self.unfolded: set[Typed] = set()
        self.wants_earlier = False  # at the next reading
        self._stem = log_stem(state, listed.root, listed.subagent)
        self._moments: list[Moment] = []
        self._made_from: object = None
        self._transcript: Transcript | None = None
        reader = _reader_of(listed.tool)
        if reader and listed.log:
            self._transcript = Transcript(reader, listed.log)

    @property
    def is_complete(self) -> bool:
        """False while a long log is still searched for `/ustht ignore`, which each reading takes further."""
        transcript = self._transcript
        return transcript is None or transcript.is_checked or transcript.problem is not None

    def read(self, listed: Listed) -> list[Moment]:
        """The timeline: the same list as before, unless something that it is made from has changed."""
        events = self._read_log()
        first = self._first_line(listed)
        made_from = (events, first, listed.heard, stamp_of(self._stem + HAPPENINGS), len(self.unfolded))
        if made_from == self._made_from:
            return self._moments
        self._made_from = made_from
        tellings = listed.heard.tellings if listed.heard else []
        moments = timeline(events, tellings, read_happenings(self._stem), self.unfolded)
        if first is EARLIER:  # or what hooks noted long before would stand there without its prompts
            began = next(filter(None, (getattr(event, "at", None) for event in events)), 0)
            moments = [moment for moment in moments if moment.at >= began]
        if first:
            moments = [first, *moments]
        self._moments = moments
        return moments

    def _read_log(self) -> list[Event]:
        transcript = self._transcript
        if transcript is None:
            return []
        transcript.follow()
        if self.wants_earlier:
            self.wants_earlier = False
            transcript.earlier()
        until = time.monotonic() + _CHECKING_SECONDS
        while not self.is_complete and time.monotonic() < until:
            transcript.check()
        return transcript.events

    def _first_line(self, listed: Listed) -> Remark | None:
        """The timeline's first line, if the agent's log is missing, unreadable or only partly read."""
        transcript = self._transcript
        if transcript is None:
            if listed.depth:
                return None
            return Remark(0, Message("watch.no_log"))
        is_new = listed.is_live and listed.heard and listed.heard.last_event in ("startup", "clear")
        if transcript.problem and not is_new:  # an agent begins its log at the first prompt
            return Remark(0, transcript.problem)
        if transcript.has_earlier:
            return EARLIER
        return None

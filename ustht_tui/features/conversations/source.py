"""The message that a thought came from, found again in the agents' logs by its time and its words."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from ustht_tui.agents.transcripts.events import Began, Called, Event, Hidden, Replied, Typed
from ustht_tui.agents.transcripts.log_file import LogFile
from ustht_tui.agents.transcripts.reader import LogReader
from ustht_tui.agents.transcripts.transcript import Transcript
from ustht_tui.features.capture.capture_log import gist_checksum
from ustht_tui.features.conversations.log import Heard
from ustht_tui.features.harvest.sources import Territory, find_logs
from ustht_tui.features.watching.sentences import sentences_of
from ustht_tui.store.entry import Entry
from ustht_tui.store.store import Store
from ustht_tui.text.display import letters_of
from ustht_tui.text.secrets import mask

_SLACK_SECONDS = 120  # between a message and its capture, either way
_DAY_SECONDS = 24 * 60 * 60
_MAX_PAGES = 32  # of one log
_REPLY_CHARACTERS = 1200
_ADDING = ("usthtadd", "writeraw")  # in a call's letters: our command or tool, or the skill's script


class Clue(NamedTuple):
    """What is known of where a thought was said."""

    text: str
    earliest: float
    latest: float
    tool: str | None = None
    gist: int | None = None  # the checksum of the words that were said, which an edit may have changed


class Source(NamedTuple):
    """Where a thought was said. Its texts are masked."""

    tool: str
    conversation: str
    at: float
    message: str
    before: str  # the end of what the agent last wrote before it, or ""


def clue_of(store: Store, entry: Entry, heard: Heard | None) -> Clue | None:
    """None for an entry that was imported, or has no date."""
    text = entry.original_text
    gist = heard.gist if heard else None
    if heard and heard.tool:
        return Clue(text, heard.at - _SLACK_SECONDS, heard.at + _SLACK_SECONDS, heard.tool, gist)
    if entry.marks.source:
        return None
    time = entry.time
    if not time:  # only its line in the inbox has one
        time = next((line.time for line in store.records(entry.date) if line.text in entry.wordings), None)
    try:
        start = datetime.fromisoformat(f"{entry.date} {(time or '00:00').zfill(5)}").timestamp()
    except (ValueError, OverflowError, OSError):
        return None
    if time:
        return Clue(text, start - _SLACK_SECONDS, start + 60 + _SLACK_SECONDS, gist=gist)
    return Clue(text, start, start + _DAY_SECONDS, gist=gist)


def find_source(territory: Territory, clue: Clue) -> Source | None:
    """The message that has the thought's words, or in answer to which the agent added it; of several, the nearest."""
    return find_source_in(find_logs(territory), territory, clue)


def find_source_in(logs: dict[Path, LogReader], territory: Territory, clue: Clue) -> Source | None:
    """As `find_source`, for a caller that has listed the logs."""
    found: list[Source] = []
    for path, reader in logs.items():
        if clue.tool in (None, reader.tool):
            with suppress(OSError):
                found += _in_log(territory, reader, path, clue)
    middle = (clue.earliest + clue.latest) / 2
    return min(found, key=lambda source: abs(source.at - middle), default=None)


def _in_log(territory: Territory, reader: LogReader, path: Path, clue: Clue) -> list[Source]:
    if path.stat().st_mtime < clue.earliest:
        return []
    began = next((event for event in LogFile(reader, path).beginning() if isinstance(event, Began)), None)
    if began is None or began.parent or (began.at or 0) > clue.latest:
        return []
    if not (reader.found_by_project or territory.holds(began.folder)):
        return []
    transcript = Transcript(reader, path)
    transcript.open_at(clue.latest)
    for _ in range(_MAX_PAGES):
        if not transcript.has_earlier or _reaches_back(transcript, clue):
            break
        transcript.earlier()
    while not transcript.check():
        pass
    return [
        Source(reader.tool, began.conversation, message.at or 0, message.text, _end_of(reply))
        for message, reply in _matches(transcript.events, clue)
    ]


def _reaches_back(transcript: Transcript, clue: Clue) -> bool:
    """Whether two messages from before the clue's time were read: an agent's `add` may answer the later of them."""
    messages = [event for event in transcript.events if isinstance(event, Typed | Hidden)]
    return sum((message.at or 0) < clue.earliest for message in messages) >= 2


def _matches(events: list[Event], clue: Clue) -> Iterator[tuple[Typed, str]]:
    """Each message that the thought may have come from, with the agent's last reply before it."""
    lines = [letters for letters in map(letters_of, mask(clue.text).splitlines()) if letters]
    reply = ""
    last: tuple[Typed, str] | None = None
    for event in events:
        if isinstance(event, Replied):
            reply = event.text
        elif isinstance(event, Hidden):
            last = None
            reply = ""
        elif isinstance(event, Typed):
            last = (event, reply)
        if not (last and lines and isinstance(event, Typed | Called)):
            continue
        if clue.earliest <= (event.at or 0) <= clue.latest:
            said = _words_of(event)
            if all(line in said for line in lines) or _has_gist(event, clue.gist):
                yield last


def _has_gist(event: Typed | Called, gist: int | None) -> bool:
    if gist is None or isinstance(event, Called):
        return False
    return any(gist_checksum(sentence.text) == gist for sentence in sentences_of(event.text))


def _words_of(event: Typed | Called) -> str:
    """The letters of a message, or of a call that adds a thought."""
    if isinstance(event, Typed):
        return letters_of(event.text)
    texts = [value for value in event.arguments.values() if isinstance(value, str | list)]
    letters = letters_of(" ".join([event.name, *map(str, texts)]))
    if any(sign in letters for sign in _ADDING):
        return letters
    return ""


def _end_of(reply: str) -> str:
    reply = reply.strip()
    if len(reply) <= _REPLY_CHARACTERS:
        return reply
    return "…" + reply[-_REPLY_CHARACTERS:]

"""Each time that the person typed a lasting decision, by the prompt hook's rule. Nothing else of a log is kept."""

import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ustht_tui.agents.transcripts.events import Began, Event, Forgot, Forked, Injected, Rewound, Typed
from ustht_tui.agents.transcripts.ignoring import ignoring_at
from ustht_tui.agents.transcripts.reader import LogReader
from ustht_tui.agents.transcripts.records import Logs
from ustht_tui.features.harvest.sources import Territory, find_logs
from ustht_tui.files.document import signature_of
from ustht_tui.messages import LANGUAGES, Message
from ustht_tui.session.session import Progress
from ustht_tui.text.decisions import decisions_in
from ustht_tui.text.ignoring import ignoring_in
from ustht_tui.text.secrets import mask
from ustht_tui.text.typed import OPENING, ends_of, lines_in_blocks, typed_part

_HALF_A_PAIR = re.compile("[\ud800-\udfff]")  # JSON can spell one, and no file can hold it
_END = 100_000  # the rule reads no further into a paste, and each copy of all of it could take megabytes
_MAX_MASKED = 40_000  # characters; in a longer message the rule leaves out a sentence with a secret


class Saying(NamedTuple):
    at: float
    text: str
    tool: str
    conversation: str
    turn: str
    told: tuple[str, ...]  # the lines that our hooks had given the agent, and that it still had


class Reading:
    """One pass over the project's logs. It touches no store, so it can run beside the app."""

    def __init__(self, territory: Territory, progress: Progress, since: float = 0) -> None:
        self.conversations = self.unknown = 0
        self._territory, self._since = territory, since
        sources = {path: source for path, source in find_logs(territory).items() if _written(path) >= since}
        logs = Logs(list(sources), lambda done, total: progress(Message("harvest.reading"), done, total))
        found: list[Saying] = []
        for path in logs:
            source, damaged, unknown = sources[path], logs.damaged, self.unknown
            said = self._read(source, source.events(logs.records(path)), _written(path))
            if said is None:
                logs.damaged, self.unknown = damaged, unknown
            found += said or ()
        self.sayings = [saying for saying in _once_each(found) if saying.at >= since]  # oldest first
        self.unknown += logs.damaged
        self.notices = logs.notices + [Message("harvest.unknown", count=self.unknown)] * bool(self.unknown)

    def _read(self, source: LogReader, events: Iterable[Event], written: float) -> list[Saying] | None:
        """None for another project's conversation."""
        said: list[tuple[int, Saying]] = []  # each with the number of its message
        conversation, told, ignoring, typed = None, tuple[str, ...](), False, 0
        for event in events:
            if isinstance(event, Began):
                if not (source.found_by_project or self._territory.holds(event.folder)):
                    return None
                self.conversations += conversation is None
                conversation = event.conversation
            elif isinstance(event, Forked):
                ignoring = ignoring_at(event) is not False
            elif isinstance(event, Typed):
                typed += 1
                message = ends_of(typed_part(event.text), _END)
                asked = ignoring_in(event.text)
                if asked.onward is not None:
                    ignoring = asked.onward
                while asked.last and said and said[-1][0] == typed - 1:
                    said.pop()
                for text in () if ignoring or asked.this else _decisions(message):
                    at = event.at or written
                    said.append((typed, Saying(at, text, source.tool, conversation or "", event.turn, told)))
            elif isinstance(event, Rewound):
                typed -= max(0, event.messages)
                while said and said[-1][0] > typed:
                    said.pop()
            elif isinstance(event, Injected):
                told = _after_telling(told, event.text)
            elif isinstance(event, Forgot):
                told = ()
            else:
                self.unknown += 1
        is_ours = source.found_by_project or conversation is not None
        return [saying for _, saying in said] if is_ours else []


def _written(path: Path) -> float:
    return found.modified_ns / 1e9 if (found := signature_of(path)) else 0


def _decisions(message: str) -> list[str]:
    message = _HALF_A_PAIR.sub("\ufffd", message)
    return list(map(sys.intern, decisions_in(mask(message) if len(message) < _MAX_MASKED else message)))


def _after_telling(told: tuple[str, ...], text: str) -> tuple[str, ...]:
    if OPENING not in text:
        return told
    retiring = {Message("hooks.retired").render(language) for language in LANGUAGES}
    lines, is_retired = dict.fromkeys(told), False
    for line in lines_in_blocks(text):
        if not line.lstrip().startswith("- "):
            is_retired = line in retiring
        elif is_retired:
            lines.pop(line, None)
        else:
            lines[sys.intern(line)] = None
    return tuple(lines)


def _once_each(sayings: list[Saying]) -> Iterator[Saying]:
    """A copy of a message has its turn or its time, and is never the earlier of the two."""
    seen: set[int] = set()
    for saying in sorted(sayings, key=lambda saying: saying.at):
        marks = {hash((saying.tool, saying.text, mark)) for mark in (saying.turn, saying.at) if mark}
        if seen.isdisjoint(marks):
            yield saying
        seen |= marks

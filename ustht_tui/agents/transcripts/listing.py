"""A project's conversations, past and present, from the two ends of each log."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ustht_tui.agents.registry import KNOWN_AGENTS
from ustht_tui.agents.transcripts.events import Began, Branched, Event, Forked, Typed
from ustht_tui.agents.transcripts.ignoring import ignoring_at
from ustht_tui.agents.transcripts.log_file import KIB, LogFile
from ustht_tui.agents.transcripts.reader import LogReader
from ustht_tui.agents.transcripts.shown import Shown, is_working_after
from ustht_tui.agents.transcripts.transcript import Transcript
from ustht_tui.files.document import signature_of
from ustht_tui.text.secrets import mask

_HEAD = 2048 * KIB  # in which the title is looked for
_TAILS = (64 * KIB, 1024 * KIB)
_TITLE_CHARACTERS = 200


class Summary(NamedTuple):
    """One conversation."""

    reader: LogReader
    path: Path
    id: str  # as its hooks know it
    parent: str  # of a subagent: the id of the conversation that started it, or "?"
    title: str  # the first message that may be shown, on one line; a subagent's role; or ""
    folder: str
    branch: str  # "" if the log doesn't say
    began_at: float | None
    modified_at: float
    is_working: bool  # its last turn has not ended, which is also so if the agent was killed

    @property
    def tool(self) -> str:
        return self.reader.tool

    def transcript(self) -> Transcript:
        return Transcript(self.reader, self.path)


class Listing:
    """Lists the conversations in or below `roots`. It remembers, so that only logs that changed are read again."""

    def __init__(self, roots: Sequence[Path], is_ours: Callable[[str], bool]) -> None:
        self._roots = roots
        self._is_ours = is_ours
        self._known: dict[Path, tuple[object, Summary | None]] = {}
        self._foreign: set[Path] = set()

    def conversations(self, since: float = 0) -> list[Summary]:
        """Those whose logs were written at `since` or later, with their subagents, the latest first."""
        found: list[Summary] = []
        for agent in KNOWN_AGENTS.values():
            if agent.logs:
                found += self._of_tool(agent.logs, since)
        return sorted(found, key=lambda summary: -summary.modified_at)

    def _of_tool(self, reader: LogReader, since: float) -> Iterator[Summary]:
        for path in reader.find(self._roots, self._is_ours):
            summary = self.summary(reader, path, since)
            if summary:
                yield summary
                for log in reader.subagent_logs(path, summary.id):
                    subagent = self.summary(reader, log)
                    if subagent:
                        yield subagent

    def summary(self, reader: LogReader, path: Path, since: float = 0) -> Summary | None:
        """One log's, or None if it is older than `since`, gone, or not of this project. Unchanged, it is not read."""
        if path in self._foreign:
            return None
        signature = signature_of(path)
        if not signature or signature.modified_ns / 1e9 < since or not path.is_file():
            return None
        known_signature, summary = self._known.get(path, (None, None))
        if signature != known_signature:
            log = LogFile(reader, path)
            with suppress(OSError):
                if summary is None or signature.size < _HEAD or not summary.title:
                    summary = self._from_head(log)
                if summary:
                    summary = _with_tail(summary, log, signature.size)
                    summary = summary._replace(modified_at=signature.modified_ns / 1e9)
            self._known[path] = (signature, summary)
        return summary

    def _from_head(self, log: LogFile) -> Summary | None:
        beginning = log.beginning()
        began = next((event for event in beginning if isinstance(event, Began)), None)
        if began is None:
            return None
        if not (log.reader.found_by_project or self._is_ours(began.folder)):
            self._foreign.add(log.path)
            return None
        title = began.role
        if not began.parent:
            title = _title(log, beginning)
        branch = _branch_after(beginning)
        return Summary(
            log.reader,
            log.path,
            began.conversation,
            began.parent,
            title,
            began.folder,
            branch,
            began.at,
            0,
            False,
        )


def _title(log: LogFile, beginning: list[Event]) -> str:
    """The first message that is more than a bare command. The next is read too, since it may take that one back."""
    forks = [event for event in beginning if isinstance(event, Forked)]
    shown = Shown(any(ignoring_at(fork) is not False for fork in forks))
    titles: list[str] = []
    for _, event in log.events(log.parser_at(0), 0, _HEAD):
        if isinstance(event, Typed):
            had_title = bool(titles)
            shown.add([event])
            titles = [message.text for message in shown.events if isinstance(message, Typed)]
            titles = [text for text in titles if not text.startswith("/") or " " in text.strip()]
            if had_title and titles:
                break
    if not titles:
        return ""
    return " ".join(mask(titles[0][:4000]).split())[:_TITLE_CHARACTERS]


def _with_tail(summary: Summary, log: LogFile, size: int) -> Summary:
    """The summary with what the log's end tells: the branch, and whether a turn is going on."""
    if not log.is_seekable:  # no agent writes to these any more
        return summary
    for length in _TAILS:
        start = max(0, size - length)
        parser = log.parser_at(0)
        if start:
            parser = log.parser_after_gap()
        events = [event for _, event in log.events(parser, start, size)]
        is_working = is_working_after(events)
        if is_working is not None or start == 0:
            break
    return summary._replace(branch=_branch_after(events) or summary.branch, is_working=bool(is_working))


def _branch_after(events: list[Event]) -> str:
    return next((event.branch for event in reversed(events) if isinstance(event, Branched)), "")

"""What guards would have stopped in the project's past conversations. Nothing of those is stored."""

from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from ustht_tui import system
from ustht_tui.agents.registry import title_of
from ustht_tui.agents.transcripts.events import Called
from ustht_tui.agents.transcripts.listing import Listing, Summary
from ustht_tui.features.guards.attempt import Attempt
from ustht_tui.features.guards.check import breach, is_done_after
from ustht_tui.features.guards.past_files import PastFiles
from ustht_tui.features.harvest.sources import Territory
from ustht_tui.messages import Message
from ustht_tui.session.location import Location
from ustht_tui.session.session import Progress
from ustht_tui.text.guard import Guard
from ustht_tui.text.secrets import mask
from ustht_tui.text.times import iso_time, short_when

MAX_CONVERSATIONS = 50  # the latest, each with its subagents
_MAX_PAGES = 32  # from the end of each log, of about a mebibyte
_LISTED = 10
_SHOWN_CHARACTERS = 200


class Hit(NamedTuple):
    """A call that a guard would have stopped."""

    at: float
    tool: str
    what: str  # its command or path, on one line, with secrets masked
    guard: Guard

    @property
    def call(self) -> tuple[float, str, str]:
        """What the hits of several guards on one call have in common."""
        return (self.at, self.tool, self.what)


class Trial(NamedTuple):
    """The outcome of trying guards on the past."""

    conversations: int
    hits: list[Hit]  # the latest first
    problems: list[Message]  # of logs that couldn't be read

    def of(self, guard: Guard) -> "Trial":
        """The part that is one guard's."""
        return self._replace(hits=[hit for hit in self.hits if hit.guard == guard])

    def summary(self) -> Message:
        if not self.conversations:
            return Message("offers.no_past")
        if not self.hits:
            return Message("offers.past_none", count=self.conversations)
        calls = Message("offers.calls", count=len({hit.call for hit in self.hits}))
        return Message("offers.past_some", calls=calls, count=self.conversations)

    def lines(self) -> list[Message | str]:
        """The latest calls, and what is missing from the list."""
        calls = list(dict.fromkeys(hit.call for hit in self.hits))
        lines: list[Message | str] = []
        for at, tool, what in calls[:_LISTED]:
            lines.append(f"  {short_when(at)}  {title_of(tool)}  {what}")
        if len(calls) > _LISTED:
            lines.append(Message("offers.past_more", count=len(calls) - _LISTED))
        return [*lines, *self.problems]

    def to_json(self) -> dict[str, Any]:
        stopped = [
            {
                "at": iso_time(hit.at),
                "tool": hit.tool,
                "what": hit.what,
                "pattern": hit.guard.pattern,
            }
            for hit in self.hits
        ]
        return {"conversations": self.conversations, "stopped": stopped, "problems": self.problems}


def try_on_past(
    location: Location, guards: Sequence[Guard], scope: Sequence[str], progress: Progress
) -> Trial:
    """Replay the calls of the latest conversations, but for what `/ustht ignore` covers. `progress` may raise."""
    territory = Territory(location)
    logs = _latest(Listing(territory.roots, territory.holds).conversations())
    hits: dict[Hit, None] = {}  # a fork's log repeats its parent's calls
    problems = []
    for done, log in enumerate(logs):
        report = partial(progress, Message("offers.trying"), done, len(logs))
        report()
        transcript = log.transcript()
        transcript.follow()
        for _ in range(_MAX_PAGES):
            if transcript.has_earlier:
                report()
                transcript.earlier()
        while not (transcript.problem or transcript.check()):
            report()
        if transcript.problem:
            problems.append(transcript.problem)
        calls = [event for event in transcript.events if isinstance(event, Called)]
        for hit in _replay(log, calls, guards, scope, territory.roots):
            report()
            hits[hit] = None
    count = sum(not log.parent for log in logs)
    return Trial(count, sorted(hits, key=lambda hit: -hit.at), problems)


def _latest(logs: list[Summary]) -> list[Summary]:
    own = [log for log in logs if not log.parent][:MAX_CONVERSATIONS]
    ids = {log.id for log in own}
    return [*own, *(log for log in logs if log.parent in ids)]


def _replay(
    log: Summary, calls: list[Called], guards: Sequence[Guard], scope: Sequence[str], roots: Sequence[Path]
) -> Iterator[Hit]:
    """The stops in one conversation."""
    files = PastFiles(log.began_at or log.modified_at)
    compares_text = any(guard.kind == "text" for guard in guards)
    is_done: dict[Guard, bool | None] = dict.fromkeys(guards)
    reminded = set()
    for called in calls:
        attempt = Attempt(called.call, partial(_in_project, roots), files.text_of)
        for guard in guards:
            what = breach(guard, attempt, scope, is_done[guard])
            if guard.kind == "needs":
                is_done[guard] = is_done_after(guard, attempt, scope, is_done[guard])
            if not what or guard in reminded:
                continue
            if guard.remind:
                reminded.add(guard)
            shown = " ".join(mask(what).split())[:_SHOWN_CHARACTERS]
            yield Hit(called.at or log.modified_at, log.tool, shown, guard)
        if compares_text:
            files.note(attempt.edits)


def _in_project(roots: Sequence[Path], path: str) -> str | None:
    """A path as globs spell it. A worktree may lie inside the project, so the deepest root counts."""
    if "\0" in path:
        return None
    real = Path(system.real_path(path))
    holding = [root for root in roots if root in real.parents]
    if not holding:
        return None
    return real.relative_to(max(holding, key=lambda root: len(root.parts))).as_posix()

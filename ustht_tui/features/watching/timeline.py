"""A conversation's timeline: what the person typed, from the agent's log, among what our hooks did."""

import os
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ustht_tui.agents.tool_call import Write
from ustht_tui.agents.transcripts.events import (
    Assigned,
    Called,
    Event,
    Forgot,
    Hidden,
    Injected,
    Replied,
    Typed,
)
from ustht_tui.features.conversations.conversation import Telling
from ustht_tui.features.conversations.happenings import Happening
from ustht_tui.features.watching.sentences import Sentence, sentences_of
from ustht_tui.messages import LANGUAGES, Message
from ustht_tui.text.secrets import has_mask
from ustht_tui.text.typed import lines_in_blocks

_MARKDOWN = (".md", ".mdc")
_SAME_PROMPT_SECONDS = 10  # between a hook's call and the agent's own record of that prompt
_SAME_CALL_SECONDS = 3
_SAME_COMPACTION_SECONDS = 120
_UNFOLDED = 4  # sentences at each end of a long message


class Kind(NamedTuple):
    """How one kind of happening is shown. Its message gets the happening's values."""

    sign: str
    style: str
    code: str


# By the name that `Call.note` was given. Enter goes to the entry of a value `id`.
KINDS = {
    "compacted": Kind("≡", "muted", "watch.compacted"),
    "failed": Kind("✗", "error", "watch.failed"),
    "stopped": Kind("■", "error", "watch.stopped"),
    "let_through": Kind("□", "warning", "watch.let_through"),
}
# The headings in a telling, each with the reason that it stands for.
_REASONS = {
    "hooks.in_force": "watch.for_brief",
    "room.continued": "watch.for_brief",
    "hooks.newly_in_force": "watch.for_news",
    "hooks.retired": "watch.for_retired",
    "shaping.for_named_files": "watch.for_files",
    "events.for_this_file": "watch.for_files",
    "hooks.bearing": "watch.for_prompt",
}


class Said(NamedTuple):
    """One sentence that the person typed."""

    at: float
    message: Typed
    number: int  # in its message, from 0
    sentence: Sentence
    reply_before: str  # the last that the agent had written

    @property
    def hides_secret(self) -> bool:
        return has_mask(self.sentence.text)


class Folded(NamedTuple):
    """The middle of a long message."""

    at: float
    message: Typed
    number: int  # of its first sentence
    size: int


class Wrote(NamedTuple):
    """A call that writes a markdown file, which may be a memory or instructions. It may have been refused."""

    at: float
    write: Write


class Told(NamedTuple):
    at: float
    telling: Telling

    @property
    def lines(self) -> list[str]:
        return lines_in_blocks(self.telling.text)

    @property
    def items(self) -> list[str]:
        """The entries that it lists."""
        return [line.removeprefix("- ") for line in self.lines if line.startswith("- ")]

    @property
    def reasons(self) -> list[Message]:
        """Why it was told."""
        lines = set(self.lines)
        codes = [
            reason
            for heading, reason in _REASONS.items()
            if any(Message(heading).render(language) in lines for language in LANGUAGES)
        ]
        return [Message(code) for code in dict.fromkeys(codes or ["watch.for_brief"])]


class Noted(NamedTuple):
    at: float
    happening: Happening

    @property
    def kind(self) -> Kind:
        return KINDS[self.happening.kind]


class Remark(NamedTuple):
    """A line with nothing to act on: a hidden message, a subagent's task, or why the log can't be read."""

    at: float
    message: Message


Moment = Said | Folded | Told | Wrote | Noted | Remark
EARLIER = Remark(0, Message("watch.earlier"))


def timeline(
    events: Sequence[Event],
    tellings: Sequence[Telling],
    happenings: Sequence[Happening],
    unfolded: Container[Typed],
) -> list[Moment]:
    """The events of an agent's log and what our hooks noted, the oldest first."""
    logged = list(_in_log(events, unfolded))
    told_since = min((telling.at for telling in tellings), default=float("inf")) - _SAME_PROMPT_SECONDS
    compactions = [each.at for each in happenings if each.kind == "compacted"]
    moments: list[Moment] = []
    for moment in logged:  # where both logs have a thing, ours knows more of it
        if isinstance(moment, Told) and moment.at > told_since:
            continue
        if isinstance(moment, Noted) and _is_among(moment, compactions):
            continue
        if isinstance(moment, Wrote) and _was_stopped(moment, happenings):
            continue
        moments.append(moment)
    prompts = [moment.at for moment in logged if isinstance(moment, Said)]
    moments += [Told(_after_its_prompt(telling, prompts), telling) for telling in tellings]
    messages = [event for event in events if isinstance(event, Typed | Hidden)]
    moments += [Noted(each.at, _as_shown(each, messages)) for each in happenings if each.kind in KINDS]
    moments.sort(key=lambda moment: moment.at)
    return [moment for moment in moments if not isinstance(moment, Told) or moment.items]


def _is_among(compaction: Noted, times: Sequence[float]) -> bool:
    return any(abs(compaction.at - at) < _SAME_COMPACTION_SECONDS for at in times)


def _as_shown(happening: Happening, messages: Sequence[Typed | Hidden]) -> Happening:
    """A guard's stop without its command or path, if that was in answer to a hidden message."""
    earlier = (message for message in reversed(messages) if (message.at or 0) <= happening.at)
    if "what" in happening.values and isinstance(next(earlier, None), Hidden):
        return Happening(happening.at, happening.kind, {**happening.values, "what": "…"})
    return happening


def _was_stopped(wrote: Wrote, happenings: Sequence[Happening]) -> bool:
    name = os.path.basename(wrote.write.path)
    stops = (each for each in happenings if each.kind == "stopped" and name in str(each.values.get("what")))
    return any(abs(stop.at - wrote.at) < _SAME_CALL_SECONDS for stop in stops)


def _is_markdown(path: str) -> bool:
    return path.isprintable() and path.lower().endswith(_MARKDOWN)


def _in_log(events: Sequence[Event], unfolded: Container[Typed]) -> Iterator[Moment]:
    """What the timeline shows of an agent's log. An event without a time gets that of the one before."""
    times = [getattr(event, "at", None) for event in events]
    at: float = next(filter(None, times), 0)
    reply = ""
    for event, own_time in zip(events, times, strict=True):
        at = own_time or at
        if isinstance(event, Typed):
            yield from _sentences(at, event, reply, is_unfolded=event in unfolded)
        elif isinstance(event, Replied):
            reply = event.text
        elif isinstance(event, Hidden):
            reply = ""
            yield Remark(at, Message("watch.unchecked" if event.is_unchecked else "watch.hidden"))
        elif isinstance(event, Assigned):
            yield Remark(at, Message("watch.task", what=event.text))
        elif isinstance(event, Injected):
            yield Told(at, Telling(at, "", 0, [], event.text))
        elif isinstance(event, Forgot) and not event.by_resuming:
            yield Noted(at, Happening(at, "compacted", {}))
        elif isinstance(event, Called) and ".md" in str(event.arguments).lower():
            # Looking for ".md" first spares parsing the other calls.
            yield from (Wrote(at, write) for write in event.call.writes if _is_markdown(write.path))


@lru_cache(maxsize=4096)
def _cut(message: str) -> list[Sentence]:
    return sentences_of(message)


def _sentences(at: float, message: Typed, reply: str, *, is_unfolded: bool) -> Iterator[Moment]:
    """A message's sentences. Of a long one, only its ends and its likely decisions, unless it is unfolded."""
    found = _cut(message.text)
    is_whole = is_unfolded or len(found) <= 3 * _UNFOLDED
    folded = 0
    for number, sentence in enumerate(found):
        is_in_middle = _UNFOLDED <= number < len(found) - _UNFOLDED
        if is_in_middle and not (is_whole or sentence.is_likely):
            folded += 1
            continue
        if folded:
            yield Folded(at, message, number - folded, folded)
            folded = 0
        yield Said(at, message, number, sentence, reply)


def _after_its_prompt(telling: Telling, prompts: Sequence[float]) -> float:
    """When to show a telling. Some agents log a prompt only after its hook has answered it."""
    if telling.occasion != "prompt" or not prompts:
        return telling.at
    nearest = min(prompts, key=lambda at: abs(at - telling.at))
    if nearest - telling.at > _SAME_PROMPT_SECONDS:
        return telling.at
    return max(nearest, telling.at)

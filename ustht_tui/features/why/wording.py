"""Answers as lines of text, which the command prints and the app shows."""

import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from ustht_tui.features.conversations.draft import key_of
from ustht_tui.features.conversations.usage import RECALLED, TOLD, Usage
from ustht_tui.features.doctor.clashes import Statement
from ustht_tui.features.why.answers import Answer, How
from ustht_tui.files.diff import short_place
from ustht_tui.messages import Message
from ustht_tui.text.times import short_when

LABELS: dict[How, str] = {
    "start": "why.start",
    "file": "why.file",
    "on-demand": "why.on_demand",
    "never": "why.never",
}


class Said(NamedTuple):
    """One line of an answer. The first has the delivery as its role."""

    role: How | Literal["reason", "warning", "mend", "time"]
    message: Message


def lines_of(
    id: str, answers: Sequence[Answer], usage: Usage, contrary: Mapping[str, Statement], folder: Path
) -> Iterator[Said]:
    """The lines for one thought. Agents that get it alike share theirs. `contrary` has a line for some tools."""
    groups: dict[tuple[object, ...], list[Answer]] = {}
    for answer in answers:
        groups.setdefault((answer.delivery, answer.reason, answer.mend, answer.notes), []).append(answer)
    for group in groups.values():
        first = group[0]
        titles = ", ".join(answer.agent.title for answer in group)
        yield Said(first.delivery, Message("why.head", titles=titles, how=Message(LABELS[first.delivery])))
        for message in (first.reason, *first.notes):
            if message != first.mend:  # what stops a hook is said in one sentence with its mend
                yield Said("reason", message)
        yield from _contrary_lines(group, contrary, folder)
        yield from _times(key_of(id), group, usage)
        if first.mend:
            yield Said("mend", Message("why.mend", step=first.mend))


def _contrary_lines(group: list[Answer], contrary: Mapping[str, Statement], folder: Path) -> Iterator[Said]:
    titles: dict[tuple[str, str], list[str]] = {}
    for answer in group:
        line = contrary.get(answer.agent.name)
        if line:
            titles.setdefault((short_place(line.path, line.line, folder), line.text), []).append(
                answer.agent.title
            )
    for (where, text), names in titles.items():
        yield Said("warning", Message("why.says_otherwise", place=where, titles=", ".join(names), text=text))


def _times(key: str, group: list[Answer], usage: Usage) -> Iterator[Said]:
    """When each agent was last told the entry and last recalled it, or that none is known to have been."""
    is_known = False
    for answer in group:
        for how, code in ((TOLD, "why.last_told"), (RECALLED, "why.last_recalled")):
            at = usage.get((how, answer.agent.name, key))
            if at:
                is_known = True
                yield Said("time", Message(code, title=answer.agent.title, when=short_when(at)))
    if not is_known and group[0].delivery in ("start", "on-demand"):
        yield Said("time", Message("why.not_told"))


def day_of(seconds: float | None) -> str:
    """A time as its date, or a dash for none."""
    if not seconds:
        return "-"
    return time.strftime("%Y-%m-%d", time.localtime(seconds))

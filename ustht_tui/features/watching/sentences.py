"""Cutting a message that the person typed into the sentences that they can capture."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ustht_tui.text.decisions import decisions_in
from ustht_tui.text.gist import gist
from ustht_tui.text.markdown import BULLET
from ustht_tui.text.sentences import sentences

_OTHER_STOPS = re.compile(r"(?<=[।؟۔։።။])\s*")  # of Indic, Arabic, Armenian, Ethiopic and Burmese script


class Sentence(NamedTuple):
    text: str
    is_likely: bool  # it looks like a lasting decision


def sentences_of(message: str) -> list[Sentence]:
    """All of a message, in order. A likely decision is cut as the prompt hook would capture it."""
    found: list[Sentence] = []
    rest = message
    for decision in decisions_in(message):
        before, matched, after = rest.partition(decision)
        if matched:  # a lead-in with some of its items stands nowhere in just those words
            found += _plain(before)
            rest = after
        found.append(Sentence(decision, is_likely=True))
    return [*found, *_plain(rest)]


def _plain(text: str) -> Iterator[Sentence]:
    for line in text.splitlines():
        line = line.strip()
        bullet = BULLET.match(line)
        if bullet:
            line = line[bullet.end() :]
        for sentence in sentences(line):
            for part in _OTHER_STOPS.split(sentence):
                if gist(part):
                    yield Sentence(part.strip(), is_likely=False)

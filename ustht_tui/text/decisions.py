"""The parts of a typed message that state something lasting, as against the task at hand.

It goes by cue words, so it errs both ways; docs/reference/accuracy.md says how often.
A part is taken with all that limits it or turns it round, or not at all.
"""

from collections.abc import Iterator
from typing import NamedTuple

from ustht_tui.text.decision_cues import Wording, is_japanese_or_korean
from ustht_tui.text.gist import gist
from ustht_tui.text.outline import EDGE, Line, outline
from ustht_tui.text.secrets import find_secrets, is_withheld, may_hold_password
from ustht_tui.text.sentences import EXCEPTION, sentences
from ustht_tui.text.typed import ends_of, typed_part

_MIN_SENTENCE = 9  # bytes
_MAX_SENTENCE = 400
_MAX_LIST = 1500
_LONG_MESSAGE = 1500  # a longer one is mostly pasted, and only strong cues count in it
_MAX_GUESSES = 10  # in a long message, besides what was asked for
_SEVERAL = 2  # rules that, if they are a quarter of a message, make fainter cues count in it


class _Found(NamedTuple):
    text: str
    asked: bool = False  # the person said to remember it


def decisions_in(message: str) -> list[str]:
    """The lasting decisions, word for word and in order. A list comes with its lead-in, on several lines.

    What follows "Remember:" or "记住" always counts. Nothing with a secret or invisible text does.
    """
    message = typed_part(message)
    is_long = len(message) > _LONG_MESSAGE
    ends = ends_of(message, EDGE)
    reader = _Reader(weak_too=not is_long, in_chinese=not is_japanese_or_korean(ends))
    lines = outline(message, reader.stands_alone)
    found = reader.read(lines)
    if reader.was_declined:
        return []
    if not is_long and reader.rules_seen >= max(_SEVERAL, reader.sentences_seen / 4):
        reader.faint_too = True
        found = reader.read(lines)
    if is_long:
        guesses = [each for each in found if not each.asked]
        surplus = set(guesses[_MAX_GUESSES:])
        found = [each for each in found if each not in surplus]
    return _without_withheld(list(dict.fromkeys(each.text for each in found)), ends)


def _without_withheld(texts: list[str], message: str) -> list[str]:
    """Drop what may hold a secret, also one that only another part of the message gives away."""
    if not texts:
        return []
    secrets = {message[secret.start : secret.end] for secret in find_secrets(message)}
    safe = [text for text in texts if not (is_withheld(text) or may_hold_password(text))]
    return [text for text in safe if not any(map(text.__contains__, secrets))]


class _Reader:
    """Picks the decisions from the outline of one message."""

    def __init__(self, *, weak_too: bool, in_chinese: bool) -> None:
        self.weak_too = weak_too
        self.faint_too = False
        self.in_chinese = in_chinese
        self.sentences_seen = 0
        self.rules_seen = 0
        self.was_declined = False

    def stands_alone(self, text: str) -> bool:
        """Whether a line has a cue of its own, and so doesn't continue the one before."""
        wording = Wording(text[:_MAX_SENTENCE], in_chinese=self.in_chinese)
        return wording.is_strong() or wording.is_weak() or wording.asks()

    def read(self, lines: list[Line]) -> list[_Found]:
        """The decisions in these lines and in the lists under them, but none from before a retraction."""
        found: list[_Found] = []
        for line in lines:
            if line.is_unread:
                continue
            wordings = self._wordings(line)
            if any(wording.declines_all() for wording in wordings):
                self.was_declined = True
            lead_in = None
            if line.children or line.has_colon:
                lead_in = wordings.pop()
            self.sentences_seen += len(wordings)
            for wording in wordings:
                if wording.retracts() and not line.is_pasted:
                    found.clear()
                    if wording.retracts_itself():
                        continue
                if self._is_asked(line, wording) and gist(wording.sentence):
                    found.append(_Found(wording.without_task(), asked=True))
                elif self._is_lasting(line, wording) and gist(wording.sentence):
                    self.rules_seen += 1
                    if self.faint_too or len(gist(wording.sentence).encode()) >= _MIN_SENTENCE:
                        found.append(_Found(wording.without_task()))
            if lead_in and lead_in.retracts():
                found.clear()
            if any(map(self._retracts, line.descendants())):
                found.clear()
            elif lead_in and line.children:
                found += self._read_list(line, lead_in)
        return found

    def _wordings(self, line: Line) -> list[Wording]:
        """The sentences of a line. One that names an exception is joined to the one before, which may be its rule."""
        wordings: list[Wording] = []
        for text in sentences(line.text):
            wording = Wording(text, in_chinese=self.in_chinese)
            is_exception = wording.names_exception() and not (wording.is_strong() or wording.asks())
            if is_exception and wordings and len(wordings[-1].sentence) <= _MAX_SENTENCE:
                earlier = wordings.pop().sentence
                space = " " if earlier[-1].isascii() else ""
                wording = Wording(earlier + space + text, in_chinese=self.in_chinese)
            wordings.append(wording)
        return wordings

    def _retracts(self, line: Line) -> bool:
        """Whether a typed line takes back what was said before."""
        return not line.is_pasted and any(wording.retracts() for wording in self._wordings(line))

    def _read_list(self, line: Line, lead_in: Wording) -> Iterator[_Found]:
        """The decisions in a list. A lead-in that is one takes its whole list; any other takes the items that are."""
        if lead_in.declines() or lead_in.is_question():
            return
        opening = lead_in.without_task()
        is_readable = not any(each.is_unread for each in line.descendants())
        if self._is_asked(line, lead_in) and is_readable:
            yield from _asked_list(line, opening)
            return
        picked = [(child, self.read([child])) for child in line.children]
        inner = [each for _, found in picked for each in found]
        whole = _with_list(opening, line)
        is_typed = is_readable and not any(each.is_pasted for each in line.descendants())
        is_declined = any(Wording(each.text).declines() for each in line.descendants())
        is_decision = self._is_lasting(line, lead_in) or (inner and lead_in.names_rules())
        if is_decision and is_typed and not is_declined and len(whole) <= _MAX_LIST:
            yield _Found(whole)
        elif inner:
            text = _with_items(opening, line, picked)
            asked = any(each.asked for each in inner)
            if asked or len(text) <= _MAX_LIST:
                yield _Found(text, asked)

    def _is_asked(self, line: Line, wording: Wording) -> bool:
        """Whether the person asks for this sentence to be remembered."""
        return wording.asks() and not (line.starts_pasted or wording.is_question() or wording.declines())

    def _is_lasting(self, line: Line, wording: Wording) -> bool:
        """Whether a typed sentence has a cue that is strong enough for this message."""
        if line.is_pasted or len(wording.sentence) > _MAX_SENTENCE:
            return False
        if wording.is_question() or wording.declines():
            return False
        if wording.is_strong() or (self.weak_too and wording.is_weak()):
            return True
        return self.faint_too and not line.children and wording.fits_among_rules()


def _asked_list(line: Line, opening: str) -> Iterator[_Found]:
    """The decisions in a list that was asked for. Under a bare "Remember:", each item is one of its own."""
    if gist(opening) or any(EXCEPTION.match(child.text) for child in line.children):
        yield _Found(_with_list(opening, line), asked=True)
        return
    for child in line.children:
        if child.children or not child.has_colon:
            yield _Found(_with_list(child.text, child), asked=True)


def _with_list(opening: str, line: Line) -> str:
    """The opening, and under it all that the line leads into."""
    return "\n".join([opening, *(_margin(each, line) + each.text for each in line.descendants())])


def _with_items(opening: str, line: Line, picked: list[tuple[Line, list[_Found]]]) -> str:
    """The opening, and under it the decisions in its list, with any exception to them."""
    rows = [opening]
    for child, found in picked:
        margin = _margin(child, line)
        texts = [each.text for each in found]
        if EXCEPTION.match(child.text):
            texts = [_with_list(child.text, child)]
        if texts:
            under = "\n" + " " * (len(margin) - len(margin.lstrip()))
            rows.append(margin + " ".join(texts).replace("\n", under))
    return "\n".join(rows)


def _margin(line: Line, lead_in: Line) -> str:
    """The indentation and list mark of a line, as seen from its lead-in."""
    indent = " " * min(max(line.indent - lead_in.indent, 0), 40)
    return indent + line.bullet.lstrip()

"""Whether two texts are the same wording, however each is typed or formatted."""

import unicodedata
from collections.abc import Iterable

from ustht_tui.text.judging.literals import lower_prose
from ustht_tui.text.markup import code_spans, link_targets, without_markup
from ustht_tui.text.patterns import regex

_OTHER_WIDTH = regex("[\uff01-\uffee]")
_WIDTHS = {chr(point): unicodedata.normalize("NFKC", chr(point)) for point in range(0xFF01, 0xFFEF)}
# A space means nothing beside Chinese or a comma, but "1, 500" is not "1,500".
_IDLE_SPACE = regex(
    r" (?:(?=[^\x00-\u2fff\uac00-\ud7af]|[,;])|(?<=[^\x00-\u2fff\uac00-\ud7af] )|(?<=[,;] )(?!\d))"
)
_ENDS_IN_ARGUMENT = regex(r"(?:\bcd|\badd|\bbuild|\binstall|-\w+) \.\.?$|/\.+$")


def identity_key(text: str) -> str:
    """A form that is equal for texts that differ only in width, spacing, closing punctuation and plain words' case.

    Stored keys are made from it, so it never changes, and markup counts in it. To compare texts, use `same_wording`.
    """
    if not text.isascii():  # not NFKC, which would make 10² into 102
        text = unicodedata.normalize("NFC", _OTHER_WIDTH.sub(lambda match: _WIDTHS[match[0]], text))
    spaced = " ".join(lower_prose(text).split())
    key = spaced.rstrip(".,;:!?。、… ")
    ends_in_argument = spaced.endswith((" .", "..", "/.")) and _ENDS_IN_ARGUMENT.search(spaced[-24:])
    if not key or ends_in_argument:  # the dot of `git add .` is no punctuation
        key = spaced
    return _IDLE_SPACE.sub("", key)


def wording_key(text: str) -> str:
    """The identity key of a text without its markup, by which its copies can be looked up. It is never stored."""
    return identity_key(without_markup(text))


def same_wording(a: str, b: str) -> bool:
    """Whether two texts are identical but for emphasis, links and code marks.

    What both mark must agree: code in its case, and links in where they lead.
    """
    if identity_key(a) == identity_key(b):
        return True
    if wording_key(a) != wording_key(b):
        return False
    links = link_targets(a)
    other_links = link_targets(b)
    if links - other_links and other_links - links:
        return False
    code = code_spans(a)
    other_code = code_spans(b)
    unmatched = {span.lower() for span in code - other_code}
    return not any(span.lower() in unmatched for span in other_code - code)


class Wordings:
    """A set of texts, which holds a text if it has one with the same wording."""

    def __init__(self, texts: Iterable[str] = ()) -> None:
        self._by_key: dict[str, list[str]] = {}
        for text in texts:
            self.add(text)

    def add(self, text: str) -> None:
        self._by_key.setdefault(wording_key(text), []).append(text)

    def __contains__(self, text: str) -> bool:
        return any(same_wording(text, other) for other in self._by_key.get(wording_key(text), ()))

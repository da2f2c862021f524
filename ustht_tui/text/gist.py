"""What is left of a decision without the words that announce it."""

import re
from unicodedata import normalize

from ustht_tui.text.patterns import regex

_LEAD_IN = regex(
    r"^(?:please|and|also|remember(?: this| that)?|from now on|going forward"
    r"|[请請]|[记記]住|[以今][后後]|[从從][现現]在[起开開]始?|\W)+",
    re.IGNORECASE,
)
_CAPITALISED = regex(r"(?<![\w-])[A-Z][a-z]*\b", re.ASCII)


def gist(text: str) -> str:
    """A sentence without its lead-in, capitals and closing mark. `-d` and `-D` stay apart."""
    plain = _CAPITALISED.sub(lambda word: word[0].lower(), normalize("NFKC", text))
    return " ".join(_LEAD_IN.sub("", plain).rstrip(".!。 ").split())

"""What is left of a decision without the words that announce it."""

import re
from unicodedata import normalize

_LEAD_IN = re.compile(
    r"^(?:please|and|also|remember(?: this| that)?|from now on|going forward"
    r"|[请請]|[记記]住|[以今][后後]|[从從][现現]在[起开開]始?|\W)+",
    re.IGNORECASE,
)
_CAPITALISED = re.compile(r"(?<![\w-])[A-Z][a-z]*\b", re.ASCII)


def gist(text: str) -> str:
    """The same for a sentence with and without its lead-in, capitals and closing mark. `-d` isn't `-D`."""
    plain = _CAPITALISED.sub(lambda word: word[0].lower(), normalize("NFKC", text))
    return " ".join(_LEAD_IN.sub("", plain).rstrip(".!。 ").split())

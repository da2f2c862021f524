"""What is left of a decision without the words that announce it."""

import re

from ustht_tui.text.display import fold

_LEAD_IN = re.compile(
    r"^(?:please|and|also|remember(?: this| that)?|from now on|going forward|请|记住|以后|今后|从现在[起开]始?|\W)+"
)


def gist(text: str) -> str:
    """The same for a sentence with and without its lead-in, capitals and closing mark."""
    return " ".join(_LEAD_IN.sub("", fold(text)).rstrip(".!。！ ").split())

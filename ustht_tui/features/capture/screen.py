"""A quick test that rules out most messages before the patterns for decisions are compiled.

Every cue in `text/decision_cues.py` that can make a sentence count contains one of the fragments here.
"""

import re
from unicodedata import normalize

# In text that is only lower-case words, with a space on both sides of each.
_ENGLISH = (
    " remember", " always ", " never ", " from now ", " from here ", " forward", " future ", " rule ", " mind ",
    " of truth", " whenever ", " every ", " each ", " any time ", " anytime ", " prefer ", " decided ", " agreed ",
    " settled ", " convention ", " policy ", " should", " must", " do n", " don t ", " dont ", " donot ", " won",
    " stop ", " avoid ", " not to ", " no need ", " stick ", " use ", " using ", " want ", " instead ",
)  # fmt: skip
_CHINESE = frozenset("记后从永始律禁每定说必不别统用都所尽优随作基默" "記後從說別統儘盡優隨")  # fmt: skip


def may_hold_decision(message: str) -> bool:
    """False only if `decisions_in` would find nothing."""
    folded = normalize("NFKC", message).casefold()
    words = " ".join(["", *re.findall("[a-z]+", folded), ""])
    return any(fragment in words for fragment in _ENGLISH) or not _CHINESE.isdisjoint(folded)

"""Whether a sentence leans on its conversation: it has a word that points at something which it doesn't name.

It goes by words alone, so it errs both ways; docs/reference/accuracy.md says how often.
"""

from ustht_tui.text.patterns import regex

_QUOTED = regex(r"`[^`]*`|\"[^\"\n]*\"|“[^”\n]*”|「[^」\n]*」")
_LEAD_IN = regex(r"(?i)^\W*(?:please )?(?:remember|note|keep in mind)(?: this| that)?\b\W*")
_EVER_PRESENT = r"(?:project|repo|repository|codebase|app|workspace|machine|team)\b"
_BEFORE_OBJECT = (
    "do|does|doing|did|use|using|like|with|for|of|about|to|in|on|from|at|than|keep|make|change|fix|remove|add"
    "|touch|put|move|want|need|drop|avoid|call|run|prefer"
)
_LITTLE_WORDS = (
    "i|we|you|let's|lets|please|just|also|and|but|so|no|ok|okay|yes|yeah|actually|always|never|don't|dont|do|not"
    "|should|shouldn't|must|can|can't|could|would|will|think|want|need|to|maybe|from|now|on|going|forward|then|sure"
    "|i'll|we'll|i'd|we'd|be|like"
)
# In each, the group is the word that points.
_POINTING = (
    # Nothing was named before it: "never do that again", "keep it simple".
    rf"^\W*(?:(?:{_LITTLE_WORDS})\W+){{0,8}}(?:[a-z]+ )?(it|they|them)\b"
    r"(?!(?:'s| is) (?:\w+ ){1,2}(?:to|that)\b)",
    rf"\b(this|these|those)\b(?! {_EVER_PRESENT}| (?:who|that|which)\b)",
    r"(?:^\W*|^\W*\w+, )(that)\b",
    rf"\b(?:{_BEFORE_OBJECT}) (that)\b",
    r"(?<!\bis )(?<!\bare )(?<!out )\b(there|here)\b"
    r"(?!'s| (?:is|are|was|were|isn't|aren't|will|should|must|may|can)\b)",
    # One of the choices that the agent gave, or something that was just done or shown.
    r"\b(the (?:first|second|third|last|other) (?:one|option|approach|way|part)|the (?:former|latter|above))\b",
    r"\b(option [1-9a-d]|as before|last time|you just|you did|the same way|the screenshot)\b",
    r"^\W*(yes|yeah|but|instead(?! of))\b",
    r"(第[一二三四五1-9][种種个個条條点點项张張]|方案[一二三四1-9a-d]|前者|后者|後者|截[图圖]|如[图圖])",
    r"(刚才|剛才|刚刚|剛剛|上面的|上述|以上的|之前的|上次|原来的)",
    r"([这這那](?:样|樣|种|種|些|里|裡|边|邊|块|次|[两兩几幾]个|[么麼][做写改]|[个個](?!项目|專案|仓库|工程)))",
    r"^(?:以后|都|请|不要|别|把|让|用|给)*(它)",
)
_PATTERNS = [regex(f"(?i){pattern}") for pattern in _POINTING]
_LOOKED_AT = 600  # characters


def leaning_word(text: str) -> str:
    """The word by which a thought leans on its conversation, such as "that" or "第二种"; "" if it stands alone."""
    opening = text[:_LOOKED_AT].replace("’", "'")
    sentence = _LEAD_IN.sub("", _QUOTED.sub("`…`", opening)).replace("\n", " ")
    for pattern in _PATTERNS:
        found = pattern.search(sentence)
        if found and not _is_explained(sentence[found.end(1) :]):
            return found[1]
    return ""


def _is_explained(after: str) -> bool:
    """Whether what the word points at follows it, as in "use this format: …" or "这个 `Button`"."""
    return after.lstrip().startswith("`") or any(colon in after[:16] for colon in (": ", "："))

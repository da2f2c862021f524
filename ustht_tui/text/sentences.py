"""Where the sentences of typed text end. In doubt they run on, since a cut can lose a limit or an exception."""

import re

_QUOTED = (
    r"`[^`]{0,200}`|\"[^\"]{0,200}\"|“[^“”]{0,200}”|「[^「」]{0,200}」|『[^『』]{0,200}』|‘[^‘’]{0,200}’"
    r"|(?<![A-Za-z0-9])'(?:[^']|(?<=[a-z])'(?=[a-z])){0,200}'(?![A-Za-z0-9])"
)
_QUOTATION = re.compile(_QUOTED)
_MARK = re.compile(rf"(?P<aside>{_QUOTED}|\([^()]{{0,200}}\)|（[^（）]{{0,200}}）)|[.!?。！？]++[*_]*+")
_ABBREVIATION = re.compile(
    r"(?<![a-z0-9_.'’/-])(?:[a-z]|ph\.d|etc|vs|cf|approx|incl|excl|esp|resp|min|max|avg|secs?|mins|hrs?|no|nr|fig|ver"
    r"|dept|inc|ltd|co|corp|dr|mrs?|ms|prof|st|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec"
    r"|mon|tues?|wed|thu|thurs|fri|sat|sun)\.$|[a-z]\.[a-z]\.$",
    re.IGNORECASE,
)
_LEADS_ON = re.compile(r"\b(?:e\.g|i\.e|vs|cf|incl|excl|esp)\.$", re.IGNORECASE)
# Words that begin a statement, and seldom stand in the middle of one.
OPENER = re.compile(
    r"(?i:always|never|do|don'?t|please|let'?s|now|also|next|remember|from now on|going forward|thanks?|ok|okay|yes|no"
    r"|i|we|you|it|this|there|here|why|what|how|can|could|use|prefer|avoid|keep|stop|fix|add|make|create|remove"
    r"|delete|update|change|write|run|check|read|show|implement|refactor|rename|put|go|try)(?![\w-])"
    r"|以后|以後|今后|今後|从现在|從現在|记住|記住|不要|别|禁止|必须|所有|请|請|帮|幫|先|现在|另外|还有|谢谢|好的|我|你|把|修|.{1,4}一下"
)
# Words that seldom begin one.
CARRIES_ON = re.compile(
    r"(?:or|nor|while|without|with|before|after|because|to|in|on|at|for|from|of|which)\b"
    r"|[，、]|并且|並且|而且|而是|或者|以及|直到|之[前后後]|的"
)
# What takes back part of the statement before it.
EXCEPTION = re.compile(
    r"[(（]?(?:(?i:unless|except(?:ions?)?|but|however|otherwise|apart from|other than|as long as|provided|until"
    r"|(?:the )?(?:only|one) exceptions?|(?:only|not) (?:if|when|in|on|for|after|before|during|while|until)"
    r"|(?:this|that)(?: rule)? (?:only applies|applies|does ?n[o']t apply|is only))(?![\w-])"
    r"|除非|除了|但|不过|不過|否则|否則|前提|例外|仅限|僅限|只限|[这這]条?[只仅僅]|[^，。]{1,20}(?:除外|例外)\W{0,3}$)"
)
# A place or a condition with no statement of its own: "For the legacy folder only."
BARE_LIMIT = re.compile(
    r"(?:(?i:only |just )?(?i:for|in|inside|within|under|on|during|when|whenever|while|if|before|after) [^,:;]{1,60}"
    r"|[^,:;]{1,40} only|(?i:(?:this|these|the following)(?: rules?)?(?: only)? appl(?:y|ies)) [^,:;]{1,60}"
    r"|(?:[仅僅只][在对對限针針]|在|[对對][于於]|[针針][对對]|如果|[当當](?!前))[^，：；]{1,20}|[^，：；]{1,20}(?:的时候|的時候|[时時]))"
    r"[.。]?"
)


def without_quotations(text: str) -> str:
    """The text with each quotation and piece of code emptied."""
    return _QUOTATION.sub("“”", text)


def is_clear_start(text: str) -> bool:
    """Whether text begins a statement, by both its first word and its capital."""
    return text[0].isupper() and bool(OPENER.match(text))


def sentences(text: str) -> list[str]:
    """Split text into sentences. An exception or a bare limit stays with the sentence that it qualifies."""
    found = []
    start = 0
    for mark in _MARK.finditer(text):
        after = text[mark.end() : mark.end() + 60].lstrip()
        if not after or not _ends_sentence(text, start, mark, after):
            continue
        if EXCEPTION.match(after) or BARE_LIMIT.fullmatch(text, start, mark.end()):
            continue
        found.append(text[start : mark.end()])
        start = mark.end()
        while text[start].isspace():
            start += 1
    return [*found, text[start:]]


def _ends_sentence(text: str, start: int, mark: re.Match[str], after: str) -> bool:
    """Whether a mark, or the end of a quotation, closes the sentence that begins at `start`."""
    if mark["aside"]:
        return mark[0][-2] in ".!?。！？" and is_clear_start(after)
    if not mark[0].isascii():
        return True
    if not text[mark.end()].isspace():
        return False
    before = text[max(start, mark.end() - 12) : mark.end()]
    if _LEADS_ON.search(before):
        return False
    stands_apart = text[mark.start() - 1 : mark.start()] == " "  # as in `git add . first`
    if stands_apart or ".." in mark[0] or _ABBREVIATION.search(before):
        return is_clear_start(after)
    if OPENER.match(after) or not after[0].islower():
        return True
    # An abbreviation that isn't listed shows by two of these.
    signs = (
        bool(re.search(r" [A-Za-z]{1,4}\.$", before)),
        bool(CARRIES_ON.match(after)),
        text[start].isupper(),  # so the next sentence would have a capital too
    )
    return sum(signs) < 2

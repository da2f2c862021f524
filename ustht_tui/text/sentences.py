"""The sentence splitter, and the rules by which each kind of text is split.

Stored keys are made from the sentences of rules, memories and imported documents, so their rules must not change.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ustht_tui.text.markdown import BULLET, prose
from ustht_tui.text.patterns import regex

_QUOTED = (
    r"`[^`]{0,200}`|\"[^\"]{0,200}\"|“[^“”]{0,200}”|「[^「」]{0,200}」|『[^『』]{0,200}』|‘[^‘’]{0,200}’"
    r"|(?<![A-Za-z0-9])'(?:[^']|(?<=[a-z])'(?=[a-z])){0,200}'(?![A-Za-z0-9])"
)
_QUOTATION = regex(_QUOTED)
# Closing punctuation, or a quotation or brackets as a whole; and the space after it.
_TYPED_END = regex(
    rf"(?P<mark>(?P<aside>{_QUOTED}|\([^()]{{0,200}}\)|（[^（）]{{0,200}}）)|[.!?。！？]++[*_]*+)\s*"
)
_CODE = regex(r"`[^`\n]+`")
_LIST_MARK = regex(rf"^\s*(>\s*)*({BULLET.pattern}(\[.\]\s+)?|\d+[.)、]\s*)?")  # also `1.第一步`
_ABBREVIATION = regex(
    r"(?<![a-z0-9_.'’/-])(?:[a-z]|ph\.d|etc|vs|cf|approx|incl|excl|esp|resp|min|max|avg|secs?|mins|hrs?|no|nr|fig|ver"
    r"|dept|inc|ltd|co|corp|dr|mrs?|ms|prof|st|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec"
    r"|mon|tues?|wed|thu|thurs|fri|sat|sun)\.$|[a-z]\.[a-z]\.$",
    re.IGNORECASE,
)
_LEADS_ON = regex(r"\b(?:e\.g|i\.e|vs|cf|incl|excl|esp)\.$", re.IGNORECASE)
# Words that begin a statement, and seldom stand in the middle of one.
OPENER = regex(
    r"(?i:always|never|do|don'?t|please|let'?s|now|also|next|remember|from now on|going forward|thanks?|ok|okay|yes|no"
    r"|i|we|you|it|this|there|here|why|what|how|can|could|use|prefer|avoid|keep|stop|fix|add|make|create|remove"
    r"|delete|update|change|write|run|check|read|show|implement|refactor|rename|put|go|try)(?![\w-])"
    r"|以后|以後|今后|今後|从现在|從現在|记住|記住|不要|别|禁止|必须|所有|请|請|帮|幫|先|现在|另外|还有|谢谢|好的|我|你|把|修|.{1,4}一下"
)
# Words that seldom begin one.
CARRIES_ON = regex(
    r"(?:or|nor|while|without|with|before|after|because|to|in|on|at|for|from|of|which)\b"
    r"|[，、]|并且|並且|而且|而是|或者|以及|直到|之[前后後]|的"
)
# A short sentence that allows something, and has no cue of its own: "Hotfixes are the exception."
_ALLOWS = (
    r"(?!(?i:always|never|from now on|going forward|remember)\b|以[后後]|今[后後]|[记記]住)"
    r"(?:(?i:(?:[^.!?:。\n]|\.(?=\w)){0,70}?"
    r"(?:(?:\bis|\bare|['’]s|['’]re)(?: (?:still|also|totally|perfectly))? "
    r"(?:(?:the|an?)(?: \w+)? exceptions?|exceptions|exempt(?:ed)?|excepted|excluded|ok(?:ay)?|fine|al+ ?right|allowed"
    r"|permitted|acceptable)|\b(?:do|does) ?n[o'’]t (?:count|apply)|\b(?:can|may)(?= ?[.!]|$)|\bthough(?= ?[.!)]|$)"
    r""
    r"|\byou (?:can|may) (?:still|use (?:it|them)|do (?:it|that|so))|\b(?:is|are) different(?= ?[.!]|$))"
    r"\b[^.!?:\n]{0,50}(?:[.!]|$))"
    r"|[^，。！？：\n]{1,24}(?:(?<![不还還])(?:可以|允[许許])(?:用|[^，。！？：吗嗎\n]{0,8}(?!，))"
    r"|[没沒][问关問關][题系題係]|[无無]所[谓謂]|不算|不受.{0,2}限制?"
    r"|就算了|不在此[列限]|[随隨][意便]|除外|例外)(?:[。！，.）)]|$))"
)
# What takes back part of the statement before it.
EXCEPTION = regex(
    r"[(（]?(?:(?i:unless|except(?:ions?)?|but|however|otherwise|apart from|other than|as long as|provided|until"
    r"|(?:the )?(?:only|one) exceptions?|(?:only|not) (?:if|when|in|on|for|after|before|during|while|until)"
    r"|(?:this|that)(?: rule)? (?:only applies|applies|does ?n[o']t apply|is only))(?![\w-])"
    r"|除非|除了|但|不过|不過|否则|否則|前提|例外|仅限|僅限|只限|[这這]条?[只仅僅]|[^，。]{1,20}(?:除外|例外)\W{0,3}$"
    rf"|{_ALLOWS})"
)
# A place or a condition with no statement of its own: "For the legacy folder only."
BARE_LIMIT = regex(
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


def _ends_typed_sentence(text: str, start: int, end: re.Match[str]) -> bool:
    """Whether the sentence from `start` ends here. An exception or a bare limit stays with what it qualifies."""
    stop = end.end("mark")
    after = text[stop : stop + 140].lstrip()
    if not after or not _is_closing_mark(text, start, end, after):
        return False
    return not EXCEPTION.match(after) and not BARE_LIMIT.fullmatch(text, start, stop)


def _is_closing_mark(text: str, start: int, end: re.Match[str], after: str) -> bool:
    """Whether punctuation, or the end of a quotation, closes a sentence. `after` is the text that follows."""
    mark = end["mark"]
    stop = end.end("mark")
    if end["aside"]:
        return mark[-2] in ".!?。！？" and is_clear_start(after)
    if not mark.isascii():
        return True
    if not text[stop].isspace():
        return False
    before = text[max(start, stop - 12) : stop]
    if _LEADS_ON.search(before):
        return False
    stands_apart = text[end.start() - 1 : end.start()] == " "  # as in `git add . first`
    if stands_apart or ".." in mark or _ABBREVIATION.search(before):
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


class SplitRules(NamedTuple):
    """Where one kind of text is cut into sentences."""

    end: re.Pattern[str]  # a sentence stops after each match; space at the end of the match is dropped
    keeps_code_whole: bool = False
    confirms: Callable[[str, int, re.Match[str]], bool] | None = (
        None  # given text, sentence's start and match
    )


# What a person typed to an agent. In doubt it runs on, since a cut can lose a limit or an exception.
TYPED = SplitRules(_TYPED_END, confirms=_ends_typed_sentence)
# A paragraph of a document that is imported. A step's number ends nothing.
PARAGRAPH = SplitRules(regex(r"(?<=[.!?])(?<![ :]\d\.)\s+(?=[A-Z])|(?<=[。！？])(?![”」）])"))
# A line of a rule, a skill or an instruction file.
INSTRUCTIONS = SplitRules(regex(r"(?<=[.!?])\s+(?=[A-Z])|(?<=[。！？；])"))
# A memory's opening. A question stays with its answer.
MEMORY = SplitRules(regex(r"(?<=\w\w[.!])\s+(?=[A-Z])|(?<=。)"))
# A thought that the person wants to split. It cuts readily, since they then edit the parts.
THOUGHT = SplitRules(
    regex(
        r"(?<=[。！？；])(?![。！？；”’」）)])|(?<=[!?;])(?=[一-鿿])|(?=\n)"
        r"|(?<=[.!?;])(?<!\b[a-zA-Z]\.)(?<!\b[0-9]\.)(?<!\bvs\.)(?<!\betc\.)(?=\s)"
    ),
    keeps_code_whole=True,
)
CLAUSES = SplitRules(regex(r"(?<=，)|(?<=,)(?=\s)"), keeps_code_whole=True)


def sentences(text: str, rules: SplitRules = TYPED) -> list[str]:
    """Split text into sentences. They aren't trimmed, and the last may be empty."""
    searched = text
    if rules.keeps_code_whole:
        searched = _CODE.sub(lambda code: "_" * len(code[0]), text)
    found = []
    start = 0
    for end in rules.end.finditer(searched):
        if rules.confirms and not rules.confirms(text, start, end):
            continue
        found.append(text[start : end.start()] + end[0].rstrip())
        start = end.end()
    found.append(text[start:])
    return found


def prose_sentences(lines: Sequence[str], start: int = 0) -> Iterator[tuple[int, str]]:
    """Each sentence of a markdown file, with its line's number from 1.

    Code blocks, headings, tables, comments, list marks and bold marks are left out.
    """
    for index, line in prose(lines, start):
        if line.lstrip().startswith(("#", "|", "<!--")):
            continue
        plain = _LIST_MARK.sub("", line).replace("**", "")
        for sentence in sentences(plain, INSTRUCTIONS):
            if sentence.strip():
                yield index + 1, sentence.strip()

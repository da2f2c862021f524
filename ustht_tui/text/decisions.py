"""The sentences of a typed message that state something lasting, as against the task at hand.

It goes by cue words, so it errs both ways; docs/agents.md says how often. The person reviews what it finds.
"""

import re
from collections.abc import Iterator
from itertools import accumulate

from ustht_tui.text.display import fold
from ustht_tui.text.gist import gist
from ustht_tui.text.markdown import prose, split_bullet
from ustht_tui.text.secrets import is_withheld
from ustht_tui.text.typed import typed_part

_EDGE = 20_000  # characters that are looked at, at each end of a message
_MAX_SENTENCE = 400
_MAX_FOUND = 3  # besides those asked for; a message with more is a pasted specification
_LONG_MESSAGE = 1500  # a longer one is mostly pasted, and only strong cues count in it

_NOT_TYPED = re.compile(
    r"^(?: {4}|\t|\s*(?:[>$#|{}\[+]|//|/\*|@@|<[/!]|--|at \S+ ?\(|File \"|\d+\s*[|:→]|\d{2,4}[-:/]\d\d))"
    r"|\b(?:ERROR|WARN(?:ING)?|INFO|DEBUG|ERR!|Traceback)|(?:Error|Exception|Warning):"
    r"|(?i:\b(?:error|warning)\b ?\w{0,20}:)"
    r"|\w:\d+:\d|[{}]$|\);|=>|\x1b|= ?\S{1,80};|</\w+>$"
)
_SENTENCE = re.compile(
    r"(?:`[^`]{0,200}`|(?i:\b(?:e\.g|i\.e|etc|vs)\.)|[.!?](?![\s.!?]|$)|[^.!?。！？])+[.!?。！？]*"
)
_ASKED = re.compile(
    r"(?:^|(?<=[,;:，；： ]))"
    r"(?:(?:(?:please|and|also),? ){0,2}remember(?: this)?\s*[:：]"
    r"|(?:[请你要]|另外，?|还有，?){0,3}记住(?![了的吗没]|密码|用户名|账号|我的?登录))"
    r"|\bremember\s*[:：]",
    re.IGNORECASE,
)
_STRONG = re.compile(
    r"\bfrom (?:now|here) on|\bgoing forward|\bin (?:the )?future,|\bas a rule\b|\bkeep in mind\b|\bsource of truth"
    r"|(?:^|[,:;] |\b(?:please|and|but|so|should|must|to|we|you) )(?:always|never(?! ?mind))\b"
    r"|(?:^|\b(?:please|and|but) )remember\b|\b(?:every time|whenever|any ?time) you\b|\b(?:i|we) prefer\b"
    r"|\bwe(?:'ve| have)? (?:decided|agreed)\b|\b(?:our|the) (?:convention|rule|policy) is"
    r"|以后|今后|从现在|从今|往后|(?:接下来|之后|后续)的?(?:所有|都)"
    r"|永远|始终|一律|严禁|禁止|不允许|不准|切记|牢记|每次.{0,20}(?:都要|必须|记得)"
)
_WEAK = re.compile(
    r"\b(?:should ?n[o']?t|should not|must(?: ?n[o']?t)?|should (?:only|all|be using|use|stay|live|go in))\b"
    r"|\b(?:do ?n[o']?t|do not|stop|avoid|not to) (?:use|using|add|adding|create|creating|put"
    r"|hard.?cod\w+|commit|ask)\b"
    r"|\b(?:i|we) (?:do ?n[o']?t|do not|won'?t) (?:want|need|use)\b|\bno need (?:to|for)\b|\bstick (?:to|with)\b"
    r"|\b(?:we|i)(?:'re| are|'m| am|'ll| will| want to| only| just)?(?: not)?"
    r"(?: be| going to| planning on)? us(?:e|ing)\b"
    r"|\bwe (?:only )?want\b|(?:^|\b(?:please|let'?s|only|just) )(?:use|prefer|avoid)\b|\binstead\b"
    r"|\b(?:after|before) (?:each|every)\b"
    r"|必须|务必|不要(?:再|使?用|加|写|出现|有)|别(?:再|用|改|加)|不应该|不可以|不能有|不想|不需要|不希望|统一|改用|采用|换用"
    r"|都(?:要|应该|用|改)|所有.{0,12}(?:要|应)|只能?用|默认(?:使?用|为)|而不是|，不是|尽量|优先|随时|作为"
    r"|(?:我希望|我想要|我需要).{0,20}(?:用|基于)"
)
_PASSING = re.compile(
    r"\b(?:for now|right now|this time|just yet|(?:not|n't) .{0,30}yet|still|must (?:be|have) (?:a|some|been))\b"
    r"|\b(?:fix|error|bug|fail\w*|broken|(?:n't|not) work\w*|line \d+)\b"
    r"|^(?:why|what|how|where|which|when i|if i|now)\b"
    r"|^(?:this|that|it|they|can you|could you)\b|\b(?:want|need) (?:that|this|it)\b"
    r"|\b(?:revert|undo|here|screenshot)\b|(?:^| )@\w"
    r"|帮我|截图|这样|暂时|先不|这次|本次|报错|错误|失败|为什么|为啥"
    r"|还是|仍然|依然|怎么|是否|是不是|修复|现在"
)
_HAPPENED = re.compile(
    r"(?<=[了完开击行装改新录])以后|[点装改跑].{0,8}以后|(?:始终|永远)(?:是|无法|没有|不能|显示|都是)"
)
_QUESTION = re.compile(r"[?？吗么呢]\W{0,8}$")
# A task and a decision in one sentence: "Fix the header, and from now on …", "修一下登录页，以后……，然后跑一下测试"
_TURN = re.compile(r"[,;，；] ?(?:and |but )?(?=from now on|going forward|以后|今后|从现在)", re.IGNORECASE)
_NEXT_TASK = re.compile(r"[，；](?:然后|接着|顺便).{0,4}一下")


def decisions_in(message: str) -> list[str]:
    """Word for word, in order. What follows "Remember:" or "记住" always counts, unless it is a secret."""
    message, found, guesses = typed_part(message), list[str](), 0
    for sentence, line in _sentences(message):
        if line is not None:
            is_lasting = guesses < _MAX_FOUND and _is_lasting(
                sentence, weak_too=len(message) <= _LONG_MESSAGE
            )
            if not is_lasting or _NOT_TYPED.search(
                f"{line[:_MAX_SENTENCE]} {line[-_MAX_SENTENCE:]}".rstrip()
            ):
                continue
            sentence, guesses = _without_task(sentence), guesses + 1
        found += [] if is_withheld(sentence) else [sentence]
    return list(dict.fromkeys(found))


def _sentences(message: str) -> Iterator[tuple[str, str | None]]:
    """Each with its line, or with None if the person asked for it to be remembered."""
    lines = message.splitlines()
    unclosed = sum(line.lstrip().startswith("```") for line in lines) % 2
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    announced, in_list, last = False, False, -1  # by a "Remember:" on a line of its own
    for number, line in prose([*lines, "```"] if unclosed else lines):
        announced, last = announced and number == last + 1, number  # what it announced was code
        if starts[number] > _EDGE and starts[number + 1] < starts[-1] - _EDGE:
            continue
        bullet, text = split_bullet(line if len(line) < 2 * _EDGE else f"{line[:_EDGE]} … {line[-_EDGE:]}")
        if not text:
            continue
        in_list = bool(bullet) and (announced or in_list)
        if announced or in_list:
            announced = False
            yield text, None
            continue
        for found in _SENTENCE.finditer(text):
            sentence = found[0].strip()
            if (asked := _ASKED.search(sentence)) and not _QUESTION.search(sentence):
                announced = text.endswith(sentence) and not sentence[asked.end() :].strip(" :：，,")
                if gist(sentence := sentence[asked.start() :].lstrip()):
                    yield sentence, None
            else:
                yield sentence, text if bullet else line


def _without_task(sentence: str) -> str:
    """What precedes "from now on" stays unless it is a task, since it may limit the decision."""
    turn = _TURN.search(sentence)
    if turn and (_PASSING.search(before := fold(sentence[: turn.start()])) or "一下" in before):
        return _NEXT_TASK.split(sentence[turn.end() :])[0]
    return sentence


def _is_lasting(sentence: str, *, weak_too: bool) -> bool:
    if len(sentence) > _MAX_SENTENCE or len(gist(sentence).encode()) < 9 or _QUESTION.search(sentence):
        return False
    if sentence.endswith((":", "：")):  # what it introduces is elsewhere
        return False
    text = _HAPPENED.sub("", fold(sentence).replace("’", "'"))
    return bool(_STRONG.search(text) or (weak_too and _WEAK.search(text) and not _PASSING.search(text)))

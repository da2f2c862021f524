"""What a rule forbids: "never X", "Y instead of X", "X is not allowed", "不要 X"."""

import re
from collections.abc import Iterator

from ustht_tui.text.guard import Guard
from ustht_tui.text.guarding.mentions import SLOT, Mention, Outline
from ustht_tui.text.guarding.patterns import AS_CODE, stopping
from ustht_tui.text.patterns import regex

_TESTS = "{test,tests,__tests__,test_*,*_test.*,*.test.*,*.spec.*}"

_NEVER = (
    r"(?:\b(?:never(?: ever)?|do not(?: ever)?|don'?t(?: ever)?|(?:must|should|shall) ?(?:not|n't|never)|avoid|stop"
    r"|no more|no|forbidden(?: \w+)?|banned|prohibited)\b:? ?"
    r"|(?:不要|不得|不准|不许|不允许|不能|不可以?|不应该?|禁止|严禁|禁用|避免|切勿|请勿|勿|(?<![分特区类级识个])别|不(?=使用|用|直接|手))再?：?)"
)
_INSTEAD = (
    r"(?:\b(?:instead of|rather than|in place of|over) |(?:[,(—-] ?|\band )not |而不是|而非|代替|替代|取代)"
)
_BY_HAND = r"(?:(?:manually|directly|hand)[ -]|直接|手动|手工|擅自|随意|自行|自己|主动|去){0,2}"
_USE = (
    r"(?:(?:us(?:e|ing)|run(?:ning)?|call(?:ing)?|add(?:ing)?|writ(?:e|ing)|introduce|leave|import|execute|invoke|pass|do)"
    r":? |(?:使用|用|运行|执行|跑|调用|添加|加|写|引入|出现|保留|留)：?)"
)
_EDIT = (
    r"(?:(?:edit(?:ing)?|modify(?:ing)?|chang(?:e|ing)|touch(?:ing)?|update|alter|overwrite|write (?:to|in|into)|create)"
    r"(?: or \w+)?\b ?|(?:修改|编辑|改动|更改|改|动|碰|写入|创建)(?:或..)?)"
)
_WHICH = (
    r"(?:(?:the|an?|any|raw|bare|plain|direct|global|old|legacy|deprecated|native|generated|existing|anything|files?"
    r"|code|in|under|inside|commands?|like) |任何|原生|裸|全局|生成的){0,5}"
)
_NOUN = (
    r"(?: (?:commands?|flags?|options?|types?|statements?|calls?|functions?|methods?|comments?|elements?|tags?|keyword"
    r"|director(?:y|ies)|folders?|files?|macros?|annotations?|directives?|assertions?|casts?|syntax|library|package|module|apis?|modifiers?|hooks?|cli)\b"
    r"|(?:目录|文件夹)?(?:[下中里]的?(?:任何|所有)?(?:文件|内容|代码)?)?(?:等?(?:命令|操作)|类型|语句|文件|参数|方法|函数|库)?)"
)
_AND = r" ?(?:[/、]|或者?|和|及|,? (?:or|and|nor)) ?"
# After a bare comma, a mention can begin the next clause: "Don't use npm, pnpm is faster".
_LIST = (
    rf"(?P<named>{SLOT}(?:{_NOUN}(?:{_AND}{SLOT}|[,，] ?{SLOT}(?=[,，]|{_AND}|$|[.。;；]))){{0,20}}){_NOUN}"
)
_PLACE = rf"(?:在(?P<place>{SLOT}|测试|代码|项目)(?:目录|文件|代码)?[中里下内]?)?"

_USING = regex(rf"{_NEVER}{_PLACE}{_BY_HAND}{_USE}?{_WHICH}{_LIST}")
_REPLACED = regex(rf"{_INSTEAD}{_USE}?{_WHICH}{_LIST}")
_EDITING = regex(rf"{_NEVER}{_BY_HAND}{_EDIT}{_WHICH}{_LIST}")
_COMMITTING = regex(rf"{_NEVER}(?:commit(?:ting)? |check in |提交|commit){_WHICH}{_LIST}")
_NOT_ALLOWED = regex(
    rf"{_LIST} (?:is|are) (?:strictly )?(?:forbidden|banned|prohibited|not (?:allowed|permitted))"
)
# The path comes first: "`dist/` is generated, so don't edit it".
_LEFT_ALONE = regex(
    rf"(?:^|(?<=\. )|(?<=。)){_WHICH}{_LIST}(?:(?:from |by |由){SLOT}|(?!{SLOT}).){{0,60}}?(?:{_NEVER}(?:be {_BY_HAND}(?:edited|modified|changed)"
    rf"|{_BY_HAND}{_EDIT}(?:it|them|th(?:is|ese|ose)(?: files?)?|它们?)?)|\b(?:is|are) read-only|是?只读的?)"
)
_LIBRARY = regex(r"\b(?:import|library|package)\b|引入|库")
_GIT = regex(
    rf"{_NEVER}{_BY_HAND}(?:(?P<force>force[ -]?push(?:ing|es)?|强推|强制推送)|(?P<push>push(?:ing)?|推送)"
    r"|(?P<amend>amend(?: commits?)?)|(?P<commit>(?:auto-?)?commit(?: changes| code)?|自动提交(?:代码)?))"
)
_WITH_OPTION = regex(rf" with (?:the )?(?P<named>{SLOT}){_NOUN}")
_TO_BRANCH = regex(
    r" ?(?:directly )?(?:to |on |到)(?:the )?(?P<branch>main|master)(?: ?(?:/|or|或) ?\w+)?(?: branch|分支)?"
)
_ADVERBS = regex(
    r"(?: ?(?:directly|manually|by hand|yourself|anywhere|ever|at all|again|here|please|了)){0,3}"
)
_IN_PLACE = regex(
    rf" (?:in|under|inside) (?:the )?(?:(?P<place>{SLOT}|tests?){_NOUN}|(?:this|our) \w+|(?:\S+ )?projects|code(?:base)?)"
)
_ENDS = regex(
    r" ?(?:$|[.,;:!()\n。，；：！（）—–→]|- |(?:because|since|as it|as they|so|and use|use|instead)\b)"
)
# An exception that the agent can judge, which a reminder leaves room for.
_LEEWAY = regex(
    r" ?(?:unless|except|without (?:\w+ ){0,2}(?:ask|permission|approval|confirm|consent)|除非"
    r"|in (?:production|library|non-test|new|committed|application) code|(?:for|to) (?:debug|log)|[来做]?(?:调试|打印|输出日志))"
)
_PURPOSE = regex(r" (?:to|for) (?![^.;]*\b(?:when|if)\b)|[来做去]|进行")
_MILD = regex(r"\b(?:avoid|prefer|try)\b[^.;]*$|(?:避免|尽量|优先)[^。；]*$")
_EXCEPTION = regex(r"\b(?:unless|except|fine|ok|okay|acceptable)\b|除非|除外|例外")
_LEADING_PLACE = regex(
    rf"(?:\b(?:in|under) |^|[，。；：在])(?P<place>{SLOT}|tests|测试)(?:{_NOUN}[,:] |(?:目录|文件|代码)?[中里下内]面?，?)$"
)
_CONDITION = regex(
    r"(?:^|[.;] )(?:if|when|while|during|for|after|before|in|on)\b[^.;]*$|(?:如果|若|时)[^。；]*$|(?<!代码|项目|仓库)[中里]$"
)
_CHOOSES = regex(
    rf"(?:\b(?:use|using|prefer|run|via|always)\b|用)(?:[^.;。；]|\.(?! ))*$|(?:^|[:：] ?){SLOT} ?$|: \w+ ?$"
)
_EXAMPLE = regex(r"\b(?:e\.g|such as|for example|nam(?:es?|ing))\b|例如|比如|命名")
_UNMARKED_WORD = regex(
    rf"({_NEVER}{_USE}?(?:the )?) ?(any(?= types?\b)|(?:{'|'.join(AS_CODE)})(?= ?(?:$|[.,;，。；](?!\w)|[，。；]|类型|语句|statements)))",
    re.IGNORECASE,
)


def with_code_marked(rule: str) -> str:
    """The rule with code marks on a word such as `any`, where it is plainly meant as code."""
    return _UNMARKED_WORD.sub(r"\1 `\2`", rule)


def bans_in(outline: Outline) -> Iterator[tuple[Guard, list[Mention]]]:
    """Each guard against something forbidden, with the mentions that the ban names."""
    for match, guards in _candidates(outline):
        named = outline.named_in(match[0])
        for guard in guards:
            for limited in _limited(guard, match, outline):
                yield limited, named


def _candidates(outline: Outline) -> Iterator[tuple[re.Match[str], list[Guard]]]:
    text = outline.text
    replaced = [match for match in _REPLACED.finditer(text) if _is_choice(text[: match.start()])]
    for match in [*_USING.finditer(text), *replaced, *_NOT_ALLOWED.finditer(text)]:
        named = outline.named_in(match["named"])
        guards = [guard for one in named for guard in stopping(one)]
        if not guards and _LIBRARY.search(match[0]):
            guards = [Guard("text", one.text) for one in named if one.form == "word"]
        yield match, guards
    for match in [*_EDITING.finditer(text), *_LEFT_ALONE.finditer(text)]:
        yield match, [Guard("path", path) for path in _paths(outline, match["named"])]
    for match in _COMMITTING.finditer(text):
        paths = _paths(outline, match["named"])
        yield match, [Guard("command", f"git add {path}") for path in paths if "*" not in path]
    for match in _GIT.finditer(text):
        commands = {"force": "push --force", "push": "push", "amend": "commit --amend", "commit": "commit"}
        yield match, [Guard("command", f"git {commands[match.lastgroup or '']}")]


def _is_choice(lead: str) -> bool:
    """Whether the words before "instead of" choose something, and don't just give an example of a style."""
    return bool(_CHOOSES.search(lead)) and not _EXAMPLE.search(lead)


def _paths(outline: Outline, part: str) -> list[str]:
    return [one.text.removeprefix("./") for one in outline.named_in(part) if one.form == "path"]


def _limited(guard: Guard, match: re.Match[str], outline: Outline) -> list[Guard]:
    """The guard as the words around the ban narrow it. Under a condition that it can't check, there is none."""
    text = outline.text
    place = match.groupdict().get("place") or ""
    leading = _LEADING_PLACE.search(text, 0, match.start())
    if leading:
        place = leading["place"]
    elif _CONDITION.search(text, 0, match.start()):
        return []
    rest = _after(_ADVERBS, text[match.end() :])
    option = _WITH_OPTION.match(rest)
    if option and guard.kind == "command":
        guard = guard._replace(pattern=f"{guard.pattern} {outline.named_in(option[0])[0].text}")
        rest = rest[option.end() :]
    branch = _TO_BRANCH.match(rest)
    if branch and guard.pattern.startswith("git push"):
        guard = guard._replace(pattern=f"{guard.pattern} origin {branch['branch']}")
        rest = rest[branch.end() :]
    inside = _IN_PLACE.match(rest)
    if inside:
        place = inside["place"] or ""
        rest = rest[inside.end() :]
    rest = _after(_ADVERBS, rest)
    is_mild = _MILD.search(text, 0, match.end())
    has_leeway = _LEEWAY.match(rest) or (_PURPOSE.match(rest) and _is_specific(guard) and not is_mild)
    if not (has_leeway or _ENDS.match(rest)):
        return []
    if is_mild or has_leeway or _EXCEPTION.search(rest):
        guard = guard._replace(remind=True)
    return _placed(guard, place, outline)


def _is_specific(guard: Guard) -> bool:
    """Whether what a guard stops has few uses besides the one that the rule names."""
    if guard.kind == "command":
        return " " in guard.pattern and not guard.pattern.startswith("git ")
    return guard.kind == "path" or "." in guard.pattern


def _after(words: re.Pattern[str], text: str) -> str:
    match = words.match(text)
    if match is None:
        return text
    return text[match.end() :]


def _placed(guard: Guard, place: str, outline: Outline) -> list[Guard]:
    """The guard kept to a place. Only one on text can be."""
    if place in ("", "代码", "项目"):
        return [guard]
    if guard.kind != "text":
        return []
    if place in ("test", "tests", "测试"):
        return [guard._replace(within=_TESTS)]
    return [guard._replace(within=path) for path in _paths(outline, place)]

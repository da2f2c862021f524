"""How the words around a ban narrow its guard, soften it to a reminder, or make it something that can't be checked."""

import re

from ustht_tui.text.guard import Guard
from ustht_tui.text.guarding.mentions import SLOT, Outline
from ustht_tui.text.patterns import regex

_TESTS = "{test,tests,__tests__,test_*,*_test.*,*.test.*,*.spec.*}"
_LANGUAGES = {"typescript": "*.{ts,tsx}", "ts": "*.{ts,tsx}", "css": "*.{css,scss,less}", "python": "*.py"}
_FILES = r"(?: (?:files?|folder|directory))?"

# What may stand before a ban.
_LEADING_PLACE = regex(
    rf"(?:\b(?:in|under) |^|[，。；：在])(?P<place>{SLOT}|tests|测试|生产代码|业务代码"
    rf"|(?:{'|'.join(_LANGUAGES)})(?=[中里]))"
    rf"(?:{_FILES}[,:] |(?:目录|文件|代码)?[中里下内]面?，?)$"
)
_CONDITION = regex(
    r"(?:^|[.;] )(?:if|when|while|during|for|after|before|in|on)\b[^.;]*$"
    r"|(?:如果|若|时)[^。；]*$|(?<!代码|项目|仓库)[中里]$|(?:组件|页面|前端|后端|客户端|服务端|层)$"
)
_MILD = regex(r"\b(?:avoid|prefer|try|unless)\b[^.;]*$|(?:避免|尽量|优先|除非|未经|未同意)[^。；]*$")

# What may follow it.
_WITH_OPTION = regex(rf" with (?:the )?{SLOT}(?: flag| option)?")
_TO_BRANCH = regex(
    r" ?(?:to |on |到)(?:the )?(?P<branch>main|master)(?: ?(?:/|or|或) ?\w+)?(?: branch|分支)?"
)
_ADVERBS = regex(
    r"(?: ?(?:directly|manually|by hand|yourself|anywhere|ever|at all|again|here|please|了)){0,3}"
)
_IN_PLACE = regex(
    rf" (?:in|under|inside) (?:the )?(?:(?P<place>{SLOT}|tests?){_FILES}"
    r"|(?:this|these|our) \w+|(?:\S+ )?projects|code(?:base)?)"
)
_ENDS = regex(
    r" ?(?:$|[.,;:!()\n。，；：！（）—–→、]|等|- |(?:because|since|as it|as they|so|and use|use|instead)\b|或其[他它]"
    r"|来?(?:安装|装|管理)(?:依赖|包)|来?(?:声明|定义)变量)"
)
# An exception that the agent can judge, which a reminder leaves room for.
_LEEWAY = regex(
    r" ?(?:unless|except|without (?:\w+ ){0,2}(?:ask|permission|approval|confirm|consent)|除非"
    r"|in (?:production|library|non-test|new|committed|application|source) (?:code|paths)|in production"
    r"|到远[程端]|to (?:the )?remote|(?:on|to) (?:shared|collaborative|public)"
    r"|(?:for|to) (?:debug|log)|[来做]?(?:调试|打印|打日志|输出日志))"
)
# A limit that no guard can check. Other words after a ban mostly give its purpose, or go on with its list.
_NARROWS = regex(
    r" ?(?:in|inside|within|on|with|without|from|outside|as|at|before|after|during|while|that|which|alone"
    r"|is|are|does|has|needs?|will|can|must|should|by|of|more|twice)\b|'s|[的和与里中下]"
    r"|[^.;,。；，]*(?:\b(?:when|if|while)\b|时|之?[前后]|以外|之外)"
)
_EXCEPTION = regex(r"\b(?:unless|except|fine|ok|okay|acceptable)\b|除非|除外|例外")


def limited(guard: Guard, match: re.Match[str], outline: Outline) -> list[Guard]:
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
    is_purpose = _is_specific(guard) and not (is_mild or _ENDS.match(rest) or _NARROWS.match(rest))
    has_leeway = _LEEWAY.match(rest) or is_purpose
    if not (has_leeway or _ENDS.match(rest)):
        return []
    if is_mild or has_leeway or _EXCEPTION.search(rest):
        guard = guard._replace(remind=True)
    return _placed(guard, place, outline)


def _is_specific(guard: Guard) -> bool:
    """Whether what a guard stops has few uses besides the one that the rule names."""
    if guard.kind == "command":
        return " " in guard.pattern and guard.pattern not in ("git push", "git commit", "git add")
    return guard.kind == "text" and bool(re.search(r"\.|@|_.*\(", guard.pattern))


def _after(words: re.Pattern[str], text: str) -> str:
    match = words.match(text)
    if match is None:
        return text
    return text[match.end() :]


def _placed(guard: Guard, place: str, outline: Outline) -> list[Guard]:
    """The guard kept to a place. Only one on text can be."""
    if place in ("", "代码", "项目"):
        return [guard]
    if place.endswith("代码") and not place.startswith("测试"):  # such as production code
        return [guard._replace(remind=True)]
    if guard.kind != "text":
        return []
    if place in _LANGUAGES:
        return [guard._replace(within=_LANGUAGES[place])]
    if place in ("test", "tests", "测试"):
        return [guard._replace(within=_TESTS)]
    return [guard._replace(within=path) for path in outline.paths_in(place)]

"""What a rule forbids: "never X", "Y instead of X", "X is not allowed", "不要 X"."""

import re
from collections.abc import Iterator

from ustht_tui.text.guard import Guard
from ustht_tui.text.guarding.limits import limited
from ustht_tui.text.guarding.mentions import SLOT, Mention, Outline
from ustht_tui.text.guarding.patterns import AS_CODE, stopping
from ustht_tui.text.patterns import regex

# Pieces of the patterns below.
_NEVER = (
    r"(?:\b(?:never(?: ever)?|do not(?: ever)?|don'?t(?: ever)?|(?:must|should|shall) ?(?:not|n't|never)|avoid"
    r"|stop|no more|no|forbidden(?: \w+)?|banned|prohibited)\b:? ?"
    r"|(?:不要|不得|不准|不许|不允许|不能|不可以?|不应该?|禁止|严禁|禁用|避免|切勿|请勿|勿"
    r"|(?<![分特区类级识个])别|不(?=使用|用|直接|手))再?：?)"
)
_INSTEAD = (
    r"(?:\b(?:instead of|rather than|in place of|over) |(?:[,(—-] ?|\band )not "
    r"|[，（]不是|而不是|而非|代替|替代|取代)"
)
_BY_HAND = (
    r"(?:(?:manually|directly|automatically|hand)[ -]|直接|手动|手工|擅自|随意|自行|自己|主动|自动|去){0,2}"
)
_USE = (
    r"(?:(?:us(?:e|ing)|run(?:ning)?|call(?:ing)?|add(?:ing)?|writ(?:e|ing)|introduce|leave|import|execute"
    r"|invoke|pass|do|(?:suppress|silence|bypass|skip) [\w ]{1,20} (?:with|using|via)):? "
    r"|(?:使用|用|运行|执行|跑|调用|添加|新增|加|写|引入|注册|出现|保留|留下?|有|启动)：?)"
)
_EDIT = (
    r"(?:(?:edit(?:ing)?|modify(?:ing)?|chang(?:e|ing)|touch(?:ing)?|update|alter|overwrite"
    r"|write (?:to|in|into))(?: or \w+)?\b ?|(?:修改|编辑|改动|更改|手?改|动|碰|写入|手写(?:维护)?)(?:或..)?)"
)
_WHICH = (
    r"(?:(?:the|an?|any|raw|bare|plain|direct|global|old|legacy|deprecated|native|generated|existing|anything"
    r"|files?|code|in|under|inside|commands?|like) |任何|原生|裸|全局|生成的){0,5}"
)
_RELATING = (
    "but|except|outside|other|without|unless|instead|and|to|with|from|use|in|inside|of|on|for|by|that|which"
    "|when|if|before|after|beyond|besides|than|until|using|via|edit|only|just"
)
# A few words that describe what follows, as in "the translated docs under" or "敏感文件：".
_DESCRIBED = (
    rf"(?:{_WHICH}|(?:(?!(?:{_RELATING})\b)[a-z-]+:? ){{1,4}}"
    r"|(?:(?![除外])[一-鿿]){1,8}：)"
)
_NOUN = (
    r"(?: (?:commands?|flags?|options?|types?|statements?|calls?|functions?|methods?|comments?|elements?|tags?"
    r"|keyword|director(?:y|ies)|folders?|files?|macros?|annotations?|directives?|assertions?|casts?|syntax"
    r"|library|package|module|apis?|modifiers?|hooks?|cli|fixture|decorator|attributes?|blocks?|clauses?)\b"
    r"|(?:目录|文件夹)?(?:[下中里]面?的?(?:任何|所有)?(?:文件|内容|代码))?"
    r"(?:等?(?:命令|操作)|类型|语句|文件|参数|方法|函数|库)?)"
)
_AND = r" ?(?:[/、]|或者?|和|及|,? (?:or|and|nor)) ?"
# After a bare comma, a mention can begin the next clause: "Don't use npm, pnpm is faster".
_NEXT = rf"{_NOUN}(?:{_AND}{SLOT}|[,，] ?{SLOT}(?=[,，]|{_AND}|$|[.。;；]))"
_LIST = rf"(?P<named>{SLOT}(?:{_NEXT}){{0,20}}){_NOUN}"
_PLACE = rf"(?:在(?P<place>{SLOT}|测试|代码|项目|[一-鿿]{{1,4}}代码)(?:目录|文件|代码)?[中里下内]?)?"
_START = r"(?:^|(?<=\. )|(?<=。))"

# The forms of a ban.
_USING = regex(rf"{_NEVER}{_PLACE}{_BY_HAND}{_USE}?{_WHICH}{_LIST}")
_SUCH_AS = regex(
    rf"{_NEVER}{_BY_HAND}{_USE}(?:(?:[a-z-]+ ){{1,4}}(?:like |such as )|[a-z -]{{3,40}}: |[一-鿿]{{2,10}}(?:：|，?如))"
    rf"{_LIST}(?=$|[.;。；]|,? etc|等)"
)
_REPLACED = regex(rf"{_INSTEAD}{_USE}?{_WHICH}{_LIST}")
_EDITING = regex(rf"{_NEVER}{_BY_HAND}{_EDIT}{_DESCRIBED}{_LIST}")
_CREATING = regex(rf"{_NEVER}(?:create (?:an? )?|创建|新建){_LIST}")
_COMMITTING = regex(rf"{_NEVER}(?:commit(?:ting)? |check in |提交|commit){_DESCRIBED}{_LIST}")
_NOT_ALLOWED = regex(
    rf"{_LIST}(?: - [\w ]{{1,40}} and)? (?:is|are) (?:strictly )?"
    r"(?:forbidden|banned|prohibited|(?:not|never) (?:allowed|permitted))"
)
# The path comes first: "`dist/` is generated, so don't edit it".
_LEFT_ALONE = regex(
    rf"{_START}{_WHICH}{_LIST}(?:(?:from |by |由){SLOT}|(?!{SLOT}).){{0,60}}?"
    rf"(?:{_NEVER}(?:be {_BY_HAND}(?:edited|modified|changed)"
    rf"|{_BY_HAND}{_EDIT}(?:it|them|th(?:is|ese|ose)(?: files?)?|它们?)?)|\b(?:is|are) read-only|是?只读的?)"
)
_GENERATED = regex(
    rf"{_START}{_WHICH}{_LIST}(?:(?!{SLOT}).){{0,20}}(?:generated|生成).{{0,120}}?"
    rf"{_NEVER}{_BY_HAND}{_EDIT}(?:it|them|(?:the |these )?generated files|它们?)?"
)
# Commands that rules name in ordinary words.
_DEEDS = {
    "git push --force": r"force[ -]?push(?:ing|es)?|强推|强制(?:推送|push)",
    "git push": r"push(?:ing)?|推送|(?:commit|提交)(?: or |/|或)(?:push|推送)",
    "git commit --amend": r"amend(?: commits?)?",
    "git commit": (
        r"(?:auto-?)?commit(?: changes| code)?(?: or push|/push)?"
        r"|(?<=自动|擅自|主动|自行)提交(?:代码)?|提交(?:代码)?(?=，?除非)"
    ),
    "gh pr create": r"(?:open|create) (?:an? )?(?:prs?|pull requests?)",
    "gh issue create": r"(?:open|create|file) (?:an? )?(?:github )?issues?",
}
_DOING = {command: regex(rf"{_NEVER}{_BY_HAND}(?:{words})(?![a-z])") for command, words in _DEEDS.items()}
_UNASKED_COMMIT = regex(rf"(?<=未经同意，){_NEVER}提交(?:代码)?")

_LIBRARY = regex(r"\b(?:import|library|package)\b|引入|库")
_CHOOSES = regex(
    rf"(?:\b(?:use|using|prefer|run|via|always)\b|用)(?:[^.;。；]|\.(?! ))*$|(?:^|[:：] ?){SLOT} ?$|: \w+ ?$"
)
_EXAMPLE = regex(r"\b(?:(?:e\.g|such as|for example)(?!\W+use )|nam(?:es?|ing))\b|例如|比如|命名")
_UNMARKED_WORD = regex(
    rf"((?:{_NEVER}|instead of ){_USE}?(?:the |bare )?) ?(any(?= types?\b)|(?:{'|'.join(AS_CODE)})"
    r"(?= ?(?:$|[.,;](?!\w)|[，。；]|类型|语句|statements|for debug|来?(?:声明|定义|调试|打印?日志|输出日志))))",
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
            for kept in limited(guard, match, outline):
                yield kept, named


def _candidates(outline: Outline) -> Iterator[tuple[re.Match[str], list[Guard]]]:
    text = outline.text
    replaced = [match for match in _REPLACED.finditer(text) if _is_choice(text[: match.start()])]
    for match in [*_USING.finditer(text), *_SUCH_AS.finditer(text), *replaced, *_NOT_ALLOWED.finditer(text)]:
        named = outline.named_in(match["named"])
        guards = [guard for one in named for guard in stopping(one)]
        if not guards and _LIBRARY.search(match[0]):
            guards = [Guard("text", one.text) for one in named if one.form == "word"]
        yield match, guards
    for match in [*_EDITING.finditer(text), *_LEFT_ALONE.finditer(text), *_GENERATED.finditer(text)]:
        yield match, [Guard("path", path) for path in outline.paths_in(match["named"])]
    for match in _CREATING.finditer(text):
        files = [
            path for path in outline.paths_in(match["named"]) if "*" not in path and not path.endswith("/")
        ]
        yield match, [Guard("path", path) for path in files]
    for match in _COMMITTING.finditer(text):
        paths = outline.paths_in(match["named"])
        yield match, [Guard("command", f"git add {path}") for path in paths if "*" not in path]
    for command, doing in [*_DOING.items(), ("git commit", _UNASKED_COMMIT)]:
        for match in doing.finditer(text):
            yield match, [Guard("command", command)]


def _is_choice(lead: str) -> bool:
    """Whether the words before "instead of" choose something, and don't just give an example of a style."""
    return bool(_CHOOSES.search(lead)) and not _EXAMPLE.search(lead)

"""What a rule requires: a step before a commit, or one package manager and so no other."""

import re
from collections.abc import Iterator

from ustht_tui.text.guard import DEFAULT_BEFORE, Guard
from ustht_tui.text.guarding.mentions import SLOT, Outline
from ustht_tui.text.guarding.patterns import commands_in
from ustht_tui.text.patterns import regex

_SENTENCE = regex(r"(?:[^.;。；\n]|\.(?! |$))+")
_BEFORE = (
    r"\b(?:before|prior to) (?:(?:you|each|every|any|an?|the|creating|making|opening|submitting|git) ){0,3}"
)
_MOMENTS = {
    DEFAULT_BEFORE: regex(
        rf"{_BEFORE}commit(?:s|ting)?\b(?! to an? )|(?:提交|commit)(?:代码)?之?前|\bcommit(?: code)? without"
        r"|\bbefore (?:you )?(?:finish|complet|hand(?:off|ing)|declaring|marking|considering"
        r"|reporting|submitting(?! a))"
        r"|完成(?:任务)?前"
        r"|\bafter (?:(?:making|any|all|every|each|code) ){0,3}(?:changes?|edits?)\b"
        r"|(?:修改|改完|改动|变更)完?(?:代码)?之?后|每次(?:修改|改)完?(?:代码)?(?=都|必须|要)"
    ),
    "git push": regex(rf"{_BEFORE}push(?:es|ing)?\b|(?:推送|push)(?:代码)?之?前|\bpush without"),
    "gh pr create": regex(rf"{_BEFORE}(?:prs?|pull requests?)\b|pr之?前"),
}
_BEFORE_COMMAND = regex(rf"{_BEFORE}(?:running )?(?P<named>{SLOT})|(?P<chinese>{SLOT})之?前")
_RUNS = regex(
    rf"\b(?:run|running|execute|pass(?:es)?|use|with)\b|运行|执行|跑|通过|用|[:：] ?{SLOT}|^{SLOT} before"
)
_NEGATION = regex(r"\b(?:never|not|don't|no|avoid|skip)\b|不[要得用必需能]|禁止|无需|别")
_NOT_WITHOUT = regex(r"\b(?:never|not|don't) (?:(?:commit|push)(?: code)? without|forget|skip)|不要忘|别忘")
_ASIDE = regex(r"\([^()]*\)|（[^（）]*）")
_OPTIONAL = regex(rf"{SLOT},? ?(?:or|或者?) ?{SLOT}|\b(?:automatically|ci|runs|e\.g|can|may)\b|自动|可以")
_CONDITIONAL = regex(r"\b(?:if|when|unless|for|prefer)\b|如果|除非|建议")

_RIVALS = {
    "pnpm": ("npm install", "yarn"),
    "yarn": ("npm install", "pnpm"),
    "bun": ("npm install", "yarn", "pnpm"),
    "npm": ("yarn", "pnpm"),
    "uv": ("pip install",),
    "poetry": ("pip install",),
}
_CHOSEN = regex(
    rf"(?:(?:^|[.:] )(?:we |always |only |must )*use (?:only )?|package manager(?::| is) "
    r"|(?:统一|只|仅允许|只允许|只能|仅|必须|一律|^|^请|^本?项目|以后都?|包管理器?[：]?)使?用|包管理(?:器|工具)：)"
    rf"(?P<named>{SLOT})(?= only| exclusively|$|[.,;。，；（]| \("
    r"| (?:for|as|to) [\w ]{0,20}(?:package|dependenc)|[作管安进])"
)


def steps_in(outline: Outline) -> Iterator[Guard]:
    """A guard for each command that has to run before another."""
    for sentence in _SENTENCE.findall(_ASIDE.sub("", outline.text)):
        if _OPTIONAL.search(sentence) or not _RUNS.search(sentence):
            continue
        required = _NEGATION.split(_NOT_WITHOUT.sub("", sentence))[0]
        before = _waiting_command(sentence, outline)
        remind = bool(_CONDITIONAL.search(sentence))
        for mention in outline.named_in(required):
            for command in commands_in(mention):
                if before and command != before:
                    yield Guard("needs", command, before=before, remind=remind)


def _waiting_command(sentence: str, outline: Outline) -> str:
    """The command that a sentence puts something before, or ""."""
    for match in _BEFORE_COMMAND.finditer(sentence):
        for command in commands_in(outline.named_in(match[0])[0]):
            return command
    for command, moment in _MOMENTS.items():
        if moment.search(sentence):
            return command
    return ""


def rivals_in(outline: Outline) -> Iterator[Guard]:
    """Guards against the other package managers, where a rule chooses one and names no other."""
    named = {re.split("[ 0-9]", mention.text)[0] for mention in outline.mentions}
    if len(named & {*_RIVALS, "pip"}) != 1:
        return
    for match in _CHOSEN.finditer(outline.text):
        chosen = outline.named_in(match["named"])[0]
        for command in _RIVALS.get(chosen.text, ()):
            yield Guard("command", command)

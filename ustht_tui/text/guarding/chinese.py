"""Chinese says one rule in many orders. This puts each into the order that the other patterns read."""

import re

from ustht_tui.text.guarding.mentions import SLOT, Outline
from ustht_tui.text.patterns import regex

_NEVER = "(?:不要|不得|不准|不许|不允许|禁止|严禁|请勿|别)"
_CLAUSE = "(?:^|(?<=[，。；：]))"
_END = "(?=$|[，。；！（])"
_NAMED = rf"{SLOT}(?:[、和或]{SLOT}){{0,20}}"
_BRANCH = "(main|master)(?:分支)?上?"
_TO_GIT = "(?:[到进](?:git|代码库|仓库|版本库)[里中]?|上去)"
_CHANGE = "(?:修改|改动|写入?(?:文件|东西))"
_MOMENT = "(提交|commit|推送|push)(?:代码)?"

_BARE_FOLDER = regex(
    r"(?<![\w`./-])(?:([a-z_][\w-]*)(?= ?(?:目录|文件夹))|(src|lib|dist)(?= ?[里下中]))", re.ASCII
)

# Each is tried in turn, on an outline.
_REORDERINGS = {
    # These only permit.
    "可以不[用跑]?|不是不能用?|不一定要?用": "无需",
    "杜绝": "禁止",
    rf"(?:没有?|未)(?:经过?|得到)?(?:我|用户)?的?(?:明确)?(?:允许|同意|确认|许可|要求)，?(?={_NEVER})": "未经同意，",
    rf"({_NEVER})(?:帮我|替我|私自)": r"\1擅自",
    # What is forbidden comes first.
    rf"{_CLAUSE}({_NAMED})(?:命令|文件)?[都也]?{_NEVER}再?(使用|用|运行|执行|提交){_END}": r"不要\2\1",
    rf"{_NEVER}[把将]({_NAMED})(?:文件|目录)?(?:提交|commit){_TO_GIT}?": r"不要提交\1",
    rf"{_NEVER}(?:对|往|向)({_NAMED})(?:目录|文件)?[里中下]?(?:[做作]任何|进行)?{_CHANGE}": r"不要修改\1",
    rf"{_NEVER}(?:直接)?(?:[往向]{_BRANCH}(?:推送?|push)(?:代码)?|推送?到?{_BRANCH})": r"不要推送到\1\2",
    "(?<=[要止禁别准许得])删除或(?=修改)": "",
    # A step and what waits for it.
    rf"先?(?:运行|执行|跑)完?(?:一下|一遍)?({_NAMED})之?后?，?(?:然后再?|再){_MOMENT}": r"\2前运行\1",
    rf"({_NAMED})(?:全部|都)?(?:通过|过了)之?后?，?(?:才能|才可以|方可|再){_MOMENT}": r"\2前运行\1",
    rf"没有?(?:运行|执行|跑)过?({_NAMED})(?:之?前|就)?，?(?:{_NEVER}|不能){_MOMENT}": r"\2前运行\1",
    rf"前(?:必须|要|都要)?先(?={SLOT})": "前运行",
}
_PATTERNS = [(regex(pattern), replacement) for pattern, replacement in _REORDERINGS.items()]


def with_folders_marked(rule: str) -> str:
    """The rule with a bare folder's name as a path: "`dist/` 目录" for "dist 目录"."""
    return _BARE_FOLDER.sub(r"`\1\2/`", rule)


def reordered(outline: Outline) -> Outline:
    text = outline.text
    if re.search("[一-鿿]", text):
        for pattern, replacement in _PATTERNS:
            text = pattern.sub(replacement, text)
    return outline._replace(text=text)

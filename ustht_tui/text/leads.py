"""What a heading or a lead-in does to the meaning of the text under it."""

import re

from ustht_tui.text.patterns import regex


def cues(english: str, chinese: str) -> re.Pattern[str]:
    """A pattern that finds the English cues as whole words, and the Chinese ones anywhere."""
    return regex(rf"(?<![a-z])(?:{english})(?![a-z])|{chinese}", re.IGNORECASE)


NEGATIVE = cues(
    r"never|not|no|don'?ts?|avoid|forbidden|prohibited|banned|anti-?patterns?|non-?goals?|out of scope|won't"
    r"|(?:must|should|can)n?'t|cannot|disallowed|discouraged",
    r"禁止|严禁|不得|不要|不准|不许|不允许|不能|不做|不应|避免|请勿|切勿|禁忌|非目标|反模式|不推荐",
)
# Only as a whole title: "Bad" turns its list round, "Bad input" doesn't.
DISAPPROVES = cues(
    r"^(?:bad|wrong|incorrect|deprecated|obsolete|(?:common )?(?:mistakes|pitfalls))"
    r"(?: (?:practices?|patterns?|habits?|ways?|ideas?))?$",
    r"^(?:反例|错误(?:做法|写法|示范)|常见错误|已?废弃|已?弃用)$",
)
APPROVES = cues(
    r"^(?:(?:what to )?(?:do|use)(?: this)? )?instead$|^(?:do|do'?s|do this|good|better|correct|right|ok|okay|always"
    r"|prefer(?:red)?|recommended|allowed|permitted|(?:best|good) practices?)(?: instead)?$",
    r"^(?:应该|应当|推荐|建议|正确|正例|允许|改为|改用|而是|必须)(?:做法|写法|的做法)?$",
)
CONDITION = cues(
    r"^(?:in(?! (?:short|summary|general|practice|brief|detail|scope|progress|this))"
    r"|for(?! (?:example|instance|more|details|reference))"
    r"|when(?:ever)?|if|unless|on|during|inside|outside|within|under|except|before|after|while|until)(?= )"
    r"|only|\w+-specific|^[\w.*/-]+/\**$",
    r"^(?:仅|只在|只对|在|如果|若|当(?!前)|除非|对于|针对)|(?<![超耗用小定实同临])时$|专用$|仅限",
)

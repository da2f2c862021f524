"""The words by which a sentence shows that it states something lasting, in English and Chinese."""

import re

from ustht_tui.text.display import fold
from ustht_tui.text.patterns import regex
from ustht_tui.text.sentences import without_quotations

_SHORT_RULE = 80  # characters

# The traditional characters of the cues below. One for one, so that positions in a sentence stay the same.
_SIMPLIFIED = str.maketrans(
    "記請還後從現來續遠終嚴準許須務們決約團隊經說別寫應該統採換認為儘盡優隨於幫圖這樣暫時報錯誤敗麼復開擊裝錄點無沒顯嗎碼戶帳號"
    "規則範條個話讓著順測試僅對當裡裏謝剛憶進內廢過’",
    "记请还后从现来续远终严准许须务们决约团队经说别写应该统采换认为尽尽优随于帮图这样暂时报错误败么复开击装录点无没显吗码户账号"
    "规则范条个话让着顺测试仅对当里里谢刚忆进内废过'",
)
_KANA_OR_HANGUL = regex(r"[ぁ-ゖァ-ヺｦ-ﾝ가-힣]")
_HAN = regex(r"[一-鿿]")

_ASKS = regex(
    r"(?:^|(?<=[,;:，；：。！\s]))(?:[请你要]|另外，?|还有，?){0,3}记住(?![了的吗没]|密码|用户名|账号|我的?登录)"
    r"|(?:\b(?:please|and|also),? ){0,2}\bremember(?: this)?[ *]{0,3}[:：]",
    re.IGNORECASE,
)
_DONT = r"(?<!\bi )(?<!\bwe )\b(?:do ?n[o']?t|never|(?:no need|not|(?:n't|not) (?:need|have|want you)) to|need ?n[o']t)"
_BU_YAO = r"(?:不要|别|不用|不必|无需|不需要|勿)再?"
_CLAUSE_END = r" ?(?:[.。,;!)—]|- |$)"
_THIS = (
    r"(?:(?:any|all) of )?(?:this|that|these|the above|the following|what (?:i (?:just )?said|follows))"
    r"(?: message| one| part| bit)?"
)
_IN_MEMORY = r"(?:to|in|into|as) (?:an? |the |your |my )?(?:memory|memories|rules?|notes?|decision|ustht)"
# With "never", or with "it", most of these verbs make a rule about data: "Never store it."
_DONT_RECORD = (
    rf"{_DONT}(?<!never) (?:(?:record|save|store|note|capture|log|keep) {_THIS}|(?:record|save|note|capture) it"
    rf"|(?:write|note|jot|take|put) (?:(?:{_THIS}|it) down|down {_THIS})|(?:make|take) a note of (?:{_THIS}|it)"
    rf"|(?:record|save|store|keep|add|put|write|commit) (?:{_THIS}|it) {_IN_MEMORY}|make (?:{_THIS}|it) a rule)"
    r"(?: anywhere| please| though| either| yet| for later)?"
)
_ZHE = r"(?:(?:这|那|(?:上面|下面|以上|以下|刚才)的?[这那]?)(?:[个条些点句段]|件事)?(?:话|内容|消息)?)"
_JI_LU = r"(?:记录?|保存|存|写下)(?:下来|下|来|起来)?"
_BU_YAO_JI_LU = (
    rf"(?:^|[,;:。( ])(?:但是?|不过)?[请你]?(?:{_ZHE},?[请你就先可以]{{0,3}}{_BU_YAO}{_JI_LU}|{_BU_YAO}{_JI_LU}{_ZHE}"
    rf"|{_BU_YAO}把{_ZHE}{_JI_LU}|{_ZHE}?{_BU_YAO}(?:把{_ZHE})?[记写存]录?[进到入](?:记忆|规则)[里中]?)[了啊哦哈]?"
    rf"|(?:^|\()[请你]?{_BU_YAO}记录(?:下来)?[了啊哦哈]?"
)
# Every way to decline has one of these. Few sentences do, and the next two take a tenth of a capture to compile.
_OF_KEEPING = regex(
    r"remember|memor|record|save|store|note|capture|log|keep|down|rule|decision|ustht|[记存写]"
)
# Of the sentence itself, or of its list.
_DECLINES = regex(
    r"(?:\bnot|n'?t|\bnever|\bcannot|\bno need|\b(?:do|did|can) you)(?: [a-z]+){0,3} remember(?: [a-z]+){0,3} ?:"
    rf"|(?:{_DONT_RECORD}|{_BU_YAO_JI_LU}) ?:"
    rf"|{_DONT} (?:save|store|record|note|capture|keep|memori[sz]e) (?:this|that|these|the following) ?:"
    r"|^(?:off the record|not for the record) ?[:,]"
    rf"|(?:^|[,;: ])[请你]?{_BU_YAO}记住|{_BU_YAO}记(?:住|录|下来)?(?:这.{{0,2}}|以下.{{0,2}}|下面.{{0,3}})? ?:"
)
# Of something elsewhere in the message.
_DECLINES_ALL = regex(
    rf"{_DONT} (?:remember|memori[sz]e)(?: any of)? (?:this|that|it|these|the above|the following)"
    r"(?: message| one)? ?(?:[.,;!)]|$)"
    rf"|{_BU_YAO}记(?:住|下来)?(?:这.{{0,2}}|它)?[了啊哦]?(?:[。,;!)]|$)"
    rf"|(?:{_DONT_RECORD}|{_BU_YAO_JI_LU})(?:{_CLAUSE_END}| but )"
    rf"|(?:^|\(|\b(?:this|that)(?: is|'s| stays)? )(?:off|not for) the record ?(?:[.!)]|, but |$)"
)
_HESITATION = (
    r"(?:(?:actually|oh|ah|hm+|um+|wait|no|sorry|ok|okay|but|please|just|[哦啊嗯呃]|等等|还是)"
    r"[,.!…— ]{0,4}){0,4}"
)
# Takes back what was said before it.
_RETRACTS = regex(
    rf"{_HESITATION}(?:\b(?:(?:scratch|strike) that|never ?mind(?: that)?|nvm|i take (?:that|it) back|just kidding"
    rf"|(?:forget|ignore|disregard) (?:what|that) i (?:just )?said|forget i said (?:that|it)|i(?:'ve)? changed my mind)"
    rf"{_CLAUSE_END}|\bon second thoughts?\b|\b(?:no,? wait|wait,? no|actually,? no){_CLAUSE_END}"
    rf"|当我没说|(?<![^,。;!… ])(?:还是)?(?:算了|我?说错了|我?[收撤]回(?:刚才.{{0,4}}|这.{{0,2}})?"
    rf"|{_ZHE}(?:作废|不算))[吧了]?{_CLAUSE_END})"
    rf"|^{_HESITATION}(?:(?:(?:forget|ignore|disregard|cancel) (?:that|the above)|forget it|不对){_CLAUSE_END}"
    r"|actually,? (?:make (?:that|it)|use|do ?n[o']?t)\b|i meant\b)"
)
_NAMES_EXCEPTION = regex(
    r"\b(?:is|are) (?:the|an)(?: \w+)? exceptions?\b|\bexempt\b|\b(?:only|one) exception\b|除外|例外"
)
_STRONG = regex(
    r"\bfrom (?:now|here) on|\bgoing forward|\bin (?:the )?future,|\bas a rule\b|\bkeep in mind\b|\bsource of truth"
    r"|(?:^|[,:;.] |\b(?:please|and|but|so|should|must|to|we|you) )(?:always|never(?! ?mind))\b"
    r"|(?:^|\b(?:please|and|but) )remember\b|\b(?:every time|whenever|any ?time) you\b|\b(?:i|we) prefer\b"
    r"|\bwe(?:'ve| have)? (?:decided|agreed|settled on)\b|\b(?:our|the) (?:convention|rule|policy) is"
    r"|以后|今后|从现在|从今|往后|(?:接下来|之后|后续)的?(?:所有|都)"
    r"|永远|始终|一律|严禁|禁止|不允许|不准|切记|牢记|每次.{0,20}(?:都要|必须|记得)"
    r"|(?<![由让等])(?:我们?|咱们|团队)(?:已经?|最终|最后)?(?:决定|约定|商定|敲定|说好)(?!不了|一下)"
)
_WEAK = regex(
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
_PASSING = regex(
    r"\b(?:for now|right now|this time|just yet|(?:not|n't) .{0,30}yet|still|must (?:be|have) (?:a|some|been))\b"
    r"|\b(?:fix|error|bug|fail\w*|broken|(?:n't|not) work\w*|line \d+)\b"
    r"|^(?:why|what|how|where|which|when i|if i|now)\b"
    r"|^(?:this|that|it|they|can you|could you)\b|\b(?:want|need) (?:that|this|it)\b"
    r"|\b(?:revert|undo|here|screenshot)\b|(?:^| )@\w"
    r"|帮我|截图|这样|暂时|先不|这次|本次|报错|错误|失败|为什么|为啥"
    r"|还是|仍然|依然|怎么|是否|是不是|修复|现在"
)
_HAPPENED = regex(
    r"(?<=[了完开击行装改新录])以后|[点装改跑].{0,8}以后|(?:始终|永远)(?:是|无法|没有|不能|显示|都是)"
)
# Too common to count by themselves, but a rule among rules.
_AMONG_RULES = regex(
    r"^(?:no(?= )|do ?n[o']?t|keep|write|name|put|run|follow|only|all|every|each)\b|\b(?:should|only|goes? in|go in)\b"
    r"|^(?:不要|不得|不许|不能|不用|别|使?用|保持)|[要都只]|不超过"
)
_NAMES_RULES = regex(
    r"\b(?:rules?|conventions?|guidelines?|polic(?:y|ies)|don'?ts?|do not|avoid)\b|规则|规范|约定|原则|不要|不得"
)
_QUESTION = regex(r"[?？吗么呢][^\w“]{0,8}$")
_TURN = regex(r"[,;，；] ?(?:and |but )?(?=from now on|going forward|以后|今后|从现在)", re.IGNORECASE)
_TASK = regex(
    r"^(?:please |now |first )?(?:fix|revert|undo|debug|finish)\b|一下|^请?(?:帮我|修复)"
    r"|^(?:ok|okay|thanks|thank you|great|good|btw|by the way|好的?|谢谢|对了)\W*$"
)
_LIMIT = regex(
    r"\b(?:only|if|when|whenever|unless|while|for|in|on|under|before|after|not|never)\b|n't"
    r"|[只仅在当时里不别]|如果|对于|针对|的话|之[前后]"
)
_REFERS_BACK = regex(r"\b(?:there|it|them|that way)\b|那里|这里|它")
_NEXT_TASK = regex(r"[，；](?:然后|接着|顺便).{0,4}一下")


def is_japanese_or_korean(text: str) -> bool:
    """Whether text is mostly in a language that shares characters with Chinese."""
    if text.isascii():
        return False
    text = without_quotations(text)
    return 2 * len(_KANA_OR_HANGUL.findall(text)) > len(_HAN.findall(text))


class Wording:
    """What the words of one sentence say about it."""

    def __init__(self, sentence: str, *, in_chinese: bool = True) -> None:
        self.sentence = sentence
        self._simplified = sentence.translate(_SIMPLIFIED).replace("\n", " ")
        if not in_chinese or is_japanese_or_korean(sentence):
            self._simplified = _HAN.sub("〇", self._simplified)
        self._folded = _HAPPENED.sub("", fold(self._simplified)).strip("*_ ")
        self._unquoted = without_quotations(self._folded)

    def asks(self) -> bool:
        """Whether it says "Remember:" or "记住"."""
        return bool(_ASKS.search(self._simplified) and _ASKS.search(without_quotations(self._simplified)))

    def declines(self) -> bool:
        """Whether it asks not to be remembered."""
        return bool(_OF_KEEPING.search(self._unquoted) and _DECLINES.search(self._unquoted))

    def declines_all(self) -> bool:
        """Whether it asks for something else in the message not to be remembered."""
        return bool(_OF_KEEPING.search(self._unquoted) and _DECLINES_ALL.search(self._unquoted))

    def retracts(self) -> bool:
        """Whether it takes back what was said before, as "Scratch that" does."""
        return bool(_RETRACTS.search(self._unquoted))

    def retracts_itself(self) -> bool:
        """Whether what it takes back includes its own beginning."""
        position = 0
        for retraction in _RETRACTS.finditer(self._unquoted):
            if self._unquoted[position : retraction.start()].strip():
                return True
            position = retraction.end()
        return False

    def names_exception(self) -> bool:
        """Whether it calls something an exception."""
        return bool(_NAMES_EXCEPTION.search(self._unquoted))

    def is_question(self) -> bool:
        return bool(_QUESTION.search(self._unquoted))

    def is_strong(self) -> bool:
        """Whether it has a cue such as "from now on", which counts anywhere."""
        return bool(_STRONG.search(self._folded))

    def is_weak(self) -> bool:
        """Whether it has a cue such as "should not", and no sign of being about the task at hand."""
        return bool(_WEAK.search(self._folded)) and not _PASSING.search(self._folded)

    def fits_among_rules(self) -> bool:
        """Whether it is a short order such as "Keep it small", which counts only beside other rules."""
        if len(self._folded) > _SHORT_RULE or _TASK.search(self._folded) or _PASSING.search(self._folded):
            return False
        return bool(_AMONG_RULES.search(self._folded))

    def names_rules(self) -> bool:
        """Whether it announces rules, as "Our conventions:" does."""
        return bool(_NAMES_RULES.search(self._folded))

    def without_task(self) -> str:
        """Drop the task from "Fix the header, and from now on …". Any other opening may be a limit, and stays."""
        asked = _ASKS.search(self._simplified)
        turn = _TURN.search(self._simplified)
        if asked:
            start = asked.start()
        elif turn:
            start = turn.end()
        else:
            return self.sentence
        before = fold(self._simplified[:start])
        if not _TASK.search(before) or _LIMIT.search(before) or _REFERS_BACK.search(self._simplified, start):
            return self.sentence
        next_task = _NEXT_TASK.search(self._simplified, start)
        if next_task:
            return self.sentence[start : next_task.start()]
        return self.sentence[start:]

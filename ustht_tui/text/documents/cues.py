"""The words by which a sentence decides something, and a heading says what is under it."""

import re
from typing import Literal

from ustht_tui.text.leads import cues
from ustht_tui.text.patterns import regex

# How much of a section counts: decided, all of it; binding, its list items and what has a cue; plain, what
# has a cue; background, only a must or a never; closed, nothing.
Role = Literal["decided", "binding", "plain", "background", "closed", "todo"]


_START = r"(?:^|(?<=[.,;:!] )|(?<=[—–-] ))(?:please )?"
RULE = cues(
    r"must(?:n't)?|shall|should(?:n't)?|never|(?:is|are) (?:required|mandatory|forbidden|prohibited|banned)"
    r"|not (?:allowed|permitted)|may (?:not|only)|(?:has|have|needs?) to|requires? (?:a|an|at least|two|one)"
    rf"|we (?:always|only|don't|do not)|{_START}(?:always|do not|don't|avoid|prefer|ensure|make sure)"
    r"|(?:^|(?<=[.;:] ))(?:no|only)(?= )|(?-i:ALWAYS|DO NOT|ONLY)|(?:is|are) expected to|be sure to|remember to"
    r"|will (?:not be (?:merged|accepted)|be (?:closed|rejected))",
    r"必须|务必|禁止|严禁|不得(?!不)|不要|不准|不许|不允许|不能|不可以|不应|应当|应该|避免|一律|只能|只允许|确保|请勿|切勿|"
    r"至少|不超过|优先|尽量|始终|永远不|[都均]?[需须]要?(?:先|经|通过|支持|有|写)|都要|统一|一定要|记得|不予|不接受|不可(?![用见变能避])|[都均]应|勿",
)
DECISION = cues(
    r"we(?:'ve|'ll| have| will| are| now)* (?:decided?|cho(?:o?se|sen)|picked|agreed?|adopt(?:ed)?|us(?:e|ing)"
    r"|prefer|settled?|switch(?:ed)?|standardi[sz]ed?|going with|go with|stick|keep|store|deploy|target|support)"
    r"|we(?: will|'ll| won't)|decided (?:to|on|against)|(?:was|were|is) (?:chosen|selected|adopted)|chosen option"
    r"|^(?:decision|requirement|rule|constraint|convention):",
    r"决定|决策[:：]|采用|选用|选定|改用|换成|改为|约定|规定|不再|不用|不使用|我们(?:将|会|使用|用|选择)|选择了",
)
# The author's own flag on a line.
STRESSED = cues(
    r"^(?:very )?(?:critical|important|mandatory|required|warning|caution|(?:\w+ )?rule)(?: \w+)? ?(?:[:：!\]]|[—–-] )"
    r"|^\[!?(?:critical|important|warning|caution)\]|(?-i:CRITICAL|IMPORTANT|MANDATORY)",
    r"^【?(?:非常)?(?:重要|关键|强制|警告|铁律|红线)(?:提示|提醒|规则|原则)?[:：！】]",
)
_WHEN = r"(?:(?:if|when|whenever|before|after|for|in|on|once) [^.]{1,200}[,:] (?:then )?)?(?:please )?"
INSTRUCTION = cues(
    rf"^{_WHEN}(?:use|keep|write|follow|put|name|store|treat|return|validate|wrap|pin|place|limit|stick|favou?r"
    r"|leave|handle|log|squash|prefix|document|respect|ask|expose|include|define|declare|import|reuse|mark"
    r"|maintain|preserve|match|try to)(?! cases?| of|:)|^(?:all|every|each) \w+"
    r"|^(?:run|add|update|check|test|format|commit|read) .*(?:before|after|whenever|when|for (?:every|each|any))"
    r"|^(?:if|when|whenever|before|after) [^.]{1,200}[,:] (?:run|add|update|make|check|read|open|create|§)"
    r"|^[^.]{1,60}, not \w+|instead of|rather than",
    r"^(?:请|使用|保持|遵循|遵守|所有|每个|每次)|^.{1,14}(?:使用|(?<![作应调引费通常可复信启禁适])用(?![户于来法例途时]))[^：—]{1,40}$|前先|前要|之前先",
)
# In a list, or where rules are expected, any order is a rule.
ORDER = cues(
    rf"^{_WHEN}(?:run|add|update|check|test|format|commit|read|make|create|remove|delete|be|review|verify|fix|open"
    r"|set|call|pass|provide|describe|explain|split|move|group|start|stop|focus|consider|design|extract|push)(?= )",
    r"^(?:先|添加|更新|编写|运行|检查|提交|删除|保留|提供)",
)
LABEL = regex(r"^[^:：.。]{1,40}(?:: |：)")  # "Branching: use…"
REFERS_BACK = cues(
    r"^(?:this|these|that|those|it|they|its|their|otherwise|then|also|such|both|if (?:so|not)|instead)"
    r"(?! (?:project|repo|repository|codebase))",
    r"^(?:这|该|此|它|其(?!他)|否则|然后|同时|上述)",
)
CHOICE = cues(r"stack|technolog(?:y|ies)|tooling|dependencies", r"技术栈|选型|依赖")
CHECKLIST = cues(
    r"check ?lists?|before|pull requests?|prs?|review|definition of done", r"检查|清单|提交|确认|自查"
)
# A heading that names a task limits its text to that task: "Adding a provider".
TASK = cues(
    r"^(?:adding|creating|writing|modifying|changing|updating|removing|releasing|submitting|reporting|opening"
    r"|proposing|reviewing|running|working (?:on|with)|how to(?! contribute))(?= )",
    r"^(?:添加|新增|创建|修改|如何(?!贡献)|报告)",
)
# Titles that would add nothing to the text under them.
GENERIC = regex(
    r"(?:(?:the|our|key|core|general|important|other|additional|development|project|design|absolute|best|code|coding"
    r"|decisions?|outcome|rules?|conventions?|guidelines?|principles?|requirements?|practices|standards?|notes?"
    r"|summary|details|and|agents?|claude|md|contributing|instead|do|good)\b|核心|重要|基本|通用|其他|开发|项目|决策|决定|结论"
    r"|规则|规范|约定|原则|要求|注意事项|说明|\W)*",
    re.IGNORECASE,
)
ANNOUNCES = cues(r"following|follows|these|below", r"如下|以下|下列|下面")
POINTER = cues(
    r"^(?:see|refer to|for (?:more|example|details)|e\.g|example|this (?:document|file|page|guide|section))"
    r"|you should (?:now )?(?:see|get)",
    r"^(?:详见|参见|参考|例[:：]|例如|比如|示例|本文)",
)
_HEADINGS: tuple[tuple[Role, re.Pattern[str]], ...] = (
    (
        "closed",
        cues(
            r"alternatives?|considered|^options?(?: \w)?(?=:|$)|rejected|pros|cons|licen[cs]e|change ?log|contents"
            r"|^(?:references|links|status|examples?|history)$|release notes|see also|further reading"
            r"|acknowledge?ments|open questions|(?:positive|negative) consequences|drawbacks|downsides|disadvantages",
            r"备选|候选|替代方案|否决|优点|缺点|优缺点|许可|更新日志|变更记录|^目录$|^状态$|^示例$|参考(?:资料|链接|文献|$)|致谢|待定|[正负]面(?:影响|后果)",
        ),
    ),
    (
        "todo",
        cues(
            r"^(?:\w+ )?(?:to-?dos?|backlog)(?: list| items)?(?=$| ?[(:])|action items|next steps",
            r"^.{0,4}待办(?:事项|列表|清单)?$|下一步",
        ),
    ),
    ("decided", cues(r"^(?:the |design |key )?decisions?(?: outcome)?$", r"^(?:决策|决定|结论|决策结果)$")),
    ("plain", cues(r"structure|directories|commands|overview", r"目录结构|项目结构|命令|概述|简介")),
    ("background", cues(r"consequences|drivers|rationale", r"后果|影响|理由")),
    (
        "binding",
        cues(
            r"decisions?|rules?|conventions?|requirements?|constraints?|guidelines?|principles?|polic(?:y|ies)"
            r"|standards?|style|practices|invariants?|non-?goals?|out of scope|don'ts?|do not|dos?$|never|always"
            r"|avoid|forbidden|anti-?patterns?|tech(?:nology)? stack"
            r"|(?:git|pr|commit|branch\w*|review) (?:workflow|process|strategy)"
            r"|^(?:commits?|committing|branching|pull requests?|naming|security|safety|code quality|error handling)$"
            r"|^(?:before|after|when) |^writing (?:code|tests)|^testing$|governance"
            r"|commit messages?|critical|important|philosophy|manifesto|tenets|preferences|expectations|guardrails"
            r"|boundaries|etiquette|gotchas|(?:security|performance) considerations",
            r"决策|决定|结论|规则|规范|约定|需求|要求|约束|原则|准则|禁止|禁忌|不要|风格|技术栈|选型|非目标|注意事项"
            r"|Git ?工作流|分支策略|最佳实践|红线|铁律|理念|守则|不接受",
        ),
    ),
    (
        "background",
        cues(
            r"context|background|install(?:ation|ing)?|usage|reference|getting started|quick ?start|faq|glossary"
            r"|troubleshooting|tutorial|prerequisites",
            r"背景|上下文|安装|用法|使用(?:方法|说明)|快速开始|常见问题|术语|教程|接口(?:说明|列表)",
        ),
    ),
)
ARGUMENT = cues(
    r"^(?:good|bad|neutral),? because|^(?:pros?|cons?|downside|drawback|rationale|why):",
    r"^(?:好|坏|不好|中性)，因为|^(?:优点|缺点|好处|坏处)[:：]",
)
STEPS = cues(r"steps|in (?:this )?order", r"步骤|依次|按顺序")
# An item that gives its own order, whatever stands above it.
OWN_ORDER = cues(
    r"^(?:always(?! \w+ing\b)|prefer|ensure|make sure|you (?:may|can))|must|shall|should",
    r"必须|务必|应当|应该|一律|始终|优先",
)
REMEDY = cues(r"instead(?! of)", r"^(?:请?改用|而是|应改为)")
SUBORDINATE = cues(r"that|which|what|whatever|who|when|if|unless|where|because", r"如果|因为")


def role_of(title: str) -> Role | None:
    """The role that a heading gives its section, if its words say."""
    title = re.sub(r"^[\d.、\s]+", "", title)
    return next((role for role, words in _HEADINGS if words.search(title)), None)

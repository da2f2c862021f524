"""Finding the decisions, rules and requirements in a markdown document, in English and Chinese."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ustht_tui.text import markdown
from ustht_tui.text.leads import APPROVES, CONDITION, DISAPPROVES, NEGATIVE, cues
from ustht_tui.text.records import Lapsed, lapsed_records

# How much of a section counts: decided, all of it; binding, its list items and what has a cue; plain, what
# has a cue; background, only a must or a never; closed, nothing.
Role = Literal["decided", "binding", "plain", "background", "closed", "todo"]


class Statement(NamedTuple):
    text: str
    line: int  # from 1
    kind: Literal["rule", "decision", "todo"]
    sentence: int = 0  # the line of the lead-in that it completes, which its siblings share


_START = r"(?:^|(?<=[.,;:!] )|(?<=[—–-] ))(?:please )?"
_RULE = cues(
    r"must(?:n't)?|shall|should(?:n't)?|never|(?:is|are) (?:required|mandatory|forbidden|prohibited|banned)"
    r"|not (?:allowed|permitted)|may (?:not|only)|(?:has|have|needs?) to|requires? (?:a|an|at least|two|one)"
    rf"|we (?:always|only|don't|do not)|{_START}(?:always|do not|don't|avoid|prefer|ensure|make sure)"
    r"|(?:^|(?<=[.;] ))(?:no|only)(?= )",
    r"必须|务必|禁止|严禁|不得(?!不)|不要|不准|不许|不允许|不能|不可以|不应|应当|应该|避免|一律|只能|只允许|确保|请勿|切勿|"
    r"至少|不超过|优先|尽量|始终|永远不|[都均]?[需须]要?(?:先|经|通过|支持|有|写)|都要|统一",
)
_DECISION = cues(
    r"we(?:'ve|'ll| have| will| are| now)* (?:decided?|cho(?:o?se|sen)|picked|agreed?|adopt(?:ed)?|us(?:e|ing)"
    r"|prefer|settled?|switch(?:ed)?|standardi[sz]ed?|going with|go with|stick|keep|store|deploy|target|support)"
    r"|we(?: will|'ll| won't)|decided (?:to|on|against)|(?:was|were|is) (?:chosen|selected|adopted)|chosen option"
    r"|^(?:decision|requirement|rule|constraint|convention):",
    r"决定|决策[:：]|采用|选用|选定|改用|换成|改为|约定|规定|不再|不用|不使用|我们(?:将|会|使用|用|选择)|选择了",
)
_INSTRUCTION = cues(
    r"^(?:use|keep|write|follow|put|name|store|treat|return|validate|wrap|pin|place|limit|stick|favou?r|leave"
    r"|handle|log|squash|prefix|document|respect|ask|expose|include|define|declare|import"
    r"|reuse|mark)(?! cases?| of|:)|^(?:all|every|each) \w+"
    r"|^(?:run|add|update|check|test|format|commit) .*(?:before|after|whenever|when|for every|for each|for any)"
    r"|^(?:if|when|whenever|before|after) [^.]{1,200}, (?:run|use|add|update|keep|write|ask|make|check)",
    r"^(?:请|使用|保持|遵循|遵守|所有|每个|每次)|^.{1,14}(?:使用|(?<![作应调引费通常可复信启禁适])用(?![户于来法例途时]))[^：—]{1,40}$|前先|前要|之前先",
)
_ANNOUNCES = cues(r"following|follows|these|below", r"如下|以下|下列|下面")
_POINTER = cues(
    r"^(?:see|refer to|for (?:more|example|details)|e\.g|example|this (?:document|file|page|guide|section))"
    r"|you should (?:now )?(?:see|get)",
    r"^(?:详见|参见|参考|例如|比如|示例|本文)",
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
    ("todo", cues(r"to-?dos?|backlog|action items|next steps", r"待办|下一步")),
    ("decided", cues(r"^(?:the |design |key )?decisions?(?: outcome)?$", r"^(?:决策|决定|结论|决策结果)$")),
    ("plain", cues(r"structure|directories|commands|overview", r"目录结构|项目结构|命令|概述|简介")),
    ("background", cues(r"consequences|drivers|rationale", r"后果|影响|理由")),
    (
        "binding",
        cues(
            r"decisions?|rules?|conventions?|requirements?|constraints?|guidelines?|principles?|polic(?:y|ies)"
            r"|standards?|style|practices|invariants?|non-?goals?|out of scope|don'ts?|do not|dos?$|never|always"
            r"|avoid|forbidden|anti-?patterns?|tech(?:nology)? stack",
            r"决策|决定|结论|规则|规范|约定|需求|要求|约束|原则|准则|禁止|禁忌|不要|风格|技术栈|选型|非目标|注意事项",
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
_ARGUMENT = cues(
    r"^(?:good|bad|neutral),? because|^(?:pros?|cons?|downside|drawback):",
    r"^(?:好|坏|不好|中性)，因为|^(?:优点|缺点|好处|坏处)[:：]",
)
_STEPS = cues(r"steps|in (?:this )?order", r"步骤|依次|按顺序")
# An item that gives its own order, whatever stands above it.
_OWN_ORDER = cues(
    r"^(?:always(?! \w+ing\b)|prefer|ensure|make sure|you (?:may|can))|must|shall|should",
    r"必须|务必|应当|应该|一律|始终|优先",
)
_REMEDY = cues(r"instead(?! of)", r"^(?:请?改用|而是|应改为)")
_SUBORDINATE = cues(r"that|which|what|whatever|who|when|if|unless|where|because", r"如果|因为")
_CHECKBOX = re.compile(r"\[([ xX])\]\s+")
_DEFINITION = re.compile(r"[*_]*(?:`[^`]+`|\[[^\]]+\]\([^)]*\))[*_]*\s*(?:[:：(（—–-]|$)")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<![ :]\d\.)\s+(?=[A-Z])|(?<=[。！？])(?![”」）])")
_WIDE = re.compile(r"[\u3000-\u9fff\uff00-\uffef]")
_WHOLE_PARAGRAPH = 400  # characters; of a longer one, only the sentences that decide something are taken


class _Scope(NamedTuple):
    """What a heading, or a line that introduces a list, says about the text under it."""

    level: int = 0
    role: Role = "plain"
    lead: str = ""  # words without which that text would mean something else: "Never:"
    condition: str = ""  # where or when it holds: "In tests only:"
    inherited: bool = False  # the lead is from further up, and may not be meant for this text
    sentence: int = 0

    def worded(self, text: str, *, with_lead: bool) -> str:
        return _joined(self.condition, self.lead if with_lead else "", text)


def _joined(*parts: str) -> str:
    return "".join(part if part.endswith("：") else f"{part} " for part in parts if part).rstrip()


def find_statements(lines: list[str], passed_over: list[Lapsed] | None = None) -> list[Statement]:
    """Code, tables, HTML and frontmatter don't count. Records that aren't in force go to `passed_over`."""
    lines = [markdown.with_plain_space(line) for line in lines]
    body = _frontmatter_end(lines)
    tokens = MarkdownIt("commonmark").enable("table").parse("\n".join([""] * body + lines[body:]))
    found = _in_tokens(tokens)
    for record in lapsed_records(lines[:body], tokens, len(lines)):
        kept = [statement for statement in found if not record.start < statement.line <= record.end]
        if passed_over is not None and len(kept) < len(found):
            passed_over.append(record)
        found = kept
    return found


def _in_tokens(tokens: list[Token]) -> list[Statement]:
    headings, lists, introduced = [_Scope()], list[_Scope](), None
    found: list[Statement] = []
    taken = 0
    for index, token in enumerate(tokens):
        scope = lists[-1] if lists else headings[-1]
        if index < taken:
            continue
        if token.type == "heading_open":
            level = int(token.tag[1])
            headings = [heading for heading in headings if heading.level < level]
            headings.append(_under_heading(headings[-1], level, tokens[index + 1]))
        elif token.type.endswith("_list_open"):
            lists.append(introduced or scope)
            introduced = None
        elif token.type.endswith("_list_close"):
            lists.pop()
        elif token.type == "paragraph_open" and scope.role != "closed":
            inline, leads = tokens[index + 1], _list_follows(tokens, index)
            words, line = _words(inline), _line_of(inline)
            if not words.endswith((":", "：")) and not _is_label(inline) and not (leads and _is_title(words)):
                found += _statements(inline, scope, listed=bool(lists))
                if leads and (words.endswith(("because", "因为")) or _ARGUMENT.search(words)):
                    introduced = _Scope(role="closed")  # reasons, not further decisions
                continue
            *complete, lead = _SENTENCE_END.split(_unwrapped(inline.content))
            found += _deciding(complete, line, scope)
            if not leads:
                continue
            words = _SENTENCE_END.split(words)[-1]
            introduced = _under_lead(scope, lead, words, line)
            if tokens[index + 3].type == "ordered_list_open" and _is_procedure(introduced, words, line):
                steps, taken = _steps(tokens, index + 3)
                text = scope.worded(_joined(lead, steps), with_lead=True)
                found.append(Statement(text, line, "rule"))
                introduced = None
    return found


def _is_procedure(scope: _Scope, words: str, line: int) -> bool:
    if scope.role in ("closed", "background", "todo") or NEGATIVE.search(words) or not _RULE.search(words):
        return False
    return scope.sentence == line or bool(_STEPS.search(words))


def _steps(tokens: list[Token], start: int) -> tuple[str, int]:
    """Numbered steps as one line, since their order is part of the rule; and where the list ends."""
    parts, end = [], start + 1
    while (token := tokens[end]).level > tokens[start].level:
        if token.type == "list_item_open":
            parts.append(token.info + token.markup)
        elif token.type == "inline":
            parts.append(_unwrapped(token.content))
        elif token.type == "fence":
            parts += [f"`{line.strip()}`" for line in token.content.splitlines() if line.strip()]
        end += 1
    return " ".join(parts), end + 1


def _list_follows(tokens: list[Token], paragraph: int) -> bool:
    return any(token.type.endswith("_list_open") for token in tokens[paragraph + 3 : paragraph + 4])


def _frontmatter_end(lines: list[str]) -> int:
    if len(lines) > 2 and lines[0].strip() == "---" and re.match(r"[\w-]+\s*:|#", lines[1]):
        return next((i for i, line in enumerate(lines) if i and line.startswith("---")), -1) + 1
    return 0


def _words(inline: Token) -> str:
    """The prose alone: a `must` in code or in a link's address is no cue."""
    stand_ins = {"code_inline": "§", "softbreak": " ", "hardbreak": " "}
    parts = (c.content if c.type == "text" else stand_ins.get(c.type, "") for c in inline.children or ())
    return re.sub(r"^[^\w§\[~]+", "", " ".join("".join(parts).replace("’", "'").split()))


def _is_label(inline: Token) -> bool:
    """A few bold words on their own serve as a heading."""
    return bool(re.fullmatch(r"\*\*(?:[\w'’]{1,8} ?){1,2}\*\*", inline.content))


def _is_title(words: str) -> bool:
    """So do a few words above a list, with no colon: "In tests", "Never"."""
    if len(words.split()) > 4 or words.endswith((".", "。")):
        return False
    turns = NEGATIVE.fullmatch(words.lower().replace("do not", "not")) or DISAPPROVES.search(words)
    return bool(turns or APPROVES.search(words) or (CONDITION.search(words) and not _RULE.search(words)))


def _role_of(title: str) -> Role | None:
    title = re.sub(r"^[\d.、\s]+", "", title)
    return next((role for role, words in _HEADINGS if words.search(title)), None)


def _under_heading(parent: _Scope, level: int, inline: Token) -> _Scope:
    words = _words(inline).rstrip(":：")
    role = _role_of(words)
    if (
        parent.role == "closed" or "\n" in inline.content
    ):  # several lines above a rule are seldom meant as one
        return parent._replace(level=level)
    if level == 1 and len(words.split()) > 3 and role != "binding":
        return _Scope(level)  # a document's title, such as "Choose a licence for the SDK"
    role = "binding" if (level, role) == (1, "decided") else role
    scope = parent._replace(
        level=level, role=role or ("binding" if parent.role == "decided" else parent.role)
    )
    if NEGATIVE.search(words) and re.search(
        r"(?i)\bdo'?s? ?(?:and|vs\.?|&|/) ?do|always.*never|[与和]禁", words
    ):
        return scope._replace(lead="")  # "Dos and don'ts" doesn't say which an item is
    return _under_title(scope, inline.content, words)


def _under_title(scope: _Scope, text: str, words: str) -> _Scope:
    title = text if text.rstrip("*_").endswith((":", "：")) else f"{text}:"
    if NEGATIVE.search(words) or DISAPPROVES.search(words) or text.startswith(("❌", "🚫", "⛔")):
        is_list = scope.role == "plain" and ((scope.level != 1 and len(words.split()) <= 4) or text == title)
        return scope._replace(
            role="binding" if is_list else scope.role, lead=title, inherited=False, sentence=0
        )
    if APPROVES.search(words) or text.startswith("✅"):
        return scope._replace(lead="", inherited=False)
    if CONDITION.search(words) or CONDITION.search(text.strip("`")):
        return scope._replace(condition=_joined(scope.condition, title), inherited=True)
    if scope.lead:  # only the reader can tell whether this title narrows the lead or ends it
        return scope._replace(lead=f"{scope.lead.rstrip(':：')} › {title}", inherited=True)
    return scope


def _under_lead(scope: _Scope, text: str, words: str, line: int) -> _Scope:
    words = words.rstrip(":：")
    if _ARGUMENT.search(f"{words}:"):
        return _Scope(role="closed")
    decides = bool(_RULE.search(words) or _DECISION.search(words))
    role = _role_of(words) if len(words) < 30 else None
    role = role or ("binding" if decides and scope.role == "plain" else scope.role)
    scope = scope._replace(role=role)
    if decides and not _ANNOUNCES.search(words) and not _role_of(words):
        return scope._replace(lead=text, inherited=False, sentence=line)
    if _ANNOUNCES.search(words) and not NEGATIVE.search(words) and not CONDITION.search(words):
        return scope
    return _under_title(scope, text, words)


def _unwrapped(text: str) -> str:
    """One thought is one line. A wrap between two Chinese characters was never a space."""
    first, *following = [line.strip() for line in text.split("\n")]
    parts = [first]
    for line in filter(None, following):
        parts += ["" if _WIDE.match(parts[-1][-1:]) and _WIDE.match(line) else " ", line]
    return "".join(parts)


def _statements(inline: Token, scope: _Scope, *, listed: bool) -> Iterator[Statement]:
    text, words, line = _unwrapped(inline.content), _words(inline), _line_of(inline)
    if listed and (box := _CHECKBOX.match(text)):
        text, words = text[box.end() :], words[3:].lstrip()
        if box[1] != " ":
            return
        scope = scope if scope.role in ("binding", "decided") else scope._replace(role="todo")
    if text.startswith("~~") or words.endswith(("?", "？")) or not re.search(r"\w", words + scope.lead):
        return
    if _ARGUMENT.search(words):
        return
    if listed and scope.role == "todo":
        yield Statement(scope.worded(text, with_lead=bool(NEGATIVE.search(scope.lead))), line, "todo")
    elif listed and scope.lead and scope.role not in ("background", "plain"):
        yield _in_scope(text, words, line, "rule", scope)
    elif _DEFINITION.match(text) and scope.role != "decided" and not _RULE.search(words):
        return
    elif len(text) <= _WHOLE_PARAGRAPH or listed or scope.role == "decided":
        if kind := _kind_of(words, scope.role, listed=listed):
            yield _in_scope(text, words, line, kind, scope)
    else:
        yield from _deciding(_SENTENCE_END.split(text), line, scope)


def _in_scope(
    text: str, words: str, line: int, kind: Literal["rule", "decision"], scope: _Scope
) -> Statement:
    if scope.lead and not _stands_alone(words, scope):
        return Statement(scope.worded(text, with_lead=True), line, "rule", scope.sentence)
    return Statement(scope.worded(text, with_lead=False), line, kind)


def _stands_alone(words: str, scope: _Scope) -> bool:
    main = _SUBORDINATE.split(words)[0]
    if scope.sentence and not NEGATIVE.fullmatch(scope.lead.rstrip(":：")) and CONDITION.search(scope.lead):
        return False  # "Before a release you must:" says when
    if _RULE.search(main) and (NEGATIVE.search(main) or (scope.sentence and not NEGATIVE.search(scope.lead))):
        return True
    return bool(_REMEDY.search(words) or (scope.inherited and _OWN_ORDER.search(main)))


def _line_of(inline: Token) -> int:
    return (inline.map or [0])[0] + 1


def _deciding(sentences: list[str], line: int, scope: _Scope) -> Iterator[Statement]:
    for sentence in sentences:
        words = re.sub(r"`[^`]*`", "§", sentence)
        if kind := _kind_of(words, scope.role, listed=False):
            yield _in_scope(sentence.strip(), words, line, kind, scope)


def _kind_of(words: str, role: Role, *, listed: bool) -> Literal["rule", "decision"] | None:
    if _POINTER.search(words) or len(words) < 4:
        return None
    if role == "background":
        # Background is full of "we need to" and "you should", so only the plainest words count.
        return "rule" if re.search(r"(?i)\b(?:must|never)\b|必须|禁止|严禁", words) else None
    if _RULE.search(words):
        return "rule"
    if _DECISION.search(words) or role == "decided" or (listed and role == "binding"):
        return "decision"
    return (
        "decision"
        if _INSTRUCTION.search(words) and (listed or role == "binding" or len(words) < 120)
        else None
    )

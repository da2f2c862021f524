"""Finding the decisions, rules and requirements in a markdown document, in English and Chinese."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

# How much of a section counts: decided, all of it; binding, its list items and what has a cue; plain, what
# has a cue; background, only a must or a never; closed, nothing.
Role = Literal["decided", "binding", "plain", "background", "closed", "todo"]


class Statement(NamedTuple):
    text: str
    line: int  # from 1
    kind: Literal["rule", "decision", "todo"]


def _cues(english: str, chinese: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])(?:{english})(?![a-z])|{chinese}", re.IGNORECASE)


_START = r"(?:^|(?<=[.,;:!] )|(?<=[—–-] ))(?:please )?"
_RULE = _cues(
    r"must(?:n't)?|shall|should(?:n't)?|never|(?:is|are) (?:required|mandatory|forbidden|prohibited|banned)"
    r"|not (?:allowed|permitted)|may (?:not|only)|(?:has|have|needs?) to|requires? (?:a|an|at least|two|one)"
    rf"|we (?:always|only|don't|do not)|{_START}(?:always|do not|don't|avoid|prefer|ensure|make sure)"
    r"|(?:^|(?<=[.;] ))(?:no|only)(?= )",
    r"必须|务必|禁止|严禁|不得(?!不)|不要|不准|不许|不允许|不能|不可以|不应|应当|应该|避免|一律|只能|只允许|确保|请勿|切勿|"
    r"至少|不超过|优先|尽量|始终|永远不|[都均]?[需须]要?(?:先|经|通过|支持|有|写)|都要|统一",
)
_DECISION = _cues(
    r"we(?:'ve|'ll| have| will| are| now)* (?:decided?|cho(?:o?se|sen)|picked|agreed?|adopt(?:ed)?|us(?:e|ing)"
    r"|prefer|settled?|switch(?:ed)?|standardi[sz]ed?|going with|go with|stick|keep|store|deploy|target|support)"
    r"|we(?: will|'ll| won't)|decided (?:to|on|against)|(?:was|were|is) (?:chosen|selected|adopted)|chosen option"
    r"|^(?:decision|requirement|rule|constraint|convention):",
    r"决定|决策[:：]|采用|选用|选定|改用|换成|改为|约定|规定|不再|不用|不使用|我们(?:将|会|使用|用|选择)|选择了",
)
_INSTRUCTION = _cues(
    r"^(?:use|keep|write|follow|put|name|store|treat|return|validate|wrap|pin|place|limit|stick|favou?r|leave"
    r"|handle|log|squash|prefix|document|respect|ask|expose|include|define|declare|import"
    r"|reuse|mark)(?! cases?| of|:)|^(?:all|every|each) \w+"
    r"|^(?:run|add|update|check|test|format|commit) .*(?:before|after|whenever|when|for every|for each|for any)"
    r"|^(?:if|when|whenever|before|after) [^.]{1,200}, (?:run|use|add|update|keep|write|ask|make|check)",
    r"^(?:请|使用|保持|遵循|遵守|所有|每个|每次)|^.{1,14}(?:使用|(?<![作应调引费通常可复信启禁适])用(?![户于来法例途时]))[^：—]{1,40}$|前先|前要|之前先",
)
_NEGATIVE = _cues(
    r"never|not|no|don'ts?|avoid|forbidden|prohibited|banned|anti-?patterns?|non-?goals?|out of scope|won't",
    r"禁止|严禁|不得|不要|不准|不许|不允许|不能|不做|避免|请勿|禁忌|非目标|反模式",
)
_ANNOUNCES = _cues(r"following|follows|these|below", r"如下|以下|下列|下面")
_POINTER = _cues(
    r"^(?:see|refer to|for (?:more|example|details)|e\.g|example|this (?:document|file|page|guide|section))"
    r"|you should (?:now )?(?:see|get)",
    r"^(?:详见|参见|参考|例如|比如|示例|本文)",
)
_HEADINGS: tuple[tuple[Role, re.Pattern[str]], ...] = (
    (
        "closed",
        _cues(
            r"alternatives?|considered|^options?(?: \w)?(?=:|$)|rejected|pros|cons|licen[cs]e|change ?log|contents"
            r"|^(?:references|links|status|examples?|history)$|release notes|see also|further reading"
            r"|acknowledge?ments|open questions",
            r"备选|候选|替代方案|否决|优点|缺点|优缺点|许可|更新日志|变更记录|^目录$|^状态$|^示例$|参考(?:资料|链接|文献|$)|致谢|待定",
        ),
    ),
    ("todo", _cues(r"to-?dos?|backlog|action items|next steps", r"待办|下一步")),
    ("decided", _cues(r"^(?:the |design |key )?decisions?(?: outcome)?$", r"^(?:决策|决定|结论|决策结果)$")),
    ("plain", _cues(r"structure|directories|commands|overview", r"目录结构|项目结构|命令|概述|简介")),
    ("background", _cues(r"consequences|drivers|rationale", r"后果|影响|理由")),
    (
        "binding",
        _cues(
            r"decisions?|rules?|conventions?|requirements?|constraints?|guidelines?|principles?|polic(?:y|ies)"
            r"|standards?|style|practices|invariants?|non-?goals?|out of scope|don'ts?|do not|dos?$|never|always"
            r"|avoid|forbidden|anti-?patterns?|tech(?:nology)? stack",
            r"决策|决定|结论|规则|规范|约定|需求|要求|约束|原则|准则|禁止|禁忌|不要|风格|技术栈|选型|非目标|注意事项",
        ),
    ),
    (
        "background",
        _cues(
            r"context|background|install(?:ation|ing)?|usage|reference|getting started|quick ?start|faq|glossary"
            r"|troubleshooting|tutorial|prerequisites",
            r"背景|上下文|安装|用法|使用(?:方法|说明)|快速开始|常见问题|术语|教程|接口(?:说明|列表)",
        ),
    ),
)
_WITHDRAWN = re.compile(
    r"^[\s#>*_|-]*(?:status|状态)[\s*_:：|-]+[\"']?(?:superseded|rejected|deprecated|withdrawn|obsolete"
    r"|已?(?:废弃|弃用|否决|拒绝|作废)|已?被.{0,20}(?:取代|替代))",
    re.IGNORECASE | re.MULTILINE,
)
_CHECKBOX = re.compile(r"\[([ xX])\]\s+")
_DEFINITION = re.compile(r"[*_]*(?:`[^`]+`|\[[^\]]+\]\([^)]*\))[*_]*\s*(?:[:：(（—–-]|$)")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])|(?<=[。！？])(?![”」）])")
_WIDE = re.compile(r"[\u3000-\u9fff\uff00-\uffef]")
_WHOLE_PARAGRAPH = 400  # characters; of a longer one, only the sentences that decide something are taken
_STATUS_WITHIN = 30  # lines from the top


class _Scope(NamedTuple):
    """What a heading, or a line that introduces a list, says about the text under it."""

    level: int = 0
    role: Role = "plain"
    lead: str = ""  # words without which that text would mean something else: "Never:"


def find_statements(lines: list[str]) -> list[Statement]:
    """Code, tables, HTML, frontmatter and the whole of a withdrawn decision record are passed over."""
    if _WITHDRAWN.search("\n".join(line[:200] for line in lines[:_STATUS_WITHIN])):
        return []
    tokens = MarkdownIt("commonmark").enable("table").parse("\n".join(_without_frontmatter(lines)))
    headings, lists, introduced = [_Scope()], list[_Scope](), None
    found: list[Statement] = []
    for index, token in enumerate(tokens):
        scope = lists[-1] if lists else headings[-1]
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
            inline = tokens[index + 1]
            words = _words(inline)
            if not words.endswith((":", "：")) and not _is_label(inline):
                found += _statements(inline, scope, listed=bool(lists))
                if words.endswith(("because", "因为")) and _list_follows(tokens, index):
                    introduced = _Scope(role="closed")  # reasons, not further decisions
                continue
            *complete, lead = _SENTENCE_END.split(_unwrapped(inline.content))
            found += _deciding(complete, _line_of(inline), scope)
            if _list_follows(tokens, index):
                introduced = _under_lead(scope, lead, _SENTENCE_END.split(words)[-1])
    return found


def _list_follows(tokens: list[Token], paragraph: int) -> bool:
    return any(token.type.endswith("_list_open") for token in tokens[paragraph + 3 : paragraph + 4])


def _without_frontmatter(lines: list[str]) -> list[str]:
    """Blanked rather than cut, to keep the line numbers."""
    if len(lines) > 2 and lines[0].strip() == "---" and re.match(r"[\w-]+\s*:|#", lines[1]):
        end = next((i for i, line in enumerate(lines) if i and line.startswith("---")), -1) + 1
        return [""] * end + lines[end:]
    return lines


def _words(inline: Token) -> str:
    """The prose alone: a `must` in code or in a link's address is no cue."""
    stand_ins = {"code_inline": "§", "softbreak": " ", "hardbreak": " "}
    parts = (c.content if c.type == "text" else stand_ins.get(c.type, "") for c in inline.children or ())
    return re.sub(r"^[^\w§\[~]+", "", " ".join("".join(parts).replace("’", "'").split()))


def _is_label(inline: Token) -> bool:
    """A few bold words on their own serve as a heading."""
    return bool(re.fullmatch(r"\*\*(?:[\w'’]{1,8} ?){1,2}\*\*", inline.content))


def _role_of(title: str) -> Role | None:
    title = re.sub(r"^[\d.、\s]+", "", title)
    return next((role for role, cues in _HEADINGS if cues.search(title)), None)


def _under_heading(parent: _Scope, level: int, inline: Token) -> _Scope:
    words = _words(inline)
    role = _role_of(words)
    if level == 1 and len(words.split()) > 3 and role != "binding":
        role = None  # a document's title, such as "Choose a licence for the SDK"
    if parent.role == "closed" or role is None:
        return parent._replace(level=level, role="binding" if parent.role == "decided" else parent.role)
    role = "binding" if (level, role) == (1, "decided") else role
    both = re.search(r"\b(?:and|vs)\b|[&/与和]", words)  # "Dos and don'ts" doesn't say which an item is
    return _Scope(
        level, role, f"{inline.content.rstrip(':：')}:" if _NEGATIVE.search(words) and not both else ""
    )


def _under_lead(scope: _Scope, text: str, words: str) -> _Scope:
    decides = bool(_RULE.search(words) or _DECISION.search(words))
    role = _role_of(words.rstrip(":：")) if len(words) < 30 else None
    role = role or ("binding" if decides and scope.role == "plain" else scope.role)
    completes = decides and not _ANNOUNCES.search(words) and not _role_of(words.rstrip(":："))
    return scope._replace(role=role, lead=text if completes or _NEGATIVE.search(words) else scope.lead)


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
    if listed and scope.role == "todo":
        yield Statement(text, line, "todo")
    elif listed and scope.lead and scope.role != "background":
        stands_alone = _RULE.search(words) and bool(_NEGATIVE.search(words)) >= bool(
            _NEGATIVE.search(scope.lead)
        )
        gap = "" if scope.lead.endswith("：") else " "
        yield Statement(text if stands_alone else f"{scope.lead}{gap}{text}", line, "rule")
    elif _DEFINITION.match(text) and scope.role != "decided" and not _RULE.search(words):
        return
    elif len(text) <= _WHOLE_PARAGRAPH or listed or scope.role == "decided":
        if kind := _kind_of(words, scope.role, listed=listed):
            yield Statement(text, line, kind)
    else:
        yield from _deciding(_SENTENCE_END.split(text), line, scope)


def _line_of(inline: Token) -> int:
    return (inline.map or [0])[0] + 1


def _deciding(sentences: list[str], line: int, scope: _Scope) -> Iterator[Statement]:
    for sentence in sentences:
        if kind := _kind_of(re.sub(r"`[^`]*`", "§", sentence), scope.role, listed=False):
            yield Statement(sentence.strip(), line, kind)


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

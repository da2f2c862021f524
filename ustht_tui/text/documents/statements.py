"""Finding the decisions, rules and requirements in a markdown document, in English and Chinese."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ustht_tui.text import markdown
from ustht_tui.text.documents.cues import (
    ARGUMENT,
    DECISION,
    INSTRUCTION,
    LABEL,
    ORDER,
    POINTER,
    REFERS_BACK,
    RULE,
    STEPS,
    STRESSED,
)
from ustht_tui.text.documents.records import Lapsed, lapsed_records
from ustht_tui.text.documents.scopes import (
    Scope,
    about,
    is_title,
    joined,
    stands_alone,
    under_heading,
    under_lead,
)
from ustht_tui.text.leads import NEGATIVE
from ustht_tui.text.sentences import PARAGRAPH, sentences

Kind = Literal["rule", "decision", "todo", "passed"]


class Statement(NamedTuple):
    text: str  # `own`, after the words above it that give it its meaning
    line: int  # from 1
    kind: Kind
    sentence: int = 0  # the line of the lead-in that it completes, which its siblings share
    own: str = ""
    subject: str = ""  # how `text` starts, as far as that only says what it is about
    steps: tuple[str, ...] = ()  # the numbered items that `own` joins
    lapsed: Lapsed | None = None  # its record, if that isn't in force


_CHECKBOX = re.compile(r"\[([ xX])\]\s+")
_DEFINITION = re.compile(r"[*_]*(?:`[^`]+`|\[[^\]]+\]\([^)]*\))[*_]*\s*(?:[:：(（—–-]|$)")
_WIDE = re.compile(r"[\u3000-\u9fff\uff00-\uffef]")
_WHOLE_PARAGRAPH = 400  # characters; of a longer one, only the sentences that decide something are taken
_LONGEST_COMMAND = 2  # lines of code that may complete a sentence
# Instructions for agents are often wrapped in made-up tags, which markdown would read as HTML.
WRAPPER = re.compile(r"\s*</?(?:[A-Za-z]+[_-][\w-]+|[A-Z]{4,}|rules?|instructions?|important|critical)>\s*")


def read_statements(lines: list[str]) -> list[Statement]:
    """All its prose and table rows, in order. What decides nothing is of the kind `passed`."""
    lines = ["" if WRAPPER.fullmatch(line) else markdown.with_plain_space(line) for line in lines]
    body = _frontmatter_end(lines)
    tokens = MarkdownIt("commonmark").enable("table").parse("\n".join([""] * body + lines[body:]))
    records = lapsed_records(lines[:body], tokens, len(lines))
    return [
        found._replace(lapsed=next((r for r in records if r.start < found.line <= r.end), None))
        for found in _in_tokens(tokens)
    ]


def _in_tokens(tokens: list[Token]) -> Iterator[Statement]:
    headings, lists, introduced = [Scope()], list[Scope](), None
    taken = 0
    for index, token in enumerate(tokens):
        scope = lists[-1] if lists else headings[-1]
        if index < taken:
            continue
        if token.type == "heading_open":
            level, inline = int(token.tag[1]), tokens[index + 1]
            headings = [heading for heading in headings if heading.level < level]
            headings.append(under_heading(headings[-1], level, inline.content, _words(inline)))
        elif token.type.endswith("_list_open"):
            lists.append(introduced or scope)
            introduced = None
        elif token.type.endswith("_list_close"):
            lists.pop()
        elif token.type == "tr_open" and tokens[index + 1].type == "td_open":
            end = next(at for at in range(index, len(tokens)) if tokens[at].type == "tr_close")
            row = " | ".join(cell.content for cell in tokens[index:end] if cell.content)
            yield _in_scope(row, row, _line_of(token), "passed", scope)
        elif token.type == "paragraph_open":
            found, introduced, taken = _paragraph(tokens, index, scope, listed=bool(lists))
            yield from found


def _paragraph(
    tokens: list[Token], index: int, scope: Scope, *, listed: bool
) -> tuple[list[Statement], Scope | None, int]:
    """Its statements, the scope of the list that it introduces, and the end of the tokens that it took along."""
    inline, after = tokens[index + 1], next(iter(tokens[index + 3 : index + 4]), None)
    text, words, line = _unwrapped(inline.content), _words(inline), _line_of(inline)
    leads = bool(after and after.type.endswith("_list_open"))
    if not words.endswith((":", "：")) and not _is_label(inline) and not (leads and is_title(words)):
        found = list(_statements(text, words, line, scope, listed=listed))
        if leads and (words.endswith(("because", "因为")) or ARGUMENT.search(words)):
            return found, Scope(role="closed"), 0  # reasons, not further decisions
        if leads and listed:
            label = match[0].strip() if (match := LABEL.match(text)) else text
            return found, about(scope, label, label, introduced=True), 0
        return found, None, 0
    *complete, lead = sentences(text, PARAGRAPH)
    found, words = list(_sentences(complete, line, scope)), sentences(words, PARAGRAPH)[-1]
    if not (after and leads):
        code = _code(after) if after and after.type == "fence" else []
        is_whole = 0 < len(code) <= _LONGEST_COMMAND
        kind = _kind_of(words, scope, listed=listed) if is_whole else "passed"
        own = joined(lead, *code) if is_whole else lead
        return [*found, _in_scope(own, words, line, kind, scope)], None, 0
    if scope.role == "closed":
        return found, None, 0
    introduced = under_lead(scope, lead, words, line)
    if after.type == "ordered_list_open" and _is_procedure(introduced, words, line):
        steps, taken = _steps(tokens, index + 3)
        own = joined(lead, steps)
        items = tuple(_unwrapped(t.content) for t in tokens[index + 3 : taken] if t.type == "inline")
        whole = Statement(scope.worded(own, with_lead=True), line, "rule", own=own, steps=items)
        return [*found, whole], None, taken
    return found, introduced, 0


def _code(fence: Token) -> list[str]:
    return [f"`{line.strip()}`" for line in fence.content.splitlines() if line.strip()]


def _is_procedure(scope: Scope, words: str, line: int) -> bool:
    if scope.role in ("closed", "background", "todo") or NEGATIVE.search(words) or not RULE.search(words):
        return False
    return scope.sentence == line or bool(STEPS.search(words))


def _steps(tokens: list[Token], start: int) -> tuple[str, int]:
    """Numbered steps as one line, since their order is part of the rule; and where the list ends."""
    parts, end = [], start + 1
    while (token := tokens[end]).level > tokens[start].level:
        if token.type == "list_item_open":
            parts.append(token.info + token.markup)
        elif token.type == "inline":
            parts.append(_unwrapped(token.content))
        elif token.type == "fence":
            parts += _code(token)
        end += 1
    return " ".join(parts), end + 1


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


def _unwrapped(text: str) -> str:
    """One thought is one line. A wrap between two Chinese characters was never a space."""
    first, *following = [line.strip() for line in text.split("\n")]
    parts = [first]
    for line in filter(None, following):
        parts += ["" if _WIDE.match(parts[-1][-1:]) and _WIDE.match(line) else " ", line]
    return "".join(parts)


def _line_of(inline: Token) -> int:
    return (inline.map or [0])[0] + 1


def _statements(text: str, words: str, line: int, scope: Scope, *, listed: bool) -> Iterator[Statement]:
    kind: Kind
    box = _CHECKBOX.match(text) if listed else None
    if box:
        text, words = text[box.end() :], words[3:].lstrip()
        if scope.role in ("plain", "background"):
            scope = scope._replace(role="binding" if scope.checklist else "todo")
    if text.startswith("~~") or not re.search(r"\w", text):
        return
    if (
        scope.role == "closed"
        or (box and box[1] != " ")
        or words.endswith(("?", "？"))
        or not re.search(r"\w", words + scope.lead)
        or ARGUMENT.search(words)
    ):
        kind = "passed"
    elif listed and scope.role == "todo":
        worded = scope.worded(text, with_lead=bool(NEGATIVE.search(scope.lead)))
        yield Statement(worded, line, "todo", own=text)
        return
    elif listed and scope.lead and scope.role not in ("background", "plain"):
        kind = "rule"
    elif _DEFINITION.match(text) and scope.role != "decided" and not RULE.search(words):
        kind = "passed"
    elif len(text) <= _WHOLE_PARAGRAPH or listed or scope.role == "decided" or STRESSED.search(words):
        kind = _kind_of(words, scope, listed=listed)
    else:
        yield from _sentences(sentences(text, PARAGRAPH), line, scope)
        return
    yield _in_scope(text, words, line, kind, scope)


def _sentences(texts: list[str], line: int, scope: Scope) -> Iterator[Statement]:
    before = ""
    for sentence in filter(None, map(str.strip, texts)):
        words = re.sub(r"`[^`]*`", "§", sentence)
        found = _in_scope(sentence, words, line, _kind_of(words, scope, listed=False), scope)
        if before and REFERS_BACK.search(words) and found.text == joined(found.subject, sentence):
            found = found._replace(text=joined(before, sentence), subject=before)
        yield found
        before = sentence


def _in_scope(own: str, words: str, line: int, kind: Kind, scope: Scope) -> Statement:
    with_lead = bool(scope.lead) and not stands_alone(words, scope)
    text = scope.worded(own, with_lead=with_lead)
    needed = [scope.task, scope.subject if not scope.lead and _needs_subject(words, scope) else ""]
    said = text.replace("*", "")
    subject = joined(*(part for part in dict.fromkeys(needed) if part.replace("*", "") not in said))
    kind = "rule" if with_lead and kind == "decision" else kind
    return Statement(joined(subject, text), line, kind, scope.sentence if with_lead else 0, own, subject)


def _needs_subject(words: str, scope: Scope) -> bool:
    """A fragment does, and so does a sentence that refers to something before it."""
    if REFERS_BACK.search(words):
        return True
    if RULE.search(words) or DECISION.search(words) or STRESSED.search(words):
        return False
    instructs = INSTRUCTION.search(words) or INSTRUCTION.search(LABEL.sub("", words))
    return scope.introduced or not (instructs or scope.condition)


def _kind_of(words: str, scope: Scope, *, listed: bool) -> Kind:
    role = scope.role
    if role == "closed" or len(words) < 4:
        return "passed"
    if STRESSED.search(words):
        return "rule"
    if POINTER.search(words):
        return "passed"
    if role == "background":
        # Background is full of "we need to" and "you should", so only the plainest words count.
        return "rule" if re.search(r"(?i)\b(?:must|never)\b|必须|禁止|严禁", words) else "passed"
    if RULE.search(words):
        return "rule"
    if DECISION.search(words) or role == "decided":
        return "decision"
    wordings = (words, LABEL.sub("", words))
    if role == "binding":
        is_rule = listed or any(cue.search(said) for cue in (INSTRUCTION, ORDER) for said in wordings)
    else:
        is_rule = any(map(INSTRUCTION.search, wordings)) and (listed or len(words) < 200)
        is_rule = is_rule or (listed and not scope.task and any(map(ORDER.search, wordings)))
    return "passed" if not is_rule else "decision" if scope.choices else "rule"

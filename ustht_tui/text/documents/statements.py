"""Finding the decisions, rules and requirements in a markdown document, in English and Chinese."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ustht_tui.text import markdown
from ustht_tui.text.documents.cues import (
    ANNOUNCES,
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
from ustht_tui.text.documents.records import Lapsed, lapsed_records, line_of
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
from ustht_tui.text.patterns import regex
from ustht_tui.text.sentences import PARAGRAPH, sentences

Kind = Literal["rule", "decision", "todo", "passed"]


class Statement(NamedTuple):
    """A paragraph, item, sentence or table row of a document, and whether it decides something."""

    text: str  # `own`, after the words above it that give it its meaning
    line: int  # from 1
    kind: Kind
    sentence: int = 0  # the line of the lead-in that it completes, which its siblings share
    own: str = ""
    subject: str = ""  # how `text` starts, as far as that only says what it is about
    steps: tuple[str, ...] = ()  # the list items that `own` joins
    opening: str = ""  # how `own` starts, if it goes on with the code or the list after its paragraph
    parts: tuple["Statement", ...] = ()  # its sentences, if it has several
    lapsed: Lapsed | None = None  # its record, if that isn't in force


_CHECKBOX = regex(r"\[([ xX])\]\s+")
_DEFINITION = regex(r"[*_]*(?:`[^`]+`|\[[^\]]+\]\([^)]*\))[*_]*\s*(?:[:：(（—–-]|$)")
_WIDE = regex(r"[\u3000-\u9fff\uff00-\uffef]")
_WHOLE_PARAGRAPH = 400  # characters; of a longer one, only the sentences that decide something are taken
_LONGEST_INSTRUCTION = 200  # characters, outside a list
_LONGEST_CODE = 2  # lines of any code that may complete a sentence
_MOST_COMMANDS = 40  # lines of a shell's, or items of a list
_LONGEST_NAME = 30  # characters of a list item that only names something
_SHELLS = ("sh", "bash", "zsh", "fish", "shell", "console", "powershell", "pwsh", "cmd", "bat")
_RUNS = regex(r"(?i)\b(?:run|execute|commands?)\b|运行|执行|命令|跑")
# Instructions for agents are often wrapped in made-up tags, which markdown would read as HTML.
WRAPPER = regex(r"\s*</?(?:[A-Za-z]+[_-][\w-]+|[A-Z]{4,}|rules?|instructions?|important|critical)>\s*")


def read_statements(lines: list[str]) -> list[Statement]:
    """A document's prose and table rows, in order. What decides nothing is of the kind `passed`."""
    tokens = parse(lines)
    records = lapsed_records(lines[: _frontmatter_end(lines)], tokens, len(lines))
    statements = []
    for statement in _in_tokens(tokens):
        lapsed = next((record for record in records if record.start < statement.line <= record.end), None)
        parts = tuple(part._replace(lapsed=lapsed) for part in statement.parts)
        statements.append(statement._replace(lapsed=lapsed, parts=parts))
    return statements


def parse(lines: list[str]) -> list[Token]:
    """A document's tokens. The frontmatter is blanked, so that lines keep their numbers."""
    body = _frontmatter_end(lines)
    source = "\n" * body + "\n".join(map(_as_commonmark, lines[body:]))
    return MarkdownIt("commonmark").enable("table").parse(source)


def _as_commonmark(line: str) -> str:
    """A line as a strict parser can read it: a made-up tag is dropped, and a list mark gets a plain space."""
    if WRAPPER.fullmatch(line):
        return ""
    return markdown.with_plain_space(line)


def _in_tokens(tokens: list[Token]) -> Iterator[Statement]:
    """Walk the tokens, keeping the scopes of the headings and lists that are open."""
    headings = [Scope()]
    lists: list[Scope] = []
    introduced = None  # the scope for the list that comes next
    taken = 0  # the tokens before this one are part of a statement already
    for index, token in enumerate(tokens):
        scope = lists[-1] if lists else headings[-1]
        if index < taken:
            continue
        if token.type == "heading_open":
            level = int(token.tag[1])
            inline = tokens[index + 1]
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


class _Paragraph(NamedTuple):
    statements: list[Statement]
    introduced: Scope | None = None  # the scope of the list that it introduces
    taken: int = 0  # the end of the tokens that it took along


def _paragraph(tokens: list[Token], index: int, scope: Scope, *, listed: bool) -> _Paragraph:
    """Read the paragraph that opens at `index`. One that announces code, commands or steps takes them in."""
    inline = tokens[index + 1]
    after = tokens[index + 3] if index + 3 < len(tokens) else None
    text = _unwrapped(inline.content)
    words = _words(inline)
    line = _line_of(inline)
    completed = _with_commands(tokens, index, scope, listed=listed)
    if completed:
        return completed
    leads = bool(after and after.type.endswith("_list_open"))
    if not words.endswith((":", "：")) and not _is_label(inline) and not (leads and is_title(words)):
        found = list(_statements(text, words, line, scope, listed=listed))
        if leads and (words.endswith(("because", "因为")) or ARGUMENT.search(words)):
            return _Paragraph(found, Scope(role="closed"))  # reasons, not further decisions
        if leads and listed:
            labelled = LABEL.match(text)
            label = labelled[0].strip() if labelled else text
            return _Paragraph(found, about(scope, label, label, introduced=True))
        return _Paragraph(found)
    *complete, lead = sentences(text, PARAGRAPH)
    found = list(_sentences(complete, line, scope))
    words = sentences(words, PARAGRAPH)[-1]
    if not (after and leads):
        code = _code(after) if after and after.type == "fence" else []
        if 0 < len(code) <= _LONGEST_CODE:
            kind = _kind_of(words, scope, listed=listed)
            found.append(_in_scope(joined(lead, *code), words, line, kind, scope)._replace(opening=lead))
        else:
            found.append(_in_scope(lead, words, line, "passed", scope))
        return _Paragraph(found)
    if scope.role == "closed":
        return _Paragraph(found)
    introduced = under_lead(scope, lead, words, line)
    if after.type == "ordered_list_open" and _is_procedure(introduced, words, line):
        steps, taken = _steps(tokens, index + 3)
        own = joined(lead, steps)
        items = _items(tokens[index + 3 : taken])
        whole = Statement(scope.worded(own, with_lead=True), line, "rule", own=own, steps=items, opening=lead)
        return _Paragraph([*found, whole], taken=taken)
    return _Paragraph(found, introduced)


def _with_commands(tokens: list[Token], index: int, scope: Scope, *, listed: bool) -> _Paragraph | None:
    """Read a rule together with the commands or names that follow it, if it would say nothing without them."""
    inline = tokens[index + 1]
    start = index + 3
    if start >= len(tokens) or not tokens[start].type.endswith(("fence", "code_block", "_list_open")):
        return None
    opening = _unwrapped(inline.content)
    words = _words(inline)
    if not words or _CHECKBOX.match(opening) or opening.startswith("~~") or words.endswith(("?", "？")):
        return None
    line = _line_of(inline)
    found: list[Statement] = []
    if words.endswith((":", "：")) or len(opening) > _WHOLE_PARAGRAPH:
        *complete, opening = sentences(opening, PARAGRAPH)
        found += _sentences(complete, line, scope)
        words = sentences(words, PARAGRAPH)[-1]
    kind = _kind_of(words, scope, listed=listed)
    if kind == "passed" or scope.role == "todo":
        return None
    if tokens[start].nesting:
        commands, taken = _listed_commands(tokens, start, words)
    else:
        commands, taken = _block_commands(tokens[start], words), start + 1
    if not commands:
        return None
    whole = _in_scope(joined(opening, commands), words, line, kind, scope)
    whole = whole._replace(opening=opening, steps=_items(tokens[start:taken]))
    return _Paragraph([*found, whole], taken=taken)


def _block_commands(block: Token, words: str) -> str:
    """A code block as one line, if it holds the commands that these words ask for, or a short thing they announce."""
    code = _code(block)
    language = block.info.strip().lower()
    runs = _RUNS.search(words)
    announces = ANNOUNCES.search(words)
    is_shell = language in _SHELLS or (not language and runs)
    if is_shell and len(code) <= _MOST_COMMANDS and (runs or announces or words.endswith((":", "："))):
        return " ".join(code)
    if announces and len(code) <= _LONGEST_CODE:
        return " ".join(code)
    return ""


def _listed_commands(tokens: list[Token], start: int, words: str) -> tuple[str, int]:
    """A list as one line, if it has the commands, names or steps that these words announce; and where it ends."""
    steps, end = _steps(tokens, start)
    items = _items(tokens[start:end])
    has_colon = words.endswith((":", "："))
    if not ANNOUNCES.search(words) or len(items) > _MOST_COMMANDS or (has_colon and NEGATIVE.search(words)):
        return "", end
    is_numbered = tokens[start].type == "ordered_list_open"
    if _RUNS.search(words):
        completes = is_numbered or all("`" in item for item in items)
    elif is_numbered and STEPS.search(words):
        completes = not has_colon
    else:
        completes = not has_colon and all(map(_is_name, items))
    if not completes:
        return "", end
    return steps, end


def _is_name(item: str) -> bool:
    """Whether a list item only names something, and gives no order of its own."""
    if item.startswith("`"):
        return not RULE.search(item)
    return len(item.encode()) <= _LONGEST_NAME and not any(
        cue.search(item) for cue in (RULE, INSTRUCTION, ORDER)
    )


def _items(tokens: list[Token]) -> tuple[str, ...]:
    return tuple(_unwrapped(token.content) for token in tokens if token.type == "inline")


def _code(fence: Token) -> list[str]:
    """The lines of a code block, each as inline code. A command that goes on after a backslash is one line."""
    lines = re.sub(r" +\\\n\s*", " ", fence.content).splitlines()
    return [f"`{line.strip()}`" for line in lines if line.strip()]


def _is_procedure(scope: Scope, words: str, line: int) -> bool:
    """Whether a lead-in demands the numbered list under it as steps in order."""
    if scope.role in ("closed", "background", "todo") or NEGATIVE.search(words) or not RULE.search(words):
        return False
    return scope.sentence == line or bool(STEPS.search(words))


def _steps(tokens: list[Token], start: int) -> tuple[str, int]:
    """A list as one line, with its numbers, since their order is part of the rule; and where the list ends."""
    parts: list[str] = []
    end = start + 1
    while tokens[end].level > tokens[start].level:
        token = tokens[end]
        if token.type == "list_item_open" and token.info:
            parts.append(token.info + token.markup)
        elif token.type == "list_item_open" and parts:
            parts[-1] += ";"
        elif token.type == "inline":
            parts.append(_unwrapped(token.content))
        elif token.type == "fence":
            parts += _code(token)
        end += 1
    return " ".join(parts), end + 1


def _frontmatter_end(lines: list[str]) -> int:
    """The first line after the frontmatter, or 0 if there is none."""
    if len(lines) > 2 and lines[0].strip() == "---" and re.match(r"[\w-]+\s*:|#", lines[1]):
        for index in range(1, len(lines)):
            if lines[index].startswith("---"):
                return index + 1
    return 0


def _words(inline: Token) -> str:
    """The prose alone, with § for each piece of code: a `must` in code or in a link's address is no cue."""
    parts = []
    for child in inline.children or ():
        if child.type == "text":
            parts.append(child.content)
        elif child.type == "code_inline":
            parts.append("§")
        elif child.type in ("softbreak", "hardbreak"):
            parts.append(" ")
    prose = " ".join("".join(parts).replace("’", "'").split())
    return re.sub(r"^[^\w§\[~]+", "", prose)


def _is_label(inline: Token) -> bool:
    """Whether a paragraph is only a few bold words, which serve as a heading."""
    return bool(re.fullmatch(r"\*\*(?:[\w'’]{1,8} ?){1,2}\*\*", inline.content))


def _unwrapped(text: str) -> str:
    """Join wrapped lines into one. A wrap between two Chinese characters was never a space."""
    first, *following = [line.strip() for line in text.split("\n")]
    parts = [first]
    for line in filter(None, following):
        if not (_WIDE.match(parts[-1][-1:]) and _WIDE.match(line)):
            parts.append(" ")
        parts.append(line)
    return "".join(parts)


def _line_of(token: Token) -> int:
    """The line on which a token starts, from 1."""
    return line_of(token) + 1


def _statements(text: str, words: str, line: int, scope: Scope, *, listed: bool) -> Iterator[Statement]:
    """The statement of one paragraph or list item; or, of a long paragraph, one for each sentence."""
    kind: Kind
    box = _CHECKBOX.match(text) if listed else None
    if box:
        text = text[box.end() :]
        words = words[len("[ ]") :].lstrip()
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
    whole = _in_scope(text, words, line, kind, scope)
    parts = tuple(_sentences(sentences(text, PARAGRAPH), line, scope))
    if listed:  # an item is taken whole, so each of its sentences counts
        parts = tuple(part._replace(kind=kind) for part in parts)
    yield whole._replace(parts=parts) if len(parts) > 1 else whole


def _sentences(texts: list[str], line: int, scope: Scope) -> Iterator[Statement]:
    """A statement for each sentence. One that refers back is given with the sentence before it."""
    before = ""
    for sentence in filter(None, map(str.strip, texts)):
        words = re.sub(r"`[^`]*`", "§", sentence)
        found = _in_scope(sentence, words, line, _kind_of(words, scope, listed=False), scope)
        if before and REFERS_BACK.search(words) and found.text == joined(found.subject, sentence):
            found = found._replace(text=joined(before, sentence), subject=before)
        yield found
        before = sentence


def _in_scope(own: str, words: str, line: int, kind: Kind, scope: Scope) -> Statement:
    """Make a statement, putting before its own text whatever it needs from above: task, subject, condition, lead."""
    with_lead = bool(scope.lead) and not stands_alone(words, scope)
    text = scope.worded(own, with_lead=with_lead)
    needed = [scope.task]
    if not scope.lead and scope.subject != scope.task and _needs_subject(words, scope):
        needed.append(scope.subject)
    said = text.replace("*", "")
    subject = joined(*(part for part in needed if part.replace("*", "") not in said))
    if with_lead and kind == "decision":
        kind = "rule"
    lead_line = scope.sentence if with_lead else 0
    return Statement(joined(subject, text), line, kind, lead_line, own, subject)


def _needs_subject(words: str, scope: Scope) -> bool:
    """Whether text is unclear without its subject: a fragment, or a sentence that refers to something before it."""
    if REFERS_BACK.search(words):
        return True
    if RULE.search(words) or DECISION.search(words) or STRESSED.search(words):
        return False
    instructs = _has_cue(INSTRUCTION, words)
    return scope.introduced or not (instructs or scope.condition)


def _kind_of(words: str, scope: Scope, *, listed: bool) -> Kind:
    """Whether these words are a rule, a decision or neither, by their cues and their section's role."""
    role = scope.role
    if role == "closed" or len(words) < 4:
        return "passed"
    if STRESSED.search(words):
        return "rule"
    if POINTER.search(words):
        return "passed"
    if role == "background":
        # Background is full of "we need to" and "you should", so only the plainest words count.
        if re.search(r"(?i)\b(?:must|never)\b|必须|禁止|严禁", words):
            return "rule"
        return "passed"
    if RULE.search(words):
        return "rule"
    if DECISION.search(words) or role == "decided":
        return "decision"
    if not _gives_an_order(words, scope, listed=listed):
        return "passed"
    if scope.choices:
        return "decision"
    return "rule"


def _gives_an_order(words: str, scope: Scope, *, listed: bool) -> bool:
    """Whether text with no plain cue is a rule all the same. Less is needed in a list, and where rules are expected."""
    if scope.role == "binding":
        return listed or _has_cue(INSTRUCTION, words) or _has_cue(ORDER, words)
    if (listed or len(words) < _LONGEST_INSTRUCTION) and _has_cue(INSTRUCTION, words):
        return True
    return listed and not scope.task and _has_cue(ORDER, words)


def _has_cue(cue: re.Pattern[str], words: str) -> bool:
    """Whether the words have the cue, either as they are or after a label such as "Branching:"."""
    return bool(cue.search(words) or cue.search(LABEL.sub("", words)))

"""Recognising triggers, requirements, steps and dangerous commands in English and Chinese text."""

import re
from collections.abc import Iterator, Sequence

from ustht_tui.text.markdown import prose
from ustht_tui.text.markup import without_styling

_TRIGGER = re.compile(
    r"\b(when(ever)?|if|before|after|while|during|trigger\w*|invoked?|activates?)\b"
    r"|\b(use[ds]?|load(ed)?|apply|applies)( this| it)?( skill)? (for|to|on|in|with|proactively)\b"
    r"|(?<![实同小及临定超按准])时(?![间区长序钟])|[当若]|如果|适用|用于|用来|触发|场景|之[前后]|[前后](使用|加载)",
    re.IGNORECASE,
)
_PROHIBITION = re.compile(
    r"\b(never|must ?n[o'’]t|do ?n[o'’]t|should ?n[o'’]t|avoid|forbid\w*|prohibit\w*|not allowed|banned)\b"
    r"|^no (?!need|one|longer|more|idea)[\w`]|\bno exceptions\b"
    r"|禁止|严禁|不要|不得|不准|不许|不允许|不能|不可以|切勿|请勿|绝不|永不|避免|别[用把在再]",
    re.IGNORECASE,
)
_OBLIGATION = re.compile(
    r"\b(must|always|shall|required|ha(s|ve) to|only (ever )?use)\b"
    r"|必须|务必|一律|始终|总是|只能|只许|一定要|都要|统一",
    re.IGNORECASE,
)
_DIRECTIVE = re.compile(
    r"^(?:we )?(?:use|prefer|write|keep|run|indent|name|reply|answer|respond|commit|put|store|limit)\b"
    r"|\bshould\b|[用应]",
    re.IGNORECASE,
)
_STEP_LINE = re.compile(
    r"\s*(#+\s*)?(\d+[.)、]\s*\S|step \d|第[一二三四五六七八九\d]+步|步骤\s*\d)", re.IGNORECASE
)
_STEP_WORD = re.compile(
    r"\b(first(?=,| [a-z])|then|next(?=,)|after(wards| that)|finally|lastly|step \d)\b|(?<![\w.])\d[.)](?= )|→|->"
    r"|首先|(?<![优事预原祖])先|然后|接着|(?<!不)再|随后|最后(?!一)|第[一二三四五\d]步|\d、",
    re.IGNORECASE,
)
_DESTRUCTIVE = re.compile(
    r"\brm\s+(-\S+\s+)*-(\w*[rR]\w*|-recursive)\s+(-\S+\s+)*[\"']?((/|~/?|\.{1,2}/?|\$\{?HOME\}?/?)\*?|\*)(?![\w./~*-])"
    r"|\bgit\s+push\b[^\n`;|&]{0,80}\s(--force(?!-)|-f)\b|\bgit\s+reset\s+--hard\b|\bgit\s+clean\s+-\w*f\w*"
    r"|\b(?i:drop\s+(table|database|schema)|truncate\s+table)\b|\bchmod\s+-R\s+0?777\b|\bmkfs(\.\w+)?\s"
    r"|\bdd\s[^\n]{0,80}\bof=/dev/(?!null)\w+|\b(curl|wget)\s[^\n|]{0,200}\|\s*(sudo\s+)?(ba|z)?sh\b"
)
_DESTRUCTIVE_WORDS = ("rm ", "rm\t", "git", "drop", "truncate", "chmod", "mkfs", "of=/dev", "curl", "wget")
_STEPS_IN_A_PROCEDURE = 3


def says_when(description: str) -> bool:
    """Whether a skill's description says when to use it."""
    return bool(_TRIGGER.search(description))


def is_requirement(text: str) -> bool:
    """Whether the text demands or forbids something."""
    text = without_styling(text)
    return bool(_PROHIBITION.search(text) or _OBLIGATION.search(text))


def is_directive(text: str) -> bool:
    """Whether the text tells somebody what to do, even as mildly as "Use tabs", rather than describes."""
    return is_requirement(text) or bool(_DIRECTIVE.search(without_styling(text)))


def procedure_line(lines: Sequence[str], start: int = 0) -> int | None:
    """Return the line, from 1, on which a procedure begins: a list of steps, or one line that has several.

    A numbered list of musts and nevers is a list of requirements, and doesn't count.
    """
    numbered = [(index + 1, line) for index, line in prose(lines, start)]
    steps = [number for number, line in numbered if _STEP_LINE.match(line) and not is_requirement(line)]
    if len(steps) >= _STEPS_IN_A_PROCEDURE:
        return steps[0]
    return next((number for number, line in numbered if step_words(line) >= _STEPS_IN_A_PROCEDURE), None)


def step_words(text: str) -> int:
    """Count the words that put things in order, such as "first", "then" and "finally"."""
    return len(_STEP_WORD.findall(text))


def destructive_commands(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Find each destructive command, with its line from 1. A line that forbids the command is no danger."""
    for number in sorted(_suspect_lines(lines)):
        line = lines[number] if number < len(lines) else ""
        found = _DESTRUCTIVE.search(line)
        if found and not _PROHIBITION.search(line):
            yield number + 1, found[0].strip()


def _suspect_lines(lines: Sequence[str]) -> set[int]:
    """Find the lines, from 0, with a word of a destructive command. This is many times quicker than the pattern."""
    text = "\n".join(lines).lower()
    suspects = set()
    for word in _DESTRUCTIVE_WORDS:
        number = 0
        counted_to = 0
        position = text.find(word)
        while position >= 0:
            number += text.count("\n", counted_to, position)
            counted_to = position
            suspects.add(number)
            position = text.find(word, position + 1)
    return suspects

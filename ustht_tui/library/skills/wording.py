"""Recognising requirements and steps in English and Chinese text."""

import re
from collections.abc import Sequence

from ustht_tui.text.markdown import prose
from ustht_tui.text.markup import without_styling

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
_STEPS_IN_A_PROCEDURE = 3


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

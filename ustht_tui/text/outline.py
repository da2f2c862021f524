"""The layout of a typed message: wrapped lines are joined, and a list hangs under the line that leads into it."""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate

from ustht_tui.text.markdown import HEADING, code_lines, indent_of, is_rule, split_bullet
from ustht_tui.text.patterns import regex
from ustht_tui.text.sentences import BARE_LIMIT, CARRIES_ON, EXCEPTION, OPENER, is_clear_start, sentences

EDGE = 20_000  # characters that are read at each end of a message
_MAX_DEPTH = 12
_LOOKED_AT = 400  # characters at each end of a line that tell whether it was pasted

_PASTED_START = regex(
    r" {4}|\t|\s*(?:[>$#|{}\[+]|//|/\*|@@|<[/!]|--|at \S+ ?\(|File \"|\d+\s*[|:→]|\d{2,4}[-:/]\d\d)"
)
_PASTED_INSIDE = regex(
    r"\b(?:ERROR|WARN(?:ING)?|INFO|DEBUG|ERR!|Traceback)|(?:Error|Exception|Warning):"
    r"|(?i:\b(?:error|warning)\b ?\w{0,20}:)"
    r"|\w:\d+:\d|[{}]$|\);|=>|\x1b|= ?\S{1,80};|</\w+>$"
)
_TOOL_NOTICE = regex(r"(?i)operation (?:stopped|blocked) by hook:")  # pasted from the agent's screen
_COLON = regex(r"[:：][*_]{0,3}$")
_FULL_STOP = regex(r"(?<!\.[a-z])(?<!etc)[.!?。！？][\"'”’」)）*_]{0,3}$")
_UNFINISHED = regex(
    r"(?:[,，、(（]|\b(?:a|an|the|and|or|but|of|to|in|on|at|by|for|from|with|without|into|than|that|if|when|unless|except"
    r"|is|are|be|not|don't|never|always|must|should|use|my|our|your|e\.g\.|i\.e\.)"
    r"|[和与與或把被在从從]|不要|[都只]用|一律|必[须須]|除非)$"
)
_RULE_START = regex(r"(?:also,? |please )?(?:always|never|from now on|going forward|remember)\b|我们决定")
_POINTS_ON = regex(
    r"(?i)\b(?:here(?:'s| is| are)|these|following|below|things|rules)\b|以下|下面|如下|下列|[这這][些几幾]"
)


class Line:
    """A line as it was meant, with the lines that it leads into."""

    def __init__(self, typed: str, *, after_blank: bool = False, is_unread: bool = False) -> None:
        self.bullet, self.text = split_bullet(typed)
        self.indent = indent_of(typed)
        self.after_blank = after_blank
        self.is_unread = is_unread  # stands for a code block, or for the middle of a long message
        self.children: list[Line] = []
        heading = HEADING.match(typed)
        self.heading_level = len(heading[1]) if heading else 0
        content = self.text if self.bullet else typed.rstrip()
        self.starts_pasted = bool(_PASTED_START.match(content[:_LOOKED_AT]))
        self.is_pasted = _is_pasted(content)

    @property
    def end(self) -> str:
        """The last characters, which are enough to tell how the line ends."""
        return self.text[-80:]

    @property
    def has_colon(self) -> bool:
        return bool(_COLON.search(self.end))

    def descendants(self) -> Iterator["Line"]:
        for child in self.children:
            yield child
            yield from child.descendants()


def outline(message: str, stands_alone: Callable[[str], bool]) -> list[Line]:
    """The message's top lines. `stands_alone` says whether a line is a whole statement, and so continues none."""
    root = Line("")
    path = [root]  # the last line, and the lines that it is under
    for line in _lines(message):
        joint = _joint(path, line, stands_alone)
        if joint is not None:
            path[-1].text += joint + line.text
            continue
        while len(path) > _MAX_DEPTH or (len(path) > 1 and not _is_under(path, line)):
            path.pop()
        path[-1].children.append(line)
        path.append(line)
    return root.children


def _lines(message: str) -> Iterator[Line]:
    """The lines that aren't blank. One unread line stands for each stretch that is passed over."""
    lines = message.splitlines()
    is_unclosed = sum(line.lstrip().startswith("```") for line in lines) % 2
    closing_fence = ["```"] if is_unclosed else []
    code = code_lines(lines + closing_fence)
    notice = next((number for number, typed in enumerate(lines) if _TOOL_NOTICE.search(typed)), len(lines))
    starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
    after_blank = False
    skipping = None
    for number, typed in enumerate(lines):
        if number in code or number >= notice:  # nothing marks where a notice ends
            if skipping is None:
                yield Line("", after_blank=after_blank, is_unread=True)
                skipping = "code"
        elif starts[number] > EDGE and starts[number + 1] < starts[-1] - EDGE:
            if skipping != "middle":
                yield Line("…:", is_unread=True)  # it may hold the lead-in of what follows
                skipping = "middle"
        elif not typed.strip() or is_rule(typed):
            after_blank = True
        else:
            yield Line(_shortened(typed), after_blank=after_blank)
            after_blank = False
            skipping = None


def _shortened(typed: str) -> str:
    """Cut a huge line down to the whole sentences at its ends."""
    if len(typed) <= 2 * EDGE:
        return typed
    return " ".join(sentences(typed[:EDGE])[:-1] + sentences(typed[-EDGE:])[1:]).strip() or "…"


def _joint(path: list[Line], line: Line, stands_alone: Callable[[str], bool]) -> str | None:
    """What joins a line to the last one, if it continues it. Where that is only likely, the break is kept."""
    last = path[-1]
    if not last.text or last.is_unread or last.starts_pasted or last.has_colon:
        return None
    if line.is_unread or line.bullet or line.heading_level:
        return None
    is_after_list = bool(last.bullet) and line.indent <= last.indent
    space = " " if last.text[-1].isascii() or line.text[0].isascii() else ""
    if EXCEPTION.match(line.text):
        qualifies_list = is_after_list and len(path) > 2
        if qualifies_list or line.has_colon:
            return None
        return space
    if line.after_blank:
        if last.text[-1] in ",，" and CARRIES_ON.match(line.text):
            return space
        return None
    if _FULL_STOP.search(last.end):
        return None
    if _UNFINISHED.search(last.end) and not is_after_list and not is_clear_start(line.text):
        return space
    if last.is_pasted or _is_pasted(line.text):  # whatever its indentation
        return None
    if BARE_LIMIT.fullmatch(last.text) and not last.bullet and not stands_alone(last.text):
        return None  # it leads into the lines below
    if _finishes(last, line):
        return space
    if OPENER.match(line.text) or stands_alone(line.text):
        return None
    if CARRIES_ON.match(line.text):
        return space
    is_plain_item = not last.bullet and path[-2].has_colon
    if is_after_list or is_plain_item or line.has_colon:
        return None
    return "\n"


def _finishes(last: Line, line: Line) -> bool:
    """Whether capitals and full stops show that a line is the rest of the sentence before it."""
    if _RULE_START.match(line.text) or line.has_colon:
        return False
    if line.text[0].islower() and last.text[0].isupper() and CARRIES_ON.match(line.text):
        return True
    starts_softly = line.text[0].islower() or line.text.startswith(("I ", "我", "你"))
    return starts_softly and bool(re.search(r"[.。](?: |$)|。", line.text))


def _is_pasted(text: str) -> bool:
    """Whether a line looks like code, a log or a tool's output."""
    ends = (text[:_LOOKED_AT], text[-_LOOKED_AT:])
    return bool(_PASTED_START.match(ends[0])) or any(map(_PASTED_INSIDE.search, ends))


def _is_under(path: list[Line], line: Line) -> bool:
    """Whether the last line of `path` leads into this one."""
    above = path[-1]
    if line.heading_level:
        return 0 < above.heading_level < line.heading_level
    if above.heading_level:
        return True
    if above.bullet:
        return _is_under_item(above, line)
    if not above.children:
        return _leads_in(above, line)
    if above.is_unread:
        return bool(line.bullet)
    first = above.children[0]
    if line.bullet or line.is_unread or EXCEPTION.match(line.text):
        return True
    if first.bullet:
        return above.children[-1].is_unread and line.indent > 0
    if first.has_colon or line.has_colon:
        return first.has_colon and line.has_colon
    is_spaced_list = first.after_blank and not first.is_unread and not _FULL_STOP.search(line.end)
    return not line.after_blank or is_spaced_list


def _is_under_item(item: Line, line: Line) -> bool:
    """Whether a line belongs under a list item."""
    if line.indent > item.indent:
        return True
    if line.indent < item.indent:
        return False
    if line.bullet and EXCEPTION.match(line.text):
        return True
    if not item.has_colon:
        return False
    if not line.bullet:
        return not item.children or not line.after_blank
    if _is_numbered(line) != _is_numbered(item):
        return True
    # Its list was typed flat, with the same mark as its own.
    return not line.has_colon and all(_is_beside(child, item) for child in item.children[:1])


def _is_beside(line: Line, item: Line) -> bool:
    """Whether a line is an item with the same indentation and kind of mark."""
    return bool(line.bullet) and line.indent == item.indent and _is_numbered(line) == _is_numbered(item)


def _leads_in(above: Line, line: Line) -> bool:
    """Whether a line that is no list item introduces the one right after it."""
    if above.has_colon:
        return True
    if above.is_unread:
        return False
    if EXCEPTION.match(line.text):
        return True
    if _FULL_STOP.search(above.end):
        return bool(line.bullet and (_POINTS_ON.search(above.end) or BARE_LIMIT.fullmatch(above.text)))
    if line.bullet or BARE_LIMIT.fullmatch(above.text):
        return True
    is_bold = above.text.startswith("**") and above.text.endswith("**")
    return is_bold or (line.is_unread and bool(_UNFINISHED.search(above.end)))


def _is_numbered(item: Line) -> bool:
    return item.bullet.strip()[0].isdigit()

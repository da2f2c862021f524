"""Two texts as one: each part under its own heading or label, and nothing said twice."""

import re
from collections.abc import Callable

from ustht_tui.library.lines import spaced_heading
from ustht_tui.text.judging.identity import identity_key
from ustht_tui.text.markdown import BULLET, fences, prose
from ustht_tui.text.markup import without_emphasis

_LABEL = re.compile(
    r"\*\*([^*\n]{1,40}?)(?:[:：]\*\*|\*\*[:：])\s*|(why|how to apply|原因|为什么|如何应用)[:：]\s*",
    re.IGNORECASE,
)
_SAME_LABEL = {
    "原因": "why",
    "为什么": "why",
    "reason": "why",
    "如何应用": "how to apply",
    "怎么做": "how to apply",
}


def sections(lines: list[str]) -> list[tuple[str, list[str]]]:
    """Each with its heading or label in lower case. The first, which may be empty, has none."""
    found: list[tuple[str, list[str]]] = [("", [])]
    outside_code = dict(prose(lines))
    for number, line in enumerate(lines):
        if number in outside_code and (heading := spaced_heading(line)):
            found.append(("#" if heading[1] == "#" else heading[2].strip().lower(), []))
        elif number in outside_code and (label := _LABEL.match(line)):
            name = (label[1] or label[2]).strip().lower()
            found.append((_SAME_LABEL.get(name, name), []))
        found[-1][1].append(line)
    return found


def unlabelled(section: list[str]) -> list[str]:
    first = "" if spaced_heading(section[0]) else _LABEL.sub("", section[0], count=1)
    return _trimmed([first, *section[1:]])


def unsaid(lines: list[str], known: list[str]) -> list[str]:
    """Whole paragraphs and list items are compared: leaving out single lines would break code and tables."""
    said = {_key(part) for part in _paragraphs(known)}
    return _trimmed([line for part in _paragraphs(lines) if _key(part) not in said for line in part])


def merged(kept: list[str], other: list[str], dress: Callable[[list[str]], list[str]] = list) -> list[str]:
    """All of `kept`, with what `other` adds to each section. `dress` sees each addition."""
    parts = sections(kept)
    for name, lines in sections(other):
        # A title and a text without one both open the whole.
        names = ("#", "") if name in ("", "#") else (name,)
        home = next((own for wanted in names for label, own in parts if label == wanted), None)
        if home is None:
            parts.append(
                (name, [*([""] if "".join(parts[-1][1][-1:]).strip() else []), *dress(_trimmed(lines))])
            )
        elif new := unsaid(unlabelled(lines) if name else lines, kept):
            end = max((number + 1 for number, line in enumerate(home) if line.strip()), default=0)
            joins = not end or (BULLET.match(home[end - 1]) and BULLET.match(new[0]))
            home[end:end] = [*([] if joins else [""]), *dress(new), *([] if home else [""])]
    return _trimmed([line for _, lines in parts for line in lines])


def _key(part: list[str]) -> str:
    text = " ".join(part).strip()
    if text.startswith(("```", "~~~")):
        return "\n".join(part).strip()
    mark = _LABEL.match(text) or BULLET.match(text)
    return identity_key(without_emphasis(text[mark.end() if mark else 0 :]))


def _paragraphs(lines: list[str]) -> list[list[str]]:
    parts: list[list[str]] = []
    in_code = {n for fence in fences(lines) for n in range(fence.start + 1, fence.stop)}
    for number, line in enumerate(lines):
        above = lines[number - 1]
        opens = line.startswith(("**", "- ", "* ")) or (
            line[:1].strip() and (not above.strip() or above[0] == "#")
        )
        if not parts or (opens and number not in in_code):
            parts.append([])
        parts[-1].append(line)
    return parts


def _trimmed(lines: list[str]) -> list[str]:
    filled = [number for number, line in enumerate(lines) if line.strip()]
    return lines[filled[0] : filled[-1] + 1] if filled else []

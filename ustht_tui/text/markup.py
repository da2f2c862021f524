"""Inline markdown: emphasis, links and code marks. They change how a sentence looks, and not what it says."""

import re
from functools import lru_cache

from ustht_tui.text.patterns import regex

_ANY_MARK = regex(r"[*_`\[<\\]")
_CODE = r"(?<!`)(?P<ticks>``?)(?!`)(?P<code>[^\n]{1,400}?)(?<!`)(?P=ticks)(?!`)"
_CODE_SPAN = regex(_CODE)


def _outside_code(pattern: str) -> re.Pattern[str]:
    """A pattern for `_unwrap`. It matches code spans too, so that the marks inside them are passed over."""
    return regex(f"{_CODE}|{pattern}", re.ASCII)


# A mark that touches a word or a path is part of it: `snake_case`, `2*3*4`, `src/**/*.ts`, `__init__.py`.
_EMPHASIS = _outside_code(
    r"(?<![\w*/\\])(?!__[a-z]+__[.(])(?P<mark>\*{1,3}|_{1,3})(?![\s*_/,])"
    r"(?P<inner>.{1,600}?)(?<![\s/\\])(?P=mark)(?![\w*/])"
)
# What is left of emphasis when its text is cut into sentences, or a label ends in a colon: `**Note:**text`.
_LONE_EMPHASIS = _outside_code(
    r"(?:^[*_]{1,3}(?=[A-Z][a-z]|[^\x00-\x7f])|(?<=[a-z][.!?])[*_]{1,3}$|(?<=[。！？])[*_]{1,3}$"
    r"|(?<=[a-z]:)\*\*(?![/*]))(?P<inner>)"
)
_HTML_TAG = _outside_code(r"<(?P<tag>b|i|u|em|strong|code|kbd|mark)>(?P<inner>.{1,600}?)</(?P=tag)>")
_ESCAPE = _outside_code(r"\\(?P<inner>[_\[\]])")
_AUTOLINK = _outside_code(r"<(?P<inner>https?://[^\s<>]{1,400})>")
_WIKI_LINK = _outside_code(r"\[\[(?P<inner>[^\s\[\]][^\[\]]{0,150})\]\]")
_LINK = _outside_code(
    r"(?<![\w\]])\[(?P<inner>[^\[\]]{1,400})\]"
    r"(?P<target>\((?:[^()]|\([^()]{0,99}\)){1,400}\)|\[[^\[\]]{0,99}\])"
)
_NESTING = 2  # emphasis inside emphasis


def _has_markup(text: str) -> bool:
    """Whether the text has any character that markup is made of. It is a quick test, which errs towards yes."""
    return bool(_ANY_MARK.search(text))


def without_emphasis(text: str) -> str:
    """The text without bold, italics, their HTML forms and backslash escapes. Struck-out text keeps its marks."""
    if "*" in text or "_" in text:
        for _ in range(_NESTING):
            text = _EMPHASIS.sub(_unwrap, text)
        text = _LONE_EMPHASIS.sub(_unwrap, text)
    if "</" in text:
        text = _HTML_TAG.sub(_unwrap, text)
    if "\\" in text:
        text = _ESCAPE.sub(_unwrap, text)
    return text


def _without_links(text: str) -> str:
    """The text with each link replaced by the words that it shows."""
    if "[" in text:
        text = _LINK.sub(_unwrap, text)
        text = _WIKI_LINK.sub(_unwrap, text)
    if "<h" in text:
        text = _AUTOLINK.sub(_unwrap, text)
    return text


def without_styling(text: str) -> str:
    """The text without emphasis and links. Code keeps its backticks, which say where every character counts."""
    if not _has_markup(text):
        return text
    return _without_styling(text)


@lru_cache(maxsize=1024)  # a text is compared with many others in a row
def _without_styling(text: str) -> str:
    return without_emphasis(_without_links(text))


def without_markup(text: str) -> str:
    """The text as it reads when rendered: without emphasis, links and backticks."""
    text = without_styling(text)
    if "`" not in text:
        return text
    return _CODE_SPAN.sub(lambda span: span["code"], text)


def code_spans(text: str) -> set[str]:
    """What stands between backticks."""
    return {span["code"] for span in _CODE_SPAN.finditer(text)}


def link_targets(text: str) -> set[str]:
    """Where the links lead, each in its brackets."""
    if "[" not in text:
        return set()
    return {link["target"] for link in _LINK.finditer(text) if link["target"]}


def _unwrap(match: re.Match[str]) -> str:
    if match["code"]:
        return match[0]
    return match["inner"]

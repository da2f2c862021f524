"""A typed line as commands and their words. Unlike a shell's rules, these leave a sentence as it was typed."""

import re
from typing import NamedTuple

from ustht_tui.commands.table import commands_for
from ustht_tui.store.edit.capture import COMMAND_PREFIXES
from ustht_tui.text.display import fold

PREFIXES = (*COMMAND_PREFIXES, "ustht")
# A quote opens at the start of a word and closes at the end of one, so an apostrophe is never a quote.
_WORD = re.compile(
    r"""(?P<chain>&&|＆＆)
      | (?P<flag>--[\w-]+=)? (?: "(?P<double>(?:\\.|[^"\\])*+)" | '(?P<single>(?:[^']|(?<=\w)'(?=\w))*+)'
                               | “(?P<curly>[^“”]*+)” | ‘(?P<curly_single>[^‘’]*+)’ | 「(?P<corner>[^「」]*+)」 )
        (?=\s|&&|＆＆|$)
      | (?: “[^“”]*+” | 「[^「」]*+」 | `[^`]*+` | "[^"]*+"(?![a-zA-Z0-9]) | (?!&&|＆＆)\S )+""",
    re.VERBOSE | re.DOTALL,
)
_QUOTED = ("double", "single", "curly", "curly_single", "corner")
_IGNORE_SUFFIX = re.compile(rf"(?:{'|'.join(map(re.escape, COMMAND_PREFIXES))})\s+ignore\s*$")
_FLAG = re.compile(r"--[a-zA-Z][\w-]*(?:=.*)?", re.DOTALL)
_TEXT_AFTER = {"add": 0, "search": 0, "edit": 1}  # how many other words come before the free text
_COMMON_FLAGS = ("--dry", "--json", "--reveal", "--readonly", "--help")


class Word(NamedTuple):
    value: str
    start: int
    end: int
    quoted: bool = False


def split_chain(line: str) -> list[list[Word]]:
    """The words of each command, without any `/ustht` in front."""
    chain: list[list[Word]] = [[]]
    for match in _WORD.finditer(line):
        quote = next((name for name in _QUOTED if match[name] is not None), None)
        if match["chain"]:
            chain.append([])
        elif quote:
            value = match[quote].replace('\\"', '"') if quote == "double" else match[quote]
            chain[-1].append(Word((match["flag"] or "") + value, *match.span(), quoted=not match["flag"]))
        else:
            chain[-1].append(Word(match[0], *match.span()))
    return [words[1:] if words and fold(words[0].value) in PREFIXES else words for words in chain]


def commands_in(line: str) -> list[list[str]]:
    """Each command as the words that the parser takes. One with no words is an empty list."""
    suffix = _IGNORE_SUFFIX.search(line)
    message = line[: suffix.start()] if suffix else line
    *earlier, last = chain = split_chain(message)
    if not suffix:
        return [_words(line, words) for words in chain]
    if not all(words and commands_for(fold(words[0].value)) for words in earlier):
        return [["ignore", f"--text={message.strip()}"]]  # a sentence that happens to hold `&&`
    before = [_words(line, words) for words in earlier]
    if not last:
        return [*before, ["ignore"]]
    if fold(last[0].value) == "add" and (words := _words(line, last))[-2:-1] == ["--"]:
        return [*before, [*words[:-1], f"{words[-1]} /ustht ignore"]]
    return [*before, ["ignore", f"--text={_text(line, last)}"]]


def _words(line: str, words: list[Word]) -> list[str]:
    if not words:
        return []
    name, rest = fold(words[0].value), words[1:]
    if name == "ignore" and len(rest) > 1 and rest[0].value == "--text":
        flags, text = _take_flags(name, rest[1:])
        return [name, *flags, f"--text={_text(line, text)}"]
    if name not in _TEXT_AFTER:
        return [name, *(word.value for word in rest)]
    flags, free = _take_flags(name, rest, _TEXT_AFTER[name])
    ids, text = free[: _TEXT_AFTER[name]], free[_TEXT_AFTER[name] :]
    return [name, *flags, *(word.value for word in ids), *(["--", _text(line, text)] if text else [])]


def _text(line: str, words: list[Word]) -> str:
    """Quotes around the whole are dropped. Those inside it, and its spaces, are part of the wording."""
    return line[words[0].start : words[-1].end] if len(words) > 1 else "".join(word.value for word in words)


def _take_flags(name: str, words: list[Word], ids: int = 0) -> tuple[list[str], list[Word]]:
    """Flags stand before or after free text. In the middle of it, or after `--`, they are text."""
    arguments = commands_for(name)[0].arguments
    switches = {*_COMMON_FLAGS, *(a.names[0] for a in arguments if a.is_switch)}
    start, end, leading = 0, len(words), list[Word]()

    def width(index: int) -> int:
        word = words[index]
        if word.quoted or not (_FLAG.fullmatch(word.value) or (index == 0 and word.value in ("-h", "-C"))):
            return 0
        return 1 if word.value in (*switches, "-h") or "=" in word.value else 2

    while start < end and (width(start) or (len(leading) < ids and words[start].value != "--")):
        leading += [] if width(start) else [words[start]]
        start += width(start) or 1
    flags = [word.value for word in words[:start] if word not in leading]
    if start < end and words[start].value == "--" and not words[start].quoted:
        return flags, leading + words[start + 1 :]
    while end > start and (
        taken := 1 if width(end - 1) else 2 if end - 2 > start and width(end - 2) == 2 else 0
    ):
        end -= taken
    return flags + [word.value for word in words[max(start, end) :]], leading + words[start:end]

"""Splitting a typed line into commands and their words. Unlike a shell, it leaves a sentence as it was typed."""

import re
from typing import NamedTuple

from ustht_tui.commands.table import commands_for
from ustht_tui.store.edit.capture import COMMAND_PREFIXES
from ustht_tui.text.display import fold

PREFIXES = (*COMMAND_PREFIXES, "ustht")
# One of three things: `&&`; a quoted word, perhaps after `--flag=`; or a plain word, which may have quotes inside.
# A quote opens at the start of a word and closes at the end of one, so an apostrophe is never a quote.
_WORD = re.compile(
    r"""(?P<chain>&&|＆＆)
      | (?P<flag>--[\w-]+=)? (?: "(?P<double>(?:\\.|[^"\\])*+)" | '(?P<single>(?:[^']|(?<=\w)'(?=\w))*+)'
                               | “(?P<curly>[^“”]*+)” | ‘(?P<curly_single>[^‘’]*+)’ | 「(?P<corner>[^「」]*+)」 )
        (?=\s|&&|＆＆|$)
      | (?: “[^“”]*+” | 「[^「」]*+」 | `[^`]*+` | "[^"]*+"(?![a-zA-Z0-9]) | (?!&&|＆＆)\S )+""",
    re.VERBOSE | re.DOTALL,
)
_QUOTE_GROUPS = ("double", "single", "curly", "curly_single", "corner")
# A message that ends in `/ustht ignore` is a text to ignore, not a command.
_IGNORE_SUFFIX = re.compile(rf"(?:{'|'.join(map(re.escape, COMMAND_PREFIXES))})\s+ignore\s*$")
_FLAG = re.compile(r"--[a-zA-Z][\w-]*(?:=.*)?", re.DOTALL)
_IDS_BEFORE_TEXT = {"add": 0, "search": 0, "edit": 1}  # for each command that takes free text
_COMMON_FLAGS = ("--dry", "--json", "--reveal", "--readonly", "--help")


class Word(NamedTuple):
    """A word without its quotes, and where it stands in the line."""

    value: str
    start: int
    end: int
    quoted: bool = False


def split_chain(line: str) -> list[list[Word]]:
    """The words of each command, without any `/ustht` in front."""
    chain: list[list[Word]] = [[]]
    for match in _WORD.finditer(line):
        if match["chain"]:
            chain.append([])
        else:
            chain[-1].append(_word_of(match))
    for words in chain:
        if words and fold(words[0].value) in PREFIXES:
            del words[0]
    return chain


def _word_of(match: re.Match[str]) -> Word:
    start, end = match.span()
    group = next((name for name in _QUOTE_GROUPS if match[name] is not None), None)
    if group is None:
        return Word(match[0], start, end)
    value = match[group]
    if group == "double":
        value = value.replace('\\"', '"')
    if match["flag"]:
        return Word(match["flag"] + value, start, end)
    return Word(value, start, end, quoted=True)


def commands_in(line: str) -> list[list[str]]:
    """Each command as the words that the parser takes. One with no words is an empty list."""
    suffix = _IGNORE_SUFFIX.search(line)
    if suffix:
        return _commands_before_ignore(line[: suffix.start()])
    return [_parser_words(line, words) for words in split_chain(line)]


def _commands_before_ignore(message: str) -> list[list[str]]:
    """The commands of a line that ended in `/ustht ignore`, which applies to the last part of the chain."""
    *earlier, last = split_chain(message)
    if not all(words and commands_for(fold(words[0].value)) for words in earlier):
        return [["ignore", f"--text={message.strip()}"]]  # a sentence that happens to hold `&&`
    commands = [_parser_words(message, words) for words in earlier]
    if not last:
        return [*commands, ["ignore"]]
    if fold(last[0].value) == "add":
        *head, text = _parser_words(message, last)
        if head and head[-1] == "--":  # `add` knows the suffix, so it gets it back
            return [*commands, [*head, f"{text} /ustht ignore"]]
    return [*commands, ["ignore", f"--text={_free_text(message, last)}"]]


def _parser_words(line: str, words: list[Word]) -> list[str]:
    """One command's words for the parser. Free text becomes one word, exactly as it stands in the line."""
    if not words:
        return []
    name = fold(words[0].value)
    rest = words[1:]
    if name == "ignore" and len(rest) > 1 and rest[0].value == "--text":
        flags, text = _split_off_flags(name, rest[1:])
        return [name, *flags, f"--text={_free_text(line, text)}"]
    if name not in _IDS_BEFORE_TEXT:
        return [name, *(word.value for word in rest)]
    id_count = _IDS_BEFORE_TEXT[name]
    flags, others = _split_off_flags(name, rest, id_count)
    ids = [word.value for word in others[:id_count]]
    text = others[id_count:]
    if not text:
        return [name, *flags, *ids]
    return [name, *flags, *ids, "--", _free_text(line, text)]


def _free_text(line: str, words: list[Word]) -> str:
    """The part of the line that these words cover. Quotes around the whole are dropped; those inside it stay."""
    if not words:
        return ""
    if len(words) == 1:
        return words[0].value
    return line[words[0].start : words[-1].end]


def _split_off_flags(name: str, words: list[Word], id_count: int = 0) -> tuple[list[str], list[Word]]:
    """Part a command's arguments into its flags with their values, and the rest: ids, and then free text.

    Flags stand before or after free text. In the middle of it, or after `--`, they are text.
    """
    widths = _flag_widths(name, words)
    flags: list[Word] = []
    ids: list[Word] = []
    start = 0
    while start < len(words):
        if widths[start]:
            flags += words[start : start + widths[start]]
            start += widths[start]
        elif len(ids) < id_count and words[start].value != "--":
            ids.append(words[start])
            start += 1
        else:
            break
    if start < len(words) and words[start].value == "--" and not words[start].quoted:
        return [word.value for word in flags], ids + words[start + 1 :]
    end = len(words)
    while end > start:
        if widths[end - 1]:
            end -= 1
        else:
            closing = [at for at in range(start + 1, end) if at + widths[at] == end]
            if not closing:
                break
            end = closing[0]
    flags += words[max(start, end) :]
    return [word.value for word in flags], ids + words[start:end]


def _flag_widths(name: str, words: list[Word]) -> list[int]:
    """For each word, how many words the flag that starts there takes: 2 with a separate value, or 0 if it is none."""
    arguments = commands_for(name)[0].arguments
    switches = {"-h", *_COMMON_FLAGS, *(argument.names[0] for argument in arguments if argument.is_switch)}
    lists = {argument.names[0] for argument in arguments if argument.options.get("nargs") == "+"}
    widths = []
    for index, word in enumerate(words):
        is_flag = _FLAG.fullmatch(word.value) or (index == 0 and word.value in ("-h", "-C"))
        if word.quoted or not is_flag:
            widths.append(0)
        elif word.value in switches or "=" in word.value:
            widths.append(1)
        elif word.value in lists:
            widths.append(1 + _list_length(words[index + 1 :]))
        else:
            widths.append(2)
    return widths


def _list_length(words: list[Word]) -> int:
    """How many words are a list's values: those that commas join, or where `--` marks the text, all up to a flag."""
    if any(word.value == "--" for word in words):
        return next(index for index, word in enumerate(words) if word.value.startswith("--"))
    length = 1
    while length < len(words) and words[length - 1].value.endswith((",", "，", "、")):
        length += 1
    return length

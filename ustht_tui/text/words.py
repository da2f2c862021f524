"""Cutting text into units (word stems, numbers, single Chinese characters) and finding phrases in them."""

from functools import lru_cache
from typing import Any, Generic, TypeVar

from ustht_tui.text.display import plain_forms
from ustht_tui.text.patterns import regex

T = TypeVar("T")

UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # kana and Chinese characters
FIRST_UNSPACED = UNSPACED[0]
LONGEST = 600  # judgement reads a thought's opening, so that a pasted log costs no more than a sentence

# Products that are also ordinary words count as products only when written this way.
_NAMES = frozenset({"Go", "Express", "Windows", "Teams", "Render", "Spring", "May", "Less", "Solid", "Linear",
                    "Notion", "REST", "Nest", "Black", "Edge", "Fly", "Resend", "Chai", "Expo"})  # fmt: skip
# Words whose stem would be another word.
_WHOLE = frozenset({"spacing", "padding", "staging", "setting", "heading", "landing", "billing", "string",
                    "thing", "nothing", "something", "anything", "everything", "during", "bring", "news",
                    "canvas", "always", "alias", "https", "ios", "need", "speed", "feed", "seed", "embed",
                    "exceed", "note", "theme", "plane", "state", "rating", "marketing", "fixed", "warning",
                    "tracing", "pricing", "spaces", "typed", "bite", "site", "one", "use", "sass",
                    "wording", "styling", "rounded", "outlined", "quite"})  # fmt: skip
_IRREGULAR = {"using": "use", "used": "use", "uses": "use", "written": "writ", "wrote": "writ", "kept": "keep",
              "built": "build", "sent": "send", "shown": "show", "hidden": "hid", "made": "mak", "goes": "go",
              "going": "go", "ran": "run", "paid": "pay", "chosen": "choos", "chose": "choos", "done": "do",
              "given": "giv", "taken": "tak", "held": "hold", "added": "add",
              "adding": "add", "notes": "note", "themes": "theme", "states": "state", "sites": "site",
              "quizzes": "quiz", "children": "child", "indices": "index", "statuses": "status"}  # fmt: skip


_UNIT = regex(
    r"[A-Za-z][A-Za-z0-9À-ɏ]*(?:'[a-z]{1,2}\b|\+\+|#)?"  # a word
    r"|[^\W\d_A-Za-zÀ-ԯ]"  # one character of an unspaced script
    r"|(?:(?<![!-~])-)?\d+(?:[.:]\d+|,\d{3}(?!\d))*"  # a number
    r"|[À-ԯ]+"  # a word in another alphabet
    r"|#[0-9A-Fa-f]{3,8}(?![0-9A-Za-z])"  # a colour
    r"|[,;!?。%—($¥]|[.:](?![!-~])|(?<= )-(?= )"  # a mark that ends a clause, or is a unit
)


def split(text: str) -> list[str]:
    """The units of a text's opening as they were written, with the marks that end a clause."""
    text = text[:LONGEST]
    if not text.isascii():
        text = plain_forms(text).replace("’", "'")
    return _UNIT.findall(text)


@lru_cache(maxsize=1 << 14)
def stem(word: str) -> str:
    """One form for a word's inflections. It need not be a word itself."""
    if word in _NAMES:
        return word
    word = word.lower().removesuffix("'s")
    if word in _IRREGULAR:
        return _IRREGULAR[word]
    if len(word) < 4 or word in _WHOLE or not (word.isascii() and word.isalpha()):
        return word
    if word.endswith(("ies", "ied")):
        return word[:-3] + "y"
    if word.endswith("s") and (word == "apis" or not word.endswith(("ss", "us", "is"))):
        word = word[:-1]
        if word in _WHOLE:
            return word
    for ending in ("ing", "ed"):
        if word.endswith(ending) and len(word) - len(ending) >= 3:
            word = word[: -len(ending)]
            if word[-1] == word[-2] and word[-1] not in "lsfz":  # "running", but "calling"
                return word[:-1]
            return word
    if len(word) > 3:
        return word.removesuffix("e")
    return word


class Phrases(Generic[T]):
    """A dictionary of phrases, matched longest first."""

    def __init__(self) -> None:
        self._root: dict[str, Any] = {}  # a trie by stem; a phrase's value is under ""

    def setdefault(self, phrase: str, value: T) -> T:
        """Add a phrase unless it is there, and return its value."""
        node = self._root
        for unit in split(phrase):
            node = node.setdefault(stem(unit), {})
        kept: T = node.setdefault("", value)
        return kept

    def scan(self, stems: list[str]) -> list[tuple[int, T | None]]:
        """Where each phrase starts and its value; None for a unit that is in no phrase."""
        found: list[tuple[int, T | None]] = []
        following = [*stems, None]
        end = 0
        for start, node in enumerate(map(self._root.get, stems)):
            if start < end:
                continue
            value = None
            at = start
            while node is not None:
                at += 1
                if "" in node:
                    value = node[""]
                    end = at
                node = node.get(following[at])
            found.append((start, value))
        return found

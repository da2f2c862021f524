"""An entry's keywords: the words of the tasks that it bears on. They find it, and are never told."""

import re
from collections.abc import Iterable, Sequence

from ustht_tui.messages import Refusal
from ustht_tui.store.format.shape import MAX_KEYWORDS, split_keywords
from ustht_tui.text.secrets import is_withheld

MAX_LENGTH = 60  # of one keyword, in characters


def _typed(values: Iterable[str]) -> list[str]:
    """The keywords in what was typed, without quotes and repeats."""
    found: dict[str, str] = {}
    for value in values:
        for part in split_keywords(re.sub(r"[;；\n]", ",", value)):
            keyword = " ".join(part.split()).strip("`'\"“”‘’ ")
            if keyword:
                found.setdefault(keyword.casefold(), keyword)
    return list(found.values())


def _is_unfit(keywords: Sequence[str]) -> bool:
    """Whether they may hold a secret or invisible text. A secret's name and value may be two keywords."""
    return is_withheld("\n".join(keywords)) or not "".join(keywords).isprintable()


def checked_keywords(values: Iterable[str]) -> tuple[str, ...]:
    """Read typed keywords, of which one value may hold several between commas. Refuses those that can't be kept."""
    keywords = _typed(values)
    if len(keywords) > MAX_KEYWORDS:
        raise Refusal("keywords.too_many", limit=MAX_KEYWORDS)
    if any(len(keyword) > MAX_LENGTH for keyword in keywords):
        raise Refusal("keywords.too_long", limit=MAX_LENGTH)
    if _is_unfit(keywords):
        raise Refusal("keywords.secret")
    return tuple(keywords)


def fit_keywords(values: Iterable[str]) -> tuple[tuple[str, ...], int]:
    """The typed keywords that can be kept, and how many were left out. For where a refusal would cost a thought."""
    keywords = _typed(values)
    kept: list[str] = []
    for keyword in keywords:
        if len(kept) < MAX_KEYWORDS and len(keyword) <= MAX_LENGTH and not _is_unfit([*kept, keyword]):
            kept.append(keyword)
    return tuple(kept), len(keywords) - len(kept)

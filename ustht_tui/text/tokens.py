"""Roughly how much of a model's context a text takes."""

from ustht_tui.text.patterns import regex

# One token each: a short word or a piece of a long one, up to three digits, a pair of ASCII marks, a line
# break, or any other character. Tokenizers differ most on Chinese; one a character is in their middle.
_TOKEN = regex(r"[A-Za-z][a-z]{1,7}|[A-Z]{1,4}|[0-9]{1,3}|[!-/:-@\[-`{-~]{1,2}|[À-ԯ]{1,3}|\n+|\S")


def estimate_tokens(text: str) -> int:
    return len(_TOKEN.findall(text))

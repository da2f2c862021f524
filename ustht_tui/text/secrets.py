"""Spotting likely keys, tokens and passwords. Every line that ustht prints passes through here."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ustht_tui.text.invisible import has_invisible, without_invisible
from ustht_tui.text.patterns import regex

# Nearly all text has none of these, and then the real patterns are never even compiled.
# As one pattern they would be slower to run, and much slower to compile.
_TELLING_WORD = regex(r"://|p(?:ass|w|in(?![a-z]))|secret|token|key|auth|bearer|cred|log ?in")
_TELLING_CHINESE = ("密", "口令", "令牌", "钥", "鑰", "凭", "授权码", "账号")
# Each choice begins with a plain character, which lets a search skip ahead.
_TELLING_USE = regex(
    r" -[a-z]{0,3}[abknpuw]|--user|sudo |ssh |sqlplus|pdp |rman |rabbitmq|identified "
    r"|/ |／|@|!(?<=\w!)|#(?<=\w#)|\$(?<=\w\$)|freerdp|account|unlock|sign[a-z]{0,3}[ -]?[io]n|log[a-z]{0,4}[ -]?[io]n"
    r"|admin|root(?<!/root)|[sq]a[/:]|postgres[/:]|guest|demo[/:]|test\w{0,5}[/:]|user\d*[/:]"
    r"|open|crypt|zip|extract|unpack|behind|protected|connect|解[压壓锁鎖]|打[开開]|[连連]|[/:][a-z]{1,12}[0134][a-z]{2}"
    r"|1[3-9]\d{9}|账|帐|賬|帳|用户名|用戶名|登"
)
_LONG_RUN = regex(r"[a-z0-9_+/-]{20}")
_SHOWN_FROM = 24  # a shorter secret can't spare any characters
HIDDEN = "••••••"
_MASKED = regex(rf"(?a){HIDDEN}|(?<![\w-])[\w-]{{3}}…[!-~]{{4}}(?!\w)")


class Secret(NamedTuple):
    """Where a likely secret stands in a text."""

    start: int
    end: int
    kind: str  # "private_key", "key", "token" or "password"


def find_secrets(text: str) -> list[Secret]:
    """The spans that look secret, in order and never overlapping."""
    lowered = text.lower()
    in_chinese = not text.isascii() and any(map(text.__contains__, _TELLING_CHINESE))
    is_told = in_chinese or _TELLING_WORD.search(lowered)
    is_used = is_told or _TELLING_USE.search(lowered)
    if not (is_used or _LONG_RUN.search(lowered)):
        return []
    from ustht_tui.text.secret_shapes import by_shape

    spans = list(by_shape(text))
    if is_told:
        from ustht_tui.text.secret_labels import by_label

        spans = [*by_label(text), *spans]  # of two equal spans, the first names the kind
    if is_used:
        from ustht_tui.text.secret_logins import by_use

        spans += by_use(text)
    found: list[Secret] = []
    for start, end, kind in sorted(spans, key=lambda span: (span[0], -span[1])):
        if not found or start >= found[-1].end:
            found.append(Secret(start, end, kind))
        elif end > found[-1].end:
            found[-1] = found[-1]._replace(end=end)
    return found


def has_secret(text: str) -> bool:
    return bool(find_secrets(text))


def may_hold_password(text: str) -> bool:
    """Whether a text could hold a password that `find_secrets` misses. It is too loose to mask by."""
    if not any(map(str.isdigit, text)):
        return False
    from ustht_tui.text.secret_logins import has_odd_word_about_access

    return has_odd_word_about_access(text)


def is_withheld(text: str) -> bool:
    """Whether a text has a likely secret or invisible text, and so must never reach an agent unseen."""
    return has_invisible(text) or has_secret(text)


def mask(text: str) -> str:
    """The text with its secrets hidden, on as many lines as before."""
    pieces = []
    done = 0
    for start, end, kind in find_secrets(text):
        pieces += [text[done:start], _hidden(text[start:end], kind)]
        done = end
    return "".join(pieces) + text[done:]


def for_agents(text: str) -> str:
    """Mask secrets and drop invisible text, in a title or summary that an agent gets of a withheld source."""
    return mask(without_invisible(text))


def without_secrets(text: str) -> str:
    """The text with its secrets cut out, to take words from. A mask would leave the ends of a long key."""
    for secret in reversed(find_secrets(text)):
        text = f"{text[: secret.start]} {text[secret.end :]}"
    return text


def _hidden(secret: str, kind: str) -> str:
    """What is shown for a secret: the two ends of a long key, or else dots."""
    if kind in ("key", "token") and len(secret) >= _SHOWN_FROM and secret.isprintable():
        return f"{secret[:3]}…{secret[-4:]}"
    return re.sub(r"[^\r\n]+", HIDDEN, secret)


def secret_lines(lines: Sequence[str]) -> list[int]:
    """The lines on which secrets start, counting from 1."""
    text = "\n".join(lines)
    return sorted({text.count("\n", 0, secret.start) + 1 for secret in find_secrets(text)})


def has_mask(text: str) -> bool:
    """Whether a text holds what `mask` leaves of a secret."""
    return bool(_MASKED.search(text))

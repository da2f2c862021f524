"""Secrets that their shape gives away, and telling a key from a name.

To stay linear, a pattern either has bounded repeats or can only start where a run of its characters does.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from ustht_tui.text.patterns import regex

Span = tuple[int, int, str]  # start, end and kind

_ISSUED = regex(
    r"""(?<![\w-])(?:
      (?P<key> sk-[\w-]{16,} | [sr]k_(?:live|test)_\w{12,} | (?:AKIA|ASIA)[A-Z0-9]{16}\b | AIza[\w-]{30,}
        | (?:LTAI|AKID|AKLT)[A-Za-z0-9]{12,} | SG\.[\w-]{16,80}\.[\w-]{16,} | (?:SK|key-)[0-9a-f]{32}\b
        | (?:whsec|gsk|lin_api|sb_secret)_\w{20,} | (?:GOCSPX|xai|pplx|tvly)-[\w-]{20,}
        | AGE-SECRET-KEY-\w{20,} )
    | (?P<token> gh[pousr]_\w{20,} | github_pat_\w{20,} | gl(?:pat|rt|dt)-[\w-]{16,}
        | (?:xox[abeprs]|xapp)-[\w-]{10,} | (?:npm|hf|r8|ntn|sbp|shpat|shpss|dop_v1)_[A-Za-z0-9]{28,}
        | (?:dckr_pat_|ya29\.|hvs\.|pypi-Ag)[\w-]{20,} | eyJ[\w-]{8,}+\.[\w-]{8,}+(?:\.[\w-]*)?
        | \d{8,10}:AA[\w-]{30,} )
    )""",
    re.ASCII | re.VERBOSE,
)
_WEBHOOK = regex(
    r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks|/bot/v2/hook)/([\w/-]{20,})", re.ASCII
)
_LONG_RUN = regex(r"(?<![\w+/=.,%-])[\w+/-]{32,}={0,2}", re.ASCII)
_PUBLIC_BEFORE = regex(r"(?i)(?:ssh-\w+|nistp\d+|sha\d+|public key|公钥|\bid|hash|https?)(?: is|[ :=是])*$")
_PLACEHOLDER = regex(r"""(?ix)
      ^(?:[<{\[(%]|\$[{(]|\$[A-Za-z_]+$|~?\.{0,2}/[a-z.]+/|[a-z]+://) | x{4} | \*{3} | \.{3} | […•]
      | (?<![a-z])your | placeholder | redacted | change[_-]?me | (?<![a-z0-9])(?:example|dummy|todo|tbd)(?![a-z])
      | ^\D*[_-]here$ | ^(?:process\.env|os\.|env[.\[(]|secrets\.|config\.|settings\.|self\.) | ^[a-z_.]+[(\[]""")
# What follows "password is" in talk about passwords: algorithms, sizes, variables, files.
_TALK = regex(r"""(?x)
    (?i:(?:argon2|bcrypt|scrypt|pbkdf2|sha-?\d|md5|aes-?\d|rsa-?\d|[hre]s\d{3}|base\d\d|utf-?\d|oauth|sm[234]
               |ed25519|1password|[2m]fa|e2e|i18n|auth0|varchar|crc\d|blake\d|x509|pkcs\d|uuid|hmac|u?int\d)
               (?:id|url|safe|v\d|[\d.]*)(?:[-+/(][\w()+/-]*)?
          | \d{1,3}(?:[-~]\d{1,3})?\+?(?:-?(?:chars?|characters?|digits?|bits?|bytes?|days?|px|min|[dhms]))?
          | [\w-]{1,30}-(?:encoded|encrypted|hashed|signed|based|protected|formatted|compatible|derived)
          | v\d[\d.]* | \d{4}-\d\d-\d\d | [\w./-]+\.(?:md|txt|json|ya?ml|toml|env|pem|py|[jt]sx?|ini|html)
          | [\w.]+@[\w-]+\.(?:com|org|net|io|cn) | [<>=]+\d+ )
      | [A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+""")
_WORDS = regex(r"[A-Z]?[a-z]+(?:[-_/.][A-Za-z][a-z]*|[A-Z][a-z]+)*|[A-Z]+|[a-z]+[A-Z]+")
_NOT_VALUES = regex(
    r"(?i)true|false|null|none|string|text|password|pass|passwd|pwd|secret|required|optional|hidden|empty"
    r"|masked|hashed|encrypted|unset|\w*password"
)


def by_shape(text: str) -> Iterator[Span]:
    """Keys with a known issuer's prefix, long random runs, and the secret parts of webhook addresses."""
    for match in _ISSUED.finditer(text):
        if not is_placeholder(match[0]) and not _is_slug(match[0]):
            yield *match.span(), match.lastgroup or "key"
    for match in _LONG_RUN.finditer(text):
        before = text[max(0, match.start() - 24) : match.start()]
        if is_random(match[0]) and not _PUBLIC_BEFORE.search(before):
            yield *match.span(), "token"
    for match in _WEBHOOK.finditer(text):
        if is_key(match[1]) and not is_placeholder(match[1]):
            yield *match.span(1), "token"


def has_known_issuer(value: str) -> bool:
    """Whether it begins as the keys of a known service do."""
    return bool(_ISSUED.match(value))


def is_placeholder(value: str) -> bool:
    """Whether it only stands for a secret, as `<token>`, `$KEY` and `your-key-here` do."""
    return bool(_PLACEHOLDER.search(value[:200]))


def is_talk(value: str) -> bool:
    """Whether it is something said about a password, such as `bcrypt` or `12-chars`."""
    return bool(_TALK.fullmatch(value))


def is_words(value: str) -> bool:
    """Whether it is made only of words, as a name is."""
    return bool(_WORDS.fullmatch(value))


def is_literal(value: str) -> bool:
    """Whether it is a value, and not the name of a type or of a variable."""
    return not _NOT_VALUES.fullmatch(value) and not re.fullmatch(r"[A-Z]+(?:_[A-Z]+)+", value)


def is_password(value: str) -> bool:
    """Whether it could be a password: long enough, and neither words nor talk."""
    plain = value.rstrip("!")
    return len(value) >= 6 and not (is_words(plain) or is_talk(plain) or " " in value)


def is_key(value: str) -> bool:
    """Whether it could be a key: long, and either random or with digits that are not those of a slug."""
    if len(value) < 12 or not re.fullmatch(r"[\w+/=.~!@#$%^&*-]+", value, re.ASCII) or is_talk(value[:200]):
        return False
    return is_random(value) or (any(map(str.isdigit, value)) and not _is_slug(value))


def _is_slug(value: str) -> bool:
    """Whether it is short words and numbers with separators, like `sk-learn-pipeline-v2`."""
    parts = re.split(r"[-_./]", value)
    return len(parts) > 2 and all(re.fullmatch(r"[A-Z]?[a-z]{0,14}\d{0,2}|\d{1,4}", part) for part in parts)


def is_random(value: str) -> bool:
    """Whether it hops between capitals, small letters and digits as no name, path or hash does."""
    if re.match(r"sha\d+-|pk_|/[a-z]+/", value):
        return False
    kinds = [(char.isupper(), char.isdigit()) for char in value[:200] if char.isalnum()]
    hops = sum(one != other for one, other in pairwise(kinds))
    wordy = sum(map(len, re.findall(r"[a-z]{4,}", value[:200])))
    return len(set(kinds)) == 3 and hops > 0.42 * len(kinds) and wordy < 0.35 * len(kinds)

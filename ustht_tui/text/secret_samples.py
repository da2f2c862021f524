"""Telling a real secret from the made-up ones that documentation and sample code are full of.

This only decides how loudly the doctor speaks. Whatever may be a secret is still masked and withheld.
"""

from base64 import urlsafe_b64decode
from collections.abc import Sequence
from pathlib import Path

from ustht_tui.text.markdown import fences
from ustht_tui.text.patterns import regex
from ustht_tui.text.secret_shapes import has_known_issuer, is_random
from ustht_tui.text.secrets import Secret, find_secrets

_MADE_UP_KEY = regex(r"(?i)12345|abcde|exampl|sample|fake|dummy|test|0{6}")
_WEB_TOKEN = regex(r"(?a)eyJ[\w-]+\.(?P<claims>(?:[\w-]{4})+)")  # whole groups, which need no padding
_HARMLESS_CLAIM = regex(r'1234567890"|John Doe|"role": ?"anon"|-demo"')
_MADE_UP_PASSWORD = regex(
    r"(?i)p[a@4][s$5]{2}|pwd|secre|secur|token|key|admin|demo|user|123|abc|example|sample|test"
)
_SAMPLE_LINE = regex(r"(?i)localhost|127\.0\.0\.1|example|e\.g\.|\b(?:bad|wrong|never|don't)\b|❌|示例|例如")
_LABEL = regex(r"(?i)key|token|secret|pass|auth|bearer|密|令牌|口令")
# Keys that are made to be shipped to browsers.
_PUBLISHABLE = (
    "pk_",
    "pk.",
    "phc_",
    "pub_",
    "sb_publishable_",
)
_SHORTEST_PASSWORD = 7
_LONGEST_PASSWORD = 64
_NAMES_A_PASSWORD = regex(r"(?i)pass|pw|secret|key|token|login|credential|://| -[pu]|密|口令|账号|登录")
_WALLET = regex(r"0x[0-9a-fA-F]{40}")  # a public address; its key is longer
_KEY_MATERIAL = regex(r"[A-Za-z0-9+/]{40}")
_TEST_FILE = regex(r"^test_|[._](?:test|spec)\.")
# The languages of code blocks that show how to write code, rather than how to log in.
_PROGRAM = regex(
    r"[jt]sx?|(?:java|type)script|vue|py|python|go|java|kotlin|rust|php|ruby|swift|dart|cs|csharp|cpp"
)


def real_secret_lines(lines: Sequence[str], path: Path) -> set[int]:
    """The lines of a file, from 1, on which a secret starts that doesn't look made up."""
    sample_code: set[int] = set()
    if _TEST_FILE.search(path.name):
        sample_code.update(range(len(lines)))
    for fence in fences(lines):
        if _PROGRAM.fullmatch(fence.language):
            sample_code.update(range(fence.start, fence.stop))
    text = "\n".join(lines)
    found = set()
    for secret in find_secrets(text):
        index = text.count("\n", 0, secret.start)
        if _looks_real(secret, text[secret.start : secret.end], lines[index], index in sample_code):
            found.add(index + 1)
    return found


def _looks_real(secret: Secret, value: str, line: str, in_sample_code: bool) -> bool:
    """Whether a value is an issued key, a random one with a label, or a password that somebody chose."""
    if secret.kind == "private_key":
        return bool(_KEY_MATERIAL.search(value))
    if f"{value}..." in line or f"{value}…" in line or _WALLET.fullmatch(value):
        return False
    if _HARMLESS_CLAIM.search(_claims(value)):
        return False
    if has_known_issuer(value):
        return not _MADE_UP_KEY.search(value)
    if in_sample_code or _SAMPLE_LINE.search(line) or value.startswith(_PUBLISHABLE):
        return False
    if secret.kind != "password":
        is_generated = is_random(value) or (len(value) >= 32 and value.isalnum())
        return is_generated and bool(_LABEL.search(line)) and not _MADE_UP_KEY.search(value)
    before = line.partition(value)[0]
    if not _NAMES_A_PASSWORD.search(before):  # an odd word with no label is more often an id or a product
        return False
    is_one_word = _SHORTEST_PASSWORD <= len(value) <= _LONGEST_PASSWORD and " " not in value
    return is_one_word and any(map(str.isdigit, value)) and not _MADE_UP_PASSWORD.search(value)


def _claims(value: str) -> str:
    """What a JSON web token says of its holder, who may be a sample or the public. "" for any other value."""
    token = _WEB_TOKEN.match(value)
    if not token:
        return ""
    return urlsafe_b64decode(token["claims"]).decode(errors="replace")

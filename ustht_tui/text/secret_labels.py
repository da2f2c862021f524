"""Secrets that the words around them give away. Patterns stay linear as in `secret_shapes`."""

import re
from collections.abc import Iterator

from ustht_tui.text.patterns import regex
from ustht_tui.text.secret_shapes import (
    Span,
    is_key,
    is_literal,
    is_password,
    is_placeholder,
    is_talk,
    is_words,
)

_PRIVATE_KEY = regex(r"-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----")
_KEY_BODY = regex(
    r"(?:[\s>]|\\[nr]|(?:Proc-Type|DEK-Info|Version|Comment):[^\n]{0,100})*+"
    r"((?:[A-Za-z0-9+/=]{16,}+(?:[\s>]|\\[nr])*+|[A-Za-z0-9+/=.…]++\s*+(?=-----END|=|\Z))*+)"
)
_KEY_END = regex(r"-----(?:END|BEGIN) ")
_IN_URL = regex(r"://[^\s:/@]{0,100}:([^\s/]{1,200})@[\w\[]")
_HEADER = regex(r"(?i)\b(?:bearer|authorization: ?(?:basic|token)) ([\w.+/=~-]{12,})", re.ASCII)
_ACCOUNT = regex(
    r"(?i)(?:\b(?:log ?in|credentials?|creds)\b(?!-)|[账帐]号密码|用户名密码|账密|账号)(?: is| are| with| as|[是为])?"
    r"[ :：]{0,3}[\w.@-]{2,40} ?/ ?([!-~]{6,100})",
    re.ASCII,
)
_LABEL = regex(
    r"""(?: (?P<password> pass(?:word|wd|phrase|code) | (?<![a-z])(?:pwd|pw|pass|(?-i:PIN)) | 密[码碼] | 口令 )
          | (?P<token> token | credentials? | 令牌 | 凭[证据] | 授权码 )
          | (?P<key> secret | (?:(?<![a-z])|api|app|access|secret|private|account)key | [密秘私]钥 ) )
        (?!(?<=[a-z])[a-z]) ["'`*]{0,2}
        (?: (?:\ (?:for|of|to|on|in)(?:\ [\w.@'-]{1,30}){1,4}?)?
            (?P<link> \ {0,3}(?:=>|:=|[:=：＝])
              | (?:'s|\ (?:is|was|to|be|will\ be|should\ be|stays|remains|(?:is\ |was\ )?(?:set|changed|reset)\ to))
                (?:\ (?:now|still|just))?(?:\ ?:|(?=\ ))
              | \ ?(?:统一|暂时|默认|现在|已经|[都就还先也已]){0,2}
                (?:(?:修改|重置|设置|[改换设])[成为]|[是为為用])了?[:：]? )
          | (?=[ ]) | (?<![ -~]) )
        [ *]{0,3} (?P<quote>["'`“‘「])?
        (?=(?P<value> (?(quote)[^"'`”’」\n]{1,200}|[!#-&(-_a-~]{1,200}) ))""",
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)
# A label that ends its line, and a value that has the next one to itself.
_ABOVE_VALUE = regex(
    r"""(?: (?P<password> pass(?:word|wd|phrase|code) | (?<![a-z])(?:pwd|pw|(?-i:PIN)) | 密[码碼] | 口令 )
          | (?P<token> token | 令牌 ) | (?P<key> secret | (?:api|access|secret)[ _-]?key | [密秘私][钥鑰] ) )
        (?: (?:\b[^\n:：]{0,60}?|[^\n:： -~]{0,12}) (?P<link>[:：]|\ is|\ below\.?|[是为為]|如下) )?
        [*\ \t\r]{0,8}\n
        (?:[\ \t\r]{0,8}(?:```\w{0,12}\r?)?\n){0,2} [\ \t>+]{0,12} (?:[-*]\ )? ["'`]?
        (?=(?P<value>[!#-&(-_a-~]{4,200}+) ["'`]? [\ \t\r]{0,8}
           (?:\n|\Z|[。，（]|\ \(|\ <!--|\ \|\ |(?P<more>\ [a-z])) )""",
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)
_LONGEST_VALUE = 200  # as in _LABEL
_REST_OF_VALUE = regex(r"[\w+/=.-]*", re.ASCII)
_GOES_ON_AS_CODE = regex(r" (?:[<>]=?|[=!]==?|[-+*/%]|\?\??|&&|\|\||if|or) ")
# Also where a raw line, a listing or a quoted field goes on after it: it must be masked there as it is alone.
_END_OF_TEXT = regex(r"""["']?(?:[\r\n]|\Z)|[。，”」（]| \| [a-z-]{1,20}:|  \(| <!--| [·↵] """)
_VARIABLE = regex(r"[A-Za-z][a-z]*(?:[_.][a-z]+|[A-Z][a-z]+)+")
_MEMBER = regex(r"[A-Za-z_$][\w$]*(?:[?!]?\.[A-Za-z_$][\w$]*)+")
# What is said of a password, as against a word that is one.
_DESCRIPTION = regex(
    r"(?i)[a-z]+(?:ed|ing|ble|less|ly|ive|ous|ory|ary|ent|ant|al|ion)"
    r"|(?:un|in|non)(?:health|valid|know|correct|secur|safe)[a-z]*"
    r"|healthy|correct|nullable|boolean|plaintext|cleartext|mismatch|forgotten|overwritten"
)
_SEARCH = regex(r"(?:\b[ef]?grep|\brg|\bag|\back|findstr|Select-String)(?: -[\w=.*-]{1,30}){0,5} [^ ]{0,60}$")
_WELL_KNOWN = regex(r"(?i)(?:admin|root|letmein|qwerty\w*|swordfish|iloveyou|postgres|guest|abcdef\w*)")


def by_label(text: str) -> Iterator[Span]:
    """Private keys, and values that follow a label, an authorization header or a URL's user name."""
    yield from _private_keys(text)
    yield from _labelled(text)
    yield from _under_label(text)
    for pattern, kind, fits in (
        (_HEADER, "token", is_key),
        (_IN_URL, "password", is_literal),
        (_ACCOUNT, "password", is_password),
    ):
        for match in pattern.finditer(text):
            group = match.lastindex or 0
            if fits(match[group]) and not is_placeholder(match[group]):
                yield *match.span(group), kind


def _private_keys(text: str) -> Iterator[Span]:
    """The bodies of PEM private keys, also of those that are cut off."""
    for header in _PRIVATE_KEY.finditer(text):
        closing = _KEY_END.search(text, header.end())
        limit = closing.start() if closing else len(text)
        if closing and closing[0] == "-----END ":
            end = limit
        else:
            body = _KEY_BODY.match(text, header.end(), limit)
            end = body.end() if body else header.end()
        inside = text[header.end() : end]
        if re.search(r"[A-Za-z0-9+/]{8}", inside):
            yield end - len(inside.lstrip()), header.end() + len(inside.rstrip()), "private_key"


def _labelled(text: str) -> Iterator[Span]:
    """Values that the sentence itself calls a password, token or key."""
    done = 0
    for match in _LABEL.finditer(text):
        start = match.start("value")
        value = match["value"]
        if start < done:
            continue
        if not match["quote"]:
            value = re.split(r"&\w+=|;\w+=", value)[0].rstrip(".,;:?)]}>")
        if len(value) > _LONGEST_VALUE // 2:
            done = start + len(value)  # labels inside a long value are not judged all over again
        if not value or is_placeholder(value):
            continue
        if _fits_label(match, value):
            done = start + len(value)
            rest = _REST_OF_VALUE.match(text, done)
            if len(value) == _LONGEST_VALUE and rest:
                done = rest.end()
            yield start, done, _kind_of(match)


def _under_label(text: str) -> Iterator[Span]:
    """Values on the line after their label."""
    if "\n" not in text:
        return
    for match in _ABOVE_VALUE.finditer(text):
        value = match["value"].rstrip(".")
        if (
            is_placeholder(value)
            or re.search(r"[(\[=]|[:,;{]$|^[-#/!.]", value.rstrip("="))
            or _MEMBER.fullmatch(value)
        ):
            continue
        kind = _kind_of(match)
        if kind != "password":
            fits = is_key(value) and not re.fullmatch(r"\w+(?:_[a-z]+){2,}", value)
        elif is_words(value):
            is_one_word = value.isalpha() and value.islower() and len(value) >= 8
            fits = is_one_word and bool(match["link"]) and not match["more"] and _could_be_chosen(value)
        else:
            is_pin = value.isdigit() and match["password"] == "PIN"
            is_mixed = is_password(value) and bool(re.search(r"[\d!@#$%^&*]", value))
            fits = is_pin or (is_mixed and bool(match["link"] or not match["more"]))
        if fits:
            yield match.start("value"), match.start("value") + len(value), kind


def _kind_of(label: re.Match[str]) -> str:
    return next(kind for kind in ("password", "token", "key") if label[kind])


def _could_be_chosen(word: str) -> bool:
    """Whether a plain word could be someone's password, rather than something said of one."""
    return is_literal(word) and not is_talk(word) and not _DESCRIPTION.fullmatch(word)


def _fits_label(match: re.Match[str], value: str) -> bool:
    """Whether a value is the secret that its label announces. The plainer it is, the clearer the link must be."""
    link = (match["link"] or "").strip()
    if _is_only_named(match, value):
        return False
    if not match["password"]:
        is_secret = (match["key"] or "").lower() not in ("", "key") and bool(link)
        return is_key(value) or (is_secret and len(value) >= 8 and is_password(value))
    if match["password"].lower() == "pass" and not _names_a_password(match, link, value):
        return False
    if link == "=" and _is_expression(match, value):
        return False
    if match["password"] == "PIN" and value.isdigit():
        return len(value) >= 4
    if link == "=" or (link and match["quote"]):
        return len(value) >= 4 and value.isascii() and is_literal(value) and not is_talk(value)
    if _WELL_KNOWN.fullmatch(value) and (link or not match["password"].isascii()):
        return True
    if link == "is" and _is_own_word(match, value):
        return True
    if link and is_words(value) and _could_be_chosen(value):
        # Plain words count only when nothing follows and they make a passphrase or come after a colon.
        ends = bool(_END_OF_TEXT.match(match.string, match.end("value"))) and match["value"][-1] not in ",;"
        is_phrase = value.count("-") >= 3 or len(re.findall("[A-Z][a-z]", value)) >= 3
        return ends and (is_phrase or (link in (":", "：", "是", "为") and len(value) >= 8))
    return is_password(value) and (bool(link) or any(map(str.isdigit, value)))


def _is_only_named(match: re.Match[str], value: str) -> bool:
    """Whether the label is searched for, ends a string, or is read from an object: no value follows it."""
    before = match.string[max(0, match.start() - 120) : match.start()]
    if not match["link"] and match["password"] == "Password" and before.endswith("1"):
        return True  # the product 1Password
    if match["quote"]:
        return value[0] in " |),;"  # the quote closes a string
    if _MEMBER.fullmatch(value) and re.search(r"(?i)pass|pwd|secret|token|key", value.partition(".")[2]):
        return True
    if match["link"] and match["link"].startswith(" ") and re.search(r" \? [\w.?]{0,80}$", before):
        return True  # the colon of `a ? b.password : c`
    if not _SEARCH.search(before):
        return False
    is_file = match.string[match.start("value") - 1] == " " and match["link"] in (None, "=", ":")
    return is_file or bool(re.match(r"[.\\^*]", value))


def _is_own_word(match: re.Match[str], value: str) -> bool:
    """Whether it is like "my password is correcthorse", where the clause ends with the word."""
    before = match.string[max(0, match.start() - 24) : match.start()]
    is_own = re.search(r"(?i)\b(?:my|our) (?:\w+ )?$", before)
    ends = match["value"] != value or _END_OF_TEXT.match(match.string, match.end("value"))
    return bool(is_own and ends) and len(value) >= 8 and value.isalpha() and _could_be_chosen(value)


def _names_a_password(match: re.Match[str], link: str, value: str) -> bool:
    """Whether `pass` means a password here. It is nearly always the verb, or a test's verdict."""
    before = match.string[max(0, match.start() - 12) : match.start()]
    is_verb = re.search(r"(?i)(?<![a-z])(?:did|does|is|should|must|can|will|all|first|second)_$", before)
    if link not in ("=", ":") or is_verb or " " in value or match[0][4:].startswith(" in "):
        return False
    if re.search(r"\? [\"']$", before) or re.match(r" [=!]==? ", match.string[match.end("value") :][:5]):
        return False  # `ok ? "pass" : "fail"`, or `pass = result === expected`
    is_verdict = link == ":" and match["password"] == "PASS" and not before.endswith("_")
    is_sentence = re.match(r" [A-Za-z(]", match.string[match.end("value") : match.end("value") + 2])
    names_a_test = is_sentence or re.match(r"(?i)test|[\w.-]+/", value) or not is_password(value)
    return not (is_verdict and names_a_test)


def _is_expression(match: re.Match[str], value: str) -> bool:
    """Whether it is code that reads a password, as `password = form.password` is and `PASSWORD=open_sesame` isn't."""
    if match["quote"] or match["link"] == "=" or not _VARIABLE.fullmatch(value):
        return False
    names_its_source = re.search(r"(?i)pass|pwd|secret", value) and not value.istitle()
    return bool(names_its_source or _GOES_ON_AS_CODE.match(match.string, match.end("value")))
